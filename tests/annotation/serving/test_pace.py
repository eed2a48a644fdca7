import shutil

import pytest

from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE
from annotation.serving import feedback, pace, skips
from annotation.serving.reasons import Reason
from annotation.texts import GUIDELINES
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from quality.channel import appeals
from quality.channel.candidates import current_candidates
from quality.scoring.verdicts import overrule
from tests.access.specimens import TONE
from tests.support.api import Api
from tests.support.campaign import TOPIC, rightly
from tests.support.pages import heading, press, words

# As long as a debate speech: 30 seconds at the fastest pace, and 5 more for ten claims.
TEXT = "Some words. " * 375


@pytest.fixture
def project_of(campaign):
    def project_of(speeches=30, claims=10, **settings):
        zoo = campaign(speeches=0, **{"policy": "calibrated", "min_seconds": 60, **settings})
        keys = [f"s{number}" for number in range(1, speeches + 1)]
        zoo.load(
            speeches=[(key, TOPIC, "pro", f"{key} {TEXT}") for key in keys],
            claims=[(key, f"c{n}", f"Claim {n}.") for key in keys for n in range(claims)],
        )
        return zoo

    return project_of


@pytest.fixture
def work(clock):
    def work(zoo, *spans, name="ana"):
        """How many of these units they were given."""
        for done, seconds in enumerate(spans):
            if not (assignment := zoo.ask(name).assignment):
                return done
            clock(seconds=seconds)
            zoo.submit(assignment, "no_mention" if assignment.unit.batch.sentences else rightly)
        return len(spans)

    return work


@pytest.mark.parametrize("policy", ["calibrated", "paper"])
def test_script_is_paused_after_three_units_with_no_refresh(project_of, work, policy):
    zoo = project_of(policy=policy)
    zoo.open()
    assert work(zoo, *[0] * 10) == 3
    assert Api.of(zoo.member("ana")).post("next/") == {
        "state": "closed",
        "reason": "paused",
        "message": Reason.PAUSED.message,
    }
    entry = zoo.project.log.get(action="Paused for their pace")
    assert entry.detail.endswith("The latest took 0.0 s, and needs at least 35.0 s.")


@pytest.mark.parametrize(("seconds", "units"), [(34, 3), (36, 10)])
def test_the_least_time_follows_the_text_and_the_claims(project_of, work, seconds, units):
    zoo = project_of()
    zoo.open()
    assert work(zoo, *[seconds] * 10) == units


def test_later_units_of_a_speech_that_was_read_need_time_for_their_claims_only(project_of, work):
    zoo = project_of(speeches=2, claims=100)
    zoo.open()
    assert work(zoo, *[45, 11, 11, 11, 11] * 2) == 10
    assert zoo.member("ana").rushed_ago == []


def test_speech_that_was_never_read_stays_unread_in_its_later_units(project_of, work):
    zoo = project_of(speeches=2, claims=100)
    zoo.open()
    assert work(zoo, *[10.5] * 10) == 3


def test_short_recording_can_be_heard_sooner_than_its_text_is_read(project_of, work):
    zoo = project_of(speeches=4)
    for number in range(1, 5):
        shutil.copy(TONE, zoo.folder / f"s{number}.mp3")
    zoo.load(audio=zoo.folder)
    zoo.open()
    assert work(zoo, *[8] * 4) == 4


@pytest.mark.parametrize(("seconds", "units"), [(1, 3), (11, 6)])
def test_sentence_level_unit_needs_no_reading_of_the_speech(project_of, work, seconds, units):
    zoo = project_of(speeches=6)
    zoo.open(scheme="sentence", top=1)
    assert work(zoo, *[seconds] * 6) == units


def test_slips_far_apart_pause_nobody_but_honest_units_between_do_not_hide_them(project_of, work):
    zoo = project_of()
    zoo.open(quota=1)
    assert work(zoo, 0, *[90] * 9, 0, *[90] * 9, 0, 90, 90) == 23
    assert work(zoo, 0, 90) == 1


@pytest.mark.parametrize(
    ("options", "role", "audience"),
    [
        ({"policy": "off"}, "annotator", "crowd"),
        ({"min_seconds": 0}, "annotator", "crowd"),
        ({}, "expert", "experts"),
    ],
)
def test_some_are_never_paused(project_of, work, options, role, audience):
    zoo = project_of(**options)
    zoo.open(audience=audience)
    zoo.member("ana", role)
    assert work(zoo, *[0] * 10) == 10


def test_repeated_submission_is_rushed_only_once(project_of):
    zoo = project_of()
    zoo.open()
    assignment = zoo.take("ana")
    stale = [zoo.member("ana").assignments.get() for _ in range(3)]
    for copy in (assignment, *stale):
        zoo.submit(copy)
    assert zoo.member("ana").rushed_ago == [0]


@pytest.fixture
def paused(project_of, work):
    zoo = project_of()
    zoo.open()
    work(zoo, 0, 0, 0)
    return zoo


def test_annotator_is_told_why_and_the_admin_sees_it_and_ends_it(paused, client, work):
    client.force_login(paused.member("ana").account)
    page = client.get("/projects/zoo/work/")
    assert heading(page) == "Your work is paused"
    assert Reason.PAUSED.message in words(page)

    client.force_login(paused.member("admin", "admin").account)
    assert "1 annotator is paused" in words(client.get("/projects/zoo/"))
    assert "ana can work again" in words(
        press(client, "/projects/zoo/annotators/", "End the pause")
    )
    assert "is paused" not in words(client.get("/projects/zoo/"))
    # The watch starts afresh.
    assert work(paused, 0, 0, 0, 0) == 3


def test_ending_the_pause_lets_a_level_that_the_same_units_lowered_recover(paused, client, work):
    refresh(paused.project)
    client.force_login(paused.member("admin", "admin").account)
    url = f"/projects/zoo/annotators/{paused.member('ana').pseudonym}/crowd/"
    assert words(client.get(url)).count("too fast to read") == 3
    assert "can work again, on probation" in words(press(client, url, "End the pause"))
    assert work(paused, 200, 200, 200, 200) == 4
    refresh(paused.project)
    assert {exclusion for _, exclusion in paused.exclusions()} == {""}
    with pytest.raises(ConflictError, match="not paused"):
        pace.resume(member=paused.member("ana"), actor=COMMAND_LINE)


def test_ruling_them_unreliable_settles_the_matter(paused):
    refresh(paused.project)
    assert [member.name for member in pace.paused_members(paused.project)] == ["ana"]
    overrule(member=paused.member("ana"), audience="crowd", level="unreliable")
    assert pace.paused_members(paused.project) == []


def test_pause_ends_through_the_api(paused):
    admin, path = (
        Api.of(paused.member("admin", "admin")),
        f"members/{paused.member('ana').pseudonym}/",
    )
    assert admin.get(path)["is_paused"]
    assert not admin.post(f"{path}resume/")["is_paused"]
    assert paused.ask("ana").state == "work"


@pytest.mark.parametrize("is_scored", [False, True])
def test_granted_appeal_ends_the_pause(paused, is_scored):
    if is_scored:
        refresh(paused.project)
    message = feedback.appeal(member=paused.member("ana"), text="I wrote these speeches.")
    appeals.answer(message=message, reply="Sorry.", reinstate=True, actor=COMMAND_LINE)
    assert paused.ask("ana").state == "work"
    assert not paused.member("ana").overrides.exists()


def test_turning_the_policy_off_frees_those_who_are_paused(paused):
    change_settings(project=paused.project, settings={"policy": "off"})
    assert (paused.ask("ana").state, pace.paused_members(paused.project)) == ("work", [])


def test_pause_holds_back_promotion_only_while_it_is_in_force(paused):
    refresh(paused.project)
    overrule(member=paused.member("ana"), audience="crowd", level="reliable")
    assert current_candidates(paused.project) == []
    change_settings(project=paused.project, settings={"policy": "off"})
    assert [one.member.name for one in current_candidates(paused.project)] == ["ana"]


def test_guidelines_state_the_rules_that_the_server_applies(campaign):
    text = campaign().project.guidelines.get().markdown
    assert f"If {pace.RUSHED_TO_PAUSE} of your last {pace.UNITS_WATCHED} units" in text
    assert f"with {skips.FIRST_SKIPS} skips" in text
    assert f"every {skips.UNITS_FOR_A_SKIP} units" in text


@pytest.mark.parametrize(
    ("policy", "own_text", "times"), [("paper", False, 1), ("paper", True, 1), ("off", True, 0)]
)
def test_rules_are_shown_once_whatever_the_guidelines_say(
    campaign, client, policy, own_text, times
):
    zoo = campaign(policy=policy)
    if own_text:
        GUIDELINES.publish(project=zoo.project, markdown="Do your best.")
    client.force_login(zoo.member("ana").account)
    assert words(client.get("/projects/zoo/work/")).count("You start with 3 skips") == times
