from importlib import import_module

import pytest
from django.apps import apps

from annotation.models import Assignment, Audio, Project, Speech
from annotation.serving.reading_time import seconds_to_take_in
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.refresh.running import refresh
from tests.support.campaign import TOPIC, rightly

SHORT, LONG = "Some words. " * 50, "Some words. " * 2500


@pytest.fixture
def worked(campaign, clock):
    def worked(text, seconds, *, first=None, **settings):
        """Ana, after up to eight units of five claims, and her score.

        Given the time for the `first`, the speeches all have the very same text.
        """
        zoo = campaign(speeches=0, **{"policy": "calibrated", "min_seconds": "auto", **settings})
        keys = [f"s{number}" for number in range(8)]
        zoo.load(
            speeches=[(key, TOPIC, "pro", text if first else f"{key} {text}") for key in keys],
            claims=[(key, f"c{n}", f"Claim {n}.") for key in keys for n in range(5)],
        )
        zoo.open()
        while assignment := zoo.ask("ana").assignment:
            clock(seconds=seconds if zoo.project.judgments.exists() else first or seconds)
            zoo.submit(assignment, rightly)
        refresh(zoo.project)
        return zoo.member("ana"), zoo.member("ana").scores.get()

    return worked


@pytest.mark.parametrize(
    ("text", "seconds", "options", "is_paused", "is_unreliable"),
    [
        ("No comment.", 1.5, {}, False, False),
        ("No comment.", 0.5, {}, True, True),
        (SHORT, 20, {}, False, False),
        (SHORT, 7, {}, False, True),
        (SHORT, 3, {}, True, True),
        (LONG, 100, {}, True, True),
        (LONG, 220, {}, False, True),
        (LONG, 600, {}, False, False),
        (SHORT, 20, {"policy": "paper"}, False, True),
        (LONG, 100, {"policy": "paper"}, False, False),
        (SHORT, 20, {"min_seconds": 60}, False, True),
        (LONG, 100, {"min_seconds": 60}, False, False),
    ],
    ids=lambda value: f"{len(value.split())} words" if isinstance(value, str) else str(value),
)
def test_least_time_follows_length_unless_it_is_fixed(
    worked, text, seconds, options, is_paused, is_unreliable
):
    ana, score = worked(text, seconds, **options)
    assert (ana.is_paused, score.policy_level == "unreliable") == (is_paused, is_unreliable)


@pytest.mark.parametrize(("first", "is_paused"), [(600, False), (14, True)])
def test_text_that_was_read_as_another_speech_need_not_be_read_again(worked, first, is_paused):
    ana, score = worked(LONG, 14, first=first)
    assert (ana.is_paused, score.policy_level == "unreliable") == (is_paused, is_paused)


@pytest.mark.parametrize("is_same", [True, False])
def test_recording_that_was_heard_as_another_speech_need_not_be_heard_again(
    campaign, clock, is_same
):
    zoo = campaign(speeches=4, claims=5, policy="calibrated", min_seconds="auto")
    for speech in zoo.project.speeches.all():
        digest = "same" if is_same else speech.key
        speech.audio, _ = Audio.objects.get_or_create(digest=digest, seconds=400, state="ready")
        speech.text = ""
        speech.save()
    zoo.open()
    for seconds in (400, 14, 14, 14):
        assignment = zoo.take("ana")
        clock(seconds=seconds)
        zoo.submit(assignment, rightly)
    assert zoo.member("ana").is_paused is not is_same


def test_papers_level_beside_the_calibrated_one_keeps_its_minute(worked):
    _, score = worked(SHORT, 20)
    assert score.paper_level == "unreliable"
    assert score.min_seconds == pytest.approx(1.5 * (600 / 150 + 5 * 0.5), abs=0.1)


def test_work_of_an_earlier_release_is_judged_by_the_minute_that_it_was_done_under(worked):
    ana, _ = worked(LONG, 220)
    Assignment.objects.update(least_seconds=0)
    change_settings(project=ana.project, settings={"min_units": 2})
    refresh(ana.project)
    assert ana.scores.get().policy_level != "unreliable"
    assert ana.scores.get().min_seconds == 60


@pytest.mark.parametrize(
    ("text", "as_long_as"),
    [("動物園は閉鎖すべきだ", "x" * 30), ("كَتَبَ", "كتب"), ("one\n\n    two", "one two")],
)
def test_length_is_that_of_what_has_to_be_read(text, as_long_as):
    assert seconds_to_take_in(Speech(text=text)) == len(as_long_as) / 150


def test_recording_alone_has_to_be_heard():
    assert seconds_to_take_in(Speech(text="", audio=Audio(seconds=200))) == 50


@pytest.mark.django_db
def test_upgrade_keeps_a_least_time_that_an_admin_chose():
    create_project(slug="default", settings={"min_seconds": 60})
    create_project(slug="other", settings={"min_seconds": 30})
    chosen = create_project(slug="chosen", settings={"min_seconds": 30})
    change_settings(project=chosen, settings={"min_seconds": 60})
    import_module("annotation.migrations.0027_least_time_by_length").let_time_follow_length(
        apps, None
    )
    stored = dict(Project.objects.values_list("slug", "min_seconds"))
    assert stored == {"default": None, "other": 30, "chosen": 60}
