"""Cohen's kappa between every two people, on the items that both answered.

    kappa = (observed agreement - chance agreement) / (1 - chance agreement)

Chance agreement is the sum, over the labels, of the product of the two people's shares of that
label. The measure is from J. Cohen (1960), "A Coefficient of Agreement for Nominal Scales". Its
mean over an annotator's peers is from Lavee et al. (2019), section 4.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from quality.stats.arrays import Codes, Flags, Floats
from quality.stats.coded_answers import CodedAnswers

MIN_PEERS, PEER_OVERLAP = 5, 20  # These are the paper's.
BLOCK_CELLS = 1_000_000  # About this many cells of contingency tables are held at once.


@dataclass(frozen=True)
class Kappas:
    """An entry for every two people who have a kappa, with `one < other`, in ascending order."""

    one: Codes
    other: Codes
    shared: Codes  # How many items both answered.
    agreed: Codes  # On how many of those they gave the same answer.
    kappa: Floats

    def __getitem__(self, chosen: Flags | Codes) -> "Kappas":
        return Kappas(
            self.one[chosen],
            self.other[chosen],
            self.shared[chosen],
            self.agreed[chosen],
            self.kappa[chosen],
        )

    def peers(self, answers: CodedAnswers, *, overlap: int) -> "Kappas":
        """The entries for two annotators who share more than `overlap` items."""
        return self[(self.shared > overlap) & (self.other < answers.n_annotators)]

    def count_by_person(self, size: int) -> Codes:
        """How many entries each person is in."""
        return np.bincount(self.one, minlength=size) + np.bincount(self.other, minlength=size)

    def sum_by_person(self, values: Floats, size: int) -> Floats:
        """Add up a value of each entry, for both of its people."""
        sums = np.bincount(self.one, values, size) + np.bincount(self.other, values, size)
        return sums.astype(np.float64)


def pairwise_kappas(answers: CodedAnswers, *, overlap: int) -> Kappas:
    """The kappa of every two people who share more than `overlap` items.

    Two who gave one and the same answer throughout have no kappa.
    """
    has_enough = answers.answers_of_person > overlap
    by_item = answers.matrix(has_enough[answers.person].astype(np.float64))
    by_item.eliminate_zeros()
    by_person = by_item.T.tocsr()
    blocks = []
    for rows in _blocks_of_people(by_person, answers):
        # Entry ((a, x), (b, y)) of the product counts the items that a labelled x and b labelled y.
        # So one product holds the contingency table of each of these people with everyone.
        tables = (by_person[rows] @ by_item).tocoo()
        blocks.append(_kappas_of_tables(tables, rows.start, answers, overlap))
    return Kappas(
        one=np.concatenate([block.one for block in blocks]),
        other=np.concatenate([block.other for block in blocks]),
        shared=np.concatenate([block.shared for block in blocks]),
        agreed=np.concatenate([block.agreed for block in blocks]),
        kappa=np.concatenate([block.kappa for block in blocks]),
    )


def mean_kappas(peers: Kappas, size: int, *, min_peers: int) -> Floats:
    """Each person's mean kappa with their peers, or NaN for one who has too few."""
    count = peers.count_by_person(size)
    means = peers.sum_by_person(peers.kappa, size) / count.clip(min=1)
    # Rounding keeps the error of a sum from moving a mean across a threshold.
    return np.where(count >= max(min_peers, 1), means.round(12), np.nan)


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


def _kappas_of_tables(
    tables: "sparse.coo_array[np.float64]", first_row: int, answers: CodedAnswers, overlap: int
) -> Kappas:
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

    # Both parts of the fraction are multiplied by shared². They are then whole numbers until the
    # one division, so a kappa of exactly 0.9 is not found to be above 0.9.
    above_chance, possible = shared * agreed - by_chance, shared * shared - by_chance
    exists = (shared > overlap) & (possible > 0)
    one, other = np.divmod(pairs[exists], n_people)
    return Kappas(
        one, other, shared[exists], agreed[exists], above_chance[exists] / possible[exists]
    )
