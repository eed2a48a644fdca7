"""Accuracy against cost of adaptive and fixed quotas, on simulated speeches and single items.

The single items are real votes from other tasks. `adaptive_speeches` replays real speeches.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from aggregation.adaptive.rounds import DEFAULT_THRESHOLD
from aggregation.rules.auto import auto
from aggregation.rules.majority import majority
from benchmarks.adaptive_campaigns import (
    Crowd,
    adaptive_campaign,
    fixed_campaign,
    recorded_crowd,
    simulated_crowd,
)
from benchmarks.adaptive_chart import ADAPTIVE, FIXED_AUTO, FIXED_MAJORITY, draw
from benchmarks.public_votes import FOLDER, report

USUAL_QUOTA = 7
QUOTAS = range(2, 9)
THRESHOLDS = (0.09, DEFAULT_THRESHOLD, 0.15, 0.2)
# The defaults were chosen on seeds from 100 up.
SEEDS, VOTE_ORDERS = range(5), range(10)
REAL_SETS = ("rte", "temp", "bluebird")
# The most that matching the usual quota may cost, in the order of the panels.
HIGHEST_COSTS = (0.5, 0.65, 0.65)


def measure(crowds: Iterable[Crowd], thresholds: Iterable[float]) -> pd.DataFrame:
    """A row for each crowd, method and setting. Cost is a share of what the usual quota costs."""
    rows = []
    for seed, crowd in enumerate(crowds):
        fixed = {quota: fixed_campaign(crowd, quota) for quota in QUOTAS}
        runs = [
            *((FIXED_MAJORITY, quota, fixed[quota], majority) for quota in QUOTAS),
            *((FIXED_AUTO, quota, fixed[quota], auto) for quota in QUOTAS),
            *((ADAPTIVE, each, adaptive_campaign(crowd, each), auto) for each in thresholds),
        ]
        rows += [
            {
                "method": method,
                "setting": setting,
                "seed": seed,
                "cost": campaign.paid_units / fixed[USUAL_QUOTA].paid_units,
                "accuracy": campaign.accuracy(rule),
                "readers": campaign.turns_taken.mean(),
                "most_readers": campaign.turns_taken.max(),
            }
            for method, setting, campaign, rule in runs
        ]
    return pd.DataFrame(rows).set_index(["method", "setting", "seed"]).sort_index()


def runs_of(runs: pd.DataFrame, method: str, setting: float) -> pd.DataFrame:
    """A row for each seed."""
    return pd.DataFrame(runs.xs((method, setting)))


def summarise(name: str, runs: pd.DataFrame) -> None:
    usual = runs_of(runs, FIXED_MAJORITY, USUAL_QUOTA)
    ours = runs_of(runs, ADAPTIVE, DEFAULT_THRESHOLD)
    gain = 100 * (ours["accuracy"] - usual["accuracy"])
    print(
        f"{name}: majority of {USUAL_QUOTA} {usual['accuracy'].mean():.2%}, "
        f"adaptive {ours['accuracy'].mean():.2%} ({gain.min():+.2f} to {gain.max():+.2f} points) "
        f"for {ours['cost'].mean():.1%} of the cost "
        f"({ours['cost'].min():.1%} to {ours['cost'].max():.1%}); "
        f"{ours['readers'].mean():.1f} annotators a speech, at most {ours['most_readers'].max()}",
        flush=True,
    )


def targets(panels: dict[str, pd.DataFrame]) -> dict[str, bool]:
    met = {}
    for (title, runs), highest in zip(panels.items(), HIGHEST_COSTS, strict=True):
        usual = runs_of(runs, FIXED_MAJORITY, USUAL_QUOTA).mean()
        ours = runs_of(runs, ADAPTIVE, DEFAULT_THRESHOLD).mean()
        met[f"{title}: as accurate as {USUAL_QUOTA} fixed"] = ours["accuracy"] >= usual["accuracy"]
        met[f"{title}: at most {highest:.0%} of the cost"] = ours["cost"] <= highest
    return met


def measure_all(*, data: Path, n_speeches: int, thresholds: list[float]) -> dict[str, pd.DataFrame]:
    """The chart's panels by title. Figures are printed as they come."""
    panels = {}
    for n_claims in (66, 16):
        title = f"Simulated, {n_claims} claims a speech"
        crowds = (simulated_crowd(seed=s, n_speeches=n_speeches, n_claims=n_claims) for s in SEEDS)
        panels[title] = measure(crowds, thresholds)
        summarise(title, panels[title])
    replays = []
    for name in REAL_SETS:
        replays.append(
            measure((recorded_crowd(data / name, seed=s) for s in VOTE_ORDERS), thresholds)
        )
        summarise(name, replays[-1])
    title = "Single items, mean of three sets"
    panels[title] = sum(replays[1:], replays[0]) / len(replays)
    panels[title]["most_readers"] = np.max([runs["most_readers"] for runs in replays], axis=0)
    summarise(title, panels[title])
    return panels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=FOLDER, help="a folder with a folder a set")
    parser.add_argument("--speeches", type=int, default=1127)
    parser.add_argument("--chart", type=Path, help="also try other thresholds, and draw this SVG")
    options = parser.parse_args()
    if not all((options.data / name).is_dir() for name in REAL_SETS):
        parser.error(f"{options.data} must hold {', '.join(REAL_SETS)}. Set SHARED_DATA or --data.")
    if options.speeches < 1:
        parser.error("--speeches must be at least 1.")
    thresholds = list(THRESHOLDS) if options.chart else [DEFAULT_THRESHOLD]
    panels = measure_all(data=options.data, n_speeches=options.speeches, thresholds=thresholds)
    if options.chart:
        svg = draw(panels, usual_quota=USUAL_QUOTA, default_threshold=DEFAULT_THRESHOLD)
        options.chart.write_text(svg, encoding="utf-8")
        for title, runs in panels.items():
            means = runs.groupby(["method", "setting"])[["cost", "accuracy"]].mean()
            print(f"\n{title}, in percent\n{(100 * means).round(2)}")
    report(targets(panels))


if __name__ == "__main__":
    main()
