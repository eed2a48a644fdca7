"""A JSON file that is one object, keyed by item or by annotator."""

from dataclasses import replace
from itertools import chain
from typing import Any

from aggregation.vote_files import names
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError
from aggregation.vote_files.shapes.cells import (
    as_objects,
    column_of,
    exploded,
    has_objects,
    structures,
    with_fields,
)
from aggregation.vote_files.shapes.shape import with_warning
from aggregation.vote_files.sources import listed
from annotation.tables import Table
from annotation.tables.records import KEY, VALUE

INNER_KEY = "inner_key"
# So many more items than annotators are usual, and the reverse is not.
ITEMS_PER_ANNOTATOR = 5
FIELDS = names.ANSWERS | names.ANNOTATORS | names.IDS | {"text"}


def is_keyed(table: Table) -> bool:
    return list(table.frame.columns) == [KEY, VALUE]


def unkeyed(table: Table) -> Table:
    """A row for each key, with its object's fields; or, if ids are keys there too, for each id."""
    values = structures(table.frame[VALUE])
    if not values or not has_objects(values):
        return replace(table, frame=table.frame.rename(columns={VALUE: "label"}))
    objects = as_objects(values)
    table = replace(table, frame=table.frame[[KEY]])
    keys = dict.fromkeys(chain.from_iterable(objects))
    if any(map(_is_field, keys)):
        index = table.frame.index
        fields = {str(key): column_of((each.get(key) for each in objects), index) for key in keys}
        return with_fields(table, {name: cells for name, cells in fields.items() if name != KEY})
    inner: dict[str, Any] = {
        INNER_KEY: [list(each) for each in objects],
        "label": [list(each.values()) for each in objects],
    }
    return exploded(table, inner)[0]


def _is_field(key: object) -> bool:
    """`annotations` and `post_id` are fields, where `annotator_1` and `12__answer` are ids."""
    name = str(key)
    is_numbered = any(map(str.isdigit, name))
    return not is_numbered and not FIELDS.isdisjoint(names.words(name)[-1:])


def with_sides_named(table: Table, chosen: Chosen) -> tuple[Table, Chosen]:
    """Settle which of two levels of keys is the item, and which the annotator."""
    other = {KEY: INNER_KEY, INNER_KEY: KEY}
    if chosen.get("item") in other:
        return table, {"annotator": other[chosen["item"]], **chosen}
    if chosen.get("annotator") in other:
        return table, {"item": other[chosen["annotator"]], **chosen}
    keys = {side: table.frame[side].astype("str").unique().tolist() for side in other}
    people = names.ANNOTATORS | names.PEOPLE
    named = [side for side in other if all(names.has_word(key, people) for key in keys[side])]
    if len(named) == 1:
        return table, {"annotator": named[0], "item": other[named[0]], **chosen}
    few = [s for s in other if ITEMS_PER_ANNOTATOR * len(keys[s]) <= len(keys[other[s]])]
    outer = listed(keys[KEY], 3)
    if not few:
        raise UnclearError(
            "is an object of objects, and does not say which keys are the items.",
            Remedy(f"If {outer} are items, add", [{"item": KEY}]),
            Remedy(f"If {outer} are annotators, add", [{"annotator": KEY}]),
        )
    warning = (
        f"took {listed(keys[few[0]], 3)} for the annotators, since they are the fewer keys. "
        f"If they are the items, add --column item={few[0]}"
    )
    return with_warning(table, warning), {"annotator": few[0], "item": other[few[0]], **chosen}
