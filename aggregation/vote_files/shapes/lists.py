"""An item's votes as a list of labels, with or without a list of their annotators."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.cells import exploded, structures
from aggregation.vote_files.shapes.shape import (
    ANNOTATOR,
    ITEM,
    Fit,
    Items,
    Place,
    Shape,
    with_columns,
    with_warning,
)
from aggregation.vote_files.sources import refuse
from aggregation.vote_files.texts import as_text
from annotation.wording import plural

SEPARATORS = "#|;,"  # The least likely to be part of a label comes first.

Lists = list[list[Any]]


def split_lists(column: pd.Series) -> Lists | None:
    """Lists written without brackets: `R1,R2,R3`."""
    cells = as_text(column)
    counts = {mark: cells.str.contains(mark, regex=False).sum() for mark in SEPARATORS}
    mark = max(counts, key=counts.__getitem__)
    if not counts[mark] or structures(column):
        return None
    return [[part.strip() for part in cell.split(mark)] if cell else [] for cell in cells]


def is_annotator(name: str, chosen: Chosen) -> bool:
    if "annotator" in chosen:
        return bool(names.called(chosen["annotator"], [name]))
    return names.names_annotator(name)


def list_places(items: Items, lists: dict[str, Lists], chosen: Chosen) -> Iterator[Place]:
    """`lists` are the columns that hold lists of plain values."""
    people = [name for name in lists if is_annotator(name, chosen)]
    for name, labels in lists.items():
        if name in people or not (guessing.may_be_question(name) or "label" in chosen):
            continue
        if annotator := _annotators_of(name, people, lists):
            fit = fit_by_name(name) if guessing.may_be_question(name) else Fit.POSSIBLE
            yield Place(name, fit, partial(_parallel, items, lists, name, annotator))
        elif names.names_answer(name) and _are_pairs(labels):
            shape, origin = "pairs of annotator and label", f'"{name}"'
            yield Place(name, Fit.LIKELY, partial(named, items, name, labels, shape, origin))
        elif "annotator" not in chosen and ("label" in chosen or recur(chain(*labels))):
            is_likely = names.names_answer(name) and _are_opinions(name, lists)
            yield Place(
                name,
                Fit.LIKELY if is_likely else Fit.POSSIBLE,
                partial(anonymous, items, name, labels, "a list of labels for each item"),
                f'each entry of "{name}" is one annotator\'s answer',
            )


def recur(values: Iterable[object]) -> bool:
    """As labels do, and ids and texts do not."""
    texts = list(map(str, values))
    return len(set(texts)) < len(texts)


def fit_by_name(name: str) -> Fit:
    return Fit.BY_NAME if names.names_only_answer(name) else Fit.LIKELY


def _are_pairs(lists: Lists) -> bool:
    """Such as ["w1", "yes"]: nobody stands twice in a list, and no label is also a person."""
    pairs = list(chain.from_iterable(lists))
    if not pairs or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        return False
    people, labels = ({str(pair[side]) for pair in pairs} for side in (0, 1))
    are_once = not any(recur(pair[0] for pair in each) for each in lists)
    return are_once and people.isdisjoint(labels) and not all(map(str.isdecimal, people | labels))


def _annotators_of(label: str, people: list[str], lists: dict[str, Lists]) -> str | None:
    """Argilla names them after the question. Elsewhere, their lists are as long as its own."""
    if own := [name for name in people if name.startswith(label)]:
        return own[0]
    for name in people:
        alike = sum(len(a) == len(b) for a, b in zip(lists[label], lists[name], strict=True))
        if 2 * alike > len(lists[label]):
            return name
    return None


def _are_opinions(name: str, lists: dict[str, Lists]) -> bool:
    """Ticked boxes never repeat a value, and the tags of words are as many as the words."""
    lengths = [len(each) for each in lists[name]]
    follows_other = len(set(lengths)) > 1 and any(
        [len(each) for each in other] == lengths
        for other_name, other in lists.items()
        if not names.names_answer(other_name)
    )
    agree = (len(each) > 1 and each.count(each[0]) == len(each) for each in lists[name])
    return any(agree) and not follows_other


def _parallel(items: Items, lists: dict[str, Lists], label: str, annotator: str) -> Shape:
    rows = zip(items.table.frame.index, lists[label], lists[annotator], strict=True)
    for row, labels, people in rows:
        if len(labels) != len(people):
            message = (
                f'"{label}" has {plural(len(labels), "entry", "entries")}, but "{annotator}" has '
                f"{len(people)}. Give every label its annotator."
            )
            refuse(items.table, message, row=row)
    lengths = [len(each) for each in lists[label]]
    beside = {name: each for name, each in lists.items() if list(map(len, each)) == lengths}
    table, _ = exploded(items.table, {**beside})
    if (status := f"{label}.status") in beside:
        is_unsent = as_text(table.frame[status]).isin(["draft", "discarded"]).to_numpy()
        if count := int(is_unsent.sum()):
            table = replace(table, frame=table.frame[~is_unsent])
            table = with_warning(table, f"skipped {plural(count, 'draft or discarded response')}")
    columns = {"item": ITEM, "annotator": annotator, "label": label}
    return Shape("parallel lists", table, columns, {ITEM: items.origin})


def anonymous(items: Items, name: str, labels: Lists, shape: str) -> Shape:
    table, places = exploded(items.table, {name: labels})
    return Shape(
        shape,
        with_columns(table, {ANNOTATOR: places}),
        {"item": ITEM, "annotator": ANNOTATOR, "label": name},
        {ITEM: items.origin, ANNOTATOR: "each vote's place among its item's"},
        is_anonymous=True,
    )


def named(items: Items, name: str, votes: Lists, shape: str, people_from: str) -> Shape:
    """`votes` holds each item's pairs of annotator and label."""
    people, labels = ([[vote[side] for vote in each] for each in votes] for side in (0, 1))
    table, _ = exploded(items.table, {ANNOTATOR: people, name: labels})
    columns = {"item": ITEM, "annotator": ANNOTATOR, "label": name}
    return Shape(shape, table, columns, {ITEM: items.origin, ANNOTATOR: people_from})
