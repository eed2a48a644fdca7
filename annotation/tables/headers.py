"""Matching a file's column names to the names that the caller knows."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotation.tables.cells import NUL, PADDING, SURROGATE
from annotation.tables.raw import UnreadableError

# One known name could be a title, or a cell that happens to say "text".
CONVINCING_MATCHES = 2

# Only between words: platforms mark their own columns with a leading underscore.
WORD_BREAK = re.compile(r"(?<=[^\W_])[\s_.-]+(?=[^\W_])")


JOIN, INSIDE = "+", "."


def names_within(name: str) -> list[str]:
    """The columns of the file that one such as `meta.id+turn` is built from."""
    return [part.partition(INSIDE)[0] for part in name.split(JOIN)]


def draws_on(name: str, column: str) -> bool:
    """Whether `name` is that column, or is built from it."""
    return any(is_spelling_of(column, of) for of in (name, *name.split(JOIN), *names_within(name)))


def _key(name: str) -> str:
    return WORD_BREAK.sub("", name.strip(PADDING)).casefold()


def is_spelling_of(name: str, other: str) -> bool:
    return _key(name) == _key(other)


class Vocabulary:
    """The column names that the caller knows, and what the user says the file calls them."""

    def __init__(self, columns: Collection[str], renames: Mapping[str, str]) -> None:
        self.columns = columns
        # A rename meant for another kind of file must not take a column from this one.
        self.renames = {ours: theirs for ours, theirs in renames.items() if ours in columns}
        parts = (part for theirs in self.renames.values() for part in names_within(theirs))
        self._keys = {_key(name) for name in (*columns, *self.renames.values(), *parts)}

    def matches(self, names: Iterable[str]) -> int:
        return len(self._keys.intersection(map(_key, names)))

    def recognises(self, names: Iterable[str]) -> bool:
        return self.matches(names) >= CONVINCING_MATCHES


@dataclass(frozen=True)
class Naming:
    positions: dict[str, int]
    """The frame's columns, in the file's order, and where in the file each is."""
    renamed: frozenset[str]
    warnings: list[str]


def cleaned(header: Sequence[str]) -> list[str]:
    return [SURROGATE.sub("", name).replace(NUL, "").strip(PADDING) for name in header]


def name_columns(header: Sequence[str], vocabulary: Vocabulary) -> Naming:
    header = cleaned(header)
    renamed = {
        ours: position
        for ours, theirs in vocabulary.renames.items()
        if (position := locate(theirs, header, exact_wins=True)) is not None
    }
    positions = dict(renamed)
    spare = ["" if position in renamed.values() else name for position, name in enumerate(header)]
    warnings = []
    for ours in sorted(vocabulary.columns):
        if ours not in renamed:
            if (position := locate(ours, spare)) is not None:
                positions[ours] = position
        elif _key(ours) in map(_key, spare):
            warnings.append(f'took {ours} from "{header[renamed[ours]]}", not from its own column')

    known = set(positions.values())
    for position, name in enumerate(header):
        if position not in known:
            positions[_unused(name or f"column {position + 1}", positions)] = position
    in_order = dict(sorted(positions.items(), key=lambda entry: entry[1]))
    return Naming(in_order, frozenset(renamed), warnings)


def locate(name: str, header: Sequence[str], *, exact_wins: bool = False) -> int | None:
    if exact_wins and name and header.count(name) == 1:
        return header.index(name)
    found = [index for index, other in enumerate(header) if other and _key(other) == _key(name)]
    if len(found) > 1:
        first, second = (f'{index + 1} ("{header[index]}")' for index in found[:2])
        raise UnreadableError(f"columns {first} and {second} are both {name}. Rename one of them.")
    return found[0] if found else None


def _unused(name: str, taken: Collection[str]) -> str:
    candidate, copy = name, 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate
