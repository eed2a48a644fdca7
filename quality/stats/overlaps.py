"""Counts what Cohen's kappa needs for every two people, a block of pairs at a time.

A crowd in which each person did a few of the items is counted by sparse products. A survey, in
which everyone did them all, has millions of pairs, and dense products count those far sooner.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from quality.stats.arrays import Codes, Flags, factorise
from quality.stats.coded_answers import CodedAnswers

BLOCK_CELLS = 200_000  # About this many pairs, or cells of their tables, are held at once.
# A dense table of people by items may have this many cells for each answer.
MOST_CELLS_PER_ANSWER = 8
# What the sparse way pays for a pair's shared item, and for a cell of its contingency table, where
# the dense way pays 1 for each item and label.
COST_OF_SHARED_ITEM, COST_OF_CELL = 20, 500


@dataclass(frozen=True)
class Overlaps:
    """An entry for every two people who share an item, with `one < other`, in ascending order."""

    one: Codes
    other: Codes
    shared: Codes
    agreed: Codes
    by_chance: Codes  # The sum over the labels of the product of the two people's counts.


def overlaps(answers: CodedAnswers, among: Flags) -> Iterator[Overlaps]:
    """`among` marks the people to compare. All of one person's pairs as `one` are in one block."""
    if among.sum() < 2:
        return iter(())
    count = _densely if _dense_is_quicker(answers, among) else _sparsely
    return count(answers, among)


def _dense_is_quicker(answers: CodedAnswers, among: Flags) -> bool:
    n_people, of_item = int(among.sum()), np.bincount(answers.item[among[answers.person]])
    n_items = np.count_nonzero(of_item)
    if n_people * n_items > MOST_CELLS_PER_ANSWER * of_item.sum():
        return False
    shared = float((of_item**2).sum()) / n_people**2
    sparse_cost = COST_OF_SHARED_ITEM * shared + COST_OF_CELL * min(shared, answers.n_labels**2)
    return bool(n_items * answers.n_labels < sparse_cost)


def _densely(answers: CodedAnswers, among: Flags) -> Iterator[Overlaps]:
    rows = among[answers.person]
    (person, people), (item, items) = factorise(answers.person[rows]), factorise(answers.item[rows])
    labels = np.full((len(people), len(items)), -1, np.int32)
    labels[person, item] = answers.label[rows]
    # Sums of ones are exact in 32 bits up to 16 million items.
    answered = (labels >= 0).astype(np.float32)
    start = 0
    while start < len(people):
        size = max(BLOCK_CELLS // (len(people) - start), 1)
        later, has_later = labels[start:], answered[start:]
        shared = has_later[:size] @ has_later.T
        agreed, by_chance = np.zeros_like(shared), np.zeros(shared.shape)
        for label in np.unique(later[:size][later[:size] >= 0]):
            gave = (later == label).astype(np.float32)
            agreed += gave[:size] @ gave.T
            by_chance += np.multiply(
                gave[:size] @ has_later.T, has_later[:size] @ gave.T, dtype=float
            )
        is_wanted = np.triu(shared > 0, 1)
        yield Overlaps(
            people[start : start + size].repeat(is_wanted.sum(axis=1)),
            np.broadcast_to(people[start:], shared.shape)[is_wanted],
            *(table[is_wanted].astype(np.intp) for table in (shared, agreed, by_chance)),
        )
        start += size


def _sparsely(answers: CodedAnswers, among: Flags) -> Iterator[Overlaps]:
    by_item = answers.matrix(among[answers.person].astype(np.float64))
    by_item.eliminate_zeros()
    by_person = by_item.T.tocsr()
    for rows in _blocks_of_people(by_person, answers):
        # Entry ((a, x), (b, y)) of the product counts the items that a labelled x and b labelled y.
        # So one product holds the contingency table of each of these people with everyone.
        yield _from_tables((by_person[rows] @ by_item).tocoo(), rows.start, answers)


def _blocks_of_people(
    by_person: "sparse.csr_array[np.float64]", answers: CodedAnswers
) -> Iterator[slice]:
    """Runs of whole people's rows, such that the contingency tables of a run fit in memory."""
    n_people, n_labels = answers.n_people, answers.n_labels
    # A row of the product has at most one cell for each answer that anyone gave to its items.
    answers_of_item = np.bincount(answers.item, minlength=answers.n_items)
    most_cells = np.minimum(by_person @ answers_of_item, n_people * n_labels)
    block = most_cells.reshape(n_people, n_labels).sum(axis=1).cumsum() // BLOCK_CELLS
    first_people = np.flatnonzero(np.diff(block)) + 1
    for start, end in pairwise([0, *first_people.tolist(), n_people]):
        yield slice(start * n_labels, end * n_labels)


def _from_tables(
    tables: "sparse.coo_array[np.float64]", first_row: int, answers: CodedAnswers
) -> Overlaps:
    n_people, n_labels = answers.n_people, answers.n_labels
    row, column = tables.row.astype(np.intp) + first_row, tables.col.astype(np.intp)
    is_wanted = row // n_labels < column // n_labels
    one, ones_label = np.divmod(row[is_wanted], n_labels)
    other, others_label = np.divmod(column[is_wanted], n_labels)
    count = tables.data[is_wanted].astype(np.intp)
    pairs, pair = np.unique(one * n_people + other, return_inverse=True)

    shape = (len(pairs), n_labels)
    ones_margin = sparse.csr_array((count, (pair, ones_label)), shape=shape)
    others_margin = sparse.csr_array((count, (pair, others_label)), shape=shape)
    shared: Codes = ones_margin.sum(axis=1)
    agreed = np.bincount(pair, count * (ones_label == others_label)).astype(np.intp)
    by_chance: Codes = ones_margin.multiply(others_margin).sum(axis=1)
    one, other = np.divmod(pairs, n_people)
    return Overlaps(one, other, shared, agreed, by_chance)
