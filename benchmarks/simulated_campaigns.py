"""Runs a simulated crowd, half of it bad, under each policy, through the real server code.

The crowd batch has a quiz. Promotion is automatic, and a channel batch runs beside it.
"""

import statistics
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

from benchmarks.scratch import scratch_site

if TYPE_CHECKING:
    from annotation.models import Project

SEEDS = (1, 2, 3, 4, 5)
POLICIES = ("off", "paper", "calibrated")
ANNOTATORS, BAD_SHARE = 40, 0.5
SPEECHES, CLAIMS, CHANNEL_SPEECHES = 44, 36, 12
START = datetime(2020, 1, 1, tzinfo=UTC)


@dataclass
class Totals:
    counts: Counter
    stopped: Counter
    annotators: Counter
    units_after_turning: list[int]


def run(policy: str, seed: int, totals: Totals) -> None:
    # Models can be imported only once `scratch_site` has set Django up.
    from annotation import world
    from annotation.planning.batch_options import BatchRequest
    from annotation.planning.batches import open_batch
    from labeljury.projects.lifecycle import create_project
    from labeljury.refresh.running import refresh
    from labeljury.refresh.stages import URGENT
    from labeljury.simulation.crowd import draw_crowd
    from labeljury.simulation.outcome import outcome_of
    from labeljury.simulation.placeholders import add_placeholders
    from labeljury.simulation.run import Simulation
    from labeljury.simulation.truth import Truth

    settings = {"policy": policy, "auto_promote": True, "promote_min_units": 6}
    project = create_project(slug=f"{policy}-{seed}", settings=settings)
    add_placeholders(project=project, speeches=SPEECHES, claims=CLAIMS)
    topics = list(dict.fromkeys(project.speeches.order_by("pk").values_list("topic", flat=True)))
    split = len(topics) * CHANNEL_SPEECHES // SPEECHES
    with world.simulated(clock=lambda: START, seed=seed):
        for request in (
            BatchRequest(name="crowd", quiz=True, topics=topics[split:]),
            BatchRequest(name="channel", audience="channel", topics=topics[:split]),
        ):
            open_batch(project=project, request=request)
    crowd, truth = draw_crowd(size=ANNOTATORS, bad_share=BAD_SHARE, seed=seed), Truth(seed)
    # Labels and reports stop nobody, so they can wait until the end.
    score = partial(refresh, stages=URGENT)
    Simulation(project=project, crowd=crowd, truth=truth, refresh=score, start=START).run()
    refresh(project)

    outcome = outcome_of(project, crowd, truth)
    totals.counts.update(
        pairs=SPEECHES * CLAIMS,
        labels=outcome.labels,
        wrong=outcome.wrong_labels,
        incomplete=outcome.incomplete_labels,
        spent=outcome.spent,
    )
    for kind, fate in outcome.fates.items():
        totals.annotators[kind] += fate.annotators
        totals.stopped[kind] += fate.stopped
    _count_gamers(project, totals)
    _count_turncoats(project, totals)
    print(f"  {policy}, seed {seed}: {outcome.wrong_labels} wrong, {outcome.spent}", flush=True)


def _count_gamers(project: "Project", totals: Totals) -> None:
    for member in project.members.filter(name__contains="gamer"):
        for score in member.scores.filter(audience="crowd"):
            totals.counts.update(
                gamer_quiz=score.quiz_claims,
                gamer_quiz_passed=score.quiz_claims_passed,
                gamer_hidden=score.hidden_tests,
                gamer_hidden_failed=score.hidden_tests_failed,
            )


def _count_turncoats(project: "Project", totals: Totals) -> None:
    for member in project.members.filter(name__contains="turncoat"):
        if promotion := member.channel_events.order_by("pk").first():
            totals.counts["turned"] += 1
            if member.is_suspended:
                after = member.judgments.filter(submitted_at__gt=promotion.created_at)
                totals.units_after_turning.append(after.count())


def report(policy: str, totals: Totals) -> None:
    n, units = totals.counts, totals.units_after_turning
    print(
        f"{policy}: accuracy {1 - n['wrong'] / n['labels']:.1%}, "
        f"{n['wrong'] / len(SEEDS):.1f} wrong labels and {n['spent'] / len(SEEDS):.2f} spent a "
        f"campaign; of {n['pairs']} pairs in all, {n['pairs'] - n['labels']} have no label and "
        f"{n['incomplete']} are short of their quota"
    )
    stopped = (f"{kind} {totals.stopped[kind]}/{of}" for kind, of in totals.annotators.items())
    print(f"  stopped: {', '.join(stopped)}")
    print(
        f"  gamers passed {n['gamer_quiz_passed'] / n['gamer_quiz']:.0%} of test questions' claims "
        f"and failed {n['gamer_hidden_failed'] / n['gamer_hidden']:.0%} of hidden tests"
    )
    after = f", after a median of {statistics.median(units):g} units" if units else ""
    print(f"  of {n['turned']} who turned bad, {len(units)} were suspended{after} {sorted(units)}")


def main() -> None:
    with scratch_site(__doc__):
        results = {policy: Totals(Counter(), Counter(), Counter(), []) for policy in POLICIES}
        for seed in SEEDS:
            for policy, totals in results.items():
                run(policy, seed, totals)
    for policy, totals in results.items():
        report(policy, totals)


if __name__ == "__main__":
    main()
