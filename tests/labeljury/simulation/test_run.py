from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from statistics import median

import pytest

from annotation import world
from annotation.models import Assignment
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import open_batch
from labeljury.projects.lifecycle import create_project
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
from labeljury.simulation.annotator import Kind
from labeljury.simulation.crowd import draw_crowd
from labeljury.simulation.placeholders import add_placeholders
from labeljury.simulation.run import Simulation
from labeljury.simulation.truth import Truth
from quality.pay.payees import shared_payees

pytestmark = [pytest.mark.django_db, pytest.mark.sqlite_is_enough]

START = datetime(2020, 1, 1, tzinfo=UTC)


def score(project):
    refresh(project, stages=URGENT)


def simulation_of(
    *cheats,
    honest,
    speeches=16,
    quiz=False,
    policy="calibrated",
    seed=1,
    min_seconds="auto",
    **options,
):
    """Without `refresh` among the options, the workers are stopped."""
    project = create_project(
        slug=f"{policy}-{seed}", settings={"policy": policy, "min_seconds": min_seconds}
    )
    with world.simulated(clock=lambda: START, seed=seed):
        add_placeholders(
            project=project, speeches=speeches, claims=36, fewest_claims=6, opposing_tests=not quiz
        )
        open_batch(project=project, request=BatchRequest(name="first", quiz=quiz))
    size = honest + len(cheats)
    crowd = draw_crowd(size=size, bad_share=len(cheats) / size, cheats=cheats, seed=seed)
    return project, Simulation(
        project=project, crowd=crowd, truth=Truth(seed), start=START, **options
    )


def units_of(project, kind, state="submitted"):
    theirs = Assignment.objects.filter(member__project=project, member__name__contains=kind)
    return theirs.filter(state=state).count()


def test_people_hold_units_side_by_side_and_the_clock_never_runs_backwards():
    project, simulation = simulation_of(honest=6, speeches=3)
    held, times = [], []

    def look():
        held.append(Assignment.objects.filter(state="held").count())
        times.append(world.now())

    simulation.run(most=20, on_judgment=look)
    assert max(held) > 1
    assert (len(times), held[-1]) == (20, 0)
    assert all(earlier < later for earlier, later in pairwise(times))
    assert list(project.judgments.order_by("pk").values_list("submitted_at", flat=True)) == times


def test_nobody_gets_far_ahead_of_the_refreshes_and_the_last_one_sees_everything():
    seen = [0]
    project, simulation = simulation_of(
        honest=4, speeches=4, refresh=lambda project: seen.append(project.judgments.count())
    )
    simulation.run()
    names = list(project.judgments.order_by("pk").values_list("member__name", flat=True))
    assert seen[-1] == len(names) > len(seen)
    for before, after in pairwise(seen):
        assert max(Counter(names[before:after]).values(), default=0) <= 2


def test_script_is_paused_with_the_workers_stopped_and_takes_everything_without_a_policy():
    paid = {}
    for policy in ("calibrated", "off"):
        project, simulation = simulation_of(Kind.SCRIPT, honest=0, policy=policy)
        simulation.run()
        paid[policy] = units_of(project, Kind.SCRIPT)
    assert paid["calibrated"] <= 5
    assert paid["off"] == project.batches.get().units.count() > 20


@pytest.mark.parametrize("kind", [Kind.SKIPPER, Kind.PICKER, Kind.SHIRKER, Kind.SPOTTER])
def test_guesser_waits_for_checks_while_the_workers_are_stopped(kind):
    project, simulation = simulation_of(kind, honest=3)
    simulation.run()
    assert 0 < units_of(project, kind) <= 12
    assert units_of(project, kind, "skipped") <= 5
    assert simulation.workers[-1].waited > timedelta(minutes=10)


def units_until_spotter_is_stopped(seed, **options):
    project, simulation = simulation_of(Kind.SPOTTER, honest=8, seed=seed, refresh=score, **options)
    spotter = simulation.workers[-1]
    simulation.run(until=lambda: spotter.is_shut_out)
    assert spotter.is_shut_out
    record = project.members.get(name="sim-spotter-1").scores.get()
    assert record.tests - record.tests_failed >= 2 * record.units
    return units_of(project, Kind.SPOTTER)


def test_spotter_passes_every_opposing_claim_and_is_stopped_all_the_same():
    assert units_until_spotter_is_stopped(1, min_seconds=60) <= 12


def test_spotter_is_stopped_where_time_follows_length_too():
    """The documented bound is on the median, since luck carries some guessers further."""
    assert median(map(units_until_spotter_is_stopped, (1, 2, 3))) <= 12


def test_retaker_fails_the_quiz_on_four_accounts_with_one_payee():
    project, simulation = simulation_of(Kind.RETAKER, honest=0, speeches=30, quiz=True)
    simulation.run()
    assert units_of(project, Kind.RETAKER) <= 12
    assert [len(accounts) for accounts in shared_payees(project)] == [4]


def test_retaker_passes_a_quiz_whose_questions_come_again():
    project, simulation = simulation_of(Kind.RETAKER, honest=0, speeches=6, quiz=True)
    simulation.run()
    at_work = project.judgments.filter(unit__kind="work").values_list("member__name", flat=True)
    assert at_work
    assert "sim-retaker-1" not in at_work


@pytest.mark.parametrize("options", [{}, {"refresh": score}], ids=["stopped", "running"])
def test_lone_annotator_finishes_a_batch_without_waiting(options):
    project, simulation = simulation_of(honest=1, speeches=8, **options)
    simulation.run()
    units = project.batches.get().units
    assert units.filter(counted=1).count() > 10
    assert not units.filter(counted=0).exclude(assignments__state="skipped")
    assert not simulation.workers[0].waited
