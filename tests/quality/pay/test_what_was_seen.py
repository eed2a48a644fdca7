"""A click moves the money that its page showed, or none."""

import re

import pytest
from bs4 import BeautifulSoup

from quality.pay import platforms
from tests.support.api import Api
from tests.support.crews import balance, careful, crew, draft
from tests.support.pages import press, words

PAYOUTS = "/projects/zoo/pay/payouts/"


@pytest.fixture
def zoo(campaign, managed):
    """ana is owed 2.00, and ben, cat and dan 1.00 each."""
    return managed(crew(campaign))


def give_address(zoo, name, address):
    Api.of(zoo.member(name)).send("put", "earnings/", {"paypal": address})


def correct(zoo, name, amount):
    who = zoo.member(name).pseudonym
    zoo.api.post("pay/ledger/", pseudonym=who, amount=amount, reason="Agreed.")


def test_payout_is_refused_when_more_is_owed_than_the_page_showed(zoo, client):
    page = client.get(PAYOUTS)
    zoo.judge("ben", careful)
    page = press(client, page, "Make a Plain CSV payout")
    assert not zoo.project.payouts.exists()
    assert "It would now pay 5.50 USD" in words(page)
    press(client, page, "Make a Plain CSV payout")
    assert [row["total"] for row in zoo.api.rows("payouts/")] == ["5.50"]


@pytest.mark.parametrize(
    "change",
    [
        lambda zoo: give_address(zoo, "ben", "someone.else@example.org"),
        lambda zoo: (give_address(zoo, "ben", ""), give_address(zoo, "dan", "dan@example.org")),
        lambda zoo: (correct(zoo, "ben", "0.25"), correct(zoo, "cat", "-0.25")),
    ],
    ids=["address", "person", "shares"],
)
def test_payout_is_refused_when_the_same_total_would_go_elsewhere(zoo, client, change):
    for name in ("ben", "cat"):
        give_address(zoo, name, f"{name}@example.org")
    page = client.get(PAYOUTS)
    change(zoo)
    page = press(client, page, "Make a PayPal payout")
    assert not zoo.project.payouts.exists()
    assert "It would pay 2.00 USD, but not to the people" in words(page)


def test_page_names_what_one_file_takes_and_a_double_click_makes_no_second(
    zoo, client, monkeypatch
):
    monkeypatch.setitem(platforms.MOST_PEOPLE, "paypal", 2)
    for name in ("ana", "ben", "cat"):
        give_address(zoo, name, f"{name}@example.org")
    page = client.get(PAYOUTS)
    assert "3.00 USD to 2 people" in words(page)
    for _ in range(2):
        press(client, page, "Make a PayPal payout")
    assert [row["total"] for row in zoo.api.rows("payouts/")] == ["3.00"]


def test_page_that_names_no_amount_makes_no_payout(zoo, client):
    page = press(client, PAYOUTS, "Make a Plain CSV payout", total=None, version=None)
    assert not zoo.project.payouts.exists()
    assert "Reload it" in words(page)


def test_api_pays_only_the_total_or_the_version_that_it_is_given(zoo):
    [seen] = [due["next_payout"] for due in zoo.api.rows("payouts/due/")]
    zoo.judge("ben", careful)
    for key in ("total", "version"):
        zoo.api.post("payouts/", format="csv", status=409, **{key: seen[key]})
    [now] = [due["next_payout"] for due in zoo.api.rows("payouts/due/")]
    made = zoo.api.post("payouts/", format="csv", total=now["total"], version=now["version"])
    assert (made["total"], made["people"]) == ("5.50", 4)


def test_withholding_all_takes_no_unit_that_came_after_the_page(zoo, client):
    page = client.get(f"/projects/zoo/pay/members/{zoo.member('ben').pseudonym}/")
    button = BeautifulSoup(page.text, "html.parser").find(value="withhold-all").get_text()
    zoo.judge("ben", careful)
    page = press(client, page, button, reason="Blank.")
    assert balance(zoo, "ben").withheld == 0
    assert re.search(
        "Unpaid work: the page showed .* for 2 units.* now .* for 3 units", words(page)
    )
    press(client, page, "Send it again")
    assert balance(zoo, "ben").owed == 0


@pytest.fixture
def round_page(zoo):
    """Of 9.00, ana gets 4.00, ben and cat 2.00 each, and dan 1.00."""
    return f"/projects/zoo/pay/bonuses/{draft(zoo, '9').pk}/"


def typed(zoo, **amounts):
    return {zoo.member(name).pseudonym: amount for name, amount in amounts.items()}


def bonuses_paid(zoo):
    return [balance(zoo, name).bonuses for name in ("ana", "ben", "cat", "dan")]


def test_approving_with_typed_amounts_saves_them_and_shows_the_shares_first(
    zoo, client, round_page
):
    page = press(client, round_page, "Approve", **typed(zoo, ana="1", dan="0"))
    assert "Not approved yet" in words(page)
    assert bonuses_paid(zoo) == [0, 0, 0, 0]
    press(client, page, "Approve")
    assert bonuses_paid(zoo) == [1, 4, 4, 0]


@pytest.mark.parametrize(("wrong", "refusal"), [("9.01", "come to 9.01"), ("x", "Enter a number")])
def test_wrong_amount_stays_in_its_field_and_approves_nothing(
    zoo, client, round_page, wrong, refusal
):
    page = press(client, round_page, "Approve", **typed(zoo, ana=wrong))
    page = press(client, page, "Approve")
    assert refusal in words(page)
    assert bonuses_paid(zoo) == [0, 0, 0, 0]


def test_turning_the_page_keeps_a_typed_amount(zoo, client, round_page, monkeypatch):
    monkeypatch.setattr("annotation.views.base.ROWS_PER_PAGE", 2)
    page = press(client, round_page, "Next shares", **typed(zoo, ana="1"))
    page = press(client, page, "Save the amounts", **typed(zoo, dan="0"))
    press(client, page, "Approve")
    assert bonuses_paid(zoo) == [1, 4, 4, 0]


def test_older_tab_neither_undoes_nor_approves_a_newer_adjustment(zoo, client, round_page):
    older = client.get(round_page)
    press(client, round_page, "Save the amounts", **typed(zoo, ana="1"))
    assert "just been adjusted" in words(press(client, older, "Approve"))
    page = press(client, older, "Save the amounts", **typed(zoo, dan="0"))
    press(client, page, "Approve")
    assert bonuses_paid(zoo) == [1, 4, 4, 0]


def test_amount_typed_after_another_admin_approved_is_refused_aloud(zoo, client, round_page):
    older = client.get(round_page)
    press(client, round_page, "Approve")
    assert "add a correction" in words(press(client, older, "Approve", **typed(zoo, ana="1")))
    assert bonuses_paid(zoo) == [4, 2, 2, 1]
