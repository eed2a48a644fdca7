"""CSV and TSV.

The standard library's parser, unlike pandas' and Arrow's, reports a broken quote and hands over
rows of any length, and it is fast enough: a million rows take a second or two.
"""

import csv
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median_low

from annotation.tables.decoding import TextFile
from annotation.tables.grid import Row, find_header, read_grid, top_rows
from annotation.tables.headers import Vocabulary
from annotation.tables.raw import RawTable, UnreadableError

DELIMITERS = ",;\t|"
TOP_LINES = 1_000
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

# The default is shorter than a long speech. It can only be set for the whole process.
csv.field_size_limit(2**31 - 1)


def read_delimited(source: TextFile, vocabulary: Vocabulary) -> RawTable:
    with source.open() as file:
        # Excel does not show its hint as a row, so the rows are counted from the next line.
        if (hint := EXCEL_HINT.fullmatch(file.readline())) and hint[1] in DELIMITERS:
            delimiter = hint[1]
        else:
            delimiter = max(DELIMITERS, key=lambda each: _promise(source, each, vocabulary))
            file.seek(0)
        try:
            return read_grid(_rows(file, delimiter), vocabulary)
        except UnreadableError:
            # Many programs write TSV without quoting, so a cell may just begin with a quotation.
            file.seek(0)
            if delimiter != "\t" or not _has_even_tabs(file):
                raise
        file.seek(0)
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        table = read_grid(enumerate(rows, 1), vocabulary)
    table.warnings.append("kept double quotes as text, since they do not enclose whole cells")
    return table


def _has_even_tabs(lines: Iterable[str]) -> bool:
    return len({line.count("\t") for line in lines if line.strip()}) == 1


def _promise(source: TextFile, delimiter: str, vocabulary: Vocabulary) -> tuple[int, int, int]:
    """How many known names, then how many columns, the delimiter finds at the top of the file."""
    with source.open() as file:
        rows = csv.reader(islice(file, TOP_LINES), delimiter=delimiter)
        top = top_rows(enumerate(rows))
    if not top:  # Nothing but this delimiter, as in an emptied sheet.
        return 0, sys.maxsize, 0
    _, header = find_header(top, vocabulary)
    usual_length = median_low(len(cells) for _, cells in top)
    # A file of one column has no separator, but its texts have commas.
    even = sum(len(cells) == len(header) for _, cells in top) if len(header) == 1 else 0
    return vocabulary.matches(header), min(len(header), usual_length), even


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error as error:
        raise UnreadableError(
            "a cell opens with a double quote but does not close with one. "
            'Put the whole cell in double quotes, and write each one inside it twice ("").',
            row=number + 1,
        ) from error
