"""What simulated cheats are paid for, and what the defences cost simulated honest annotators.

Every campaign goes through the real server code, under default settings unless its row says
otherwise. It exits with an error if a bound does not hold.
"""

import argparse
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.scratch import scratch_site
from labeljury.runtime.garbage import collect_garbage_seldom
from labeljury.simulation.annotator import RETAKERS, Annotator, Kind
from labeljury.simulation.crowd import draw_crowd, reads_fast
from labeljury.simulation.perception import noise_for
from labeljury.simulation.truth import Claim, Truth

if TYPE_CHECKING:
    from annotation.models import Project
    from labeljury.simulation.run import Simulation

START = datetime(2020, 1, 1, tzinfo=UTC)
HONEST, SPEECHES, FEWEST_CLAIMS, MOST_CLAIMS = 20, 120, 6, 36
# The batch outlasts the campaign, which goes on past its shortest while any cheat is at work.
SHORTEST, LONGEST = timedelta(hours=1), timedelta(hours=2)
GUESSERS = (Kind.SCRIPT, Kind.SKIPPER, Kind.PICKER, Kind.SHIRKER, Kind.SPOTTER, Kind.SPOTTER)
# The second spotter comes once there are settled tests to meet.
LATE_SPOTTER, LATENESS = "sim-spotter-2", timedelta(minutes=30)
CHANNEL, RING, CHANNEL_SPEECHES = 8, 2, 12
CHANNEL_ACCURACY = (0.84, 0.94)  # Of those who have earned their place in it.
DEFAULT, STOPPED, OFF = "default", "stopped", "off"  # The workers are stopped; the policy is off.

MOST_FOR_A_SCRIPT, MOST_AT_THE_MEDIAN = 5, 12
MOST_HONEST_STOPPED, LEAST_RINGS_CAUGHT = 0.01, 0.95


@dataclass(frozen=True)
class Plan:
    seeds: range
    conditions: list[str]
    lag: timedelta | None


@dataclass
class Campaign:
    project: "Project"
    simulation: "Simulation"
    # Name -> all that has held them back at any refresh.
    troubles: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


@dataclass
class Tally:
    """Of all the seeds under one condition. The lists are by cheat."""

    paid: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    guessed: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    skips: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    waits: list[float] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


@contextmanager
def played(
    crowd: list[Annotator],
    *,
    seed: int,
    lag: timedelta | None,
    condition: str = DEFAULT,
    speeches: int | None = None,
    **batch: object,
) -> Iterator[Campaign]:
    """A batch of so many `speeches` is worked to its end, and otherwise a long one for a time.

    It is rolled back afterwards, so that no campaign depends on those before it.
    """
    # Models can be imported only once `scratch_site` has set Django up.
    from django.db import transaction

    from annotation import world
    from annotation.planning.batch_options import BatchRequest
    from annotation.planning.batches import open_batch
    from labeljury.projects.lifecycle import create_project
    from labeljury.refresh.running import refresh
    from labeljury.refresh.stages import URGENT
    from labeljury.simulation.placeholders import add_placeholders
    from labeljury.simulation.run import Simulation
    from quality.channel.membership import promote

    def look(project: "Project") -> None:
        """The later stages make labels and reports, which stop nobody."""
        refresh(project, stages=URGENT)
        note_troubles(campaign)

    def has_seen_enough() -> bool:
        cheats = (one for one in simulation.workers if one.annotator.kind != Kind.HONEST)
        is_decided = condition == OFF or all(one.is_shut_out for one in cheats)
        return simulation.now >= START + (SHORTEST if is_decided else LONGEST)

    request = BatchRequest.of({"name": "first", **batch})
    with transaction.atomic():
        with world.simulated(clock=lambda: START, seed=seed):
            settings = {"policy": "off"} if condition == OFF else {}
            project = create_project(slug="trial", settings=settings)
            add_placeholders(
                project=project,
                speeches=speeches or SPEECHES,
                claims=MOST_CLAIMS,
                fewest_claims=FEWEST_CLAIMS,
                opposing_tests=not request.quiz,
            )
            open_batch(project=project, request=request)
            simulation = Simulation(
                project=project,
                crowd=crowd,
                truth=Truth(seed),
                refresh=look if condition == DEFAULT else lambda project: None,
                start=START,
                lag=lag,
            )
            if request.audience == "channel":
                promote(project=project, members=list(project.members.order_by("pk")))
        campaign = Campaign(project, simulation)
        simulation.run(until=has_seen_enough if speeches is None else lambda: False)
        if condition == OFF:
            refresh(project, stages=URGENT)
        note_troubles(campaign)
        yield campaign
        transaction.set_rollback(True)


def note_troubles(campaign: Campaign) -> None:
    from annotation.models import Exclusion
    from quality.scoring.separations import separations_in

    for member in campaign.project.members.all():
        exclusions = set(member.set_aside.values())
        found = {
            "paused": member.is_paused,
            "set aside": bool(exclusions - {Exclusion.FAILED_TESTS}),
            "suspended": member.is_suspended,
            "failed the quiz": Exclusion.FAILED_TESTS in exclusions,
        }
        campaign.troubles[member.name].update(name for name, holds in found.items() if holds)
    for separation in separations_in(campaign.project):
        for member in (separation.one, separation.other):
            campaign.troubles[member.name].add("separated")


def count_people(campaign: Campaign, tally: Tally) -> None:
    from annotation.models import Assignment
    from quality.models import Score

    for worker in campaign.simulation.workers:
        one = worker.annotator
        if one.kind == Kind.HONEST:
            troubles = campaign.troubles[one.name]
            is_stopped = bool(troubles & {"paused", "set aside", "suspended"})
            tally.counts.update(troubles)
            tally.counts.update(
                honest=1,
                units=worker.submitted,
                stopped=is_stopped,
                fast=reads_fast(one),
                fast_stopped=reads_fast(one) and is_stopped,
            )
            if worker.waited:
                tally.waits.append(worker.waited / timedelta(minutes=1))
        else:
            name = "late spotter" if one.name == LATE_SPOTTER else one.kind
            theirs = Assignment.objects.filter(member__name__in=one.accounts)
            tally.paid[name].append(theirs.filter(state="submitted", funded=True).count())
            tally.skips[name].append(theirs.filter(state="skipped").count())
            tally.guessed[name].append(worker.guessed)
            tally.counts[f"{name} shut out"] += worker.is_shut_out
            for score in Score.objects.filter(member__name=one.name):
                tally.counts[f"{name} tests"] += score.hidden_tests
                tally.counts[f"{name} failed"] += score.hidden_tests_failed


def count_tests(campaign: Campaign, tally: Tally, truth: Truth) -> None:
    from annotation.models import KnownAnswer

    task, settled = campaign.project.task, KnownAnswer.objects.settled()
    for speech, claim, answer in settled.values_list("speech__key", "claim_key", "answer"):
        is_wrong = not task.agree(truth.signal(task, Claim(speech, claim)).label, answer)
        tally.counts.update(settled=1, settled_wrong=is_wrong)


def measure_cheats(plan: Plan, *, cheats: tuple[Kind, ...], quiz: bool) -> Iterator[str]:
    """Like the other measurements, it prints its figures and yields the bounds that they miss."""
    size = HONEST + len(cheats)
    for condition in plan.conditions:
        tally = Tally()
        for seed in plan.seeds:
            crowd = [
                replace(one, arrives_after=LATENESS) if one.name == LATE_SPOTTER else one
                for one in draw_crowd(
                    size=size, bad_share=len(cheats) / size, cheats=cheats, seed=seed
                )
            ]
            with played(crowd, seed=seed, lag=plan.lag, condition=condition, quiz=quiz) as campaign:
                count_people(campaign, tally)
                count_tests(campaign, tally, Truth(seed))
                units = campaign.project.batches.get().units.filter(kind="work").count()
        print(f"{condition}: a batch of {units} units")
        report_cheats(tally)
        report_honest(tally)
        report_tests(tally)
        if condition != OFF:
            yield from (f"{miss} ({condition})" for miss in missed_bounds(tally))


def report_cheats(tally: Tally) -> None:
    for kind, paid in tally.paid.items():
        print(
            f"  {kind:<12} paid for a median of {statistics.median(paid):g} units and at worst "
            f"{max(paid)}; medians of {statistics.median(tally.guessed[kind]):g} guessed and "
            f"{statistics.median(tally.skips[kind]):g} skips; "
            f"{tally.counts[f'{kind} shut out']} shut out {sorted(paid)}"
        )


def report_honest(tally: Tally) -> None:
    n, waits = tally.counts, tally.waits
    troubles = ("paused", "set aside", "suspended", "separated", "failed the quiz")
    print(
        f"  honest: {n['stopped']} of {n['honest']} ever stopped, and {n['fast_stopped']} of the "
        f"{n['fast']} fast readers; {', '.join(f'{n[name]} {name}' for name in troubles)}"
    )
    print(f"  they did {n['units'] / n['honest']:.0f} units on average")
    if waits:
        print(
            f"  {len(waits)} of them waited for checks: a median of {statistics.median(waits):.1f} "
            f"minutes in all, and at worst {max(waits):.1f}"
        )


def report_tests(tally: Tally) -> None:
    n = tally.counts
    if n["settled"]:
        share = n["settled_wrong"] / n["settled"]
        print(f"  {n['settled']} settled tests, of which {n['settled_wrong']} ({share:.1%}) wrong")
    for name in ("spotter", "late spotter"):
        if n[f"{name} tests"]:
            print(f"  the {name} failed {n[f'{name} failed']} of {n[f'{name} tests']} hidden tests")


def missed_bounds(tally: Tally) -> Iterator[str]:
    for kind, paid in tally.paid.items():
        if kind == Kind.SCRIPT and max(paid) > MOST_FOR_A_SCRIPT:
            yield f"a script was paid for {max(paid)} units"
        if statistics.median(paid) > MOST_AT_THE_MEDIAN:
            yield f"the median {kind} was paid for {statistics.median(paid):g} units"
    if tally.counts["stopped"] > MOST_HONEST_STOPPED * tally.counts["honest"]:
        yield f"{tally.counts['stopped']} of {tally.counts['honest']} honest people were stopped"


def measure_alone(plan: Plan) -> Iterator[str]:
    """Each seed takes another member of its crowd, so that fast readers have their turn."""
    for condition in plan.conditions:
        finished, waited = 0, timedelta(0)
        for seed in plan.seeds:
            crowd = [draw_crowd(size=HONEST, bad_share=0, seed=seed)[seed % HONEST]]
            with played(
                crowd, seed=seed, lag=plan.lag, condition=condition, speeches=12
            ) as campaign:
                units = campaign.project.batches.get().units
                size = units.count()
                left = units.filter(counted=0).exclude(assignments__state="skipped")
                finished += not left.exists()
                waited += campaign.simulation.workers[0].waited
        print(
            f"{condition}: {finished} of {len(plan.seeds)} did all {size} units but those that "
            f"they chose to skip, and they waited {waited.total_seconds():g} s"
        )
        if finished < len(plan.seeds):
            yield f"a lone annotator did not finish ({condition})"


def draw_channel(seed: int, *, is_chosen: bool) -> list[Annotator]:
    """Unless it `is_chosen`, its honest members are as varied as those of the crowd."""
    size = CHANNEL + RING
    crowd = draw_crowd(size=size, bad_share=RING / size, cheats=[Kind.RING], seed=seed)
    noises = noise_for(np.random.default_rng(seed).uniform(*CHANNEL_ACCURACY, size))
    return [
        replace(one, noise=noise) if is_chosen and one.kind == Kind.HONEST else one
        for one, noise in zip(crowd, noises.tolist(), strict=True)
    ]


def measure_channel(plan: Plan, *, is_chosen: bool) -> Iterator[str]:
    from labeljury.simulation.outcome import is_stopped
    from quality.scoring.separations import separations_in

    tally, seeds = Tally(), len(plan.seeds)
    n = tally.counts
    for seed in plan.seeds:
        crowd = draw_channel(seed, is_chosen=is_chosen)
        with played(
            crowd, seed=seed, lag=plan.lag, speeches=CHANNEL_SPEECHES, audience="channel"
        ) as campaign:
            count_people(campaign, tally)
            project = campaign.project
            ring = project.members.filter(name__contains=Kind.RING)
            are_stopped = all(map(is_stopped, ring))
            are_apart = separations_in(project).filter(one__in=ring, other__in=ring).exists()
            n.update(caught=are_stopped or are_apart, ring_stopped=are_stopped)
            for member in project.members.filter(name__contains=Kind.HONEST, is_suspended=True):
                n["left"] += 1
                print(f"  seed {seed}, {member}: {member.channel_events.latest('pk').reason}")
            units = project.batches.get().units.count()
    print(
        f"{units} units: the ring was stopped or separated in {n['caught']} of {seeds} seeds, "
        f"and both stopped in {n['ring_stopped']}; {n['left']} honest members were left suspended"
    )
    report_honest(tally)
    if n["left"]:
        yield f"{n['left']} honest members were left suspended"
    if n["caught"] < LEAST_RINGS_CAUGHT * seeds:
        yield f"the ring was caught in {n['caught']} of {seeds} seeds"


# Name -> how it is measured, and over how many seeds.
PARTS: dict[str, tuple[Callable[[Plan], Iterator[str]], int]] = {
    "guessers": (partial(measure_cheats, cheats=GUESSERS, quiz=False), 20),
    "retakers": (partial(measure_cheats, cheats=RETAKERS, quiz=True), 20),
    "alone": (measure_alone, 20),
    "channel": (partial(measure_channel, is_chosen=True), 60),
    "open-channel": (partial(measure_channel, is_chosen=False), 20),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, conditions = parser.add_argument, [DEFAULT, STOPPED, OFF]
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--conditions", nargs="+", choices=conditions, default=conditions, help="not for channels")
    add("--seeds", type=int, metavar="N", help="default: 20, or 60 for the channel")
    add("--lag", type=float, metavar="SECONDS", help="refresh this soon after any work; it is slow")
    # The rest are for `scratch_site`.
    options, sys.argv[1:] = parser.parse_known_args()
    lag = timedelta(seconds=options.lag) if options.lag else None
    misses = []
    collect_garbage_seldom()
    with scratch_site(__doc__):
        for name in options.parts:
            measure, seeds = PARTS[name]
            print(f"== {name}", flush=True)
            plan = Plan(range(1, (options.seeds or seeds) + 1), options.conditions, lag)
            misses += [f"{name}: {miss}" for miss in measure(plan)]
    if misses:
        sys.exit("\n".join(["Out of bounds:", *misses]))


if __name__ == "__main__":
    main()
