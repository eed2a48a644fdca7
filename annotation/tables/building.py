"""Builds a column that a file lacks: `meta.id` from inside its JSON, and `A+B` from several."""

from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from annotation.tables.cells import cell_text, clean_ids, text_array
from annotation.tables.headers import INSIDE, JOIN, locate
from annotation.tables.structures import as_prose, structure_in

# The text of the column that is really called so, if there is one.
Lookup = Callable[[str], "pd.Series[str] | None"]

_ABSENT = object()


def may_be_built(name: str) -> bool:
    return JOIN in name or INSIDE in name


def built_column(name: str, lookup: Lookup, *, is_prose: bool = False) -> "pd.Series[str] | None":
    """Several columns make an id, or with `is_prose` the paragraphs of one text."""
    if (inner := _inner_column(name, lookup)) is not None:
        return inner
    parts = _parts(name.split(JOIN), lookup) if JOIN in name else []
    if not parts:
        return None
    if is_prose:
        rows = zip(*(map(as_prose, part) for part in parts), strict=True)
        return _column(("\n\n".join(filter(None, row)) for row in rows), parts[0].index)
    # Escaped, so that 1+2 with 3 and 1 with 2+3 stay two ids.
    first, *rest = (
        clean_ids(part).str.replace("%", "%25").str.replace(JOIN, "%2B") for part in parts
    )
    joined = first.str.cat(pd.concat(rest, axis="columns"), sep=JOIN) if rest else first
    return joined.mask(joined == JOIN * len(rest), "")


def with_built_columns(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Adds those that the frame lacks and that can be built. Its cells may be of any type."""

    def lookup(name: str) -> "pd.Series[str] | None":
        header = [str(column) for column in frame.columns]
        if (position := locate(name, header, exact_wins=True)) is None:
            return None
        cells = frame.iloc[:, position].astype(object)
        return _column(map(cell_text, cells.where(cells.notna(), None)), frame.index)

    built = {
        name: built_column(name, lookup)
        for name in names
        if name not in frame and may_be_built(name)
    }
    return frame.assign(**{name: cells for name, cells in built.items() if cells is not None})


def paths_in(name: str, cells: Iterable[str]) -> list[str]:
    """The columns that can be built from inside the objects in these cells."""
    paths = (path for cell in cells for path in _paths(name, structure_in(cell)) if path != name)
    return list(dict.fromkeys(paths))


def _paths(name: str, value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(f"{name}{INSIDE}{key}", inner)
    else:
        yield name


def _parts(words: list[str], lookup: Lookup) -> "list[pd.Series[str]]":
    """Nothing unless all are found. The longest name wins, since one may have a plus in it."""
    parts = []
    while words:
        for length in range(len(words), 0, -1):
            name = JOIN.join(words[:length]).strip()
            part = lookup(name)
            if part is not None or (part := _inner_column(name, lookup)) is not None:
                break
        else:
            return []
        parts.append(part)
        words = words[length:]
    return parts


def _inner_column(name: str, lookup: Lookup) -> "pd.Series[str] | None":
    for outer_name, path in _splits(name):
        if (outer := lookup(outer_name)) is not None:
            values = [_at(cell, path) for cell in outer]
            if any(value is not _ABSENT for value in values):
                texts = ("" if value is _ABSENT else cell_text(value) for value in values)
                return _column(texts, outer.index)
    return None


def _splits(path: str) -> list[tuple[str, str]]:
    """At each of its dots, from the last: a name may have a dot in it."""
    dots = [place for place, character in enumerate(path) if character == INSIDE]
    return [(path[:dot], path[dot + 1 :]) for dot in reversed(dots)]


def _at(value: object, path: str) -> object:
    """In a list, a number is a place from 0, and a name is looked up in each item."""
    if isinstance(value, str):
        value = structure_in(value)
    if isinstance(value, dict):
        if path in value:
            return value[path]
        for step, rest in _splits(path):
            if step in value:
                return _at(value[step], rest)
    if not isinstance(value, list):
        return _ABSENT
    if path.partition(INSIDE)[0].isdecimal():
        return _at({str(place): item for place, item in enumerate(value)}, path)
    return [found for item in value if (found := _at(item, path)) is not _ABSENT] or _ABSENT


def _column(cells: Iterable[str], index: pd.Index) -> "pd.Series[str]":
    return pd.Series(pd.array(text_array(list(cells)), dtype="str"), index=index)
