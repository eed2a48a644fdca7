"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from annotation.limits import JSON_DEPTH
from annotation.tables.cells import PADDING, TEXT, cell_text, text_array
from annotation.tables.decoding import TextFile
from annotation.tables.headers import Vocabulary
from annotation.tables.raw import EMPTY, RawTable, UnreadableError, batched

JSON_START = re.compile(r'\s*(\{\s*["\'}]|\[\s*[\[\]{])')
OBJECT_LINE = re.compile(r"\{.*\}")
FIRST_MEMBER = re.compile(r'\{\s*"[^"]+"\s*:')
TOP_LINES = 20
# Rows keyed by their ids would each add a column, and the frame would grow with their square.
MAX_COLUMNS = 1_000
KEY, VALUE = "key", "value"

Record = tuple[int, dict[str, object]]


def is_json(source: TextFile) -> bool:
    with source.open() as file:
        start = file.read(4096).lstrip(PADDING)
    # With the name to go by, a broken start is reported as broken JSON, not as a strange CSV file.
    if source.path.suffix.lower() in {".json", ".jsonl", ".ndjson"}:
        return start.startswith(("{", "[")) or bool(FIRST_MEMBER.search(start))
    return bool(JSON_START.match(start))  # A bracket alone could open a CSV file's title.


def read_json(source: TextFile, vocabulary: Vocabulary, *, keyed: bool = False) -> RawTable:
    faults: dict[int, str] = {}
    values: Iterable[tuple[int, object]]
    with source.open() as file:
        one_per_line = _has_an_object_per_line(file)
        file.seek(0)
        if one_per_line:
            values = _parse_lines(file, faults)
        else:
            document = _parse_document(file.read())
            records = _keyed_records(document, vocabulary) if keyed else None
            values = enumerate(records or _find_records(document, vocabulary), 1)
        table = _collect(_objects(values, faults))
    if not table.header:
        row, message = min(faults.items(), default=(None, EMPTY))
        raise UnreadableError(message, row=row)
    table.faults = faults
    return table


def _objects(values: Iterable[tuple[int, object]], faults: dict[int, str]) -> Iterator[Record]:
    for number, value in values:
        if isinstance(value, dict):
            yield number, value
        else:
            faults[number] = 'is not an object. Write each row as {"column": "value", ...}.'


def _collect(records: Iterable[Record]) -> RawTable:
    """Make a column of every key, however late in the file it first appears."""
    row_numbers = pa.chunked_array([], pa.int64())
    columns: dict[str, list[pa.Array]] = {}
    for batch in batched(records):
        numbers, objects = zip(*batch, strict=True)
        for name in chain.from_iterable(objects):
            if name not in columns:
                columns[name] = [pa.repeat(pa.scalar("", TEXT), len(row_numbers))]
        if len(columns) > MAX_COLUMNS:
            raise UnreadableError(
                f"has more than {MAX_COLUMNS:,} different keys. Give every row the same ones."
            )
        for name, chunks in columns.items():
            chunks.append(text_array([cell_text(each.get(name)) for each in objects]))
        row_numbers = pa.chunked_array([*row_numbers.chunks, pa.array(numbers)])
    return RawTable(
        header=list(columns),
        columns=[pa.chunked_array(chunks) for chunks in columns.values()],
        row_numbers=row_numbers,
    )


def _has_an_object_per_line(lines: Iterable[str]) -> bool:
    top = list(islice(filter(None, (line.strip(PADDING) for line in lines)), TOP_LINES))
    objects = sum(1 for line in top if OBJECT_LINE.fullmatch(line))
    return len(top) > 1 and objects >= len(top) / 2 and not top[0].startswith("[")


def _parse_lines(lines: Iterable[str], faults: dict[int, str]) -> Iterator[tuple[int, object]]:
    max_depth = JSON_DEPTH.value
    for number, line in enumerate(lines, 1):
        if text := line.strip(PADDING):
            try:
                yield number, _parse(text, max_depth, row=number)
            except json.JSONDecodeError as error:
                faults[number] = (
                    f"is not valid JSON ({error.msg}: column {error.colno}). "
                    "Write one whole object on each line."
                )


def _parse_document(text: str) -> object:
    try:
        return _parse(text, JSON_DEPTH.value)
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"is not valid JSON ({error.msg}: line {error.lineno}, column {error.colno}). "
            "Correct it there."
        ) from error


def _parse(text: str, max_depth: int, *, row: int | None = None) -> object:
    try:
        value = DECODER.decode(text)
        # Counting brackets is far quicker than measuring, and clears nearly every line.
        if text.count("{") + text.count("[") <= max_depth or _depth(value) <= max_depth:
            return value
    except RecursionError:
        pass
    raise UnreadableError(f"is nested deeper than {JSON_DEPTH}. Flatten it.", row=row)


def _integer(digits: str) -> int | Decimal:
    try:
        return int(digits)
    except ValueError:  # Python refuses integers of thousands of digits.
        return Decimal(digits)


DECODER = json.JSONDecoder(parse_int=_integer, strict=False)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [each for each in level if isinstance(each, list | dict)]:
        depth += 1
        level = [
            child
            for each in containers
            for child in (each.values() if isinstance(each, dict) else each)
        ]
    return depth


def _keyed_records(document: object, vocabulary: Vocabulary) -> list[Any] | None:
    """The rows of an object that is keyed by ids, or by the names of columns."""
    if not isinstance(document, dict):
        return None
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    objects = {name: value for name, value in document.items() if isinstance(value, dict)}
    if vocabulary.recognises(document):
        if len(objects) == len(document):  # As pandas writes a frame.
            rows = dict.fromkeys(chain.from_iterable(objects.values()))
            return [{name: cells.get(row) for name, cells in objects.items()} for row in rows]
        if len(lists) == len(document) and len(set(map(len, lists.values()))) == 1:
            return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
        return None
    members: Mapping[str, object] = lists if len(lists) >= len(objects) else objects
    if not members and not vocabulary.matches(document):
        members = document
    # Beside the rows there may be a version or a title. Beside one list, that list is the table.
    is_wrapper = len(lists) == 1 and len(objects) <= 2
    if is_wrapper or 2 * len(members) <= len(document):
        return None
    return [{KEY: key, VALUE: value} for key, value in members.items()]


def _find_records(document: object, vocabulary: Vocabulary) -> list[Any]:
    if isinstance(document, list):
        return document
    fields = document if isinstance(document, dict) else {}
    plain = [name for name, value in fields.items() if not isinstance(value, list | dict)]
    if vocabulary.recognises(plain):
        return [document]  # A JSON Lines file of one line.

    lists = {
        name: value
        for name, value in fields.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    }
    if vocabulary.matches(plain) and all(vocabulary.matches([name]) for name in lists):
        return [document]  # The same, of which only one plain column is known.
    names = [name for name, value in lists.items() if vocabulary.recognises(value[0])] or [*lists]
    if len(names) > 1:
        raise UnreadableError(
            f"holds several lists ({', '.join(map(json.dumps, names))}). "
            "Put each in a file of its own."
        )
    if not names:
        raise UnreadableError(
            'holds no list of objects. Write the rows as [{"column": "value", ...}, ...].'
        )
    return lists[names[0]]
