"""An item's votes as one object: labels by annotator, or annotators or counts by label."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from aggregation.vote_files import guessing, names
from aggregation.vote_files.shapes.cells import as_lists, as_objects
from aggregation.vote_files.shapes.lists import anonymous, fit_by_name, named, recur
from aggregation.vote_files.shapes.shape import Fit, Items, Place, Shape
from aggregation.vote_files.sources import refuse
from annotation.limits import MEGABYTE, TABLE_MB

PERSONS_ID = re.compile(r".*@.*|(?=.*\d)(?=.*[^\W\d]).*")
BYTES_PER_VOTE = 100

Objects = list[dict[Any, Any]]


def object_places(items: Items, name: str, values: list[Any]) -> Iterator[Place]:
    # Parquet gives every row every key, with null where the row had none.
    objects = [{k: v for k, v in each.items() if v is not None} for each in as_objects(values)]
    entries = [value for each in objects for value in each.values()]
    if not entries or any(isinstance(value, dict) for value in entries):
        return
    keys = {str(key) for each in objects for key in each}
    # Questions and labels are the same in every row, where a crowd's people come and go.
    are_people = are_ids_of_people(keys) or len(keys) > 3 * max(map(len, objects))
    is_about_labels = names.has_word(name, names.ANSWERS)
    is_tally = names.has_word(names.leaf(name), names.COUNTS)
    is_spread = names.subject(name) in ("vote", "distribution") and not are_people

    if (is_tally or is_spread) and _are_counts(entries):
        fit = Fit.LIKELY if is_about_labels else Fit.POSSIBLE
        condition = f'"{name}" counts the votes for each label'
        yield Place(name, fit, partial(counted, items, name, objects, {}), condition)
    elif is_about_labels and not are_people and _are_lists_of_people(entries):
        votes = [[(who, k) for k, people in each.items() for who in people] for each in objects]
        shape = "an object of annotators for each label"
        yield Place(name, Fit.LIKELY, partial(named, items, name, votes, shape, f'"{name}"'))
    elif (guessing.may_be_question(name) or names.names_annotator(name)) and recur(entries):
        is_likely = names.names_annotator(name) or (are_people and names.names_answer(name))
        votes = [list(each.items()) for each in objects]
        shape = "an object of labels for each item"
        yield Place(
            name,
            fit_by_name(name) if is_likely else Fit.POSSIBLE,
            partial(named, items, name, votes, shape, f'the keys of "{name}"'),
            f'the keys of "{name}" are annotators',
        )


def are_ids_of_people(keys: set[str]) -> bool:
    return all(PERSONS_ID.fullmatch(key) or names.has_word(key, names.ANNOTATORS) for key in keys)


def _are_counts(entries: list[Any]) -> bool:
    return all(type(each) in (int, float) and each >= 0 and each % 1 == 0 for each in entries)


def _are_lists_of_people(entries: list[Any]) -> bool:
    people = set(map(str, chain.from_iterable(as_lists(entries))))
    return all(isinstance(each, list) for each in entries) and are_ids_of_people(people)


def counted(items: Items, name: str, objects: Objects, origins: Mapping[str, str]) -> Shape:
    total = sum(int(count) for each in objects for count in each.values())
    if total * BYTES_PER_VOTE > TABLE_MB.value * MEGABYTE:
        refuse(items.table, f"counts {total:,} votes, which once unpacked pass {TABLE_MB}.")
    labels = [
        list(chain.from_iterable([key] * int(each[key]) for key in sorted(each, key=str)))
        for each in objects
    ]
    shape = anonymous(items, name, labels, "counts of each label")
    return replace(shape, origins={**shape.origins, **origins})
