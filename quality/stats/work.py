"""What one audience did, in the form in which callers hand it to the statistics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from quality.stats.coded_answers import CodedAnswers, code_answers


def no_rows(*columns: str) -> pd.DataFrame:
    return pd.DataFrame({column: np.empty(0, np.intp) for column in columns})


@dataclass(frozen=True, kw_only=True)
class GroupWork:
    """One audience's work. Ids are integers, and a label is a code in `range(n_labels)`.

    - `judgments` has `annotator, seconds`, with a row for each unit. The seconds are missing where
      they are not to count.
    - `answers` has `annotator, item, label`, oldest first and without tests. It may also have
      `unit`, a number that rises with time, and then recent work is judged on its own as well.
    - `tests` has `annotator, failed`. It may also have `is_vote`, which marks the tests that are
      among the `answers` too, and so must not be weighed twice.
    - `sharers` gives, for each annotator with a known address, the others who used it.
    - `payees` gives, for each annotator, the others who are paid at the same address.
    - `references` has language models' answers, in the columns of `answers` and with ids of their
      own. They can be copied from, but they never vote.
    - With `has_positive` there are two labels, and 1 means positive.
    - With `is_ordinal` the labels' codes are in order, which alpha takes into account.
    """

    judgments: pd.DataFrame
    answers: pd.DataFrame
    tests: pd.DataFrame = field(default_factory=lambda: no_rows("annotator", "failed"))
    sharers: Mapping[int, list[int]] = field(default_factory=dict)
    payees: Mapping[int, list[int]] = field(default_factory=dict)
    references: pd.DataFrame = field(default_factory=lambda: no_rows("annotator", "item", "label"))
    n_labels: int = 2
    has_positive: bool = True
    is_ordinal: bool = False

    @cached_property
    def associates(self) -> dict[int, set[int]]:
        """For each annotator, those with whom they share a network address or a payee."""
        return {
            annotator: {*self.sharers.get(annotator, ()), *self.payees.get(annotator, ())}
            for annotator in {*self.sharers, *self.payees}
        }

    @cached_property
    def coded(self) -> CodedAnswers:
        return code_answers(self.answers, self.references, self.n_labels)
