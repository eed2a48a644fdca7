from decimal import Decimal

import pytest

from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Member, Project, SupersededJudgment, Unit
from annotation.serving import amending, judging
from annotation.serving.served_unit import blank_unit_of
from annotation.serving.setting_aside import set_standings
from labeljury.backups import make_backup, restore_backup
from labeljury.projects.erasure import erase_member
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import refresh
from quality.pay.ledger import balance_of, entries_of
from tests.labeljury.backups.test_backups import wipe
from tests.support.campaign import answers_to, rightly, wrongly


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=3)
    zoo.batch = zoo.open(quota=1, price=Decimal("0.50"), budget=Decimal(5))
    return zoo


def afresh(assignment):
    return Assignment.objects.get(pk=assignment.pk)


def answers_in_force(zoo):
    return list(zoo.project.judgments.order_by("pk").values_list("answers", flat=True))


def test_amendment_is_in_force_and_the_former_answers_are_kept(zoo, clock):
    judgment = zoo.judge("ana", "explicit")
    clock(minutes=9)
    assert zoo.amend(judgment.assignment, rightly)
    former = SupersededJudgment.objects.get()
    assert answers_in_force(zoo) == ["ene"]
    assert (former.judgment, former.answers) == (judgment, "eee")
    assert (former.superseded_at - former.submitted_at).total_seconds() == 9 * 60
    entry = zoo.project.log.get(action="Amended a unit")
    assert (entry.member, entry.actor.username) == (judgment.member, "ana")
    assert entry.detail == f"Changed 1 answer for the speech {judgment.unit.speech.key}."


def test_amendment_changes_nothing_but_the_answers(zoo):
    zoo.project.members.filter(pk=zoo.member("ana").pk).update(units_left=3)
    first = zoo.judge("ana").assignment
    judging.save_draft(assignment=(held := zoo.take("ana")), answers={}, revision=4)

    def all_else():
        tables = (Member.objects, Unit.objects, Assignment.objects, zoo.project.batches)
        judgments = zoo.project.judgments.values("submitted_at", "seconds", "exclusion")
        return [list(rows.order_by("pk").values()) for rows in tables], list(judgments)

    before = all_else()
    zoo.amend(afresh(first), "implicit")
    assert all_else() == before
    assert zoo.take("ana") == held
    assert balance_of(entries_of(zoo.project, first.member)).owed == Decimal("0.50")


def test_refresh_follows_an_amendment(zoo):
    assignment = zoo.judge("ana", "explicit").assignment
    refresh(zoo.project)
    zoo.amend(assignment, "no_mention")
    assert is_stale(zoo.project)
    refresh(zoo.project)
    labels = zoo.project.pair_labels.filter(pair__speech=assignment.unit.speech_id)
    assert [row.label for row in labels] == ["no_mention"] * 3


def test_same_answers_use_up_no_amendment_and_a_repeat_acts_once(zoo):
    assignment = zoo.judge("ana", "explicit").assignment
    steps = ("explicit", "implicit", "implicit")
    assert [zoo.amend(assignment, label) for label in steps] == [False, True, False]
    assert SupersededJudgment.objects.count() == 1


def change_member(zoo, **values):
    zoo.project.members.update(**values)


OBSTACLES = {
    "only in the 10 minutes": lambda zoo, last, clock: clock(minutes=10, seconds=1),
    "submitted last": lambda zoo, last, clock: zoo.judge("ana"),
    "only once": lambda zoo, last, clock: zoo.amend(last, "implicit"),
    "withdrawn": lambda zoo, last, clock: Unit.objects.update(is_withdrawn=True),
}
CLOSINGS = {
    "suspended": lambda zoo: change_member(zoo, is_suspended=True),
    "paused": lambda zoo: change_member(zoo, paused_at=zoo.project.created_at),
    "set aside": lambda zoo: set_standings({zoo.member("ana").pk: {"crowd": "unreliable"}}),
    "archived": lambda zoo: Project.objects.update(archived_at=zoo.project.created_at),
}


def assert_refused(zoo, assignment, words):
    before = answers_in_force(zoo)
    with pytest.raises(ConflictError, match=words):
        zoo.amend(afresh(assignment), "no_mention")
    assert answers_in_force(zoo) == before
    assert amending.amendable_assignment(zoo.member("ana")) != assignment


@pytest.mark.parametrize("words", OBSTACLES)
def test_refusal_names_its_cause(zoo, clock, words):
    last = zoo.judge("ana").assignment
    assert amending.amendable_assignment(zoo.member("ana")) == last
    OBSTACLES[words](zoo, last, clock)
    assert_refused(zoo, last, words)


@pytest.mark.parametrize("how", CLOSINGS)
def test_nobody_amends_their_way_back_into_closed_work(zoo, how):
    last = zoo.judge("ana").assignment
    CLOSINGS[how](zoo)
    assert_refused(zoo, last, "no longer open to you")


def test_revealed_and_unsubmitted_units_cannot_be_amended(campaign):
    zoo = campaign(speeches=3, tests=2, quiz_units=1)
    zoo.open(quiz=True)
    question = zoo.take("ana")
    assert_refused(zoo, question, "not submitted")
    zoo.submit(question, rightly)
    assert_refused(zoo, question, "revealed")


def test_bad_amendment_changes_nothing_and_can_be_sent_again(zoo):
    assignment = zoo.judge("ana").assignment
    with pytest.raises(InputError, match="no answer"):
        amending.amend(assignment=assignment, answers={})
    assert zoo.amend(assignment, "implicit")


def test_evidence_is_replaced_if_given_and_otherwise_follows_the_answers(zoo):
    def amended(name, label, evidence):
        assignment = zoo.take(name)
        answers = answers_to(assignment, "explicit")
        first, second, _ = (line.key for line in blank_unit_of(assignment).in_stored_order)
        marks = {first: [0], second: [0]}
        judging.submit(assignment=assignment, answers=answers, evidence=marks, address=None)
        amending.amend(assignment=assignment, answers=answers | {first: label}, evidence=evidence)
        judgment = afresh(assignment).judgment
        return judgment.superseded.get().evidence, judgment.evidence

    both = [[0, 0, 11], [1, 0, 11]]
    assert amended("ana", "implicit", None) == (both, both)
    assert amended("ben", "no_mention", None) == (both, both[1:])
    assert amended("cat", "explicit", {}) == (both, None)


def test_answer_to_a_claim_that_was_withdrawn_since_is_kept(zoo):
    assignment = zoo.judge("ana", "explicit").assignment
    Unit.objects.update(omitted=[1])
    zoo.amend(afresh(assignment), "implicit")
    assert answers_in_force(zoo) == ["iei"]


def test_amending_a_hidden_test_shows_no_more_than_amending_a_claim(client, campaign, clock):
    zoo = campaign(claims=4, tests=1)
    zoo.open()

    def seen_by(name, slip):
        assignment = zoo.judge(name, rightly).assignment
        client.force_login(assignment.member.account)
        answers = answers_to(assignment, lambda text: (wrongly if text == slip else rightly)(text))
        path = f"/api/v1/assignments/{assignment.public_id}/amend/"
        reply = client.post(path, {"answers": answers}, content_type="application/json")
        refresh(zoo.project)
        later = (client.get(path), client.post("/api/v1/projects/zoo/next/"))
        return [(one.status_code, one.content) for one in (reply, *later)]

    assert seen_by("ana", "Said 1.") == seen_by("ben", "Claim 1.")
    assert [zoo.member(name).scores.get().tests_failed for name in ("ana", "ben")] == [1, 0]


def test_former_answers_outlast_an_erasure_and_a_backup(transactional_db, zoo, tmp_path):
    judgment = zoo.judge("ana", "explicit")
    zoo.amend(judgment.assignment, "implicit")
    erase_member(member=judgment.member)
    assert not zoo.project.log.filter(action="Amended a unit").exists()
    make_backup(tmp_path / "backup.zip")
    wipe()
    restore_backup(tmp_path / "backup.zip")
    former = SupersededJudgment.objects.get()
    assert (former.answers, former.judgment.answers) == ("eee", "iii")
