"""Looks for votes inside a table's cells, however deep."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from aggregation.vote_files import guessing, names
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.cells import (
    SAMPLE,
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
    split_lists,
)
from aggregation.vote_files.shapes.objects import object_places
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
from annotation.tables.records import KEY

NESTED = "a list of responses"
NUMBERS = re.compile(r"-?\d+([,;|] ?-?\d+){2,}")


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
    if annotator:
        items = _answered_items(table, [n for n in columns if n not in cells], annotator)
    else:
        items = identified(table, besides=[*cells, *lists])
    return list(_places(items, cells, lists, chosen, annotator))


def _answered_items(table: Table, columns: list[str], annotator: str) -> Items:
    """Here a row is one person's work on an item, so an item's id is in several rows."""
    ids = [name for name in columns if names.names_id(name) and name != annotator]
    if name := next(guessing.item_columns(table.frame, ids, annotator), None):
        return Items(with_columns(table, {ITEM: built(table, name)}), f'"{name}"')
    return Items(with_columns(table, {ITEM: "1"}), "the whole file")


def _structures_in(table: Table, columns: list[str]) -> dict[str, list[Any]]:
    return {name: values for name in columns if (values := structures(table.frame[name]))}


def _split_lists_in(table: Table, columns: list[str], chosen: Chosen) -> dict[str, Lists]:
    """Any text has commas, so a column is split only if its name or its numbers suggest votes."""
    named = [
        name
        for name in columns
        if is_annotator(name, chosen)
        or names.called(chosen.get("label", ""), [name])
        or (names.names_answer(name) and names.is_plural(name))
        or all(NUMBERS.fullmatch(str(cell)) for cell in table.frame[name].iloc[:SAMPLE])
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
    if annotator and max(map(len, lists)) == 1:  # The row's answer, with fields for questions.
        return
    table, places = exploded(items.table, {name: lists})
    fields = fields_of(f"{name}.", table.frame[name].tolist(), table.frame.index)
    items = replace(items, table=with_fields(table, fields))
    cells = _structures_in(items.table, list(fields))
    plain = [field for field in fields if field not in cells]
    own_item = next((field for field in plain if _names_item(field)), None)
    is_named = names.names_answer(name) or names.names_annotator(name)

    person = annotator or _annotator_among(plain, chosen)
    if not person and own_item and KEY in table.frame and not cells:
        person = KEY  # The file is keyed by annotator.
    if person:
        if own_item:
            items = _named_parts(items, own_item, person)
        elif annotator:
            items = _parts(items, name, [], places)
        columns = {"item": ITEM, "annotator": person}
        shape = Shape(NESTED, items.table, columns, {ITEM: items.origin})
        # A list in a person's row may be what they were shown, such as a conversation.
        if not annotator or is_named or "label" in chosen:
            yield from _questions(shape, list(fields), chosen)
        return
    yield from _places(_parts(items, name, plain, places), cells, {}, chosen, None)
    # Entries that name different tasks or questions are one person's answers to each.
    are_questions = own_item and guessing.varies_within(
        guessing.codes_of(items.table.frame[ITEM]), guessing.codes_of(items.table.frame[own_item])
    )
    if "annotator" not in chosen and max(map(len, lists)) > 1 and not are_questions:
        unnamed = Shape(
            NESTED,
            with_columns(items.table, {ANNOTATOR: places}),
            {"item": ITEM, "annotator": ANNOTATOR},
            {ITEM: items.origin, ANNOTATOR: f'each response\'s place in "{name}"'},
            is_anonymous=True,
        )
        # Objects with offsets or texts of their own are spans or candidates, not opinions.
        is_likely = is_named and not any(names.leaf(each) in ("start", "text") for each in plain)
        condition = f'each entry of "{name}" is one annotator\'s response'
        for place in _questions(unnamed, plain, chosen):
            fit = min(place.fit, Fit.LIKELY) if is_likely else Fit.POSSIBLE
            yield replace(place, fit=fit, condition=condition)


def _named_parts(items: Items, own: str, annotator: str) -> Items:
    """An id such as `question_id` may be the item's, or may begin anew in every row."""
    frame = items.table.frame
    votes = guessing.paired(guessing.codes_of(frame[own]), guessing.codes_of(frame[annotator]))
    if guessing.are_many_repeats(len(votes) - guessing.count_distinct(votes), len(votes)):
        ids = within(frame[ITEM], frame[own])
        return Items(with_columns(items.table, {ITEM: ids}), f'{items.origin} and "{own}"')
    return Items(with_columns(items.table, {ITEM: frame[own]}), f'"{own}"')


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
