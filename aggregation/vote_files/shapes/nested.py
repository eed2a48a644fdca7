"""Looks for votes inside a table's cells, however deep."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from aggregation.vote_files import guessing, names
from aggregation.vote_files.advice import Chosen
from aggregation.vote_files.shapes.cells import (
    as_lists,
    exploded,
    fields_of,
    has_objects,
    structures,
    with_fields,
)
from aggregation.vote_files.shapes.lists import (
    Lists,
    is_annotator,
    list_places,
    object_places,
    split_lists,
)
from aggregation.vote_files.shapes.options import with_options_folded
from aggregation.vote_files.shapes.shape import (
    ANNOTATOR,
    ITEM,
    Fit,
    Items,
    Place,
    Shape,
    built,
    identified,
    with_columns,
    within,
)
from annotation.tables import Table

NESTED = "a list of responses"


def places_in_cells(table: Table, chosen: Chosen, annotator: str | None = None) -> list[Place]:
    """`annotator` is the column that says whose answers a whole row holds, if there is one."""
    columns = list(table.frame.columns)
    cells = _structures_in(table, columns)
    for name, values in list(cells.items()):
        if fields := fields_of(f"{name}.", values, table.frame.index):
            table = with_fields(table, fields)
            columns += fields
            cells |= _structures_in(table, list(fields))
    lists = _split_lists_in(table, columns, chosen)
    if not cells and not lists:
        return []
    items = identified(table, besides=[*cells, *lists, *filter(None, [annotator])])
    return list(_places(items, cells, lists, chosen, annotator))


def _structures_in(table: Table, columns: list[str]) -> dict[str, list[Any]]:
    return {name: values for name in columns if (values := structures(table.frame[name]))}


def _split_lists_in(table: Table, columns: list[str], chosen: Chosen) -> dict[str, Lists]:
    """Any text has commas, so only columns that are named for lists of votes are split."""
    named = [
        name
        for name in columns
        if is_annotator(name, chosen)
        or names.called(chosen.get("label", ""), [name])
        or (names.names_answer(name) and names.is_plural(name))
    ]
    return {name: lists for name in named if (lists := split_lists(table.frame[name]))}


def _places(
    items: Items,
    cells: dict[str, list[Any]],
    lists: dict[str, Lists],
    chosen: Chosen,
    annotator: str | None,
) -> Iterator[Place]:
    lists = dict(lists)
    for name, values in cells.items():
        if has_objects(values):
            if not annotator:
                yield from object_places(items, name, values)
        elif has_objects(chain.from_iterable(entries := as_lists(values))):
            yield from _places_in_objects(items, name, entries, chosen, annotator)
        else:
            lists[name] = entries
    if not annotator:
        yield from list_places(items, lists, chosen)


def _places_in_objects(
    items: Items, name: str, lists: Lists, chosen: Chosen, annotator: str | None
) -> Iterator[Place]:
    """Each object in these lists is an annotator's response, or else a part of the item."""
    table, places = exploded(items.table, {name: lists})
    fields = fields_of(f"{name}.", table.frame[name].tolist(), table.frame.index)
    table = with_fields(table, fields)
    cells = _structures_in(table, list(fields))
    plain = [field for field in fields if field not in cells]
    responses = Shape(NESTED, table, {"item": ITEM}, {ITEM: items.origin})
    own_item = next((field for field in plain if _names_item(field)), None)

    if not annotator and (person := _annotator_among(plain, chosen)):
        columns = {"item": own_item or ITEM, "annotator": person}
        yield from _questions(replace(responses, columns=columns), list(fields), chosen)
        return
    if own_item and "key" in table.frame and not cells:  # An object keyed by annotator.
        annotator = annotator or "key"
    parts = _parts(Items(table, items.origin), name, plain, places)
    if annotator:
        columns = {"item": own_item or ITEM, "annotator": annotator}
        answers = Shape(NESTED, parts.table, columns, {ITEM: parts.origin})
        yield from _questions(answers, list(fields), chosen)
    elif inner := list(_places(parts, cells, {}, chosen, None)):
        yield from inner
    if not annotator and "annotator" not in chosen:
        unnamed = Shape(
            NESTED,
            with_columns(table, {ANNOTATOR: places}),
            {"item": ITEM, "annotator": ANNOTATOR},
            {ITEM: items.origin, ANNOTATOR: f'each response\'s place in "{name}"'},
            is_anonymous=True,
        )
        is_likely = names.names_answer(name) or names.names_annotator(name)
        # Objects with offsets or texts of their own are spans or candidates, not opinions.
        is_likely = is_likely and not any(names.leaf(field) in ("start", "text") for field in plain)
        condition = f'each entry of "{name}" is one annotator\'s response'
        for place in _questions(unnamed, plain, chosen):
            fit = min(place.fit, Fit.LIKELY) if is_likely else Fit.POSSIBLE
            yield replace(place, fit=fit, condition=condition)


def _names_item(field: str) -> bool:
    return names.names_id(field) and names.subject(names.leaf(field)) in names.ITEMS


def _annotator_among(fields: list[str], chosen: Chosen) -> str | None:
    people = [field for field in fields if is_annotator(field, chosen)]
    return min(people, key=lambda field: not names.has_word(field, names.ANNOTATORS), default=None)


def _parts(items: Items, name: str, fields: list[str], places: np.ndarray) -> Items:
    table = items.table
    if own := guessing.row_id(table.frame, fields, ids_only=True):
        return Items(with_columns(table, {ITEM: built(table, own)}), f'"{own}"')
    ids = within(table.frame[ITEM], places)
    return Items(with_columns(table, {ITEM: ids}), f'{items.origin} and the place in "{name}"')


def _questions(shape: Shape, fields: list[str], chosen: Chosen) -> Iterator[Place]:
    table, fields = with_options_folded(shape.table, fields, chosen)
    for field in fields:
        is_object = any(other.startswith(f"{field}.") for other in fields)
        if field in shape.columns.values() or is_object:
            continue
        if guessing.may_be_question(field) and guessing.could_be_labels(table.frame[field]):
            fit = Fit.BY_NAME if names.names_only_answer(field) else Fit.LIKELY
        elif "label" in chosen:
            fit = Fit.POSSIBLE
        else:
            continue
        columns = {**shape.columns, "label": field}
        yield Place(field, fit, partial(replace, shape, table=table, columns=columns))
