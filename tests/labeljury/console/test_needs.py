"""Each thing that needs an admin has its line, whose remedy opens, and which goes once mended."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from annotation import jobs
from annotation.corrections.withdrawing import withdraw
from annotation.log import COMMAND_LINE
from annotation.models import KnownAnswer, ProlificToken
from annotation.planning.batches import change_batch
from annotation.planning.known_answers import correct_test, retire_test
from annotation.prolific import sealing
from annotation.serving import feedback, leasing, pace
from annotation.serving.unproven import MAX_UNCHECKED
from annotation.texts import CONSENT
from labeljury.console.status import note_sweep
from labeljury.refresh.running import refresh
from labeljury.runtime.waiting import refresh_now
from quality.channel import membership
from quality.pay import bonuses, ledger, unit_pay
from quality.pay.payees import set_paypal
from quality.scoring.verdicts import overrule
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly
from tests.support.pages import form_values, press, words
from tests.support.participants import STUDY, run_checks, use_token
from tests.support.prolific import STUDY_ID, mock_prolific

OVERVIEW = "/projects/zoo/"


@pytest.fixture
def zoo_of(campaign, client, clock):
    """`zoo.needs()` is kind -> text, after checking that the page and the API have one list."""

    def zoo_of(**options):
        zoo = campaign(**{"speeches": 3, **options})
        boss = zoo.member("boss", "admin")
        client.force_login(boss.account)
        zoo.boss, zoo.admin, zoo.clock = Api.of(boss), boss.account, clock

        def needs():
            note_sweep()
            listed = zoo.boss.rows("needs/")
            lines = BeautifulSoup(client.get(OVERVIEW).text, "html.parser").select(".needs li")
            shown = [(line.p.text, line.a.text, line.a["href"]) for line in lines]
            assert shown == [(need["text"], need["remedy"], need["url"]) for need in listed]
            assert all(client.get(need["url"]).status_code == 200 for need in listed)
            return {need["kind"]: need["text"] for need in listed}

        zoo.needs = needs
        return zoo

    return zoo_of


def under_way(zoo, **options):
    batch = zoo.open(**{"quota": 1, **options})
    zoo.judge("ana")
    return batch


# Each makes its trouble, yields, and mends it.
def budget_spent(zoo):
    batch = under_way(zoo, budget="0.50")
    yield "its budget of 0.50 USD is spent. It still lacks 2 judgments, which would cost 1.00 USD"
    change_batch(batch=batch, budget="5")


def needs_people(zoo):
    zoo.open(audience="experts", quota=1)
    yield "Nobody in the project can finish “first”"
    zoo.member("eve", "expert")


def too_few_people(zoo):
    under_way(zoo, quota=3)
    yield "without at least 2 more people"
    zoo.member("ben"), zoo.member("cat")


def freed_pairs(zoo):
    batch = under_way(zoo)
    change_batch(batch=batch, state="closed")
    yield "6 pairs were left unfinished"
    withdraw(target=zoo.speech("s3"))
    yield "3 pairs were left unfinished"
    zoo.open("second")


def messages(zoo):
    message = feedback.comment(member=zoo.member("ana"), text="No sound.")
    yield "1 message from an annotator waits"
    feedback.resolve(feedback=message, actor=zoo.admin)


def appeals(zoo):
    under_way(zoo)
    zoo.project.members.filter(name="ana").update(set_aside={"crowd": "unreliable"})
    appeal = feedback.appeal(member=zoo.member("ana"), text="Look again.")
    yield "1 appeal waits"
    feedback.resolve(feedback=appeal, reply="No.", actor=zoo.admin)


def paused(zoo):
    zoo.member("ana")
    zoo.project.members.filter(name="ana").update(paused_at=timezone.now())
    yield "1 annotator is paused"
    pace.resume(member=zoo.member("ana"), actor=zoo.admin)


def suspended(zoo):
    membership.record_event(zoo.member("ana"), membership.Kind.SUSPENDED, "Slipped.", COMMAND_LINE)
    yield "1 suspended channel member waits"
    membership.confirm_suspension(member=zoo.member("ana"), actor=zoo.admin)


def suspected(zoo):
    under_way(zoo)
    refresh(zoo.project)
    ana = zoo.member("ana")
    ana.scores.update(suspected=True)
    yield "1 annotator is suspected"
    overrule(member=ana, audience="crowd", level="unreliable", note="Yes.", actor=zoo.admin)


def late_units(zoo):
    zoo.open(quota=1, budget="0.50")
    late = zoo.take("ana")
    zoo.clock(hours=2)
    leasing.expire_leases()
    zoo.judge("ben"), zoo.submit(late)
    yield "1 late submission is beyond a budget"
    unit_pay.grant(member=late.member, units=[late.public_id], actor=zoo.admin)


def pay_owed(zoo):
    under_way(zoo)
    assert "pay_owed" not in zoo.needs()
    zoo.clock(days=8)
    yield "Annotators are owed 0.50 USD"
    zoo.boss.post("payouts/", format="csv")


def payout_not_sent(zoo):
    under_way(zoo)
    payout = zoo.boss.post("payouts/", format="csv")
    yield "Nobody has downloaded the file"
    zoo.boss.get(f"payouts/{payout['id']}/file/")


def bonus_draft(zoo):
    draft = zoo.project.bonus_rounds.create(budget=5)
    yield "A bonus round of 5.00 USD is still a draft"
    bonuses.discard(bonus_round=draft, actor=zoo.admin)


def slow_unit(zoo):
    batch = zoo.open(quota=1)
    held = zoo.take("ana")
    zoo.clock(minutes=10)
    zoo.submit(held)
    return batch


def low_price(zoo):
    batch = slow_unit(zoo)
    yield "earns 3.00 USD an hour. That is under the floor of 8.00 USD"
    change_batch(batch=batch, price="1.50")


def low_wage(zoo):
    change_batch(batch=slow_unit(zoo), state="closed")
    yield "has earned 3.00 USD an hour"
    ledger.correct(member=zoo.member("ana"), amount=Decimal(1), reason="Sorry.", actor=zoo.admin)


def job_failed(zoo):
    def fail(job, report):
        raise ValueError("<b>No memory</b>")

    jobs.run(job=jobs.enqueue(project=zoo.project, kind="refresh"), handler=fail)
    yield "The last refresh failed, and will be tried again. ValueError: <b>No memory</b>"
    refresh_now(zoo.project)


def prolific_token_lost(zoo):
    ProlificToken.objects.create(project=zoo.project, secret=sealing.LEFT_OUT)
    yield "The Prolific token must be entered again"
    use_token(zoo, "")


def awaiting_links(zoo):
    zoo.member("ana")
    zoo.project.members.filter(name="ana").update(awaits_link=True)
    yield "1 member cannot open the project"
    zoo.project.members.update(awaits_link=False)


TROUBLES = [
    *(budget_spent, needs_people, too_few_people, freed_pairs),
    *(messages, appeals, paused, suspended, suspected, awaiting_links),
    *(late_units, pay_owed, payout_not_sent, bonus_draft, low_price, low_wage),
    *(job_failed, prolific_token_lost),
]


@pytest.mark.parametrize("trouble", TROUBLES)
def test_line_appears_with_its_remedy_and_goes_once_dealt_with(zoo_of, trouble):
    zoo = zoo_of()
    assert zoo.needs() == {}
    for text in trouble(zoo):
        assert text in zoo.needs()[trouble.__name__]
    assert trouble.__name__ not in zoo.needs()


def test_calm_project_says_so_and_only_to_admins(zoo_of, client):
    zoo = zoo_of()
    under_way(zoo)
    assert zoo.needs() == {}
    assert "Nothing needs you" in words(client.get(OVERVIEW))

    feedback.comment(member=zoo.member("ana"), text="No sound.")
    client.force_login(zoo.member("rita", "researcher").account)
    assert "needs you" not in words(client.get(OVERVIEW))


def test_what_has_stopped_comes_before_who_waits_and_then_advice(zoo_of):
    zoo = zoo_of()
    for trouble in (bonus_draft, messages, budget_spent):
        next(trouble(zoo))
    assert list(zoo.needs()) == ["budget_spent", "messages", "pay_owed", "bonus_draft"]


def test_archived_project_needs_only_its_debts_paid(zoo_of):
    zoo = zoo_of()
    next(budget_spent(zoo))
    zoo.project.archived_at = timezone.now()
    zoo.project.save(update_fields=["archived_at"])
    assert list(zoo.needs()) == ["pay_owed"]


def test_prolific_refusing_the_token_is_one_line_for_all_studies(zoo_of, settings):
    zoo = zoo_of()
    with mock_prolific() as prolific:
        settings.PROLIFIC_API_URL = prolific.settings["PROLIFIC_API_URL"]
        use_token(zoo)
        CONSENT.publish(project=zoo.project, markdown="We record your answers.")
        for name in ("pilot", "main"):
            zoo.boss.post("studies/", name=name, prolific_id=STUDY_ID, **STUDY)
        prolific.fault = (401, b"{}")
        run_checks()
        assert zoo.needs() == {
            "prolific_failing": "The checks with Prolific fail for “pilot”, “main”. Prolific does "
            "not accept the token. Copy it again from there, or make a new one."
        }
        prolific.fault = None
        use_token(zoo)
        run_checks()
        assert zoo.needs() == {}


def test_line_on_checks_names_just_those_whom_the_queue_holds_up(zoo_of):
    zoo = zoo_of(speeches=MAX_UNCHECKED + 2, policy="calibrated")
    zoo.open(quota=2)
    for name, units in (("ben", MAX_UNCHECKED - 1), ("ana", MAX_UNCHECKED)):
        for _ in range(units):
            zoo.judge(name, rightly)
    assert "awaiting_checks" not in zoo.needs()

    zoo.clock(minutes=2)
    assert zoo.needs()["awaiting_checks"].startswith("1 new annotator gets no more work")
    assert [bool(zoo.ask(name).assignment) for name in ("ana", "ben")] == [False, True]
    refresh(zoo.project)
    assert "awaiting_checks" not in zoo.needs()


@pytest.fixture
def faulty(zoo_of):
    zoo = zoo_of(speeches=1, claims=4, tests=1, min_units=1)
    zoo.open(quota=5), zoo.member("eve")
    for name in ("ana", "ben", "cat"):
        zoo.judge(name, lambda claim: wrongly(claim) if claim == "Said 1." else rightly(claim))
    zoo.judge("dan", rightly)
    refresh(zoo.project)
    assert zoo.needs()["retired_tests"].startswith("1 test was retired")
    return zoo


def test_retired_test_leaves_the_list_when_it_is_corrected(faulty):
    test = KnownAnswer.objects.get(claim="Said 1.")
    correct_test(test=test, answer="no_mention")
    assert faulty.needs() == {}
    retire_test(test=test, actor=faulty.admin)
    assert faulty.needs() == {}


def test_retired_test_can_be_dismissed(faulty, client):
    assert "Nothing needs you" in words(press(client, OVERVIEW, "Dismiss"))
    assert "1 test was retired" in faulty.project.log.get(action="Dismissed a notice").detail


def share_an_address(zoo, *names):
    for name in names:
        set_paypal(member=zoo.member(name), address=f"{names[0]}@example.org")


def test_dismissed_line_comes_back_with_only_what_is_new(zoo_of):
    zoo = zoo_of()
    share_an_address(zoo, "ana", "ben")
    note_sweep()
    [need] = zoo.boss.rows("needs/")
    assert zoo.boss.post("needs/dismiss/", id=need["id"]) == {"results": []}

    share_an_address(zoo, "cat", "dan")
    assert zoo.needs() == {"shared_payees": "1 PayPal address was given by several accounts."}


def test_older_page_cannot_dismiss_what_it_did_not_show(zoo_of, client):
    zoo = zoo_of()
    share_an_address(zoo, "ana", "ben")
    older = client.get(OVERVIEW)
    share_an_address(zoo, "cat", "dan")

    assert "has changed or gone" in words(press(client, older, "Dismiss"))
    zoo.boss.post("needs/dismiss/", id=form_values(older, "Dismiss")["need"], status=409)
    assert zoo.needs()["shared_payees"].startswith("2 PayPal addresses")


def test_line_that_has_a_remedy_cannot_be_dismissed(zoo_of):
    zoo = zoo_of()
    next(messages(zoo))
    note_sweep()
    [need] = zoo.boss.rows("needs/")
    zoo.boss.post("needs/dismiss/", id=need["id"], status=400)
    assert list(zoo.needs()) == ["messages"]
