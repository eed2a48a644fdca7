"""What every shape comes to, and the steps that they share."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.platforms import PLAIN, Platform
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError, choices_of
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_categories, as_text
from annotation.tables import Table
from annotation.tables.building import with_built_columns
from annotation.tables.headers import JOIN

COLUMNS_SHOWN = 40
# Columns that a shape makes.
ITEM, ANNOTATOR, LABEL, PAGE = "#item", "#annotator", "#label", "#page"
MADE = (ITEM, ANNOTATOR, LABEL, PAGE)
ROWS_PLACE = "the row's place"


@dataclass(frozen=True)
class Shape:
    name: str
    """It completes "read as ..."."""
    table: Table
    """A row for each vote, under the number of the file's row that holds it."""
    columns: dict[str, str]
    """Our names and the table's."""
    origins: dict[str, str] = field(default_factory=dict)
    """In words, where each column that was made comes from."""
    platform: Platform = PLAIN
    is_anonymous: bool = False
    """Whether the annotators are only places in a list."""
    gaps: frozenset[str] = frozenset()
    """Labels that in this shape mean no answer."""

    @property
    def spare(self) -> list[str]:
        """The file's columns that have no part yet."""
        taken = {*self.columns.values(), *MADE}
        if self.platform is not PLAIN:
            taken.update(self.platform.headers)
        return [name for name in self.table.frame.columns if name not in taken]

    def taking(self, chosen: Chosen) -> "Shape":
        table, found = with_chosen(self.table, chosen)
        return replace(self, table=table, columns=self.columns | found)

    def origin_of(self, ours: str) -> str:
        theirs = self.columns[ours]
        return self.origins.get(theirs, f'"{theirs}"')


class Fit(IntEnum):
    POSSIBLE = 0  # Read only when the user names it.
    LIKELY = 1
    BY_NAME = 2


@dataclass(frozen=True)
class Place:
    """Somewhere in a table that may hold its votes."""

    label: str
    """What `--column label=` calls it."""
    fit: Fit
    unfold: Callable[[], Shape]
    condition: str = ""
    """What must be true of a place that is only possible."""


@dataclass(frozen=True)
class Items:
    """A table in which `ITEM` identifies each row."""

    table: Table
    origin: str


def with_columns(table: Table, columns: Mapping[str, Any]) -> Table:
    return replace(table, frame=table.frame.assign(**columns))


def with_warning(table: Table, warning: str) -> Table:
    return replace(table, warnings=(*table.warnings, warning))


def built(table: Table, name: str) -> pd.Series:
    return with_built_columns(table.frame, [name])[name]


def identified(table: Table, besides: Collection[str] = ()) -> Items:
    """Give each row an id, from any column `besides` those of its votes."""
    spare = [name for name in table.frame.columns if name not in besides]
    if name := guessing.row_id(table.frame, spare):
        return Items(with_columns(table, {ITEM: built(table, name)}), f'"{name}"')
    numbers = np.arange(1, len(table.frame) + 1)
    return Items(with_columns(table, {ITEM: numbers}), ROWS_PLACE)


def with_index_for_places(shape: Shape, index: pd.Index) -> Shape:
    """A DataFrame's rows are known by its index, and its other results will be keyed by that."""
    origin = shape.origin_of("item")
    if not origin.startswith(ROWS_PLACE) or not index.is_unique or index.nlevels > 1:
        return shape
    frame = shape.table.frame
    ids = pd.Series(index[frame.index], frame.index)
    if origin != ROWS_PLACE:
        ids = within(ids, as_text(frame[ITEM]).str.split(JOIN, n=1).str[1])
    origins = {**shape.origins, ITEM: origin.replace(ROWS_PLACE, "the index")}
    return replace(shape, table=with_columns(shape.table, {ITEM: ids}), origins=origins)


def within(outer: pd.Series, inner: "pd.Series | np.ndarray") -> pd.Series:
    """The ids of an item's parts, such as its sentences."""
    outer = as_text(outer)
    return (outer + JOIN + as_text(pd.Series(np.asarray(inner), outer.index))).mask(outer == "", "")


def repeated(table: Table, rows: np.ndarray) -> Table:
    """The rows at these positions. A long text is not copied for each of its votes."""
    texts = [name for name in table.frame.columns if table.frame[name].dtype == "str"]
    shared = table.frame.assign(**{name: as_categories(table.frame[name]) for name in texts})
    return replace(table, frame=shared.take(rows))


def with_chosen(table: Table, chosen: Chosen) -> tuple[Table, dict[str, str]]:
    """The table with the columns that the user names, and its own names for them."""
    found = {}
    for ours, theirs in chosen.items():
        matches = names.called(theirs, table.frame.columns)
        if not matches:
            table = replace(table, frame=with_built_columns(table.frame, [theirs]))
            matches = names.called(theirs, table.frame.columns)
        if len(matches) > 1:
            problem = f'has several columns called "{theirs}": {listed(matches)}.'
            raise UnclearError(problem, Remedy("Choose one, as in", choices_of(ours, matches)))
        if not matches:
            raise UnclearError(f'has no column "{theirs}". {columns_of(table)}')
        found[ours] = matches[0]
    return table, found


def columns_of(table: Table) -> str:
    own = [name for name in table.frame.columns if name not in MADE]
    return f"Its columns are: {listed(own, COLUMNS_SHOWN) or 'none'}."


def several_questions(questions: list[str], *more: Remedy, prefix: str = "") -> UnclearError:
    bare = [name[len(prefix) :] for name in questions]
    likeliest = sorted(bare, key=lambda name: not names.has_word(name, names.ANSWERS))
    choices = choices_of("label", likeliest)
    problem = f"holds several questions: {listed(questions, COLUMNS_SHOWN)}."
    return UnclearError(
        problem,
        Remedy("Choose one, as in", choices),
        *more,
        otherwise="None of them could be read as labels.",
    )
