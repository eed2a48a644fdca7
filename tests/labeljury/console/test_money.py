"""What has been spent is one figure, on the overview, the Pay page and in the API, at once."""

import re
from decimal import Decimal

import pytest

from annotation.corrections.withdrawing import withdraw
from annotation.planning.batches import change_batch
from quality.pay import bonuses, ledger, unit_pay
from quality.pay.wages import pay_summary
from tests.support.api import Api
from tests.support.crews import crew, draft
from tests.support.pages import words


@pytest.fixture
def spent(client):
    def spent(zoo):
        boss = zoo.member("boss", "admin")
        client.force_login(boss.account)
        api = Api.of(boss)
        pages = (words(client.get(f"/projects/zoo/{path}")) for path in ("", "pay/"))
        [figure] = {
            *(re.search(r"Money spent (\S+)", page)[1] for page in pages),
            api.get("overview/")["money"]["spent"],
            api.get("pay/")["wages"]["spent"],
            str(pay_summary(zoo.project).spent),
        }
        return Decimal(figure)

    return spent


def test_withheld_pay_bonuses_and_corrections_show_without_a_refresh(campaign, spent):
    zoo = crew(campaign)
    ana, boss = zoo.member("ana"), zoo.member("boss", "admin").account
    earned = spent(zoo)
    assert earned == zoo.project.judgments.count() * Decimal("0.50")

    bonuses.approve(bonus_round=draft(zoo, "9"), version=1, actor=boss)
    assert spent(zoo) == earned + 9
    unit = ana.assignments.earliest("pk").public_id
    unit_pay.withhold(member=ana, units=[unit], reason="Empty.", actor=boss)
    assert spent(zoo) == earned + Decimal("8.50")
    ledger.correct(member=ana, amount=Decimal("0.25"), reason="Sorry.", actor=boss)
    assert spent(zoo) == earned + Decimal("8.75")


def test_simulated_pay_is_shown_apart_from_what_was_spent(campaign, spent, client):
    zoo = campaign()
    zoo.open(quota=3)
    for name in ("ana", "bot", "droid"):
        zoo.judge(name)
    zoo.project.members.exclude(name="ana").update(origin="simulated")

    assert spent(zoo) == Decimal("0.50")
    assert "without 1.00 of simulated pay" in words(client.get("/projects/zoo/"))


def test_unit_in_hand_is_still_to_be_paid_at_its_own_price(campaign):
    zoo = campaign(speeches=3)
    api, batch = Api.of(zoo.member("boss", "admin")), zoo.open(quota=1)
    zoo.take("ana")
    change_batch(batch=batch, price="2.00")
    assert api.get("overview/")["money"]["still_to_spend"] == "4.50"

    change_batch(batch=batch, state="closed")
    assert api.get("overview/")["money"]["still_to_spend"] == "0.50"


def test_withdrawn_and_void_work_stays_spent_and_a_recalled_unit_is_paid_once(campaign, spent):
    zoo = campaign(speeches=2)
    batch = zoo.open(quota=2)
    zoo.judge("ana")
    held = zoo.take("ben")
    assert spent(zoo) == Decimal("0.50")

    withdraw(target=held.unit.speech)
    assert spent(zoo) == Decimal("1.00")
    zoo.submit(zoo.member("ben").assignments.get())
    change_batch(batch=batch, state="void")
    assert spent(zoo) == Decimal("1.00")
    assert Api.of(zoo.member("boss")).get("overview/")["money"]["owed"] == "1.00"
