import pytest

from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Feedback
from annotation.serving import feedback, judging, leasing
from annotation.serving.served_unit import AnswersError, served_unit_of
from annotation.texts import GUIDELINES


def keys(assignment):
    return [line.key for line in served_unit_of(assignment).lines]


@pytest.fixture
def zoo(campaign):
    zoo = campaign()
    zoo.batch = zoo.open(quota=1)
    return zoo


def test_judgment_records_answers_times_guidelines_and_address(zoo, clock):
    assignment = zoo.take("ana")
    GUIDELINES.publish(project=zoo.project, markdown="Changed while ana was reading.")
    clock(seconds=200)
    wanted = {"Claim 1.": "explicit", "Claim 2.": "no_mention", "Claim 3.": "implicit"}
    answers = {line.key: wanted[line.text] for line in served_unit_of(assignment).lines}
    judgment = judging.submit(
        assignment=assignment,
        answers=answers,
        address="203.0.113.9",
        activity={"active_seconds": 150},
    )
    assert (judgment.answers, judgment.seconds, judgment.active_seconds) == ("eni", 200, 150)
    assert (judgment.guidelines_version, judgment.address.address) == (1, "203.0.113.9")


def test_browser_cannot_claim_more_active_time_than_passed(zoo, clock):
    assignment = zoo.take("ana")
    judging.save_draft(
        assignment=assignment, answers={}, revision=1, activity={"active_seconds": 9000}
    )
    clock(seconds=5)
    assert zoo.submit(assignment).active_seconds == 5


def test_older_tab_does_not_lower_the_active_time(zoo, clock):
    assignment = zoo.take("ana")
    for revision, seconds in ((1, 80), (2, 30)):
        activity = {"active_seconds": seconds}
        judging.save_draft(assignment=assignment, answers={}, revision=revision, activity=activity)
    clock(seconds=100)
    assert zoo.submit(assignment).active_seconds == 80


def test_repeated_submission_returns_the_first_judgment(zoo):
    assignment = zoo.take("ana")
    stale_copy = Assignment.objects.get()
    first = zoo.submit(assignment, "explicit")
    assert zoo.submit(assignment) == zoo.submit(stale_copy) == first


def test_second_submission_with_other_answers_is_refused(zoo):
    assignment = zoo.take("ana")
    stale_copy = Assignment.objects.get()
    zoo.submit(assignment, "explicit")
    for copy in (assignment, stale_copy):
        with pytest.raises(ConflictError, match="already submitted this unit with other answers"):
            zoo.submit(copy, "no_mention")
    assert zoo.project.judgments.get().answers == "eee"


def test_faulty_answers_are_named_and_nothing_is_stored(zoo):
    assignment = zoo.take("ana")
    good, bad, absent = keys(assignment)
    with pytest.raises(AnswersError) as raised:
        judging.submit(
            assignment=assignment,
            answers={good: "explicit", bad: "mentioned", "other": "explicit"},
            address=None,
        )
    assert raised.value.keys == {"missing": [absent], "unknown": ["other"], "invalid": [bad]}
    assert not zoo.project.judgments.exists()


def test_late_submission_counts_if_the_slot_is_still_free(zoo, clock):
    late = zoo.take("ana")
    clock(hours=2)
    leasing.expire_leases()
    zoo.submit(late)
    assert zoo.exclusions() == [("ana", "")]
    assert zoo.ask("ben").state == "done"


@pytest.mark.parametrize("order", [("ana", "ben"), ("ben", "ana")])
def test_late_submission_is_surplus_once_another_has_the_slot(zoo, clock, order):
    held = {"ana": zoo.take("ana")}
    clock(hours=2)
    held["ben"] = zoo.take("ben")
    for name in order:
        clock(seconds=1)
        zoo.submit(held[name])
    assert dict(zoo.exclusions()) == {"ana": "surplus", "ben": ""}


def test_surplus_takes_over_when_the_other_lease_lapses_too(zoo, clock):
    late = zoo.take("ana")
    clock(hours=2)
    zoo.take("ben")
    zoo.submit(late)
    clock(hours=2)
    assert zoo.ask("cat").state == "done"
    assert zoo.exclusions() == [("ana", "")]


def test_late_submission_beyond_the_budget_is_kept_but_not_funded(campaign, clock):
    zoo = campaign()
    batch = zoo.open(budget="0.50")
    late = zoo.take("ana")
    clock(hours=2)
    zoo.judge("ben")
    assert not zoo.submit(late).assignment.funded
    batch.refresh_from_db()
    assert batch.committed == batch.budget


def test_old_autosave_never_overwrites_a_newer_one(zoo):
    assignment = zoo.take("ana")
    key = keys(assignment)[0]
    assert judging.save_draft(assignment=assignment, answers={key: "implicit"}, revision=2).accepted
    for revision in (1, 2):
        saved = judging.save_draft(assignment=assignment, answers={}, revision=revision)
        assert not saved.accepted
    assert Assignment.objects.get().draft == assignment.draft == {key: "implicit"}


def test_autosave_after_submission_is_refused(zoo):
    assignment = zoo.take("ana")
    stale_copy = Assignment.objects.get()
    zoo.submit(assignment)
    with pytest.raises(ConflictError, match="already submitted"):
        judging.save_draft(assignment=stale_copy, answers={}, revision=9)
    assert Assignment.objects.get().state == "submitted"


@pytest.mark.parametrize("taken", [False, True])
def test_autosave_after_a_lapse_keeps_the_draft_and_retakes_a_free_slot(zoo, clock, taken):
    assignment = zoo.take("ana")
    clock(hours=2)
    leasing.expire_leases()
    if taken:
        zoo.take("ben")
    draft = {keys(assignment)[0]: "explicit"}
    saved = judging.save_draft(assignment=assignment, answers=draft, revision=1)
    assert (saved.accepted, saved.holds_slot) == (True, not taken)
    assert Assignment.objects.get(member__name="ana").draft == draft
    assert zoo.batch.units.get().held == 1


def test_skipped_unit_goes_to_others_and_never_comes_back(zoo):
    assignment = zoo.take("ana")
    judging.skip(assignment=assignment, problem="The audio is silent.")
    judging.skip(assignment=assignment, problem="The audio is silent.")
    assert zoo.ask("ana").state == "done"
    assert zoo.take("ben").unit_id == assignment.unit_id
    assert Feedback.objects.get().text == "The audio is silent."
    with pytest.raises(ConflictError, match="already skipped"):
        zoo.submit(assignment)


@pytest.mark.parametrize(("whole_speech", "then"), [(False, "s1"), (True, "s2")])
def test_skip_can_cover_the_whole_speech(campaign, whole_speech, then):
    zoo = campaign(speeches=2, claims=25)
    zoo.open()
    judging.skip(assignment=zoo.take("ana"), whole_speech=whole_speech)
    assert zoo.take("ana").unit.speech.key == then


def test_submitted_unit_cannot_be_skipped(zoo):
    with pytest.raises(ConflictError):
        judging.skip(assignment=zoo.judge("ana").assignment)
    assert zoo.exclusions() == [("ana", "")]


def test_report_needs_words_and_keeps_the_lease(zoo):
    assignment = zoo.take("ana")
    with pytest.raises(InputError, match="Write a few words"):
        feedback.comment(member=assignment.member, assignment=assignment, text=" \n")
    feedback.comment(member=assignment.member, assignment=assignment, text="Cut\0 off.")
    assert Feedback.objects.get().text == "Cut off."
    assert zoo.ask("ben").state == "wait"


def test_lease_that_ends_just_before_its_submission_leaves_the_counts_true(campaign, clock):
    zoo = campaign()
    unit = zoo.open(quota=3).units.get()
    late = zoo.take("ana")
    clock(minutes=61)
    leasing.expire_leases()
    zoo.take("ben")

    assert late.state == "held"  # As a request that began a moment earlier would have read it.
    assert zoo.submit(late).exclusion == ""
    late.state = "held"
    zoo.submit(late)
    unit.refresh_from_db()
    assert (unit.counted, unit.held, unit.judgments.count()) == (1, 1, 1)
