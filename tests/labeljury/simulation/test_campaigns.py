"""A whole campaign, from the quiz to a release, under tasks of each shape."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np
import pytest

from aggregation.adjudication import rulings
from aggregation.adjudication.queue import queue_of
from annotation import world
from annotation.models import Exclusion, KnownAnswer
from annotation.people.members import add_members
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import open_batch
from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CLAIMS, RUBRIC
from labeljury.exports import ExportRequest, releases
from labeljury.projects.lifecycle import create_project
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
from labeljury.runtime.waiting import freeze_now
from labeljury.simulation.annotator import Kind, Pace
from labeljury.simulation.crowd import draw_crowd
from labeljury.simulation.outcome import is_stopped
from labeljury.simulation.perception import noise_for
from labeljury.simulation.placeholders import add_placeholders
from labeljury.simulation.run import Simulation
from labeljury.simulation.truth import Claim, Truth
from quality.scoring.separations import separations_in
from tests.support.csv_files import read_csv

pytestmark = [pytest.mark.django_db, pytest.mark.slow, pytest.mark.sqlite_is_enough]

MOODS = Task(
    question="How does the writer feel about this?",
    labels=tuple(TaskLabel(mood, mood.title()) for mood in ("glad", "sad", "angry", "afraid")),
)
SEED, START = 1, datetime(2020, 1, 1, tzinfo=UTC)
HONEST, CROWDS_SPEECHES, CHANNELS_SPEECHES, CLAIMS_EACH, RULINGS = 10, 14, 10, 18, 5
CHEATS = (Kind.CLICKER, Kind.CONSTANT, Kind.SPEEDER, Kind.GAMER, Kind.TURNCOAT, *[Kind.RING] * 2)
TRUTH = Truth(SEED)


def able_crowd():
    """The ring works side by side. All the others who try are able to pass the quiz."""
    size = HONEST + len(CHEATS)
    crowd = draw_crowd(size=size, bad_share=len(CHEATS) / size, cheats=CHEATS, seed=SEED)
    able = float(noise_for(np.array(0.85)))
    together = {"pace": Pace(), "arrives_after": timedelta(0)}
    return [
        replace(one, **together) if one.ring else replace(one, noise=min(one.noise, able))
        for one in crowd
    ]


def work(project, crowd, **batch):
    last = project.judgments.order_by("submitted_at").last()
    now = last.submitted_at if last else START
    with world.simulated(clock=lambda: now, seed=SEED):
        open_batch(project=project, request=BatchRequest(**batch))
    score = partial(refresh, stages=URGENT)
    Simulation(project=project, crowd=crowd, truth=TRUTH, refresh=score, start=now).run()


def true_label(project, speech_id, claim_id):
    tests = KnownAnswer.objects.stated().filter(speech__key=speech_id, claim_key=claim_id)
    claim = Claim(speech_id, claim_id, tests.values_list("answer", flat=True).first())
    return TRUTH.signal(project.task, claim).label


def adjudicate(project):
    """An expert who knows the truth rules on the most doubtful pairs."""
    add_members(project=project, names=["eve"], role="expert")
    eve, ruled = project.members.get(name="eve").account, {}
    for doubtful in queue_of(project)[:RULINGS]:
        ids = (doubtful.pair.speech.key, doubtful.pair.claim_key)
        ruled[ids] = true_label(project, *ids)
        rulings.rule(pair=doubtful.pair, label=ruled[ids], author=eve)
    return ruled


@pytest.mark.parametrize("task", [CLAIMS, MOODS, RUBRIC], ids=["claims", "nominal", "rubric"])
def test_campaign_catches_its_cheats_and_releases_labels_near_the_truth(task, tmp_path):
    settings = {"auto_promote": True, "promote_min_units": 4}
    project = create_project(slug="trial", task=task, settings=settings)
    speeches = CROWDS_SPEECHES + CHANNELS_SPEECHES
    add_placeholders(project=project, speeches=speeches, claims=CLAIMS_EACH)
    keys, crowd = [f"s{number + 1}" for number in range(speeches)], able_crowd()

    work(project, crowd, name="crowd", quiz=True, speeches=keys[:CROWDS_SPEECHES])
    turncoat = project.members.get(name="sim-turncoat-1")
    assert turncoat.channel_events.filter(kind="promoted")
    work(
        project, crowd, name="channel", audience="channel", quota=5, speeches=keys[CROWDS_SPEECHES:]
    )
    refresh(project)

    members = {member.name.removeprefix("sim-"): member for member in project.members.all()}
    for name in ("clicker-1", "constant-1"):
        assert members[name].set_aside
        assert not members[name].judgments.filter(unit__kind="work")
    assert is_stopped(members["speeder-1"])
    assert members["gamer-1"].set_aside == {"crowd": Exclusion.LOW_QUALITY}
    assert members["turncoat-1"].is_suspended
    apart = [{two.one.name, two.other.name} for two in separations_in(project)]
    ring = (members["ring-1"], members["ring-2"])
    assert {member.name for member in ring} in apart or all(map(is_stopped, ring))
    honest = [member for name, member in members.items() if name.startswith("honest")]
    assert [member.name for member in honest if is_stopped(member)] == []
    assert sum(member.in_channel for member in honest) >= HONEST / 2

    ruled = adjudicate(project)
    release = freeze_now(project, name="v1", request=ExportRequest())
    releases.unpack(release=release, folder=tmp_path / "v1")
    rows = read_csv(tmp_path / "v1" / "labels.csv")
    labels = {(row["speech_id"], row["claim_id"]): row for row in rows}
    # A pair that was served only as a test has no votes, and so no label once that is retired.
    retired = KnownAnswer.objects.stated().exclude(retired_at=None)
    pairs = {(key, f"c{number + 1}") for key in keys for number in range(CLAIMS_EACH)}
    assert pairs - set(labels) <= set(retired.values_list("speech__key", "claim_key"))
    assert len(ruled) == RULINGS
    assert {ids: row["label"] for ids, row in labels.items() if row["source"] == "ruling"} == ruled
    voted = {ids: row["label"] for ids, row in labels.items() if row["source"] == "votes"}
    right = sum(task.agree(true_label(project, *ids), label) for ids, label in voted.items())
    assert right / len(voted) > 0.85
