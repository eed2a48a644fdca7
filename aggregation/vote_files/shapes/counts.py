"""A table whose rows are items, with a column that counts the votes for each label."""

from itertools import combinations

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.labels import read_labels
from aggregation.vote_files.shapes.objects import counted
from aggregation.vote_files.shapes.shape import LABEL, Shape, identified
from aggregation.vote_files.shapes.side_by_side import families
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_categories, as_text
from annotation.tables import Table

# Before this many rows, columns may agree or add up by chance.
ENOUGH_ROWS, FEWEST_ROWS = 20, 3
# One label's count rises as another's falls, so their sum varies far less than they do. A sum of
# annotators' ratings varies more.
MOST_VARIANCE_OF_SUM = 0.25
# "N" may be a label, such as neutral.
NOT_LABELS = (names.IDS | names.COUNTS | names.DERIVED) - {"n"}


def count_columns(frame: pd.DataFrame, columns: list[str], alike: list[str]) -> list[str]:
    """Those of `columns` that count votes. `alike` are the ones that share their values."""
    numbers = [
        name
        for name in columns
        if not names.has_word(name, NOT_LABELS)
        and not name.startswith(("column ", "Unnamed: "))
        and whole_numbers(frame, [name]) is not None
    ]
    for group in (numbers, alike):
        # The final label may stand among the counts, as a number.
        fewer = combinations(group[: guessing.MOST_TO_COMBINE], max(len(group) - 1, 0))
        for some in map(list, (group, *fewer)):
            if are_counts(frame, some, exactly=True):
                return some
    return numbers if are_counts(frame, numbers) else []


def whole_numbers(frame: pd.DataFrame, columns: list[str]) -> pd.DataFrame | None:
    numbers = {}
    for name in columns:
        if not as_categories(frame[name].iloc[:1]).cat.categories.str.match("[0-9]").any():
            return None
        cells = as_text(read_labels(frame[name]))
        if not cells.str.fullmatch("[0-9]{1,9}").all():
            return None
        numbers[name] = cells.astype(np.int64)
    return pd.DataFrame(numbers)


def are_counts(frame: pd.DataFrame, columns: list[str], *, exactly: bool = False) -> bool:
    """They add up to a column that is called a count, or to one number, or nearly so."""
    if len(columns) < 2 or any(names.has_word(name, names.ANNOTATORS) for name in columns):
        return False
    if len(frame) < (ENOUGH_ROWS if families(columns) else FEWEST_ROWS):
        return False
    counts = whole_numbers(frame, columns)
    if counts is None or not (counts == 0).any(axis=None):
        return False
    sums = counts.sum(axis="columns")
    totals = (
        whole_numbers(frame, [name])
        for name in frame.columns
        if name not in columns and names.has_word(name, names.COUNTS - {"total"})
    )
    if any(total is not None and total.iloc[:, 0].equals(sums) for total in totals):
        return True
    spread = counts.to_numpy().var(axis=0).sum()
    if exactly or len(frame) < guessing.FEW_VOTES:
        return bool(1 < sums.min() == sums.max() and spread)
    return bool(sums.median() > 1 and sums.to_numpy().var() < MOST_VARIANCE_OF_SUM * spread)


def by_count(table: Table, columns: list[str]) -> Shape:
    counts = whole_numbers(table.frame, columns)
    assert counts is not None
    items = identified(table, besides=columns)
    return counted(items, LABEL, counts.to_dict("records"), {LABEL: listed(columns)})
