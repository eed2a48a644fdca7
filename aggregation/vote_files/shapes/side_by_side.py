"""Votes in several columns of a row: one for each annotator, or one for each item."""

import re
from collections import defaultdict
from collections.abc import Collection
from fnmatch import fnmatchcase

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.labels import MAYBE_MISSING, read_labels
from aggregation.vote_files.shapes.cells import with_fields
from aggregation.vote_files.shapes.shape import (
    LABEL,
    repeated,
)
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table

# A number anywhere, or a single letter at the end: rater_1, rater1_tone, Coder B.
SLOT = re.compile(r"[ _.-]?(\d+)|[ _.-]([A-Za-z])$")
# R writes it in every empty cell.
GAPS = frozenset({"NA"})

Family = dict[str, str]
"""Columns that differ only in a number, by that number."""


def families(columns: Collection[str]) -> dict[str, Family]:
    """By the name that they share: `q` for `q0` and `q1`."""
    found: dict[str, Family] = defaultdict(dict)
    for name in columns:
        if slots := list(SLOT.finditer(name)):
            slot = slots[-1]
            stem = (name[: slot.start()] + name[slot.end() :]).strip(" _.-")
            found[stem][slot[1] or slot[2].upper()] = name
    return {
        stem: dict(sorted(family.items(), key=lambda entry: (len(entry[0]), entry[0])))
        for stem, family in found.items()
        if stem and len(family) > 1
    }


def named_columns(wanted: str, columns: Collection[str]) -> Family | None:
    """The columns that `q`, `q*` or `ann,bo` names."""
    numbered = families(columns)
    if len(stems := names.called(wanted, numbered)) == 1:
        return numbered[stems[0]]
    found: list[str] = []
    for part in map(str.strip, wanted.split(",")):
        pattern = part.casefold().replace("[", "[[]")
        matches = names.called(part, columns) or [
            name
            for name in columns
            if any(fnmatchcase(each.casefold(), pattern) for each in (name, names.leaf(name)))
            and not (pattern == "*" and names.names_id(name))
        ]
        if not matches:
            return None
        found += matches
    same = (family for family in numbered.values() if set(family.values()) == set(found))
    return next(same, {name: name for name in found}) if len(found) > 1 else None


def stacked(table: Table, family: Family) -> tuple[Table, np.ndarray]:
    """A row for each filled cell of these columns, which is its `LABEL`, and the cell's slot.

    Other columns that are numbered alike come along, under the name that they share.
    """
    frame = table.frame
    filled = np.column_stack([as_categories(frame[name]).notna() for name in family.values()])
    rows, slots = np.nonzero(filled)

    def cells(members: Family) -> pd.Series:
        columns = [frame[members[slot]] for slot in family]
        parts = [column.iloc[np.flatnonzero(filled[:, n])] for n, column in enumerate(columns)]
        if not all(map(pd.api.types.is_any_real_numeric_dtype, parts)):
            parts = [part.astype(object) for part in parts]
        by_slot = np.argsort(slots, kind="stable")
        together: pd.Series = pd.concat(parts)
        return together.take(np.argsort(by_slot))

    beside = {
        stem: members
        for stem, members in families(frame.columns).items()
        if members.keys() >= family.keys()
    }
    fields = {LABEL: cells(family)} | {stem: cells(members) for stem, members in beside.items()}
    used = {name for members in (family, *beside.values()) for name in members.values()}
    rest = Table(table.name, frame.drop(columns=list(used)), table.warnings)
    return with_fields(repeated(rest, rows), fields), np.array(list(family), dtype=object)[slots]


def labels_in(column: pd.Series) -> set[str]:
    return {each.casefold() for each in read_labels(column).cat.categories} - MAYBE_MISSING


def columns_alike(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    """The largest set of columns that draw on the same few values."""
    labels = {
        name: labels_in(frame[name])
        for name in columns
        if not names.names_id(name) and not names.has_word(name, names.DERIVED | names.COUNTS)
        if guessing.could_be_labels(frame[name])
    }
    widest = sorted(labels.values(), key=len, reverse=True)[: guessing.MOST_TO_COMBINE]
    groups = (
        [name for name, own in labels.items() if 2 * len(own & values) > len(own)]
        for values in widest
    )
    return max(groups, key=len, default=[])
