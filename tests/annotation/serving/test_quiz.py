import pytest
from django.utils import timezone

from annotation import world
from annotation.errors import InputError
from annotation.log import COMMAND_LINE
from annotation.models import Unit
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batch_plans import plan_batch
from annotation.serving import feedback, judging, leasing, quiz
from annotation.serving.served_unit import served_unit_of
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from quality.channel import appeals
from quality.pay.payees import set_paypal
from quality.scoring.verdicts import overrule
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=8, claims=4, tests=2, quiz_units=2, min_seconds=0, test_unit_share=0.5)
    zoo.open(quiz=True)
    return zoo


def work_to_the_end(zoo, name, answer=rightly):
    units = []
    while assignment := zoo.ask(name).assignment:
        units.append(zoo.submit(assignment, answer).unit)
    return units


def test_quiz_comes_first_and_no_speech_is_seen_as_both_test_and_work(zoo):
    units = work_to_the_end(zoo, "ana")
    kinds = [unit.kind for unit in units]
    assert kinds[:2] == [Unit.Kind.TEST] * 2
    assert Unit.Kind.WORK in kinds
    assert len({unit.speech_id for unit in units}) == len(units)
    assert zoo.ask("ana").state == "done"


@pytest.mark.parametrize(("share", "later_tests"), [(0, False), (0.5, True)])
def test_later_test_questions_come_at_the_projects_rate(zoo, share, later_tests):
    zoo.project.test_unit_share = share
    zoo.project.save()
    later = [unit.kind for n in range(6) for unit in work_to_the_end(zoo, f"n{n}")[2:]]
    assert (Unit.Kind.TEST in later) == later_tests


def test_only_known_answers_are_marked_and_the_filler_gets_no_vote(zoo):
    for _ in range(2):
        zoo.judge("ana", lambda claim: wrongly(claim) if "Claim" in claim else rightly(claim))
    record = quiz.record_of(zoo.member("ana"))
    refresh(zoo.project)
    assert (record.claims, record.claims_passed, record.units_passed) == (8, 8, 2)
    assert not zoo.project.pair_labels.filter(source="votes").exists()


def test_failing_the_quiz_closes_the_work_at_once_under_any_policy(zoo):
    zoo.project.policy = "off"
    zoo.project.save()
    assert len(work_to_the_end(zoo, "ana", "no_mention")) == 2
    assert zoo.ask("ana").state == "closed"
    refresh(zoo.project)
    assert zoo.exclusions() == [("ana", "failed_tests")] * 2

    overrule(member=zoo.member("ana"), audience="crowd", level="reliable")
    assert zoo.ask("ana").state == "work"


def test_accuracy_is_by_claim_and_the_threshold_itself_passes(zoo):
    for _ in range(2):
        zoo.judge("ana", lambda claim: wrongly(claim) if claim == "Said 1." else rightly(claim))
    record = quiz.record_of(zoo.member("ana"))
    assert (record.accuracy, record.units_passed) == (0.75, 0)
    assert zoo.ask("ana").state == "work"


def skip_the_rest(zoo, answered):
    for _ in range(answered):
        zoo.judge("ana", rightly)
    while assignment := zoo.ask("ana").assignment:
        assert assignment.unit.kind == Unit.Kind.TEST
        judging.skip(assignment=assignment, problem="No sound.")


@pytest.mark.parametrize("answered", [0, 1])
def test_skipping_test_questions_is_no_way_past_the_quiz(zoo, answered):
    # Under another policy, the allowance of skips would end this sooner.
    change_settings(project=zoo.project, settings={"policy": "off"})
    skip_the_rest(zoo, answered)
    assert zoo.ask("ana").state == "closed"


def test_asking_about_everyone_at_once_finds_the_same_people_shut_out(zoo):
    change_settings(project=zoo.project, settings={"policy": "off"})
    skip_the_rest(zoo, 1)
    work_to_the_end(zoo, "failed", "no_mention")
    work_to_the_end(zoo, "vouched-for", "no_mention")
    refresh(zoo.project)
    overrule(member=zoo.member("vouched-for"), audience="crowd", level="reliable")
    zoo.judge("passed", rightly), zoo.judge("passed", rightly)
    zoo.judge("began-badly", wrongly)
    judging.skip(assignment=zoo.take("skipped-one"), problem="No sound.")
    zoo.member("new")
    members, batches = list(zoo.project.members.all()), list(zoo.project.batches.all())

    one_by_one = {member.pk for member in members if quiz.shut_out_among([member], batches)}

    assert one_by_one == {zoo.member("ana").pk, zoo.member("failed").pk}
    assert quiz.shut_out_among(members, batches) == one_by_one


@pytest.mark.parametrize("way", ["reports", "appeal"])
def test_admin_lets_in_someone_who_had_to_skip_the_quiz(campaign, way):
    zoo = campaign(speeches=6, claims=4, tests=2)
    zoo.open(quiz=True)
    skip_the_rest(zoo, 0)
    assert zoo.ask("ana").state == "closed"
    if way == "appeal":
        message = feedback.appeal(member=zoo.member("ana"), text="Nothing would play.")
        appeals.answer(message=message, reply="Sorry.", reinstate=True, actor=COMMAND_LINE)
    else:
        for report in zoo.member("ana").feedback.all():
            appeals.answer(message=report, return_skip=True, actor=COMMAND_LINE)
    assert zoo.take("ana").unit.kind == Unit.Kind.WORK


def test_corrections_follow_a_test_question_also_when_repeated_and_never_follow_work(zoo):
    api, replies = Api.of(zoo.member("ana")), {}
    while assignment := zoo.ask("ana").assignment:
        answers = {line.key: rightly(line.text) for line in served_unit_of(assignment).lines}
        path = f"/assignments/{assignment.public_id}/submit/"
        replies[assignment.unit.kind] = api.post(path, answers=answers)
        assert api.post(path, answers=answers) == replies[assignment.unit.kind]
    assert replies["work"] == {"state": "submitted"}
    assert sorted(
        (c["text"], c["answer"], c["is_right"]) for c in replies["test"]["corrections"]
    ) == [
        ("Said 1.", "mentioned", True),
        ("Said 2.", "mentioned", True),
        ("Unsaid 1.", "no_mention", True),
        ("Unsaid 2.", "no_mention", True),
    ]


def test_revealed_answers_never_serve_as_hidden_tests(zoo):
    zoo.open("again", audience="channel")
    served = {
        kind: set(Unit.objects.filter(kind=kind).values_list("questions__test", flat=True)) - {None}
        for kind in (Unit.Kind.TEST, Unit.Kind.WORK)
    }
    assert all(served.values())
    assert served[Unit.Kind.TEST].isdisjoint(served[Unit.Kind.WORK])


@pytest.mark.parametrize(
    ("sizes", "audience", "message"),
    [
        ({"speeches": 3}, "crowd", "needs claims with known answers"),
        ({"speeches": 1, "tests": 1}, "crowd", "needs a second speech"),
        ({"speeches": 3, "tests": 1}, "channel", "Only crowd batches"),
    ],
)
def test_quiz_that_cannot_work_is_refused(campaign, sizes, audience, message):
    zoo = campaign(**sizes)
    with pytest.raises(InputError, match=message):
        zoo.open(quiz=True, audience=audience)
    assert not zoo.project.batches.exists()


def quiz_of(zoo, name, address=None):
    speeches = set()
    for _ in range(zoo.project.quiz_units):
        assignment = leasing.next_unit(member=zoo.member(name), address=address).assignment
        assert assignment.unit.kind == Unit.Kind.TEST
        speeches.add(zoo.submit(assignment, wrongly).unit.speech_id)
    return speeches


def test_quiz_draws_from_every_speech_that_can_spare_its_answers(campaign):
    zoo = campaign(speeches=16, claims=4, tests=3, quiz_units=2)
    batch = zoo.open(quiz=True)
    with world.simulated(clock=timezone.now, seed=1):
        seen = set().union(*(quiz_of(zoo, f"n{number}") for number in range(40)))
    assert len(seen) == batch.units.filter(kind=Unit.Kind.TEST).count() == 16
    # The half that had to give no more than they could spare have kept their hidden tests.
    work = batch.units.filter(kind=Unit.Kind.WORK)
    assert work.filter(questions__test__isnull=False).distinct().count() == 8


def test_large_pool_still_leaves_one_annotator_half_the_speeches_as_work(campaign):
    zoo = campaign(speeches=8, claims=4, tests=5, quiz_units=2, test_unit_share=0.5)
    assert zoo.open(quiz=True, quota=20).units.filter(kind=Unit.Kind.TEST).count() == 8
    with world.simulated(clock=timezone.now, seed=1):
        taken = [work_to_the_end(zoo, f"n{number}") for number in range(10)]
    assert max(sum(unit.kind == Unit.Kind.TEST for unit in units) for units in taken) == 4


@pytest.mark.parametrize("shared", ["address", "payee"])
def test_accounts_that_share_an_address_or_a_payee_get_other_questions_until_none_is_left(
    campaign, client, shared
):
    zoo = campaign(speeches=12, claims=4, tests=2, quiz_units=2)
    zoo.open(quiz=True)
    client.force_login(zoo.member("admin", "admin").account)

    def retake(name):
        if shared == "payee":
            set_paypal(member=zoo.member(name), address="one@example.org")
        return quiz_of(zoo, name, "203.0.113.9" if shared == "address" else None)

    assert len(retake("a") | retake("b") | retake("c")) == 6
    assert "pool is too small" not in client.get("/projects/zoo/").text
    assert len(retake("d")) == 2
    assert "1 account was given a test question that another" in client.get("/projects/zoo/").text


@pytest.mark.parametrize(
    ("speeches", "warning"), [(4, "the same quiz again"), (8, "some of the same"), (12, None)]
)
def test_plan_warns_of_a_pool_too_small_for_a_second_account(campaign, speeches, warning):
    zoo = campaign(speeches=speeches, claims=4, tests=2)
    plan = plan_batch(project=zoo.project, request=BatchRequest(name="first", quiz=True))
    about_accounts = [line for line in plan.warnings if "second account" in line]
    assert [warning in line for line in about_accounts] == ([True] if warning else [])
