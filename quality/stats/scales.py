"""What labels are to each other: only the same or different, in order, or numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from quality.stats.arrays import Codes, Floats

NOMINAL: Final = "nominal"
ORDINAL: Final = "ordinal"
INTERVAL: Final = "interval"
SCALES: Final = (NOMINAL, ORDINAL, INTERVAL)


@dataclass(frozen=True)
class Scale:
    """`values` has a number for each label's code. A nominal scale needs none.

    On an ordinal scale only their order matters. A label that only models chose may have NaN, and
    is then further from people's answers than any number.
    """

    kind: str = NOMINAL
    values: tuple[float, ...] = ()

    @property
    def is_ordered(self) -> bool:
        return self.kind != NOMINAL

    @property
    def steps(self) -> tuple[float, ...]:
        """The values, or on an ordinal scale their places in order, which weighted kappa takes."""
        if self.kind == ORDINAL:
            return tuple(np.unique(self.values, return_inverse=True)[1].tolist())
        return self.values

    def positions(self, given: Codes) -> Floats:
        """Where each label lies on an ordered scale, given the labels of all people's answers.

        On an ordinal scale that is its mean rank among those answers, as in Krippendorff's alpha.
        """
        values = np.array(self.values, np.float64)
        if self.kind == INTERVAL:
            return values
        ranked = np.sort(values[given])
        ranks = (ranked.searchsorted(values, "left") + ranked.searchsorted(values, "right")) / 2
        return np.where(np.isnan(values), np.nan, ranks)


def as_numbers(labels: Iterable[str]) -> tuple[float, ...]:
    """It has NaN for each label that is not a finite number."""
    numbers = pd.to_numeric(pd.Series(list(labels), dtype=object), errors="coerce").astype(float)
    return tuple(numbers.where(np.isfinite(numbers)).tolist())
