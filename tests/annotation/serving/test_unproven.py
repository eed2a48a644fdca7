import pytest

from annotation.planning.batches import change_batch
from annotation.serving import judging, leasing
from annotation.serving.setting_aside import set_standings
from annotation.serving.unproven import MAX_UNCHECKED
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
from quality.scoring.verdicts import overrule
from tests.support.api import Api
from tests.support.campaign import TOPIC, rightly


@pytest.fixture
def work(clock):
    def work(zoo, name, units, *, scored=True, minutes=0.5):
        """The speeches that they were given."""
        speeches = []
        while len(speeches) < units and (assignment := zoo.ask(name).assignment):
            clock(minutes=minutes)
            speeches.append(zoo.submit(assignment, rightly).unit.speech.key)
            if scored:
                refresh(zoo.project, stages=URGENT)
        return speeches

    return work


def project_of(campaign, **options):
    return campaign(**{"speeches": 14, "claims": 4, "policy": "calibrated", **options})


def pass_over(zoo, name, units):
    for _ in range(units):
        judging.skip(assignment=zoo.take(name))


def test_newcomer_gets_answered_units_before_the_head_of_the_queue(campaign, work):
    zoo = project_of(campaign)
    zoo.open()
    pass_over(zoo, "ana", 2)
    assert work(zoo, "ana", 2) == ["s3", "s4"]
    assert work(zoo, "ben", 3) == ["s3", "s4", "s1"]


def test_reopened_unit_at_the_back_of_a_long_queue_checks_a_newcomer(campaign, work):
    zoo = project_of(campaign, speeches=60)
    zoo.open(quota=2)
    assert work(zoo, "ana", 1) == work(zoo, "ben", 1) == ["s1"]
    set_standings({zoo.member("ben").pk: {"crowd": "unreliable"}})
    assert work(zoo, "cat", 2, scored=False) == ["s1", "s2"]


def test_first_to_arrive_gets_units_with_tests_other_than_opposing_claims(campaign, work):
    zoo = project_of(campaign)
    zoo.load(tests=[("s9", "Said 1.", "explicit")], topic_claims=[(TOPIC, "con", "t", "Unsaid.")])
    zoo.open()
    assert work(zoo, "ana", 2) == ["s9", "s1"]


def test_proven_annotator_takes_the_queue_as_it_comes(campaign, work):
    zoo = project_of(campaign, claims=18)
    zoo.open()
    for name in ("ana", "ben", "cat"):
        work(zoo, name, 3)
    assert zoo.member("ben").is_proven
    pass_over(zoo, "ana", 2)
    assert work(zoo, "ana", 1) == ["s6"]
    assert work(zoo, "ben", 1) == ["s4"]


@pytest.mark.parametrize("scored", [True, False], ids=["workers up", "workers down"])
@pytest.mark.parametrize("quota", [1, 7])
def test_lone_annotator_finishes_a_batch(campaign, work, scored, quota):
    zoo = project_of(campaign, speeches=12)
    zoo.open(quota=quota)
    zoo.member("someone-who-never-comes")
    assert len(work(zoo, "ana", 99, scored=scored)) == 12
    assert zoo.ask("ana").state == "done"


@pytest.fixture
def ahead(campaign, work):
    """ana has run ahead of ben, who is still on his first unit."""
    zoo = project_of(campaign)
    zoo.open()
    zoo.take("ben")
    assert len(work(zoo, "ana", 99)) == MAX_UNCHECKED
    return zoo


def test_whoever_runs_ahead_waits_until_two_others_have_checked_a_unit(ahead, work, client):
    reply = Api.of(ahead.member("ana")).post("next/")
    assert (reply["state"], reply["reason"]) == ("wait", "being_checked")
    client.force_login(ahead.member("ana").account)
    assert reply["message"].replace("'", "&#x27;") in client.get("/projects/zoo/work/").text

    work(ahead, "ben", 1)
    ahead.take("ben")
    assert ahead.ask("ana").state == "wait"
    work(ahead, "cat", 1)
    assert len(work(ahead, "ana", 99)) == 1


def test_team_of_two_who_prove_nothing_take_turns_and_finish(campaign, work):
    zoo = project_of(campaign, min_units=100)
    zoo.open()
    held = {}
    for _ in range(14 * 2):
        held |= {name: zoo.ask(name).assignment for name in ("ana", "ben") if not held.get(name)}
        # Whoever waits, the other is at work.
        zoo.submit(held.pop(next(name for name in held if held[name])), rightly)
    assert zoo.project.judgments.count() == 14 * 2


def test_nobody_waits_for_someone_who_has_gone(ahead, work, clock):
    clock(minutes=8)
    assert len(work(ahead, "ana", 99)) == 14 - MAX_UNCHECKED


def test_nobody_waits_long_for_someone_who_is_slow(ahead, work, clock):
    for _ in range(2):
        assert ahead.ask("ana").state == "wait"
        clock(minutes=6)
        ahead.take("ben")
    assert len(work(ahead, "ana", 99)) == 1


def test_admins_word_ends_the_wait(ahead):
    overrule(member=ahead.member("ana"), audience="crowd", level="reliable")
    assert ahead.ask("ana").state == "work"


@pytest.mark.parametrize(
    ("options", "quota"), [({}, 1), ({"tests": 1}, 7), ({"policy": "off"}, 7)], ids=str
)
def test_nobody_waits_for_answers_that_cannot_come_or_are_not_needed(
    campaign, work, options, quota
):
    zoo = project_of(campaign, **options)
    zoo.open(quota=quota)
    zoo.take("ben")
    assert len(work(zoo, "ana", 12)) == 12


def test_nobody_waits_for_a_housemate_who_may_not_take_their_units(campaign, work):
    zoo = project_of(campaign)
    zoo.open()
    for name in ("ben", "ana"):
        leasing.next_unit(member=zoo.member(name), address="203.0.113.9")
    assert len(work(zoo, "ana", 12)) == 12


def test_limit_holds_while_the_workers_are_down(campaign, work):
    zoo = project_of(campaign, min_units=100)
    zoo.open()
    work(zoo, "ana", 14, scored=False)
    assert len(work(zoo, "ben", 99, scored=False)) == MAX_UNCHECKED
    assert zoo.ask("ben").reason == "being_checked"
    refresh(zoo.project)
    assert zoo.ask("ben").state == "work"


def test_refresh_that_is_only_seconds_behind_holds_nobody_up(campaign, work):
    zoo = project_of(campaign)
    zoo.open()
    work(zoo, "ana", 14, scored=False)
    assert len(work(zoo, "ben", 99, scored=False, minutes=0.05)) == 14


def test_second_batch_is_no_way_around_the_limit(ahead):
    ahead.load(speeches=[("new", TOPIC, "pro", "Text.")], claims=[("new", "c1", "Claim 1.")])
    ahead.open("second")
    assert ahead.ask("ana").reason == "being_checked"


def test_units_of_a_closed_batch_will_never_be_checked_and_hold_nobody_up(ahead):
    change_batch(batch=ahead.project.batches.get(), state="closed")
    ahead.open("second", all_pairs=True)
    assert ahead.ask("ana").state == "work"
