from functools import partial

import pytest

from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE
from annotation.people.members import add_members, change_member
from annotation.planning.batches import change_batch
from annotation.serving.eligibility import give_probation
from labeljury.projects.erasure import erase_member
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.refresh.running import outdate, refresh
from labeljury.refresh.stages.verdicts import Verdicts
from quality.channel import membership
from quality.channel.candidates import current_candidates
from quality.scoring.verdicts import overrule
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly
from tests.support.pages import heading, words
from tests.support.refreshing import meanwhile
from tests.support.visitors import command


def failing_tests(claim):
    return rightly(claim) if claim.startswith("Claim") else wrongly(claim)


def history(zoo, name):
    return list(zoo.member(name).channel_events.order_by("pk").values_list("kind", flat=True))


@pytest.fixture
def zoo(campaign):
    """ana is in the channel, and is suspended at 3 failures among her last 4 hidden tests."""
    zoo = campaign(speeches=9, claims=4, tests=1, min_seconds=0, watch_tests=4, watch_failures=3)
    zoo.open(audience="channel")
    membership.promote(project=zoo.project, members=[zoo.member("ana")])
    return zoo


def work(zoo, *answers):
    for answer in answers:
        zoo.judge("ana", answer)
    refresh(zoo.project)
    return zoo.member("ana")


def test_long_good_record_does_not_hide_a_recent_slip(zoo):
    assert work(zoo, *[rightly] * 5, failing_tests).in_channel
    ana = work(zoo, failing_tests)
    assert (ana.is_suspended, ana.scores.get().policy_level) == (True, "reliable")
    assert ana.channel_events.latest("pk").reason == "Failed 4 of their last 4 hidden tests."
    assert zoo.ask("ana").state == "closed"


def test_suspension_for_tests_of_a_void_batch_lifts_itself_and_returns_with_the_batch(zoo):
    assert work(zoo, *[rightly] * 5, failing_tests, failing_tests).is_suspended
    outdate(zoo.project)
    assert work(zoo).is_suspended

    change_batch(batch=zoo.project.batches.get(), state="void")
    assert work(zoo).in_channel

    change_batch(batch=zoo.project.batches.get(), state="open")
    assert work(zoo).is_suspended


def test_old_failures_drop_out_of_the_watch(zoo):
    assert work(zoo, failing_tests, rightly, rightly, failing_tests, rightly).in_channel


def test_undone_suspension_starts_the_watch_afresh(zoo):
    ana = work(zoo, rightly, failing_tests, failing_tests)
    membership.confirm_suspension(member=ana, actor=COMMAND_LINE)
    membership.undo_suspension(member=ana, actor=COMMAND_LINE)
    assert work(zoo, rightly).in_channel
    assert history(zoo, "ana") == ["promoted", "suspended", "confirmed", "reinstated"]
    assert {exclusion for _, exclusion in zoo.exclusions()} == {""}


def test_suspension_cannot_be_bypassed_by_promotion(zoo):
    with pytest.raises(ConflictError, match="is suspended"):
        membership.promote(project=zoo.project, members=[work(zoo, failing_tests, failing_tests)])


def test_slow_refresh_never_undoes_an_admins_newer_decision(zoo):
    zoo.judge("ana", failing_tests)
    zoo.judge("ana", failing_tests)
    with meanwhile(
        Verdicts, lambda: membership.remove(project=zoo.project, members=[zoo.member("ana")])
    ):
        refresh(zoo.project)
    assert history(zoo, "ana") == ["promoted", "removed"]


def test_nobody_is_suspended_under_the_off_policy(zoo):
    change_settings(project=zoo.project, settings={"policy": "off"})
    assert work(zoo, failing_tests, failing_tests).in_channel


@pytest.fixture
def fallen(zoo):
    """ana is suspended for a level that a least time of a minute gives her."""
    work(zoo, rightly, failing_tests, rightly)
    change_settings(project=zoo.project, settings={"min_seconds": 60})
    assert work(zoo).is_suspended
    return zoo


@pytest.mark.parametrize("way", ["threshold", "policy", "override"])
def test_suspension_for_a_level_lifts_itself_when_the_level_recovers(fallen, way):
    if way == "override":
        overrule(member=fallen.member("ana"), audience="channel", level="reliable")
    else:
        settings = {"min_seconds": 0} if way == "threshold" else {"policy": "off"}
        change_settings(project=fallen.project, settings=settings)
    assert work(fallen).in_channel
    assert history(fallen, "ana") == ["promoted", "suspended", "reinstated"]
    assert fallen.ask("ana").state == "work"


def test_suspension_that_lifted_itself_does_not_wipe_the_watch(fallen):
    change_settings(project=fallen.project, settings={"min_seconds": 0})
    work(fallen)
    fallen.judge("ana", lambda claim: wrongly(claim) if claim == "Said 1." else rightly(claim))
    change_settings(project=fallen.project, settings={"watch_tests": 6})
    assert (
        work(fallen).channel_events.latest("pk").reason == "Failed 3 of their last 6 hidden tests."
    )


def test_confirmed_suspension_stays_when_the_level_recovers(fallen):
    membership.confirm_suspension(member=fallen.member("ana"), actor=COMMAND_LINE)
    change_settings(project=fallen.project, settings={"min_seconds": 0})
    assert work(fallen).is_suspended


def test_suspension_for_failed_tests_waits_for_an_admin(zoo):
    work(zoo, *[rightly] * 5, failing_tests, failing_tests)
    change_settings(project=zoo.project, settings={"min_units": 2})
    assert work(zoo).is_suspended


@pytest.fixture
def crowd(campaign):
    zoo = campaign(speeches=5, claims=18, min_seconds=0, policy="calibrated", promote_min_units=4)
    zoo.open()
    for name, units in {"ana": 4, "ben": 5, "cat": 3, "dan": 5, "eve": 5}.items():
        for _ in range(units):
            address = "203.0.113.1" if name in ("dan", "eve") else None
            zoo.judge(name, rightly, address=address)
    for _ in range(3):
        zoo.judge("nay", "no_mention")
    refresh(zoo.project)
    return zoo


def test_candidates_are_the_reliable_ranked_by_their_good_work(crowd):
    ranked = [(one.member.name, one.obstacle) for one in current_candidates(crowd.project)]
    assert ranked == [
        ("ben", ""),
        ("dan", "shares an address with another annotator"),
        ("eve", "shares an address with another annotator"),
        ("ana", ""),
        ("cat", "has 3 of the 4 units needed"),
    ]
    assert not crowd.project.members.in_channel().exists()


def test_rule_promotes_once_and_respects_a_removal(crowd):
    change_settings(project=crowd.project, settings={"auto_promote": True})
    refresh(crowd.project)
    membership.remove(project=crowd.project, members=[crowd.member("ana")])
    refresh(crowd.project)
    assert [member.name for member in crowd.project.members.in_channel()] == ["ben"]
    assert (history(crowd, "ana"), history(crowd, "ben")) == (["promoted", "removed"], ["promoted"])


def test_probation_gives_so_many_units_which_do_not_count_yet(crowd):
    with pytest.raises(InputError, match="need no probation"):
        give_probation(member=crowd.member("ana"), audience="crowd", units=1, actor=COMMAND_LINE)
    give_probation(member=crowd.member("nay"), audience="crowd", units=1, actor=COMMAND_LINE)
    assert crowd.judge("nay", "no_mention").exclusion == "low_quality"
    assert crowd.ask("nay").state == "closed"


def test_copied_channel_respects_what_this_project_has_decided(zoo):
    source = create_project(slug="earlier")
    theirs = add_members(project=source, names=["ana", "ben", "cat", "dan"], existing=True)
    membership.promote(project=source, members=theirs[:3])
    membership.remove(project=zoo.project, members=[zoo.member("ana")])
    zoo.member("cat", "expert")

    assert membership.copy_channel(project=zoo.project, source=source) == 1
    assert [member.name for member in zoo.project.members.in_channel()] == ["ben"]


def sizes_of_the_channel(zoo, client):
    """As each page, route and command counts it. ben is always in it."""
    boss = zoo.member("boss", "admin")
    api = Api.of(boss)
    client.force_login(boss.account)
    return {
        int(heading(client.get("/projects/zoo/channel/"))[0]),
        words(client.get("/projects/zoo/members/")).count("In the channel"),
        sum(row["in_channel"] for row in api.rows("members/")),
        len(api.rows("members/", in_channel=True)),
        zoo.project.members.count() - len(api.rows("members/", in_channel=False)),
        sum(row["in_channel"] for row in api.rows("channel/")),
        len(api.rows("channel/", in_channel=True)),
        2 - len(api.rows("channel/", in_channel=False)),
        int(command("member channel zoo ben").split()[-1].rstrip(".")),
    }


@pytest.mark.parametrize("change", [{"is_active": False}, {"role": "researcher"}], ids=str)
def test_only_those_who_annotate_here_are_in_the_channel(zoo, client, change):
    ana = zoo.member("ana")
    membership.promote(project=zoo.project, members=[zoo.member("ben")])
    change_member(member=ana, **change)
    assert sizes_of_the_channel(zoo, client) == {1}
    with pytest.raises(InputError, match=r"Restore them first|Only annotators"):
        membership.promote(project=zoo.project, members=[ana])
    change_member(member=ana, is_active=True, role="annotator")
    assert sizes_of_the_channel(zoo, client) == {2}


@pytest.mark.parametrize("leave", [erase_member, partial(change_member, is_active=False)])
def test_suspension_of_someone_who_has_left_waits_for_no_decision(zoo, client, leave):
    ana = work(zoo, failing_tests, failing_tests)
    client.force_login(zoo.member("boss", "admin").account)
    assert "waiting for your decision" in words(client.get("/projects/zoo/channel/"))
    leave(member=ana)
    assert "waiting for your decision" not in words(client.get("/projects/zoo/channel/"))
    assert not membership.waiting_suspensions(zoo.project)
