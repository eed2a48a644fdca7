"""Votes in several columns of a row: one for each annotator, or one for each item."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import partial

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.advice import Chosen
from aggregation.vote_files.labels import MAYBE_MISSING, read_labels
from aggregation.vote_files.shapes.cells import with_fields
from aggregation.vote_files.shapes.lists import is_annotator
from aggregation.vote_files.shapes.shape import (
    ANNOTATOR,
    ITEM,
    LABEL,
    Fit,
    Place,
    Shape,
    identified,
    repeated,
    with_columns,
)
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table

# A number anywhere, or a single letter at the end: rater_1, rater1_tone, Coder B.
SLOT = re.compile(r"[ _.-]?(\d+)|[ _.-]([A-Za-z])$")
INITIALS = frozenset("arwcj")  # As in A1, R2: annotator, rater, worker, coder, judge.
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
        return pd.concat(parts).take(np.argsort(by_slot))

    beside = {
        stem: members
        for stem, members in families(frame.columns).items()
        if members.keys() >= family.keys()
    }
    fields = {LABEL: cells(family)} | {stem: cells(members) for stem, members in beside.items()}
    used = {name for members in (family, *beside.values()) for name in members.values()}
    rest = Table(table.name, frame.drop(columns=list(used)), table.warnings)
    return with_fields(repeated(rest, rows), fields), np.array(list(family), dtype=object)[slots]


def rater_places(table: Table, chosen: Chosen) -> Iterator[Place]:
    """In a table whose rows are items."""
    frame = table.frame
    numbered = families(frame.columns)
    people = [
        stem
        for stem, family in numbered.items()
        if is_annotator(stem, chosen) and _never_agree(frame, family)
        if any(other != stem and numbered[other].keys() == family.keys() for other in numbered)
    ]

    def place(label: str, family: Family, fit: Fit) -> Place:
        ids = next((stem for stem in people if numbered[stem].keys() == family.keys()), None)
        condition = f"{listed(family.values())} each hold one annotator's answers"
        return Place(label, fit, partial(_by_rater, table, family, ids), condition)

    if "label" in chosen:
        if family := named_columns(chosen["label"], frame.columns):
            yield place(chosen["label"], family, Fit.BY_NAME)
        return
    for stem, family in numbered.items():
        if stem not in people and _share_labels(frame, family.values()):
            is_named = names.has_word(stem, names.ANNOTATORS | names.PEOPLE | names.ANSWERS)
            is_likely = is_named or stem.casefold() in INITIALS or bool(people)
            is_likely = is_likely and not names.has_word(stem, names.COUNTS | names.DERIVED)
            is_likely = is_likely and not names.names_bookkeeping(stem)
            yield place(stem, family, Fit.LIKELY if is_likely else Fit.POSSIBLE)
    taken = {name for family in numbered.values() for name in family.values()}
    alike = columns_alike(frame, [name for name in frame.columns if name not in taken])
    raters = [name for name in alike if names.has_word(name, names.ANNOTATORS)]
    for columns, fit in ((raters, Fit.LIKELY), (alike, Fit.POSSIBLE)):
        if len(columns) > 1:
            yield place(",".join(columns), {name: name for name in columns}, fit)
            break


def _never_agree(frame: pd.DataFrame, family: Family) -> bool:
    """As the ids of an item's annotators do not, and their labels do."""
    cells = pd.concat([as_categories(frame[name]).astype("str") for name in family.values()])
    rows = np.tile(np.arange(len(frame)), len(family))
    return not pd.DataFrame({"row": rows, "cell": cells.array}).dropna().duplicated().any()


def _labels_in(column: pd.Series) -> set[str]:
    return {each.casefold() for each in read_labels(column).cat.categories} - MAYBE_MISSING


def _share_labels(frame: pd.DataFrame, columns: Collection[str]) -> bool:
    return guessing.could_be_labels(pd.concat([frame[name].astype(object) for name in columns]))


def columns_alike(frame: pd.DataFrame, columns: list[str]) -> list[str]:
    """The largest set of columns that draw on the same few values."""
    labels = {
        name: _labels_in(frame[name])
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


def _by_rater(table: Table, family: Family, ids: str | None) -> Shape:
    id_columns = families(table.frame.columns)[ids].values() if ids else ()
    items = identified(table, besides=[*family.values(), *id_columns])
    table, slots = stacked(items.table, family)
    origins = {ITEM: items.origin, LABEL: listed(family.values()), ANNOTATOR: "the columns' names"}
    first = next(iter(family.values()))
    is_numbered = first not in family
    is_person = names.has_word(first, names.ANNOTATORS | names.PEOPLE)
    return Shape(
        "a column for each annotator",
        with_columns(table, {ANNOTATOR: pd.Series(slots).map(family).to_numpy()}),
        {"item": ITEM, "annotator": ids or ANNOTATOR, "label": LABEL},
        origins,
        is_anonymous=not ids and is_numbered and names.names_answer(first) and not is_person,
        gaps=GAPS,
    )
