"""Files with no row of column names, or with several."""

import re
from dataclasses import replace
from itertools import pairwise

from aggregation.vote_files import names
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.shape import with_warning
from aggregation.vote_files.sources import listed, refuse
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table

# What the table reader calls a column whose name is empty, and adds to a name that is taken.
UNNAMED, COPY = re.compile(r"column \d+"), re.compile(r" \(\d+\)$")
QUALTRICS_MARK = '{"ImportId"'


def require_header(table: Table) -> None:
    """Refuse a file whose columns are called as their own cells are."""
    frame = table.frame
    header = {name: COPY.sub("", name) for name in frame.columns if not UNNAMED.fullmatch(name)}
    words = [name for name in header.values() if not any(map(str.isdigit, name))]
    numbers = [int(name) for name in header.values() if name.isdecimal()]
    are_numbered = len(numbers) > 2 and all(b == a + 1 for a, b in pairwise(numbers))
    if are_numbered or any(names.has_word(name, names.KNOWN) for name in words):
        return
    cells = {name: as_categories(frame[name]).cat.categories for name in header}
    # A column of ticks may hold its own name, and then nothing else.
    echoes = [
        name
        for name, text in header.items()
        if text in cells[name] and (len(cells[name]) > 1 or text not in words)
    ]
    if len(set(numbers)) < len(numbers) or (echoes and 2 * len(echoes) >= len(header)):
        refuse(
            table,
            f"seems to have no header, since its first row ({listed(header.values())}) looks like "
            "the others. Add a row that names the columns. If a row is one vote, call them item, "
            "annotator and label, in the order in which they stand. If each annotator has a "
            "column, call those rater1, rater2 and so on, and a column of ids item.",
        )


def without_qualtrics_headers(table: Table, chosen: Chosen) -> tuple[Table, Chosen]:
    """Under the columns' names, Qualtrics writes the questions' texts and then their ids."""
    marks = [str(cell).startswith(QUALTRICS_MARK) for cell in table.frame.iloc[:2, 0]]
    if not any(marks) or len(table.frame) == marks.index(True) + 1:
        return table, chosen
    table = replace(table, frame=table.frame.iloc[marks.index(True) + 1 :])
    if "ResponseId" in table.frame:
        chosen = {"annotator": "ResponseId", **chosen}
    return with_warning(table, "skipped the extra header rows that Qualtrics writes"), chosen
