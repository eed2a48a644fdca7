"""Columns whose cells hold lists and objects."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from aggregation.vote_files.shapes.shape import repeated, with_columns
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table
from annotation.tables.structures import loose_structure_in

MOST_FIELDS = 500  # An object with more keys is keyed by ids.
SAMPLE = 200


def structures(column: pd.Series) -> list[Any] | None:
    """Its lists or objects, if most cells hold one. Other cells stay text, or None if empty."""
    if pd.api.types.is_numeric_dtype(column):
        return None
    sample = as_categories(column.iloc[:: len(column) // SAMPLE + 1]).cat.categories
    if len(sample) and not sample.str.startswith(("[", "{")).any():
        return None
    cells = as_categories(column)
    values = [
        text if (value := loose_structure_in(text)) is None else value
        for text in cells.cat.categories
    ]
    if 2 * sum(isinstance(value, str) for value in values) >= len(values):
        return None
    values.append(None)
    return [values[code] for code in cells.cat.codes.tolist()]


def as_lists(values: Iterable[object]) -> list[list[Any]]:
    return [each if isinstance(each, list) else [] if each is None else [each] for each in values]


def as_objects(values: Iterable[object]) -> list[dict[Any, Any]]:
    return [each if isinstance(each, dict) else {} for each in values]


def has_objects(values: Iterable[object]) -> bool:
    return any(isinstance(each, dict) for each in values)


def column_of(values: Iterable[object], index: pd.Index) -> pd.Series:
    return pd.Series(list(values), index=index, dtype=object)


def fields_of(prefix: str, values: Sequence[object], index: pd.Index) -> dict[str, pd.Series]:
    """A column for each key of these objects, and of the objects in them: `meta.source.id`."""
    objects = as_objects(values)
    keys = dict.fromkeys(chain.from_iterable(objects))
    fields = {}
    for key in keys if len(keys) <= MOST_FIELDS else ():
        inner = [each.get(key) for each in objects]
        fields[f"{prefix}{key}"] = column_of(inner, index)
        if has_objects(inner):
            fields |= fields_of(f"{prefix}{key}.", inner, index)
    return fields


def with_fields(table: Table, fields: dict[str, pd.Series]) -> Table:
    """As `with_columns`, but at once, since there may be hundreds."""
    new = pd.DataFrame({name: cells.array for name, cells in fields.items()}, table.frame.index)
    kept = table.frame.drop(columns=list(fields), errors="ignore")
    return replace(table, frame=pd.concat([kept, new], axis="columns"))


def exploded(
    table: Table, lists: dict[str, Sequence[Sequence[object]]]
) -> tuple[Table, np.ndarray]:
    """A row for each entry of these parallel lists, and the entries' places, counted from 1."""
    lengths = np.array([len(each) for each in next(iter(lists.values()))], dtype=np.intp)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    places = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows] + 1
    table = repeated(table, rows)
    index = table.frame.index
    entries = {name: column_of(chain.from_iterable(each), index) for name, each in lists.items()}
    return with_columns(table, {**entries}), places
