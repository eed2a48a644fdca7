"""A path or a DataFrame, opened as a table whose known columns have their usual names."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import pandas as pd

from aggregation.vote_files.platforms import LABEL_STUDIO, MECHANICAL_TURK, PLAIN, TABULAR_EXPORTS
from aggregation.vote_files.texts import as_categories, respell
from annotation.errors import Fault, FileError, InputError
from annotation.tables import Table, clean_ids, read_table
from annotation.tables.headers import Vocabulary, is_spelling_of, name_columns
from annotation.tables.raw import UnreadableError
from annotation.wording import plural, some_of

Source = pd.DataFrame | str | Path

FAULTS_SHOWN = 10
VOTE_HEADERS = {name for each in (PLAIN, LABEL_STUDIO, *TABULAR_EXPORTS) for name in each.headers}
# Many other files have a `worker_id`, and some a `hit_id`.
TURKS_IDS = ("HITId", "WorkerId")


def open_votes(source: Source, chosen: Mapping[str, str], encoding: str | None) -> Table:
    # A name that the user spells in another way is not a second column.
    own = [
        name for name in chosen.values() if not any(is_spelling_of(name, n) for n in VOTE_HEADERS)
    ]
    table = open_table(source, columns={*VOTE_HEADERS, *own} - {*TURKS_IDS}, encoding=encoding)
    header = list(table.frame.columns)
    if not any(
        name.casefold().startswith(MECHANICAL_TURK.answer_prefix.casefold()) for name in header
    ):
        return table
    usual = {name: ours for name in header for ours in TURKS_IDS if is_spelling_of(name, ours)}
    if sorted(usual.values()) != list(TURKS_IDS):
        return table
    return replace(table, frame=table.frame.rename(columns=usual))


def open_table(source: Source, *, columns: Collection[str], encoding: str | None) -> Table:
    """A DataFrame's cells keep their types, and its rows are numbered by position, from 0."""
    if isinstance(source, pd.DataFrame):
        return _from_frame(source, columns)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a DataFrame or the path of a file, not a {type(source).__name__}.")
    table = read_table(Path(source), columns=columns, encoding=encoding, keyed=True)
    if table.faults:
        faults = list(table.faults[:FAULTS_SHOWN])
        if rest := len(table.faults) - len(faults):
            faults.append(Fault(table.name, None, f"has {plural(rest, 'more faulty row')}."))
        raise FileError(faults)
    return table


def _from_frame(frame: pd.DataFrame, columns: Collection[str]) -> Table:
    name = "DataFrame"
    if frame.index.names == [None] and pd.api.types.is_string_dtype(frame.index):
        frame = frame.rename_axis("index")
    frame = frame.reset_index(
        [level for level in frame.index.names if level and level not in frame.columns]
    ).reset_index(drop=True)
    try:
        naming = name_columns([str(column) for column in frame.columns], Vocabulary(columns, {}))
    except UnreadableError as error:
        raise FileError([Fault(name, None, str(error))]) from error
    named = frame.iloc[:, list(naming.positions.values())].set_axis(list(naming.positions), axis=1)
    return Table(name, named)


def refuse(table: Table, message: str, *, row: int | None = None) -> NoReturn:
    raise FileError([Fault(table.name, row, message)])


def listed(names: Iterable[object], shown: int = 5) -> str:
    return some_of([f'"{name}"' for name in names], shown)


def first_present(table: Table, *names: str) -> str | None:
    return next((name for name in names if name in table.frame), None)


def read_ids(column: pd.Series) -> pd.Series:
    return respell(as_categories(column), _without_float_endings)


def _without_float_endings(values: pd.Series) -> pd.Series:
    # One value settles nearly every column, and spares a search through all of them.
    return clean_ids(values) if len(values) and values.iloc[0].endswith(".0") else values


def require_cells(table: Table, cells: pd.DataFrame, headers: Mapping[str, str]) -> None:
    """Refuse an empty cell in any of the columns that `headers` gives the file's names of."""
    for ours, theirs in headers.items():
        if len(empty := cells.index[cells[ours].isna()]):
            others = f", as in {plural(len(empty) - 1, 'other row')}" if len(empty) > 1 else ""
            message = f'"{theirs}" is empty{others}. Fill in the {ours}, or remove the row.'
            refuse(table, message, row=int(empty[0]))
