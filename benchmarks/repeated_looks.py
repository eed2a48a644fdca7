"""Scores a simulated crowd again and again: who is stopped, and how soon?

As on the server, two who are found alike are never again given the same unit. Whoever is set aside
does no more work, and goes back to it if their level recovers.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from benchmarks.public_votes import report
from labeljury.simulation.perception import draw_perception, draw_signals, noise_for
from quality.stats.group import judge_group
from quality.stats.levels import Level, Thresholds
from quality.stats.work import GroupWork

QUOTA, PAIRS, TESTS, UNITS_EACH, LOOK_EVERY = 7, 18, 2, 20, 8
RING_ACCURACY, RING_SLIPS, TURNS_AFTER = 0.7, 0.03, 8
RINGS = {"ring of 2": 2, "ring of 3": 3, "ring of 5": 5}
LONERS = ("speeder", "constant", "random", "test gamer", "turns bad")
BAD = [*LONERS, *LONERS, *(ring for ring, size in RINGS.items() for _ in range(size))]
CHANNEL_ACCURACY = (0.84, 0.94)


@dataclass
class Campaign:
    kinds: list[str]
    rng: np.random.Generator
    done: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    stopped: set[int] = field(default_factory=set)
    kept_from: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    rows: dict[str, list[tuple]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        n_units = len(self.kinds) * UNITS_EACH
        self.signals = draw_signals(self.rng, n_units * PAIRS).reshape(n_units, PAIRS)
        self.perception = draw_perception(self.rng, len(self.kinds))
        if "trusted" in self.kinds:
            accuracy = self.rng.uniform(*CHANNEL_ACCURACY, len(self.kinds))
            self.perception = replace(self.perception, noise=noise_for(accuracy))
        self.sheets = {
            ring: (self.signals > 0) ^ (self.rng.random(self.signals.shape) > RING_ACCURACY)
            for ring in RINGS
        }

    def work(self, annotator: int) -> None:
        """Answer the first unit that has a free slot, and that no look-alike has answered."""
        taken = [self.done[other] for other in range(len(self.kinds)) if other not in self.stopped]
        barred = self.done[annotator].union(*(self.done[who] for who in self.kept_from[annotator]))
        unit = next(
            unit
            for unit in range(len(self.signals))
            if unit not in barred and sum(unit in units for units in taken) < QUOTA
        )
        said, failed = self.answer(annotator, unit)
        usual = 20 if self.kinds[annotator] == "speeder" else 130
        turn = len(self.rows["judgments"])
        self.done[annotator].add(unit)
        self.rows["judgments"].append((annotator, usual * self.rng.lognormal(0, 0.4)))
        self.rows["answers"] += [(annotator, unit * PAIRS + i, s, turn) for i, s in enumerate(said)]
        self.rows["tests"] += [(annotator, wrong) for wrong in failed]

    def answer(self, annotator: int, unit: int) -> tuple[np.ndarray, np.ndarray]:
        """Hidden tests are clear cases of no mention, so to accept one is to fail it."""
        kind, chance = self.kinds[annotator], self.rng.random(PAIRS + TESTS)
        signals = np.append(self.signals[unit], [-1.2] * TESTS)
        said = self.perception.says_positive(self.rng, np.full(len(signals), annotator), signals)
        turned = kind == "turns bad" and len(self.done[annotator]) >= TURNS_AFTER
        if kind in ("speeder", "random") or turned:
            said = chance < 0.5
        elif kind == "constant":
            said[:] = False
        elif kind == "test gamer":
            said[:PAIRS] = chance[:PAIRS] < 0.25
        elif kind in RINGS:
            shared = np.append(self.sheets[kind][unit], self.rng.random(TESTS) > RING_ACCURACY)
            said = shared ^ (chance < RING_SLIPS)
        return said[:PAIRS].astype(int), said[PAIRS:]

    def look(self, policy: str) -> None:
        work = GroupWork(
            judgments=pd.DataFrame(self.rows["judgments"], columns=["annotator", "seconds"]),
            answers=pd.DataFrame(
                self.rows["answers"], columns=["annotator", "item", "label", "unit"]
            ),
            tests=pd.DataFrame(self.rows["tests"], columns=["annotator", "failed"]),
        )
        findings = judge_group(work, Thresholds(min_units=3), min_peers=5, overlap=20)
        self.stopped = {
            annotator
            for annotator, found in findings.items()
            if (found.level if policy == "calibrated" else found.paper_level)
            in (Level.LOW_QUALITY, Level.UNRELIABLE)
        }
        if policy == "calibrated":
            for annotator, found in findings.items():
                self.kept_from[annotator].update(found.alike)


def run(kinds: list[str], policy: str, seed: int) -> pd.DataFrame:
    """A row for each annotator. A ring member is `foiled` if stopped, or kept from all the rest."""
    campaign, ever_stopped = Campaign(kinds, np.random.default_rng(seed)), set()
    while free := [
        annotator
        for annotator in range(len(kinds))
        if annotator not in campaign.stopped and len(campaign.done[annotator]) < UNITS_EACH
    ]:
        for annotator in campaign.rng.permutation(free)[:LOOK_EVERY].tolist():
            campaign.work(annotator)
        campaign.look(policy)
        ever_stopped |= campaign.stopped

    def is_foiled(annotator: int) -> bool:
        ring = {other for other, kind in enumerate(kinds) if kind == kinds[annotator]}
        in_reach = ring - {annotator} - campaign.stopped - campaign.kept_from[annotator]
        return annotator in campaign.stopped or not in_reach

    return pd.DataFrame(
        {
            "seed": seed,
            "kind": kind,
            "stopped": annotator in campaign.stopped,
            "ever": annotator in ever_stopped,
            "separated": bool(campaign.kept_from[annotator]),
            "foiled": kind in RINGS and is_foiled(annotator),
            "units": len(campaign.done[annotator]) - TURNS_AFTER * (kind == "turns bad"),
        }
        for annotator, kind in enumerate(kinds)
    )


def show(policy: str, results: pd.DataFrame) -> None:
    print(f"{policy:12} annotators  stopped in the end  at some time  separated  median units")
    for kind, rows in results.groupby("kind", sort=False):
        stopped, ever, separated = rows[["stopped", "ever", "separated"]].mean()
        units = rows["units"].median()
        print(f"{kind:12}{len(rows):11}{stopped:20.1%}{ever:14.1%}{separated:11.1%}{units:14g}")
    for ring, rows in results[results["kind"].isin(RINGS)].groupby("kind"):
        print(f"The {ring} is stopped or separated in {foiled_share(rows):.1%} of seeds.")


def foiled_share(members: pd.DataFrame) -> float:
    return members.groupby("seed")["foiled"].all().mean()


def targets(results: pd.DataFrame) -> dict[str, bool]:
    kinds = dict(iter(results.groupby("kind")))
    if "trusted" in kinds:
        return {
            "stops or separates the ring in 95% of seeds": foiled_share(kinds["ring of 2"]) >= 0.95,
            "leaves no honest member stopped": not kinds["trusted"]["stopped"].any(),
        }
    return {
        "ever stops under 1% of honest annotators": kinds["honest"]["ever"].mean() < 0.01,
        "stops the median clicker within 5 units": kinds["random"]["units"].median() <= 5,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--policy", nargs="+", default=["paper", "calibrated"])
    parser.add_argument(
        "--channel",
        metavar="SIZE",
        type=int,
        help="this many good annotators and a ring of two, instead of a crowd that is half bad",
    )
    options = parser.parse_args()
    kinds = ["honest"] * len(BAD) + BAD
    if options.channel:
        kinds = ["trusted"] * options.channel + ["ring of 2"] * 2
    results = {}
    for policy in options.policy:
        results[policy] = pd.concat(run(kinds, policy, seed) for seed in range(options.seeds))
        show(policy, results[policy])
    if "calibrated" in results:
        report(targets(results["calibrated"]))


if __name__ == "__main__":
    main()
