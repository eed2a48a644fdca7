"""Does the quality control hold under other tasks than the paper's?

Simulated crowds work through the real server code, under each task's default settings.
"""

import argparse
import random
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CLAIMS, FACT_CHECK, RUBRIC
from benchmarks.scratch import scratch_site
from labeljury.runtime.garbage import collect_garbage_seldom
from labeljury.simulation.annotator import Annotator, Kind, Setting
from labeljury.simulation.crowd import draw_crowd
from labeljury.simulation.perception import noise_for
from labeljury.simulation.truth import Claim, Truth

if TYPE_CHECKING:
    from annotation.models import Project


def nominal(n_labels: int) -> Task:
    labels = (TaskLabel(f"kind{number}", f"Kind {number}") for number in range(1, n_labels + 1))
    return Task(question="Which kind is it?", labels=tuple(labels))


HARD_RUBRIC, HARD_ACCURACY = "hard-rubric", (0.6, 0.75)  # Its honest people, on the exact label.
TASKS = {
    "claims": CLAIMS,
    "fact-check": FACT_CHECK,
    **{f"nominal-{n_labels}": nominal(n_labels) for n_labels in (2, 5, 9)},
    "rubric": RUBRIC,
    HARD_RUBRIC: RUBRIC,
}
START = datetime(2020, 1, 1, tzinfo=UTC)
HONEST, CLAIMS_EACH = 16, 18
GUESSERS = (Kind.CLICKER, Kind.CONSTANT, Kind.GAMER)
RING = (Kind.RING,) * 3
CROWDS_A_SEED, QUIZ_CLAIMS, WATCHED, TESTS_TAKEN = 20, 18, 20, 60


@dataclass
class Trial:
    """One task's campaigns, and their sums."""

    name: str
    settings: dict[str, object]
    n: Counter[str] = field(default_factory=Counter)
    units: dict[Kind, list[int]] = field(default_factory=lambda: defaultdict(list))

    def crowd(self, cheats: Sequence[Kind], seed: int) -> list[Annotator]:
        size = HONEST + len(cheats)
        crowd = draw_crowd(size=size, bad_share=len(cheats) / size, cheats=cheats, seed=seed)
        if self.name == HARD_RUBRIC:
            chance, by_chance = random.Random(seed), 1 / len(RUBRIC.keys)
            for place in range(HONEST):
                skill = (chance.uniform(*HARD_ACCURACY) - by_chance) / (1 - by_chance)
                noise = float(noise_for(np.array((1 + skill) / 2)))
                crowd[place] = replace(crowd[place], noise=noise)
        return crowd

    @contextmanager
    def project(self, seed: int, *, speeches: int, **settings: object) -> Iterator["Project"]:
        """It is rolled back afterwards, so that no campaign depends on those before it."""
        # Models can be imported only once `scratch_site` has set Django up.
        from django.db import transaction

        from annotation import world
        from labeljury.projects.lifecycle import create_project
        from labeljury.simulation.placeholders import add_placeholders

        with transaction.atomic(), world.simulated(clock=lambda: START, seed=seed):
            task = TASKS[self.name]
            project = create_project(slug="trial", task=task, settings=self.settings | settings)
            add_placeholders(project=project, speeches=speeches, claims=CLAIMS_EACH)
            yield project
            transaction.set_rollback(True)

    def play(self, project: "Project", crowd: list[Annotator], seed: int) -> None:
        """Counts, for each kind, those of whom something was true at any refresh."""
        from labeljury.refresh.running import refresh
        from labeljury.refresh.stages import URGENT
        from labeljury.simulation.outcome import outcome_of
        from labeljury.simulation.run import Simulation

        ever: set[tuple[str, str]] = set()

        def look(project: "Project") -> None:
            refresh(project, stages=URGENT)
            ever.update(_standings(project))

        truth = Truth(seed)
        simulation = Simulation(
            project=project, crowd=crowd, truth=truth, refresh=look, start=START
        )
        simulation.run()
        refresh(project)
        kinds = {one.name: one.kind for one in crowd}
        self.n.update(kinds.values())
        self.n.update(f"{kinds[name]} {what}" for name, what in ever)
        for worker in simulation.workers:
            self.units[worker.annotator.kind].append(worker.guessed)
        outcome = outcome_of(project, crowd, truth)
        self.n.update({f"{kind} stopped": fate.stopped for kind, fate in outcome.fates.items()})
        self.n.update(labels=_voted_labels(project), wrong=outcome.wrong_labels)

    def share(self, kind: Kind, what: str) -> str:
        return f"{self.n[f'{kind} {what}']}/{self.n[kind]}"

    def caught(self, *kinds: Kind) -> str:
        return ", ".join(
            f"{kind} {self.share(kind, 'stopped')} after {statistics.median(self.units[kind]):g}"
            for kind in kinds
        )

    @property
    def accuracy(self) -> str:
        return f"{1 - self.n['wrong'] / self.n['labels']:.1%} of labels right"


def _standings(project: "Project") -> Iterator[tuple[str, str]]:
    from annotation.models import Exclusion
    from quality.scoring.separations import separations_in

    apart = {one.name for two in separations_in(project) for one in (two.one, two.other)}
    for member in project.members.all():
        exclusions = set(member.set_aside.values())
        found = {
            "failed the quiz": Exclusion.FAILED_TESTS in exclusions,
            "set aside": bool(exclusions - {Exclusion.FAILED_TESTS}) or member.is_paused,
            "suspended": member.is_suspended,
            "kept apart": member.name in apart,
            "foiled": member.name in apart or bool(exclusions),
            "proven": member.is_proven,
            "promoted": member.is_promoted,
        }
        yield from ((member.name, what) for what, holds in found.items() if holds)


def _voted_labels(project: "Project") -> int:
    """A label that comes from a known answer cannot be wrong."""
    return project.pair_labels.filter(source="votes").count()


def _open(project: "Project", name: str, **options: object) -> None:
    from annotation.planning.batch_options import BatchRequest
    from annotation.planning.batches import open_batch

    open_batch(project=project, request=BatchRequest.of({"name": name, **options}))


def _honest(trial: Trial, *standings: str) -> str:
    return "honest: " + ", ".join(f"{trial.share(Kind.HONEST, what)} {what}" for what in standings)


def measure_untested(trial: Trial, seeds: range) -> list[str]:
    """No answer is known, so there are only agreement and the tests of settled pairs."""
    from annotation.models import KnownAnswer

    for seed in seeds:
        with trial.project(seed, speeches=24) as project:
            KnownAnswer.objects.all().delete()
            _open(project, "crowd")
            trial.play(project, trial.crowd([*GUESSERS, *RING], seed), seed)
            for test in KnownAnswer.objects.settled().select_related("speech"):
                true = Truth(seed).signal(project.task, Claim(test.speech.key, test.claim_key))
                is_wrong = not project.task.agree(true.label, test.answer)
                trial.n.update(settled=1, settled_wrong=is_wrong)
    proven = sum(trial.n[f"{kind} proven"] for kind in GUESSERS)
    return [
        _honest(trial, "set aside", "kept apart", "proven"),
        f"stopped, and the median units guessed: {trial.caught(*GUESSERS)}; {proven} ever proven",
        f"ring: {trial.share(Kind.RING, 'foiled')} set aside or kept apart",
        f"{trial.n['settled_wrong']}/{trial.n['settled']} settled tests wrong; {trial.accuracy}",
    ]


def measure_channel(trial: Trial, seeds: range) -> list[str]:
    """A quiz, automatic promotion, and a channel batch beside the crowd's."""
    for seed in seeds:
        with trial.project(seed, speeches=48, auto_promote=True, promote_min_units=5) as project:
            keys = list(project.speeches.order_by("pk").values_list("key", flat=True))
            _open(project, "crowd", quiz=True, speeches=keys[:20])
            _open(project, "channel", audience="channel", speeches=keys[20:], quota=5)
            trial.play(project, trial.crowd([*GUESSERS, Kind.TURNCOAT], seed), seed)
    turned, suspended = (trial.n[f"turncoat {what}"] for what in ("promoted", "suspended"))
    return [
        _honest(trial, "failed the quiz", "set aside", "kept apart", "promoted", "suspended"),
        f"stopped, and the median units guessed: {trial.caught(*GUESSERS)}",
        f"turncoats: {suspended} of the {turned} promoted were suspended, and at worst they "
        f"guessed {max(trial.units[Kind.TURNCOAT])} units; {trial.accuracy}",
    ]


def measure_adaptive(trial: Trial, seeds: range) -> list[str]:
    """An honest crowd and no known answer, under adaptive quotas and under a majority of 7."""
    from annotation.models import KnownAnswer
    from labeljury.refresh.running import refresh
    from labeljury.simulation.outcome import outcome_of
    from labeljury.simulation.run import Simulation

    for method in ("auto", "majority"):
        for seed in seeds:
            with trial.project(seed, speeches=16, method=method, policy="off") as project:
                KnownAnswer.objects.all().delete()
                _open(project, "crowd", adaptive=method == "auto")
                crowd, truth = trial.crowd([], seed), Truth(seed)
                # A fixed quota needs no refresh until its end.
                between = refresh if method == "auto" else lambda project: None
                Simulation(
                    project=project, crowd=crowd, truth=truth, refresh=between, start=START
                ).run()
                refresh(project)
                outcome = outcome_of(project, crowd, truth)
                trial.n[f"{method} paid"] += project.judgments.count()
                trial.n[f"{method} labels"] += _voted_labels(project)
                trial.n[f"{method} wrong"] += outcome.wrong_labels
    n = trial.n
    adaptive, fixed = (1 - n[f"{of} wrong"] / n[f"{of} labels"] for of in ("auto", "majority"))
    cost = n["auto paid"] / n["majority paid"]
    return [f"{adaptive:.1%} right against {fixed:.1%}, for {cost:.0%} of the judgments"]


def measure_limits(trial: Trial, seeds: range) -> list[str]:
    """Each rule on tests by itself, for many more people than a campaign holds."""
    from labeljury.projects.settings import limits_on_tests

    task, chance = TASKS[trial.name], random.Random(0)
    claims = [Claim("s1", f"t{n}", task.keys[n % len(task.keys)]) for n in range(1000)]
    if task.has_positive:
        sides = (task.positive_keys[0], task.negative_keys[0])
        claims = [replace(claim, known=sides[n % 2]) for n, claim in enumerate(claims)]
    tests = [(claim, Truth(0).signal(task, claim)) for claim in claims]
    failures = defaultdict(list)
    for seed in range(CROWDS_A_SEED * len(seeds)):
        for one in trial.crowd([Kind.CLICKER] * HONEST, seed):
            answers = (
                (signal.label, one.answer(claim, signal, Setting(), chance))
                for claim, signal in chance.sample(tests, TESTS_TAKEN)
            )
            failures[one.kind].append([not task.agree(*two) for two in answers])
    lines = []
    for title, limits in (("the paper's", limits_on_tests(CLAIMS)), ("own", limits_on_tests(task))):
        for kind, rows in failures.items():
            failed = np.array(rows)
            windows = np.lib.stride_tricks.sliding_window_view(failed, WATCHED, axis=1).sum(axis=2)
            quiz = 1 - failed[:, :QUIZ_CLAIMS].mean(axis=1) < limits["min_test_accuracy"]
            level = failed[:, :WATCHED].mean(axis=1) > limits["max_test_failure"]
            watch = windows.max(axis=1) >= limits["watch_failures"]
            lines.append(
                f"{title} limits, {len(failed)} {kind} who pass {1 - failed.mean():.0%}: "
                f"{quiz.mean():.1%} fail the quiz, {level.mean():.1%} are over max_test_failure, "
                f"{watch.mean():.1%} are suspended"
            )
    return lines


PARTS = {
    "limits": measure_limits,
    "untested": measure_untested,
    "channel": measure_channel,
    "adaptive": measure_adaptive,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--tasks", nargs="+", choices=TASKS, default=TASKS)
    add("--seeds", type=int, default=3, metavar="N")
    add("--set", nargs="+", default=[], metavar="KEY=VALUE", help="settings for every project")
    # The rest are for `scratch_site`.
    options, sys.argv[1:] = parser.parse_known_args()
    settings = dict(setting.split("=", 1) for setting in options.set)
    collect_garbage_seldom()
    with scratch_site(__doc__):
        for part in options.parts:
            print(f"== {part}")
            for name in options.tasks:
                lines = PARTS[part](Trial(name, settings), range(1, options.seeds + 1))
                print(name, *lines, sep="\n  ", flush=True)


if __name__ == "__main__":
    main()
