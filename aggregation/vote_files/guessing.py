"""What a column's values suggest that it holds."""

from collections.abc import Collection, Iterator
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from aggregation.vote_files import names
from aggregation.vote_files.labels import read_labels
from aggregation.vote_files.texts import as_categories
from annotation import limits
from annotation.tables.headers import JOIN

# With fewer votes than this, it is no surprise if all of them differ.
FEW_VOTES = 8
NEARLY_ALL = 0.75
# A few people answer an item twice. More repeats than this mean that items were taken for one.
FEW_REPEATS, SHARE_OF_REPEATS = 2, 0.1
# A guessed item with more repeats than this yields to any that has fewer.
SHARE_OF_SLIPS = 0.01
# Below this, agreement is no evidence that a reading is right.
SOME_AGREEMENT = 0.2
LONGEST_ID = 300
MOST_TO_COMBINE, MOST_IN_AN_ID = 8, 4


def codes_of(column: pd.Series) -> np.ndarray:
    """A number for each value, and -1 for an empty cell."""
    return np.asarray(as_categories(column).cat.codes, dtype=np.int64)


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.asarray(pd.factorize(first * (second.max(initial=0) + 2) + second)[0])


def count_distinct(codes: np.ndarray) -> int:
    return len(pd.unique(codes))


def varies_within(groups: np.ndarray, values: np.ndarray) -> bool:
    groups, values = groups[values >= 0], values[values >= 0]
    last = np.zeros(groups.max(initial=0) + 2, dtype=values.dtype)
    last[groups] = values
    return bool((last[groups] != values).any())


def nearly_all_differ(n_labels: int, n_votes: int) -> bool:
    return n_votes >= FEW_VOTES and n_labels >= NEARLY_ALL * n_votes


def are_many_repeats(n_repeats: int, n_votes: int) -> bool:
    return n_repeats > max(FEW_REPEATS, SHARE_OF_REPEATS * n_votes)


def answer_once(items: np.ndarray, people: pd.Series) -> bool:
    """Whether hardly any of these people would answer an item twice."""
    n_repeats = len(items) - count_distinct(paired(items, codes_of(people)))
    return not are_many_repeats(n_repeats, len(items))


def agreement(items: np.ndarray, labels: np.ndarray) -> float:
    """How much more often than by chance two votes on an item are alike: 0 is chance, 1 always."""
    items, labels = items[labels >= 0], labels[labels >= 0]

    def pairs(codes: np.ndarray) -> float:
        counts = np.bincount(codes)
        return float((counts * (counts - 1.0)).sum())

    if not pairs(items) or count_distinct(labels) == 1:
        return 0
    chance = pairs(labels) / (len(labels) * (len(labels) - 1))
    return (pairs(paired(items, labels)) / pairs(items) - chance) / (1 - chance)


def could_be_labels(column: pd.Series) -> bool:
    cells = as_categories(column)
    n_labels = len(cells.cat.categories)
    return 0 < n_labels <= limits.LABELS.value and not nearly_all_differ(n_labels, cells.count())


def may_be_question(name: str) -> bool:
    is_other = names.names_id(name) or names.names_bookkeeping(name) or names.names_annotator(name)
    return not is_other and not names.has_word(names.leaf(name), names.DERIVED)


def questions(
    frame: pd.DataFrame, columns: Collection[str], item: str, annotator: str
) -> list[str]:
    """The columns that differ within an item, as its text does not, and within a person's work."""
    items, people = codes_of(frame[item]), codes_of(frame[annotator])
    have_one_row = count_distinct(people) == len(people)
    return [
        name
        for name in filter(may_be_question, columns)
        if could_be_labels(frame[name])
        and varies_within(items, values := codes_of(read_labels(frame[name])))
        and (have_one_row or names.names_answer(name) or varies_within(people, values))
    ]


def item_columns(frame: pd.DataFrame, columns: Collection[str], annotator: str) -> Iterator[str]:
    """Columns, or several together, whose values several people answered and few twice."""
    people = codes_of(frame[annotator])
    is_alone = count_distinct(people) == 1
    usable = [name for name in columns if not names.names_bookkeeping(name)]
    codes = {name: codes_of(frame[name]) for name in names.by_promise_as_item(usable)}
    shared = {
        name: items
        for name, items in codes.items()
        if items.min() >= 0 and (is_alone or count_distinct(items) < len(items))
    }

    nearly_right = []
    for size in range(1, MOST_IN_AN_ID + 1):
        repeats = {}
        for parts in combinations(shared if size == 1 else list(shared)[:MOST_TO_COMBINE], size):
            items = reduce(paired, (shared[name] for name in parts))
            if is_alone or not nearly_all_differ(count_distinct(items), len(items)):
                repeats[JOIN.join(parts)] = len(items) - count_distinct(paired(items, people))
        for name in sorted(repeats, key=lambda name: (not names.names_id(name), repeats[name])):
            if repeats[name] <= SHARE_OF_SLIPS * len(people):
                yield name
            elif size <= 2 and not are_many_repeats(repeats[name], len(people)):
                nearly_right.append(name)
    yield from nearly_right


def parts_of_item(
    frame: pd.DataFrame, columns: Collection[str], item: str, annotator: str
) -> list[str]:
    """The columns that divide an item's votes among smaller items, each judged by several."""
    items, people = codes_of(frame[item]), codes_of(frame[annotator])
    found, so_far = [], items
    for name in sorted(columns, key=lambda name: not _names_part(name)):
        if names.names_answer(name) or names.names_bookkeeping(name) or names.names_annotator(name):
            continue
        values = codes_of(frame[name])
        if values.min() < 0 or not varies_within(so_far, values):
            continue
        parts = paired(items, values)
        if count_distinct(parts) >= NEARLY_ALL * len(parts):
            continue
        # A second question divides the votes too, but unevenly, and with the same few values.
        is_own_text = count_distinct(items) > 1 and not varies_within(values, items)
        is_by_design = _divides_evenly(items, parts) and varies_within(people, values)
        if _names_part(name) or is_own_text or is_by_design:
            found.append(name)
            so_far = paired(so_far, values)
    return found


def _names_part(name: str) -> bool:
    """`model_a` and `pair_id` do, and `model_quality` and `batch_id` do not."""
    about = {word for word in names.words(name) if len(word) > 1} - names.IDS - names.COUNTS
    return bool(about) and about <= names.PARTS | names.ITEMS


def _divides_evenly(items: np.ndarray, parts: np.ndarray) -> bool:
    sizes = np.bincount(parts)
    divided = sizes[np.unique(parts[sizes[parts] < np.bincount(items)[items]])]
    usual = np.bincount(divided, minlength=3)[2:].max()
    return bool(usual >= max(FEW_VOTES, NEARLY_ALL * len(divided)))


def repeated_id(frame: pd.DataFrame) -> str | None:
    """The likeliest id of an item, if it stands in several rows, as where a row is a vote."""
    ids = [name for name in frame.columns if names.names_id(name)]
    ids = names.by_promise_as_item(name for name in ids if not names.names_annotator(name))
    is_repeated = ids and count_distinct(codes_of(frame[ids[0]])) < NEARLY_ALL * len(frame)
    return ids[0] if is_repeated else None


def annotator_columns(frame: pd.DataFrame, columns: Collection[str]) -> list[str]:
    """Those whose values recur, with the names that suggest a person first, and then the fewest."""
    recurring = [
        name
        for name in columns
        if not names.names_answer(name)
        and not names.names_bookkeeping(name)
        and (people := codes_of(frame[name])).min() >= 0
        and 1 < count_distinct(people) < len(people)
    ]
    return sorted(
        recurring,
        key=lambda name: (not names.names_annotator(name), frame[name].astype("str").nunique()),
    )


def row_id(frame: pd.DataFrame, columns: Collection[str], *, ids_only: bool = False) -> str | None:
    """What tells every row from the others: an id, two ids, or else a short text."""
    if "item" in columns:
        return "item"
    ids = [name for name in names.by_promise_as_item(columns) if names.names_id(name)]
    codes = {name: codes_of(frame[name]) for name in ids if not names.names_annotator(name)}
    full = {name: values for name, values in codes.items() if values.min() >= 0}
    for name, values in full.items():
        if count_distinct(values) == len(frame):
            return name
    for first, second in combinations(list(full)[:MOST_TO_COMBINE], 2):
        if count_distinct(paired(full[first], full[second])) == len(frame):
            return f"{first}{JOIN}{second}"
    if ids_only:
        return None
    lengths = {}
    for name in columns:
        texts = as_categories(frame[name]).cat.categories
        is_other = names.names_answer(name) or names.names_bookkeeping(name)
        if (
            len(texts) == len(frame)
            and not is_other
            and not texts.str.match(r"[\[{]|-?\d*\.\d").any()
        ):
            lengths[name] = max(map(len, texts))
    shortest = min(lengths, key=lambda name: (lengths[name], name), default=None)
    return shortest if shortest and lengths[shortest] <= LONGEST_ID else None
