"""An item's votes in one cell: a list of labels, labels by annotator, or counts by label."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.advice import Chosen
from aggregation.vote_files.shapes.cells import as_lists, as_objects, exploded, structures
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
from annotation.limits import MEGABYTE, TABLE_MB
from annotation.wording import plural

SEPARATOR = re.compile(r"\s*[,;|]\s*")
PERSONS_ID = re.compile(r".*@.*|(?=.*\d)(?=.*[^\W\d]).*")
BYTES_PER_VOTE = 100

Lists = list[list[Any]]


def split_lists(column: pd.Series) -> Lists | None:
    """Lists written without brackets: `R1,R2,R3`."""
    cells = as_text(column)
    if not cells.str.contains("[,;|]").any() or structures(column):
        return None
    return [SEPARATOR.split(cell) if cell else [] for cell in cells]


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
            fit = _fit_by_name(name) if guessing.may_be_question(name) else Fit.POSSIBLE
            yield Place(name, fit, partial(_parallel, items, lists, name, annotator))
        elif "annotator" not in chosen and ("label" in chosen or _recur(chain(*labels))):
            is_likely = names.names_answer(name) and _are_opinions(name, lists)
            yield Place(
                name,
                Fit.LIKELY if is_likely else Fit.POSSIBLE,
                partial(anonymous, items, name, labels, "a list of labels for each item"),
                f'each entry of "{name}" is one annotator\'s answer',
            )


def _recur(values: Iterable[object]) -> bool:
    """As labels do, and ids and texts do not."""
    texts = list(map(str, values))
    return len(set(texts)) < len(texts)


def _fit_by_name(name: str) -> Fit:
    return Fit.BY_NAME if names.names_only_answer(name) else Fit.LIKELY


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


def object_places(items: Items, name: str, values: list[Any]) -> Iterator[Place]:
    """An object of plain values may be keyed by annotator, or count the votes for each label."""
    objects = as_objects(values)
    entries = [value for each in objects for value in each.values() if value is not None]
    if not entries or any(isinstance(value, dict) for value in entries):
        return
    keys = {str(key) for each in objects for key in each}
    # Questions and labels are the same in every row, where a crowd's people come and go.
    are_people = are_ids_of_people(keys) or len(keys) > 3 * max(map(len, objects))
    are_counts = all(isinstance(n, int | float) and n >= 0 and n % 1 == 0 for n in entries)
    are_counts = are_counts and not any(isinstance(n, bool) for n in entries)
    is_tally = names.has_word(names.leaf(name), names.COUNTS)
    if are_counts and (is_tally or (names.subject(name) == "vote" and not are_people)):
        fit = Fit.LIKELY if names.has_word(name, names.ANSWERS) else Fit.POSSIBLE
        condition = f'"{name}" counts the votes for each label'
        yield Place(name, fit, partial(_counted, items, name, objects), condition)
    elif (guessing.may_be_question(name) or names.names_annotator(name)) and _recur(entries):
        is_likely = names.names_annotator(name) or (are_people and names.names_answer(name))
        yield Place(
            name,
            _fit_by_name(name) if is_likely else Fit.POSSIBLE,
            partial(_by_annotator, items, name, objects),
            f'the keys of "{name}" are annotators',
        )


def are_ids_of_people(keys: set[str]) -> bool:
    return all(PERSONS_ID.fullmatch(key) or names.has_word(key, names.ANNOTATORS) for key in keys)


def _counted(items: Items, name: str, objects: list[dict[Any, Any]]) -> Shape:
    total = sum(int(count or 0) for each in objects for count in each.values())
    if total * BYTES_PER_VOTE > TABLE_MB.value * MEGABYTE:
        refuse(items.table, f'the {total:,} votes that "{name}" counts are more than {TABLE_MB}.')
    labels = [
        list(chain.from_iterable([key] * int(each[key] or 0) for key in sorted(each, key=str)))
        for each in objects
    ]
    return anonymous(items, name, labels, "counts of each label")


def _by_annotator(items: Items, name: str, objects: list[dict[Any, Any]]) -> Shape:
    # Parquet gives every row every key, with null where a person did not answer.
    given = [{key: each[key] for key in each if each[key] is not None} for each in objects]
    people, labels = as_lists(map(list, given)), [list(each.values()) for each in given]
    table, _ = exploded(items.table, {ANNOTATOR: people, name: labels})
    return Shape(
        "an object of labels for each item",
        table,
        {"item": ITEM, "annotator": ANNOTATOR, "label": name},
        {ITEM: items.origin, ANNOTATOR: f'the keys of "{name}"'},
    )
