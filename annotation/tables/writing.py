"""Writing frames to CSV, JSON Lines or Parquet, a chunk at a time."""

import json
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from annotation.errors import InputError

FORMATS = ("csv", "jsonl", "parquet")

BATCH_ROWS = 20_000  # Bounds the text that is held at once, however large a chunk is.

FORMULA = r"^[=+\-@\t\r]"
PLAIN_NUMBER = r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$"
NEEDS_QUOTES = r'[",;\t\r\n]'  # Spreadsheets may split at semicolons and tabs too.

json_text = json.JSONEncoder(ensure_ascii=False).encode


def write_table(
    chunks: Iterable[pd.DataFrame], target: Path | BinaryIO, *, schema: pa.Schema, file_format: str
) -> int:
    """Write the schema's columns, in its order and types, and return the number of rows.

    A stream is left open.
    """
    if file_format not in FORMATS:
        raise InputError(f'There is no format "{file_format}". Use one of {", ".join(FORMATS)}.')
    rows = 0
    with (
        target.open("wb") if isinstance(target, Path) else nullcontext(target) as file,
        _writer(file, schema, file_format) as write,
        # Arrow needs no GIL, so one chunk is written while the next is read.
        ThreadPoolExecutor(1) as beside,
    ):
        writing = beside.submit(lambda: None)
        for chunk in chunks:
            if len(chunk):
                columns = [_typed(chunk[field.name], field.type) for field in schema]
                writing.result()
                writing = beside.submit(write, pa.table(columns, schema=schema))
                rows += len(chunk)
        writing.result()
    return rows


@contextmanager
def _writer(
    file: BinaryIO, schema: pa.Schema, file_format: str
) -> Iterator[Callable[[pa.Table], None]]:
    if file_format == "parquet":
        with pq.ParquetWriter(file, schema) as parquet:
            yield parquet.write_table
        return

    as_lines = _csv_lines if file_format == "csv" else _json_lines

    def write(table: pa.Table) -> None:
        for batch in table.to_batches(BATCH_ROWS):
            lines = pa.ListArray.from_arrays([0, len(batch)], as_lines(batch))
            file.write(pc.binary_join(lines, "\n")[0].as_buffer())
            file.write(b"\n")

    if file_format == "csv":
        write(pa.table({name: [name] for name in schema.names}))
    yield write


def _typed(column: pd.Series, data_type: pa.DataType) -> pa.Array | pa.ChunkedArray:
    if column.isna().all():  # Whatever type pandas gave it may not convert.
        return pa.nulls(len(column), data_type)
    values = pa.array(column, from_pandas=True)
    # Dropping a time's fraction is the schema's choice; dropping a number's would be a bug.
    values = values.cast(data_type, safe=not pa.types.is_timestamp(data_type))
    if pa.types.is_floating(data_type):
        return pc.if_else(pc.is_finite(values), values, None)
    return values


def _once_each(values: pa.Array, spell: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Most columns repeat a few values, and looking one up is quicker than spelling it."""
    distinct = values.dictionary_encode()
    return spell(distinct.dictionary).take(distinct.indices)


def _csv_lines(batch: pa.RecordBatch) -> pa.Array:
    cells = [_once_each(of, _csv_text if _is_text(of) else _spell) for of in batch.columns]
    return pc.binary_join_element_wise(*cells, ",", null_handling="replace")


def _csv_text(values: pa.Array) -> pa.Array:
    text = values.cast(pa.string())
    is_formula = pc.and_not(
        pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, PLAIN_NUMBER)
    )
    text = pc.if_else(is_formula, _join("'", text), text)
    quoted = _join('"', pc.replace_substring(text, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(text, NEEDS_QUOTES), quoted, text)


def _json_lines(batch: pa.RecordBatch) -> pa.Array:
    parts: list[pa.Array | str] = []
    for name, values in zip(batch.schema.names, batch.columns, strict=True):
        lead = f"{', ' if parts else '{'}{json_text(name)}: "
        parts += [lead, _once_each(values, _json_values)]
    return pc.binary_join_element_wise(
        *parts, "}", "", null_handling="replace", null_replacement="null"
    )


def _json_values(values: pa.Array) -> pa.Array:
    if _is_text(values):
        return pa.array(map(json_text, values.to_pylist()), pa.string())
    if pa.types.is_timestamp(values.type):
        return _join('"', _spell(values), '"')
    return _spell(values)


def _spell(values: pa.Array) -> pa.Array:
    """Booleans, numbers and times, as both text formats write them."""
    if pa.types.is_timestamp(values.type):
        text = values.cast(pa.timestamp(values.type.unit)).cast(pa.string())
        return _join(pc.replace_substring(text, " ", "T"), "Z")
    text = values.cast(pa.string())
    if pa.types.is_floating(values.type):
        # Arrow writes 1.0 as 1, and a reader would take a column of those for integers.
        return pc.if_else(pc.match_substring_regex(text, "[.e]"), text, _join(text, ".0"))
    return text


def _is_text(values: pa.Array) -> bool:
    return values.type in (pa.string(), pa.large_string())


def _join(*parts: pa.Array | str) -> pa.Array:
    """Concatenate row by row. A missing value stays missing."""
    return pc.binary_join_element_wise(*parts, "")
