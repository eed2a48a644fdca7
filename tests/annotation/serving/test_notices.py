"""What the holder of a unit is told when an admin withdraws it, or one of its claims."""

from decimal import Decimal

import pytest

from annotation.corrections.withdrawing import find_target, withdraw
from annotation.serving import leasing, notices
from annotation.serving.skips import allowance_of
from annotation.stock_sentences import CLAIMS_DROPPED, RECALLED
from quality.pay.ledger import balance_of, entries_of
from tests.support.campaign import answers_to


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=2)
    zoo.open(price=Decimal("0.50"))
    client.force_login(zoo.member("ana").account)
    return zoo


@pytest.fixture
def held(zoo):
    return zoo.take("ana")


def take_out(zoo, held, claim_id=None):
    speech_id = held.unit.speech.key
    withdraw(target=find_target(project=zoo.project, speech_id=speech_id, claim_id=claim_id))


def send(client, held, action, **body):
    method = client.put if action == "draft" else client.post
    path = f"/api/v1/assignments/{held.public_id}/{action}/"
    reply = method(path, body, content_type="application/json")
    assert reply.status_code == 200, reply.json()
    return reply.json()


def owed(zoo):
    return balance_of(entries_of(zoo.project, zoo.member("ana"))).owed


def test_withdrawn_claim_is_told_of_in_every_reply_and_on_the_page(client, zoo, held):
    keys = answers_to(held, lambda text: text)
    take_out(zoo, held, "c2")
    unit = client.post("/api/v1/projects/zoo/next/").json()["assignment"]
    page = client.get(held.get_absolute_url()).text
    answers = {claim["key"]: "explicit" for claim in unit["claims"]}
    saved = send(client, held, "draft", answers={}, revision=1)
    for reply in (unit, saved, send(client, held, "submit", answers=answers)):
        assert reply["notice"] == CLAIMS_DROPPED
        assert [keys[key] for key in reply["omitted"]] == ["Claim 2."]
    assert (CLAIMS_DROPPED in page, "Claim 2." in page) == (True, False)


def test_withdrawn_unit_leads_to_the_lobby_which_tells_until_they_go_on(client, zoo, held, clock):
    take_out(zoo, held)
    page = client.get(held.get_absolute_url(), follow=True)
    assert page.redirect_chain == [("/projects/zoo/work/", 302)]
    for lobby in (page, client.get("/projects/zoo/work/")):
        assert lobby.text.count(RECALLED) == 1
    clock(seconds=1)
    zoo.take("ana")
    assert RECALLED not in client.get("/projects/zoo/work/").text


@pytest.mark.parametrize("units_left", [None, 1], ids=["member", "last unit of a study"])
def test_submission_of_a_withdrawn_unit_is_stored_and_paid_once(client, zoo, held, units_left):
    zoo.project.members.update(units_left=units_left)
    answers = answers_to(held, "explicit")
    take_out(zoo, held)
    saved = send(client, held, "draft", answers={}, revision=1)
    for reply in (saved, send(client, held, "submit", answers=answers)):
        assert (reply["notice"], reply["is_withdrawn"]) == (RECALLED, True)
    assert (zoo.project.judgments.get().answers, owed(zoo)) == ("eee", Decimal("0.50"))
    assert client.get(f"/api/v1/assignments/{held.public_id}/amend/").status_code == 409


def test_skipping_a_withdrawn_unit_costs_neither_a_skip_nor_its_pay(client, zoo, held):
    take_out(zoo, held)
    page = client.post(f"/assignments/{held.public_id}/skip/", follow=True)
    assert RECALLED in page.text
    assert (allowance_of(held.member).used, owed(zoo)) == (0, Decimal("0.50"))


def test_no_pay_is_promised_for_a_unit_that_was_abandoned_before(client, zoo, held, clock):
    clock(hours=2)
    leasing.expire_leases()
    take_out(zoo, held)
    assert notices.WITHDRAWN in client.get(held.get_absolute_url(), follow=True).text
    assert owed(zoo) == 0
