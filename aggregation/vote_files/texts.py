"""Columns of text as categoricals, so that work on a value is done once, not once a row."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annotation.tables.cells import TEXT, cell_text, text_array, tidy

NO_BREAK_SPACE = "[\u00a0\u2007\u202f]"


def as_categories(column: pd.Series) -> pd.Series:
    """Any column as it would be read from a file: stripped text, and missing where empty.

    Shorter values come first, so that the order ignores the rows' and `9` precedes `10`.
    """
    try:
        codes, values = pd.factorize(column)
    except (TypeError, UnicodeError):  # Lists cannot be hashed, nor lone surrogates stored.
        codes, values = np.arange(len(column)), pd.Index(column, dtype=object)
    return _categorical(codes, _spell(values), column.index)


def as_text(column: pd.Series) -> pd.Series:
    """Plain text, with "" for an empty cell."""
    return as_categories(column).astype("str").fillna("")


def respell(column: pd.Series, spell: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Rewrite a categorical's values. Those that come out alike become one."""
    before = pd.Series(column.cat.categories)
    after = spell(before)
    if after is before:
        return column
    return _categorical(column.cat.codes.to_numpy(), _spell(pd.Index(after)), column.index)


def in_one_form(texts: pd.Series) -> pd.Series:
    """Texts that nobody could tell apart by eye come out the same."""
    return texts.str.normalize("NFC").str.replace(NO_BREAK_SPACE, " ", regex=True)


def _spell(values: pd.Index) -> pa.Array:
    if isinstance(values.dtype, pd.StringDtype) or pd.api.types.is_integer_dtype(values):
        return tidy(pa.chunked_array(pa.array(values)).combine_chunks().cast(TEXT))
    cells = zip(values.tolist(), values.isna(), strict=True)
    return text_array(["" if missing else cell_text(_plain(cell)) for cell, missing in cells])


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {cell_text(_plain(key)): _plain(each) for key, each in value.items()}
    return value.item() if isinstance(value, np.generic) else value


def _categorical(codes: np.ndarray, texts: pa.Array, index: pd.Index) -> pd.Series:
    length = pc.binary_length(texts)
    keys = pa.table({"length": length, "text": texts})
    order = pc.sort_indices(keys, [("length", "ascending"), ("text", "ascending")])
    texts = texts.take(order)
    previous = pa.concat_arrays([pa.array([""], TEXT), texts])[:-1]
    is_new = pc.not_equal(texts, previous)
    # Empty text sorts first and is not new, so it gets -1, as the extra entry gives a missing cell.
    place = np.full(len(texts) + 1, -1, dtype=np.int32)
    place[order.to_numpy()] = np.cumsum(is_new.to_numpy(zero_copy_only=False)) - 1
    categories = pd.Index(pd.array(texts.filter(is_new), dtype="str"))
    return pd.Series(pd.Categorical.from_codes(place[codes], categories), index=index, copy=False)
