"""What labels are to each other: only the same or different, in order, or numbers."""

from dataclasses import dataclass
from typing import Final

import numpy as np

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
