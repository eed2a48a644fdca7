"""Excel workbooks."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from annotation.limits import MEGABYTE, TABLE_MB
from annotation.tables.cells import cell_text
from annotation.tables.grid import Row, read_grid, top_rows
from annotation.tables.headers import Vocabulary
from annotation.tables.raw import EMPTY, RawTable, UnreadableError, check_unpacked_size

EXACT_BELOW = 1e15  # Excel keeps 15 digits of a number.
BYTES_PER_SHEET_CELL = 64  # In calamine and then in Python, even for an empty one.
MOST_CELLS_IN_GAPS = 1_000_000
# A row, or a cell that holds something, and its place if it names one. A cell with only a format
# closes its own tag.
ROW_OR_FILLED_CELL = re.compile(
    rb"""[<:](c|row)(?=[\s>])(?:[^<>]*?\sr=["']([A-Z]{0,7})(\d{1,10})["'])?[^<>]*(?<!/)>"""
)
SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,10})<""")


def read_workbook(path: Path, vocabulary: Vocabulary) -> RawTable:
    try:
        _check_archive(path)
        # Given a path, calamine would trust its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = {
                sheet.name: _values(workbook.get_sheet_by_name(sheet.name))
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            }
    except (BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError) as error:
        raise UnreadableError("is a damaged workbook or archive. Save it again as xlsx.") from error

    tops = {name: top for name, values in sheets.items() if (top := top_rows(_rows(values)))}
    if not tops:
        raise UnreadableError(EMPTY)
    name = _choose_sheet(tops, vocabulary)
    table = read_grid(_rows(sheets[name]), vocabulary)
    if len(tops) > 1:
        table.warnings.append(f'read only the sheet "{name}"')
    if row := _first_rounded_row(sheets[name]):
        table.warnings.append(
            f"row {row} holds a number of more than 15 digits, which Excel rounds. "
            "If it is an id, enter it again as text"
        )
    return table


def _check_archive(path: Path) -> None:
    with ZipFile(path) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise UnreadableError(
                "is an archive or a document, not an xlsx workbook. Unpack it, or save it as xlsx."
            )
        check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        extents = []
        for name in archive.namelist():
            if name.startswith("xl/") and name.endswith(".xml"):
                with archive.open(name) as part:
                    extents.append(_extent(part))
        _check_extents(extents)
        check_unpacked_size(_shared_text_bytes(archive))


class Extent(NamedTuple):
    rows: int
    columns: int
    in_gaps: int
    """How many of its cells lie in rows or columns that are wholly empty."""


def _extent(sheet: IO[bytes]) -> Extent:
    rows: set[int] = set()
    letters: set[bytes] = set()
    row = unplaced = most_unplaced = 0
    rest = b""
    while chunk := sheet.read(MEGABYTE):
        text, bracket, rest = (rest + chunk).rpartition(b">")
        rest = rest[-MEGABYTE:]
        for tag, column, number in ROW_OR_FILLED_CELL.findall(text + bracket):
            if tag == b"row":
                row, unplaced = int(number or row + 1), 0
            elif number:
                rows.add(int(number))
                letters.add(column)
            else:
                rows.add(row)
                unplaced += 1
                most_unplaced = max(most_unplaced, unplaced)
    height = max(rows, default=0)
    width = max([most_unplaced, *map(_column_number, letters)])
    return Extent(height, width, height * width - len(rows) * max(len(letters), most_unplaced))


def _check_extents(sheets: list[Extent]) -> None:
    """Calamine sets memory aside for every cell up to the furthest, and aborts if there is none."""
    cells = sum(sheet.rows * sheet.columns for sheet in sheets)
    if cells * BYTES_PER_SHEET_CELL > TABLE_MB.value * MEGABYTE:
        problem = f"once unpacked is larger than {TABLE_MB}"
    elif sum(sheet.in_gaps for sheet in sheets) > MOST_CELLS_IN_GAPS:
        problem = "is nearly all empty"
    else:
        return
    rows, columns, _ = max(sheets, key=lambda sheet: sheet.rows * sheet.columns)
    raise UnreadableError(
        f"has a sheet of {rows:,} rows and {columns:,} columns, which {problem}. Delete any stray "
        "cells far from the table (Ctrl+End goes to the last), or save the table as CSV."
    )


def _shared_text_bytes(archive: ZipFile) -> int:
    """A text is stored once however many cells show it, but calamine and Python each copy it."""
    parts = [name for name in archive.namelist() if name.startswith("xl/")]
    stores = [name for name in parts if name.lower().endswith("sharedstrings.xml")]
    if not stores:
        return 0
    lengths = dict(enumerate(map(len, SHARED_TEXT.split(archive.read(stores[0]))[1:])))
    uses = (use for name in parts for use in SHARED_CELL.finditer(archive.read(name)))
    return 2 * sum(lengths.get(int(use[1]), 0) for use in uses)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


def _values(sheet: CalamineSheet) -> list[list[Any]]:
    last_row, last_column = sheet.end or (0, 0)
    # Where only some cells name their places, `_extent` falls short.
    check_unpacked_size((last_row + 1) * (last_column + 1) * BYTES_PER_SHEET_CELL)
    values = sheet.to_python(skip_empty_area=False)
    # A cell merged down several rows is stored in the first, but a person sees it in all of them.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if left == right <= last_column:
            for row in values[top + 1 : bottom + 1]:
                row[left] = values[top][left]
    return values


def _rows(values: list[list[Any]]) -> Iterator[Row]:
    for number, row in enumerate(values, 1):
        yield number, [cell_text(value) for value in row]


def _first_rounded_row(values: list[list[Any]]) -> int | None:
    for number, row in enumerate(values, 1):
        if any(isinstance(value, float) and abs(value) >= EXACT_BELOW for value in row):
            return number
    return None


def _choose_sheet(tops: dict[str, list[Row]], vocabulary: Vocabulary) -> str:
    ours = [
        name for name, top in tops.items() if any(vocabulary.recognises(cells) for _, cells in top)
    ]
    if len(ours) > 1:
        names = ", ".join(f'"{name}"' for name in ours)
        raise UnreadableError(
            f"several sheets could hold the table ({names}). Save each as a file of its own."
        )
    return ours[0] if ours else next(iter(tops))
