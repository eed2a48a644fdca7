"""Percentile bootstrap intervals, with a fixed seed so that every refresh gives the same ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Floats

RESAMPLES, SEED = 400, 0
# With fewer items or annotators than this, resampling them says nothing.
MIN_TO_RESAMPLE = 5
BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% bootstrap interval. `None` marks what does not exist."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def resample(counts: Codes) -> Iterator[Floats]:
    """In blocks: a row with the counts as they are, then one for each resample with replacement."""
    yield counts[None].astype(np.float64)
    total, random = int(counts.sum()), np.random.default_rng(SEED)
    if total >= MIN_TO_RESAMPLE:
        step = max(BLOCK_CELLS // len(counts), 1)
        for start in range(0, RESAMPLES, step):
            rows = min(step, RESAMPLES - start)
            yield random.multinomial(total, counts / total, rows).astype(np.float64)


def estimates(counts: Codes, figures: Callable[[Floats], Sequence[Floats]]) -> list[Estimate]:
    """`figures` gives, for a block of resamples, each figure's value in each of them."""
    return [estimate(values) for values in np.hstack([figures(rows) for rows in resample(counts)])]


def estimate(values: Floats) -> Estimate:
    """`values` has the figure for each row that `resample` gave, or NaN where there is none."""
    value, resampled = float(values[0]), values[1:]
    resampled = resampled[np.isfinite(resampled)]
    if np.isnan(value):
        return Estimate()
    if len(resampled) < RESAMPLES / 2:
        return Estimate(value)
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return Estimate(value, low, high)
