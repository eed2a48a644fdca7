"""Reads a query into a typed frame."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation.task.definition import Task

# Stands for a missing id or label in an integer column.
ABSENT = -1
# Only this many rows are Python objects at once.
ROWS_AT_A_TIME = 20_000


def frame_of(rows: QuerySet[Any], **columns: tuple[str, str]) -> pd.DataFrame:
    """From `name=(lookup, dtype)`. The types hold even when there are no rows.

    Beside pandas' own, a dtype may be `id` or `time`.
    """

    def typed(chunk: Sequence[tuple[Any, ...]]) -> pd.DataFrame:
        cells = np.array(chunk, dtype=object).reshape(len(chunk), len(columns))
        return pd.DataFrame(
            {
                name: _column(cells[:, place], dtype)
                for place, (name, (_, dtype)) in enumerate(columns.items())
            }
        )

    selected = rows.values_list(*(lookup for lookup, _ in columns.values()))
    return pd.concat(list(map(typed, _chunks(selected))) or [typed([])], ignore_index=True)


def codes_of(task: Task, labels: "pd.Series[str]") -> "pd.Series[int]":
    places = pd.Index(task.answer_keys).get_indexer(pd.Index(labels))
    return pd.Series(places, labels.index, dtype="int8")


def sides_of(task: Task, codes: "pd.Series[int] | NDArray[Any]") -> NDArray[np.int8]:
    """`Task.sides` for the labels' codes. An absent label stays absent."""
    return np.array([*task.sides.values(), ABSENT], np.int8)[codes]


def _chunks(rows: QuerySet[Any]) -> Iterator[Sequence[tuple[Any, ...]]]:
    """As the driver gives them: Django's conversion of each value costs more than the query."""
    try:
        sql, parameters = rows.query.sql_with_params()
    except EmptyResultSet:
        return
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        while chunk := cursor.fetchmany(ROWS_AT_A_TIME):
            yield chunk


def _column(cells: np.ndarray[Any, Any], dtype: str) -> "pd.Series[Any]":
    if dtype == "id":
        return pd.Series(np.where(pd.isna(cells), ABSENT, cells).astype(np.int64))
    if dtype == "time":
        # SQLite gives UTC without saying so.
        return pd.Series(pd.to_datetime(cells, utc=True)).dt.as_unit("us")
    return pd.Series(cells, dtype=object).astype(pd.api.types.pandas_dtype(dtype))
