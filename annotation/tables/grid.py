"""Finding the table in a grid of cells, as CSV files and sheets hold it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import median_low, mode

import pyarrow as pa

from annotation.tables.cells import PADDING, TEXT, is_blank, text_array
from annotation.tables.headers import Vocabulary
from annotation.tables.raw import (
    BYTES_PER_CELL,
    EMPTY,
    RawTable,
    UnreadableError,
    batched,
    check_unpacked_size,
)

TOP_ROWS = 50  # The header is looked for among this many rows that are not blank.
FENCE = "```"  # Markdown puts one above a table and one below.

Row = tuple[int, Sequence[str]]
"""The number that a person knows a row by, and its cells."""


def top_rows(rows: Iterable[Row]) -> list[Row]:
    return list(islice((row for row in rows if not is_blank(row[1])), TOP_ROWS))


def find_header(top: Sequence[Row], vocabulary: Vocabulary) -> Row:
    """The row with the most known names or, failing that, the first too full to be a title."""
    best = max(top, key=lambda row: vocabulary.matches(row[1]))
    if vocabulary.recognises(best[1]):
        return best
    usual = median_low(map(_filled, top))
    first = next(row for row in top if _filled(row) > usual / 2)
    # In a single column, a title is as full as the header, and a value may spell a known name.
    is_only_known = vocabulary.matches(best[1]) and not vocabulary.matches(first[1])
    is_under_title = usual == 1 and is_only_known and _is_set_apart(best, top[: top.index(best)])
    return best if is_under_title else first


def _is_set_apart(row: Row, above: Sequence[Row]) -> bool:
    """By a blank row, or by what marks the rows above as remarks."""
    are_remarks = all(cells[0].startswith(("#", FENCE)) for _, cells in above)
    return are_remarks or above[-1][0] < row[0] - 1


def _filled(row: Row) -> int:
    return sum(1 for cell in row[1] if cell.strip(PADDING))


def _is_fence(row: Row) -> bool:
    return "".join(row[1]).strip(PADDING) == FENCE


def read_grid(rows: Iterator[Row], vocabulary: Vocabulary) -> RawTable:
    top = top_rows(rows)
    if not top:
        raise UnreadableError(EMPTY)
    header_number, header = find_header(top, vocabulary)
    below = [row for row in top if row[0] > header_number]
    usual_length = mode(len(cells) for _, cells in below) if below else len(header)

    if any(cells[0].startswith(FENCE) for number, cells in top if number < header_number):
        below = [row for row in below if not _is_fence(row)]
        rows = (row for row in rows if not _is_fence(row))

    faults: dict[int, str] = {}
    body = _without_repeats(header, _fit(chain(below, rows), header, usual_length, faults))
    table = _collect(header, body)
    table.faults = faults
    if top[0][0] < header_number:
        table.warnings.append(f"took row {header_number} as the header, and skipped what is above")
    return table


def _fit(
    rows: Iterable[Row], header: Sequence[str], usual_length: int, faults: dict[int, str]
) -> Iterator[Row]:
    """Make each row as long as the header, or note in `faults` why it cannot be."""
    width = len(header)
    named = max(index for index, name in enumerate(header, 1) if name.strip(PADDING))
    added = 0
    for number, cells in rows:
        if len(cells) == width:
            yield number, cells
        elif len(cells) < width:
            added += width - len(cells)
            check_unpacked_size(added * BYTES_PER_CELL)
            yield number, [*cells, *[""] * (width - len(cells))]
        # Some programs end every row with a separator. In a single row, an empty cell too many
        # may as well be the last cell, pushed along by an unquoted comma.
        elif len(cells) <= usual_length and is_blank(cells[named:]):
            yield number, cells[:width]
        elif not is_blank(cells):
            faults[number] = (
                f"has {len(cells)} cells, but the header has {width}. "
                "Remove the extra ones, or put double quotes around a cell that holds a separator."
            )


def _without_repeats(header: Sequence[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Joining files end to end repeats the header, perhaps after a byte order mark."""
    first, rest = header[0].strip(PADDING), header[1:]
    for number, cells in rows:
        if not (rest and cells[1:] == rest and cells[0].strip(PADDING) == first):
            yield number, cells


def _collect(header: Sequence[str], rows: Iterable[Row]) -> RawTable:
    """Turn rows, each as long as the header, into columns."""
    row_numbers = []
    columns: list[list[pa.Array]] = [[] for _ in header]
    for batch in batched(rows):
        numbers, cells = zip(*batch, strict=True)
        row_numbers.append(pa.array(numbers, pa.int64()))
        for chunks, column in zip(columns, zip(*cells, strict=True), strict=True):
            chunks.append(text_array(column))
    return RawTable(
        header=header,
        columns=[pa.chunked_array(chunks, TEXT) for chunks in columns],
        row_numbers=pa.chunked_array(row_numbers, pa.int64()),
    )
