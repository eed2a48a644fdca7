"""A row that holds one annotator's answers to several items, in a column each or in a list."""

from dataclasses import replace

import numpy as np

from aggregation.vote_files import guessing, names
from aggregation.vote_files.labels import parts_of
from aggregation.vote_files.platforms import PLAIN
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.cells import as_lists, exploded, structures
from aggregation.vote_files.shapes.items import with_item
from aggregation.vote_files.shapes.lists import recur
from aggregation.vote_files.shapes.shape import ITEM, LABEL, PAGE, Shape, with_columns, within
from aggregation.vote_files.shapes.side_by_side import GAPS, Family, families, stacked
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_categories, as_text


def ids_of_slots(shape: Shape, family: Family) -> str | None:
    """The name shared by columns such as `id0` and `id1`, which are numbered as the answers are."""
    alike = [
        stem
        for stem, other in families(shape.table.frame.columns).items()
        if other.keys() == family.keys() and other != family
    ]
    return next(filter(names.names_id, names.by_promise_as_item(alike)), None)


def by_slots(shape: Shape, family: Family, chosen: Chosen) -> Shape:
    others = {ours: theirs for ours, theirs in chosen.items() if ours not in ("label", "item")}
    ids = chosen.get("item") or ids_of_slots(shape, family)
    if ids and names.called(ids, families(shape.table.frame.columns)):
        others["item"] = ids
    elif ids:
        shape = shape.taking({"item": ids})
    elif not _is_survey(shape):
        shape = with_item(shape, besides=family.values())

    rows = np.arange(len(shape.table.frame))
    table, slots = stacked(with_columns(shape.table, {PAGE: rows}), family)
    origins = {LABEL: listed(family.values()), PAGE: "the rows", ITEM: "the columns' names"}
    if outer := shape.columns.get("item"):
        table = with_columns(table, {ITEM: within(table.frame[outer], slots)})
        origins[ITEM] = f'"{outer}" and the number or name of the answer\'s column'
    else:
        table = with_columns(table, {ITEM: [family[slot] for slot in slots]})
    is_plain = shape.platform is PLAIN
    return replace(
        shape,
        name="a column for each item" if is_plain else f"{shape.name} with several items a row",
        table=table,
        columns={"page": PAGE, **shape.columns, "item": ITEM, "label": LABEL},
        origins=origins,
        gaps=GAPS,
    ).taking(others)


def with_entries_as_items(shape: Shape) -> Shape:
    """No box is ticked twice, so lists such as `yes|no|yes` hold an answer for each of several."""
    name, item = shape.columns["label"], shape.columns["item"]
    cells = as_categories(shape.table.frame[name])
    texts = cells.cat.categories
    entries = {text: parts_of(text)[0] for text in texts[texts.str.contains(r"^\[|\|")]}
    if not any(recur(filter(None, each)) for each in entries.values()):
        return shape
    lists = [entries.get(text, [text]) for text in as_text(cells)]
    ids = as_lists(structures(shape.table.frame[item]) or ())
    if list(map(len, ids)) == list(map(len, lists)):
        table, _ = exploded(shape.table, {name: lists, ITEM: ids})
        origin = shape.origin_of("item")
    else:
        table, places = exploded(shape.table, {name: lists})
        table = with_columns(table, {ITEM: within(table.frame[item], places)})
        origin = f"{shape.origin_of('item')} and the place in {shape.origin_of('label')}"
    rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return replace(
        shape,
        name="a list of answers for each annotator" if shape.platform is PLAIN else shape.name,
        table=with_columns(table, {PAGE: rows}),
        columns={"page": PAGE, **shape.columns, "item": ITEM},
        origins={**shape.origins, ITEM: origin, PAGE: "the rows"},
    )


def _is_survey(shape: Shape) -> bool:
    """With one row for each person, the columns alone are the items."""
    people = guessing.codes_of(shape.table.frame[shape.columns["annotator"]])
    return guessing.count_distinct(people) == len(people)
