import pytest

from annotation.errors import InputError
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from quality.channel.membership import promote
from quality.scoring.verdicts import overrule


def honest(text):
    return "explicit" if text in ("Claim 1.", "Said 1.") else "no_mention"


def score(zoo, name, audience="crowd"):
    refresh(zoo.project)
    return zoo.member(name).scores.get(audience=audience)


@pytest.fixture
def work(clock):
    def work(zoo, name, *seconds, answer=honest, address=None):
        for span in seconds:
            assignment = zoo.take(name)
            clock(seconds=span)
            zoo.submit(assignment, answer, address=address)

    return work


def test_tests_count_only_toward_test_failure(campaign, work):
    zoo = campaign(claims=4, tests=1)
    zoo.open()
    work(zoo, "ana", 90, answer=lambda text: "implicit" if "aid" in text else honest(text))
    measured = score(zoo, "ana")
    assert (measured.accept_rate, measured.test_failure, measured.tests) == (0.25, 0.5, 2)
    assert (measured.kappa, measured.max_kappa, measured.shared_ip) == (None, None, None)


def test_only_the_first_unit_of_a_speech_is_timed(campaign, work):
    zoo = campaign(speeches=2, claims=25)
    zoo.open()
    work(zoo, "ana", 100, 1, 200, 1)
    assert (score(zoo, "ana").mean_seconds, score(zoo, "ana").units) == (150, 4)


def test_speeder_is_pending_then_set_aside_then_recovers_with_the_threshold(campaign, work):
    zoo = campaign(speeches=4, min_seconds=60)
    zoo.open(quota=1)
    work(zoo, "ana", 5, 5)
    assert score(zoo, "ana").policy_level == "pending"
    work(zoo, "ana", 5)
    assert score(zoo, "ana").policy_level == "unreliable"
    assert zoo.exclusions() == [("ana", "unreliable")] * 3
    assert (zoo.ask("ana").state, zoo.project.pair_labels.count()) == ("closed", 0)

    # Work that is set aside is still measured, so a level cannot feed back on itself.
    assert score(zoo, "ana").policy_level == "unreliable"
    change_settings(project=zoo.project, settings={"min_seconds": "5"})
    assert score(zoo, "ana").policy_level == "reliable"
    assert zoo.exclusions() == [("ana", "")] * 3
    assert (zoo.ask("ana").state, zoo.project.pair_labels.count()) == ("work", 9)


def test_correcting_a_test_restores_whoever_failed_it(campaign, work):
    zoo = campaign(min_units=1)
    zoo.load(tests=[("s1", "Said 1.", "no_mention")])
    zoo.open()
    work(zoo, "ana", 90)
    assert score(zoo, "ana").policy_level == "low_quality"
    assert zoo.exclusions() == [("ana", "low_quality")]
    zoo.load(tests=[("s1", "Said 1.", "explicit")])
    assert score(zoo, "ana").policy_level == "reliable"
    assert zoo.exclusions() == [("ana", "")]


@pytest.mark.parametrize(
    ("policy", "role", "audience"), [("off", "annotator", "crowd"), ("paper", "expert", "experts")]
)
def test_policy_off_and_experts_are_measured_but_count(campaign, work, policy, role, audience):
    zoo = campaign(policy=policy, min_units=1, min_seconds=60)
    zoo.open(audience=audience)
    zoo.member("ana", role)
    work(zoo, "ana", 1)
    assert score(zoo, "ana", audience).paper_level == "unreliable"
    assert zoo.exclusions() == [("ana", "")]


def test_peers_come_from_one_audience_but_addresses_from_the_project(campaign, work):
    zoo = campaign(claims=45)
    zoo.open(), zoo.open("channel", audience="channel")
    promote(project=zoo.project, members=[zoo.member("cat")])
    for name, address in (("ana", "203.0.113.1"), ("ben", "203.0.113.2"), ("cat", "203.0.113.1")):
        work(zoo, name, 90, 90, 90, address=address)
    ana, ben, cat = score(zoo, "ana"), score(zoo, "ben"), score(zoo, "cat", "channel")
    assert (ana.peers, ana.max_kappa, cat.peers) == (1, 1, 0)
    assert (ana.shared_ip, ben.shared_ip, cat.shared_ip) == (True, False, True)
    change_settings(project=zoo.project, settings={"exempt_networks": "203.0.113.0/24"})
    assert score(zoo, "ana").shared_ip is False


@pytest.mark.parametrize(
    ("seconds", "level", "overruled", "by_policy"),
    [(1, "reliable", "", "unreliable"), (90, "unreliable", "admin", "")],
)
def test_override_acts_at_once_outlasts_refreshes_and_can_be_lifted(
    campaign, work, seconds, level, overruled, by_policy
):
    zoo = campaign(min_units=1, min_seconds=60)
    zoo.open()
    work(zoo, "ana", seconds)
    refresh(zoo.project)
    for decision, exclusion in ((level, overruled), ("", by_policy)):
        overrule(member=zoo.member("ana"), audience="crowd", level=decision)
        assert zoo.exclusions() == [("ana", exclusion)]
        refresh(zoo.project)
        assert zoo.exclusions() == [("ana", exclusion)]


def test_override_needs_scored_work_and_a_real_level(campaign):
    member = campaign().member("ana")
    with pytest.raises(InputError, match="no scored work"):
        overrule(member=member, audience="crowd", level="reliable")
    with pytest.raises(InputError, match="can set the level to"):
        overrule(member=member, audience="crowd", level="pending")


def test_admins_levels_decide_who_is_reliable_in_judging_a_test(campaign, work):
    zoo = campaign(claims=4, tests=1)
    zoo.open()
    for name in ("ana", "ben", "cat"):
        work(zoo, name, 90, answer=lambda text: "explicit" if "aid" in text else honest(text))
    refresh(zoo.project)

    def failures_by_the_reliable(name, level):
        overrule(member=zoo.member(name), audience="crowd", level=level)
        refresh(zoo.project)
        return list(zoo.project.missed_tests.values_list("jurors_failed", "failed"))

    assert failures_by_the_reliable("ana", "reliable") == [(1, 3)]
    assert failures_by_the_reliable("ben", "reliable") == [(2, 3)]
    assert failures_by_the_reliable("ana", "unreliable") == [(1, 3)]
    failures_by_the_reliable("ana", "reliable")
    assert failures_by_the_reliable("cat", "reliable") == []
    retired = zoo.project.speeches.get().known_answers.exclude(retired_at=None)
    assert [test.claim for test in retired] == ["Unsaid 1."]
