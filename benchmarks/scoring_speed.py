"""Scoring under the calibrated policy beside crowd-kit's Dawid-Skene, on the same answers."""

import multiprocessing
import resource
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.public_votes import report
from labeljury.simulation.perception import draw_perception, draw_signals
from quality.stats.group import judge_group
from quality.stats.group_figures import group_figures
from quality.stats.levels import Thresholds
from quality.stats.work import GroupWork

UNITS, PAIRS, QUOTA = 4_127, 18, 7


def simulated_work(n_annotators: int) -> GroupWork:
    rng = np.random.default_rng(0)
    takers = np.concatenate([rng.choice(n_annotators, QUOTA, replace=False) for _ in range(UNITS)])
    unit = np.arange(len(takers)).repeat(PAIRS)
    item = unit // QUOTA * PAIRS + np.tile(np.arange(PAIRS), len(takers))
    signals = draw_signals(rng, UNITS * PAIRS)[item]
    said = draw_perception(rng, n_annotators).says_positive(rng, takers[unit], signals)
    return GroupWork(
        judgments=pd.DataFrame({"annotator": takers, "seconds": 120.0}),
        answers=pd.DataFrame(
            {"annotator": takers[unit], "item": item, "label": said.astype(int), "unit": unit}
        ),
    )


def scoring(work: GroupWork) -> Callable[[], object]:
    return lambda: judge_group(work, Thresholds(), min_peers=5, overlap=20)


def figures(work: GroupWork) -> Callable[[], object]:
    return lambda: group_figures(work, min_peers=5, overlap=20)


def crowd_kit(work: GroupWork) -> Callable[[], object]:
    from crowdkit.aggregation import DawidSkene  # Here, so that it adds nothing to our memory.

    votes = work.answers.rename(columns={"annotator": "worker", "item": "task"})
    return lambda: DawidSkene(n_iter=20, tol=-np.inf).fit_predict(votes)


def measure(prepare: Callable[[GroupWork], Callable[[], object]], size: int) -> tuple[float, float]:
    """CPU seconds, and the peak megabytes of the whole process."""
    run = prepare(simulated_work(size))
    started = time.process_time()
    run()
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    contenders = {"crowd-kit": crowd_kit, "calibrated": scoring, "group figures": figures}
    targets = {}
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for size in (200, 5_000):
            print(f"{UNITS * PAIRS * QUOTA:,} simulated answers from {size:,} annotators")
            costs = {name: pool.apply(measure, (run, size)) for name, run in contenders.items()}
            for name, (seconds, megabytes) in costs.items():
                ratio = seconds / costs["crowd-kit"][0]
                print(f"  {name:14}{seconds:6.2f} s{ratio:6.2f} of crowd-kit's{megabytes:6.0f} MB")
            seconds, megabytes = costs["calibrated"]
            targets[f"{size:,} annotators: quicker than crowd-kit, in under 1 GB"] = (
                seconds < costs["crowd-kit"][0] and megabytes < 1_000
            )
    report(targets)


if __name__ == "__main__":
    main()
