"""Each cause of having no work, and what ana is then told by the page and by the API."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest

from annotation.corrections.withdrawing import withdraw
from annotation.log import COMMAND_LINE
from annotation.models import Assignment
from annotation.people.members import change_member
from annotation.planning.batches import change_batch
from annotation.prolific.endings import current_session, end_session
from annotation.prolific.sessions import Link, admit
from annotation.serving import judging, leasing
from annotation.serving.reasons import Reason
from annotation.texts import CONSENT
from labeljury.projects.archiving import set_archived
from labeljury.refresh.running import refresh
from quality.channel import membership
from quality.scoring.verdicts import overrule
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly
from tests.support.pages import heading, words
from tests.support.visitors import browser_of

LOBBY, API = "/projects/zoo/work/", "/api/v1/projects/zoo"
WITH_QUIZ = {"speeches": 6, "claims": 4, "tests": 2}
DOCS = Path(__file__).parents[3] / "docs"


class Cause(NamedTuple):
    arrange: Callable  # Returns the member, unless that is ana.
    state: str
    reason: str
    says: str
    may_appeal: bool
    project: dict


CAUSES = []


def cause(state, reason, says, *, may_appeal=False, **project):
    def add(arrange):
        CAUSES.append(Cause(arrange, state, reason, says, may_appeal, project))
        return arrange

    return add


@cause("consent", "consent", "until you have accepted it")
def consent_owed(zoo):
    zoo.open()
    CONSENT.publish(project=zoo.project, markdown="May we?")


@cause("done", "no_batch", "not opened a batch for you yet")
def no_batch_yet(zoo):
    zoo.load(votes=[("s1", "c1", "voter", "explicit")])


@cause("done", "no_batch", "not opened a batch for you yet")
def new_expert_after_the_crowds_batch(zoo):
    change_batch(batch=zoo.open(), state="closed")
    zoo.member("ana", "expert")


@cause("closed", "no_expert_batch", "opens one for experts")
def new_expert_during_the_crowds_batch(zoo):
    zoo.open()
    zoo.member("ana", "expert")


@cause("closed", "other_audience", "for another group")
def only_an_experts_batch(zoo):
    zoo.open(audience="experts")


@cause("closed", "other_audience", "for another group")
def only_a_channel_batch(zoo):
    zoo.open(audience="channel")


@cause("closed", "other_role", "not to a project's admins or researchers")
def researcher(zoo):
    zoo.open()
    zoo.member("ana", "researcher")


@cause("closed", "removed", "removed you from this project")
def removed(zoo):
    zoo.open()
    ana = zoo.take("ana").member
    change_member(member=ana, is_active=False)
    return ana


@cause("wait", "batch_paused", "paused the batch")
def batch_paused(zoo):
    change_batch(batch=zoo.open(), state="paused")


@cause("wait", "batch_paused", "paused the batch")
def one_batch_spent_and_one_paused(zoo):
    zoo.open(price="1", budget="1")
    zoo.judge("ben")
    change_batch(batch=zoo.open("second", all_pairs=True), state="paused")


@cause("done", "batch_closed", "closed the last batch")
def batch_closed(zoo):
    change_batch(batch=zoo.open(), state="closed")


@cause("done", "batch_void", "called off the last batch")
def batch_void(zoo):
    batch = zoo.open()
    zoo.take("ana")
    change_batch(batch=batch, state="void")


@cause("done", "withdrawn", "out of the work")
def every_speech_withdrawn(zoo):
    zoo.open()
    withdraw(target=zoo.take("ana").unit.speech)


@cause("done", "budget_spent", "no money to pay for another")
def budget_spent(zoo):
    zoo.open(price="1", budget="1.50")
    zoo.judge("ben")


@cause("wait", "budget_reserved", "budget is reserved")
def budget_reserved_by_a_lease(zoo):
    zoo.open(price="1", budget="1.50")
    zoo.take("ben")


@cause("done", "all_done", "submitted or skipped every unit", speeches=2)
def all_done_by_them(zoo):
    zoo.open(price="1", budget="1")
    judging.skip(assignment=zoo.take("ana"))
    zoo.judge("ana")


@cause("done", "quotas_met", "all the answers that it needs")
def all_quotas_met(zoo):
    zoo.open(quota=1, price="1", budget="1")
    zoo.judge("ben")


@cause("wait", "slots_held", "Other annotators are working")
def last_slot_held(zoo):
    zoo.open(quota=1)
    zoo.take("ben")


@cause("wait", "busy", "just before you could")
def every_race_lost(zoo):
    zoo.open()
    zoo.monkeypatch.setattr(leasing, "MAX_LOST_RACES", 0)


@cause("wait", "next_round", "another round")
def adaptive_round_undecided(zoo):
    zoo.open(adaptive=True)
    zoo.judge("ben", rightly), zoo.judge("cat", wrongly)


@cause("done", "left_for_others", "need other annotators", policy="calibrated")
def housemate_had_the_unit(zoo):
    zoo.open()
    for name in ("ben", "ana"):
        leasing.next_unit(member=zoo.member(name), address="203.0.113.7")


@cause("done", "left_for_others", "need other annotators", claims=25)
def whole_speech_skipped(zoo):
    zoo.open()
    judging.skip(assignment=zoo.take("ana"), whole_speech=True)


@cause("wait", "being_checked", "has to be checked", speeches=8, policy="calibrated")
def ahead_of_the_checks(zoo):
    zoo.open()
    zoo.take("ben")
    while assignment := zoo.ask("ana").assignment:
        zoo.submit(assignment, rightly)


@cause("closed", "paused", "less time than it takes", may_appeal=True, speeches=4, min_seconds=60)
def too_fast(zoo):
    zoo.open()
    for _ in range(3):
        zoo.judge("ana")


@cause("closed", "suspended", "An admin can undo that", may_appeal=True)
def suspended(zoo):
    zoo.open()
    membership.record_event(zoo.member("ana"), membership.Kind.SUSPENDED, "", COMMAND_LINE)


@cause("closed", "suspended", "An admin can undo that", may_appeal=True)
def suspended_with_a_unit_in_hand(zoo):
    zoo.open()
    membership.record_event(zoo.take("ana").member, membership.Kind.SUSPENDED, "", COMMAND_LINE)


@cause("closed", "set_aside", "were set aside", may_appeal=True, speeches=2)
def set_aside(zoo):
    zoo.open()
    zoo.judge("ana")
    refresh(zoo.project)
    overrule(member=zoo.take("ana").member, audience="crowd", level="unreliable")


@cause("closed", "failed_quiz", "Too few of your answers", may_appeal=True, **WITH_QUIZ)
def failed_quiz(zoo):
    zoo.open(quiz=True)
    while assignment := zoo.ask("ana").assignment:
        zoo.submit(assignment, lambda claim: rightly(claim) if "Claim" in claim else "explicit")


@cause("closed", "failed_quiz", "Too few of your answers", may_appeal=True, **WITH_QUIZ)
def failed_quiz_after_the_refresh(zoo):
    zoo.project.policy = "off"
    zoo.project.save()
    failed_quiz(zoo)
    refresh(zoo.project)
    assert zoo.member("ana").set_aside


@cause("closed", "skipped_quiz", "You skipped at least", may_appeal=True, **WITH_QUIZ)
def skipped_quiz(zoo):
    zoo.open(quiz=True)
    while assignment := zoo.ask("ana").assignment:
        judging.skip(assignment=assignment)


@cause("done", "archived", "archived the project")
def archived(zoo):
    zoo.open()
    set_archived(project=zoo.project, archived=True)


def participant(zoo, outcome=""):
    zoo.open()
    CONSENT.publish(project=zoo.project, markdown="May we?")
    study = zoo.project.studies.create(
        name="pilot", units=1, reward=1, completed_code="DONE", allows_unverified=True
    )
    member = admit(study=study, link=Link("a" * 24, "b" * 24, "c" * 24), consent_version=1)
    if outcome:
        end_session(current_session(member), outcome)
    return member


@cause("done", "study_completed", "all the units of this study", speeches=2)
def study_used_up(zoo):
    member = participant(zoo)
    zoo.submit(leasing.next_unit(member=member).assignment)
    return member


@cause("done", "study_stopped", "would not be paid")
def study_stopped_by_prolific(zoo):
    return participant(zoo, "stopped")


@cause("done", "study_screened_out", "did not pass this study's checks")
def screened_out_of_the_study(zoo):
    return participant(zoo, "screened_out")


@cause("done", "study_out_of_work", "no fault of yours")
def study_ran_out_of_work(zoo):
    return participant(zoo, "no_work")


@pytest.mark.parametrize("cause", CAUSES, ids=lambda cause: cause.arrange.__name__)
def test_each_cause_has_its_own_true_message(campaign, clock, monkeypatch, cause):
    zoo = campaign(**cause.project)
    zoo.monkeypatch = monkeypatch
    ana, boss = zoo.member("ana"), zoo.member("boss", "admin")
    member = cause.arrange(zoo) or ana
    reason, browser = Reason(cause.reason), browser_of(member)
    told = {"state": cause.state, "reason": cause.reason, "message": reason.message}
    assert cause.says in reason.message

    # Someone who was removed cannot ask, and only a request for a unit can lose a race.
    if reason != Reason.REMOVED:
        reply = browser.post(f"{API}/next/").json()
        assert {name: reply[name] for name in told} == told
    if reason != Reason.BUSY:
        assert Api.of(boss).get(f"members/{member.pseudonym}/work/") == told
        assert reason.message in words(
            browser_of(boss).get(f"/projects/zoo/members/{member.pseudonym}/")
        )
    if reason in (Reason.REMOVED, Reason.BUSY):
        return

    for page in (browser.get(LOBBY, follow=True), browser.post(LOBBY, follow=True)):
        assert (heading(page), reason.message in words(page)) == (reason.heading, True)
        assert "annotating</button>" not in page.text
        assert (">appeal</a>" in page.text) == cause.may_appeal
        assert ("lobby.js" in page.text) == (cause.state == "wait")
    appeal = browser.post(f"{API}/feedback/", {"appeal": True, "text": "Why?"}, "application/json")
    assert appeal.status_code == (201 if cause.may_appeal else 409)


def test_every_reason_has_a_row_and_words_of_its_own():
    assert {cause.reason for cause in CAUSES} == set(Reason)
    assert len({one.heading for one in Reason}) == len(Reason)
    assert len({one.message for one in Reason}) == len(Reason)


def test_manual_lists_every_reason_under_its_state():
    rows = [line for line in (DOCS / "api.md").read_text().splitlines() if line.startswith("| `")]
    for reason in Reason:
        assert any(row.startswith(f"| `{reason.state}` | `{reason}` |") for row in rows), reason


def test_unit_in_hand_can_still_be_reached_in_an_archived_project(campaign, client):
    zoo = campaign(speeches=2)
    zoo.open()
    held = zoo.take("ana")
    set_archived(project=zoo.project, archived=True)

    client.force_login(held.member.account)
    assert heading(client.get("/projects/zoo/work/")) == "You have a unit in progress"
    assert zoo.judge("ana").assignment == held
    assert zoo.ask("ana").reason == "archived"


def test_price_that_the_budget_could_never_pay_is_no_reason_to_wait(campaign):
    zoo = campaign()
    batch = zoo.open(budget="2.00")
    zoo.take("ana")

    change_batch(batch=batch, price="5.00")

    assert zoo.ask("ben").reason == "budget_spent"


def test_project_that_is_archived_during_a_request_hands_out_nothing(campaign):
    zoo = campaign()
    unit, ana = zoo.open().units.get(), zoo.member("ana")
    set_archived(project=zoo.project, archived=True)
    assert leasing.lease(member=ana, unit_id=unit.pk) is None
    assert not Assignment.objects.exists()
