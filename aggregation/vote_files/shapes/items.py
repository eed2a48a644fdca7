"""Finds the item in a table whose rows are annotators' work, where no column is called so."""

from collections.abc import Collection
from itertools import islice, takewhile

import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.remedies import Remedy, UnclearError, choices_of
from aggregation.vote_files.shapes.cells import structures
from aggregation.vote_files.shapes.shape import Shape, columns_of
from aggregation.vote_files.shapes.side_by_side import columns_alike, families
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table
from annotation.tables.headers import JOIN

MOST_CANDIDATES = 10


def toloka_item(table: Table) -> str:
    inputs = [name for name in table.frame.columns if name.upper().startswith("INPUT:")]
    return JOIN.join(sorted(inputs, key=str.casefold))


def with_item(shape: Shape, besides: Collection[str] = ()) -> Shape:
    """An id is taken. A text is taken only if no other column divides the rows differently."""
    if "item" in shape.columns:
        return shape
    frame = shape.table.frame
    spare = [name for name in shape.spare if name not in besides]
    candidates = [
        name for name in spare if not names.names_answer(name) and not structures(frame[name])
    ]
    fitting = guessing.item_columns(frame, candidates, shape.columns["annotator"])
    first = next(fitting, None)
    if first and first in frame and names.names_id(first):
        return shape.taking({"item": first})
    likeliest = [first, *islice(fitting, MOST_CANDIDATES)] if first else []
    single = list(takewhile(lambda name: name in frame, likeliest))
    if text := _only_text(frame, single):
        return shape.taking({"item": text})
    alike = columns_alike(frame, spare)
    together = [*families(alike), ",".join(alike)] if len(alike) > 1 else []
    unfit = {name for name in candidates if guessing.codes_of(frame[name]).max() == 0}
    if not frame[shape.columns["annotator"]].astype("str").duplicated().any():
        # With one row for each person, numbered columns are a survey's questions.
        unfit.update(*(family.values() for family in families(spare).values()))
    likeliest = [name for name in likeliest if unfit.isdisjoint(name.split(JOIN))]
    raise UnclearError(
        f"has no column for item. {columns_of(shape.table)}",
        Remedy("If this tells the items apart, add", choices_of("item", likeliest)),
        Remedy(
            "If each column of answers is an item, add",
            choices_of("label", together),
            needs_agreement=not families(alike),
        ),
        otherwise="Say which it is with --column item=NAME.",
    )


def _only_text(frame: pd.DataFrame, columns: list[str]) -> str | None:
    """The shortest, if all agree. A number may be only the row's place in a person's work."""
    codes = [guessing.codes_of(frame[name]) for name in columns]
    for other in codes[1:]:
        if guessing.varies_within(codes[0], other) or guessing.varies_within(other, codes[0]):
            return None
    values = {name: as_categories(frame[name]).cat.categories for name in columns}
    texts = [name for name in columns if not values[name].str.isdecimal().all()]
    return min(texts, key=lambda name: max(map(len, values[name])), default=None)
