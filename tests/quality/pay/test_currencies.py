"""Amounts have their currency's decimals, and a currency that money was earned in stays."""

from decimal import Decimal

import pytest
from babel.numbers import get_currency_precision, list_currencies
from django.core.management import call_command

from annotation.currencies import MOST_DECIMALS
from annotation.errors import InputError
from annotation.models import Project
from annotation.serving import judging
from labeljury.refresh.running import refresh
from tests.support.api import Api
from tests.support.crews import SMALL_CROWD, careful, crew, draft
from tests.support.pages import form_values, heading, press, words


@pytest.fixture
def worked(campaign, managed):
    """Makes a project in which ana, ben and cat have done a unit each. ana has an address."""

    def worked(currency, pay):
        zoo = managed(campaign(speeches=2, claims=4, currency=currency, **SMALL_CROWD))
        zoo.batch = zoo.api.post("batches/", name="first", pay=pay)
        for name in ("ana", "ben", "cat"):
            zoo.judge(name, careful)
        Api.of(zoo.member("ana")).send("put", "earnings/", {"paypal": "ana@example.org"})
        refresh(zoo.project)
        return zoo

    return worked


def paid_to_ana(zoo, how):
    payout = zoo.api.post("payouts/", format=how)
    rows = zoo.api.get(f"payouts/{payout['id']}/file/").getvalue().decode().splitlines()
    return next(row for row in rows if row.startswith("ana")).split(",")[1]


def test_columns_hold_the_decimals_of_every_currency():
    assert max(map(get_currency_precision, list_currencies())) == MOST_DECIMALS


@pytest.mark.parametrize(
    ("currency", "pay", "shares", "earned", "floor"),
    [
        ("JPY", "70", ["4", "3", "3"], "74", "8"),
        ("USD", "0.07", ["3.34", "3.33", "3.33"], "3.41", "8.00"),
        ("KWD", "0.125", ["3.334", "3.333", "3.333"], "3.459", "8.000"),
    ],
    ids=["JPY", "USD", "KWD"],
)
def test_amounts_have_their_currencys_decimals_from_the_batch_to_the_file(
    worked, client, currency, pay, shares, earned, floor
):
    zoo = worked(currency, pay)
    first = zoo.api.post("bonus-rounds/", budget="10")
    assert [share["amount"] for share in first["shares"]] == shares
    assert zoo.batch["pay"] == pay
    zoo.api.post(f"bonus-rounds/{first['id']}/approve/", version=1)
    assert Api.of(zoo.member("ana")).get("earnings/")["balance"]["owed"] == earned
    page = client.get(f"/projects/zoo/pay/members/{zoo.member('ana').pseudonym}/")
    assert heading(page) == f"ana has earned {earned} {currency}"
    assert paid_to_ana(zoo, "csv") == earned

    total = str(3 * Decimal(pay) + 10)
    assert zoo.project.log.get(action="Made a payout").detail.endswith(f" {total} to 3 people")
    assert zoo.project.log.get(action="Opened a batch").detail.endswith(f" each at {pay}")
    assert zoo.api.get("overview/")["money"]["spent"] == total
    assert zoo.api.get("settings/")["min_hourly_wage"] == floor
    settings = form_values(client.get("/projects/zoo/settings/"), "Save the settings")
    assert settings["min_hourly_wage"] == floor


def test_no_page_of_a_yen_project_shows_its_amounts_with_decimals(worked, client):
    zoo = worked("JPY", "777")
    zoo.api.patch(f"batches/{zoo.batch['id']}/", budget="7777")
    ana, bonus_round = zoo.member("ana").pseudonym, draft(zoo, "2331").pk
    paths = ["", "batches/", f"batches/{zoo.batch['id']}/", "log/", "pay/", "pay/payouts/"]
    for path in (*paths, f"pay/members/{ana}/", "pay/bonuses/", f"pay/bonuses/{bonus_round}/"):
        shown = client.get(f"/projects/zoo/{path}").text
        assert "777" in shown or "2,331" in shown, path
        assert "777.0" not in shown, path
        assert "331.0" not in shown, path


def test_fraction_of_a_yen_is_refused_wherever_an_amount_is_given(worked):
    zoo = worked("JPY", "70")
    api, ana = zoo.api, zoo.member("ana").pseudonym
    refusals = [
        api.post("batches/", name="b", all_pairs=True, pay="0.5", status=400),
        api.post("batches/", name="b", all_pairs=True, pay="1", budget="9.5", status=400),
        api.patch(f"batches/{zoo.batch['id']}/", budget="900.5", status=400),
        api.patch("settings/", min_hourly_wage="1000.5", status=400),
        api.post("pay/ledger/", pseudonym=ana, amount="0.5", reason="No.", status=400),
        api.post("bonus-rounds/", budget="9.5", status=400),
        api.post(f"bonus-rounds/{draft(zoo, '9').pk}/adjust/", amounts={ana: "0.5"}, status=400),
    ]
    for refusal in refusals:
        assert "no amount in JPY, which has no decimal places" in refusal["detail"]


def test_yen_project_has_no_default_pay_and_is_asked_for_a_wage_floor(campaign, managed, client):
    zoo = managed(campaign(currency="JPY"))
    assert "no default pay in JPY" in zoo.api.post("batches/", name="a", status=400)["detail"]
    assert form_values(client.get("/projects/zoo/batches/new/"), "Show the cost")["price"] == ""
    assert "meant for dollars" in words(client.get("/projects/zoo/pay/"))
    zoo.api.patch("settings/", min_hourly_wage="1200")
    assert "meant for dollars" not in words(client.get("/projects/zoo/pay/"))


def test_stored_fractions_of_a_yen_stay_owed_and_are_rounded_up_to_be_paid(worked, client):
    zoo = worked("USD", "70.50")
    stored = draft(zoo, "1.50").pk
    Project.objects.update(currency="JPY", min_hourly_wage="8.50")
    zoo.api.patch("settings/", title="Yen", currency="JPY", min_hourly_wage="8.50")
    ana = zoo.member("ana")
    adjusted = zoo.api.post(f"bonus-rounds/{stored}/adjust/", amounts={ana.pseudonym: "1"})
    assert [share["amount"] for share in adjusted["shares"]] == ["1", "0.25", "0.25"]

    assert Api.of(ana).get("earnings/")["balance"]["owed"] == "70.50"
    page = words(client.get("/projects/zoo/pay/payouts/"))
    for shown in ("You owe 211.50 JPY", "213 JPY to 3 people", "adds 1.50 in all"):
        assert shown in page
    assert paid_to_ana(zoo, "paypal") == "71"
    balance = Api.of(ana).get("earnings/")["balance"]
    assert (balance["corrections"], balance["paid_out"], balance["owed"]) == ("0.50", "71", "0")


@pytest.mark.parametrize(("how", "amount"), [("paypal", "16"), ("csv", "15.50")])
def test_paypal_gets_whole_taiwan_dollars(worked, how, amount):
    assert paid_to_ana(worked("TWD", "15.50"), how) == amount


def test_no_paypal_payout_is_made_in_a_currency_that_paypal_lacks(worked, client):
    zoo = worked("INR", "40")
    refusal = zoo.api.post("payouts/", format="paypal", status=409)["detail"]
    page = words(client.get("/projects/zoo/pay/payouts/"))
    assert "PayPal does not pay in INR" in refusal
    assert (refusal in page, "Make a PayPal payout" in page) == (True, False)


def test_unknown_code_is_refused_but_a_stored_one_goes_on(campaign, managed):
    zoo = managed(campaign())
    assert "No currency has" in zoo.api.patch("settings/", currency="RMB", status=400)["detail"]
    Project.objects.update(currency="RMB")
    zoo.api.patch("settings/", title="Yuan", currency="RMB")
    assert zoo.api.post("batches/", name="a")["pay"] == "0.50"


def test_currency_cannot_change_once_money_is_earned_in_it(campaign, managed, client):
    zoo = managed(campaign())
    zoo.open()
    zoo.judge("ana")
    zoo.api.patch("settings/", currency="EUR", status=409)
    with pytest.raises(InputError, match="money has been earned in USD"):
        call_command("project", "set", "zoo", "currency=EUR")
    page = press(client, "/projects/zoo/settings/", "Save the settings", currency="EUR")
    assert "money has been earned in USD" in words(page)
    assert zoo.api.get("settings/")["currency"] == "USD"


def test_correction_fixes_the_currency_too(campaign, managed):
    zoo = managed(campaign())
    zoo.api.post("pay/ledger/", pseudonym=zoo.member("ana").pseudonym, amount="1", reason="A call.")
    zoo.api.patch("settings/", currency="EUR", status=409)


def test_currency_waits_for_leases_and_for_amounts_that_it_cannot_hold(campaign, managed, client):
    zoo = managed(campaign(min_hourly_wage="8.50"))
    batch, held = zoo.open(), zoo.take("ana")
    to_yen = {"currency": "JPY", "min_hourly_wage": "1200"}
    assert "min_hourly_wage" in zoo.api.patch("settings/", currency="JPY", status=400)["detail"]
    assert "holds a unit" in zoo.api.patch("settings/", status=409, **to_yen)["detail"]
    judging.skip(assignment=held)
    assert "Close the batch" in zoo.api.patch("settings/", status=409, **to_yen)["detail"]

    page = press(client, "/projects/zoo/settings/", "Save the settings", currency="EUR")
    assert 'Nothing was converted: "first" now pays 0.50 EUR' in words(page)
    zoo.api.patch(f"batches/{batch.pk}/", state="closed")
    assert zoo.api.patch("settings/", **to_yen)["min_hourly_wage"] == "1200"


def test_currency_waits_for_a_draft_round(worked):
    zoo = worked("USD", "0")
    first = draft(zoo, "9")
    assert "draft" in zoo.api.patch("settings/", currency="EUR", status=409)["detail"]
    zoo.api.send("delete", f"bonus-rounds/{first.pk}/")
    zoo.api.patch("settings/", currency="EUR")


def test_simulated_pay_does_not_fix_the_currency(campaign, managed):
    zoo = crew(campaign)
    zoo.project.members.update(origin="simulated")
    assert managed(zoo).api.rows("pay/ledger/")
    assert zoo.api.patch("settings/", currency="EUR")["currency"] == "EUR"
