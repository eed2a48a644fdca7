"""The votes in the form that expectation-maximisation (EM) works on."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from aggregation.rules.votes import UNKNOWN, Codes, Floats, Votes, to_shares
from annotation.errors import InputError
from annotation.limits import LABEL_CELLS

# No task has more answers than this. With so few, the tables are about as large as the votes.
FEW_LABELS = 10
# Classes are taken in runs whose tables have about this many cells, down to a least length.
RUN_CELLS, SHORTEST_RUN = 250_000, 8


def refuse_too_many_cells(votes: Votes) -> None:
    cells = (votes.n_items + votes.n_annotators) * votes.n_labels
    if votes.n_labels > FEW_LABELS and cells > LABEL_CELLS.value:
        raise InputError(
            f"{votes.n_items:,} items and {votes.n_annotators:,} annotators, each by "
            f"{votes.n_labels:,} labels, make a table of {cells:,} cells, more than {LABEL_CELLS}. "
            "Split the file by its items, or raise the limit and allow 100 MB for each million."
        )


class Design:
    """A sparse design matrix, with a row for each response pattern.

    A response pattern says who voted for what on an item, and what its known answer is. Items with
    the same pattern have the same posterior, so it is computed once. Patterns repeat often, because
    the same few annotators answer all the items of a page.

    There is a column for each annotator and label that occur together.
    """

    def __init__(self, votes: Votes) -> None:
        refuse_too_many_cells(votes)
        self.n_labels, self.n_annotators = votes.n_labels, votes.n_annotators
        full = votes.matrix
        is_used = np.bincount(full.indices, minlength=full.shape[1]) > 0
        columns = (np.cumsum(is_used) - 1).astype(full.indices.dtype)[full.indices]
        shape = (votes.n_items, int(is_used.sum()))
        by_item = sparse.csr_array((full.data, columns, full.indptr), shape=shape)
        # These are the annotator and the label of each column.
        self.annotator, self.label = np.divmod(np.flatnonzero(is_used), votes.n_labels)

        # `known` has one value more than there are labels, so each pattern gets a key of its own.
        key = _number_distinct_rows(by_item) * (votes.n_labels + 1) + votes.known
        patterns = np.unique_all(key)
        first_items, self.items_of_pattern = patterns.indices, patterns.counts
        self.pattern_of_item = patterns.inverse_indices.astype(np.int32)
        self.matrix = by_item[first_items]

        known = votes.known[first_items]
        self.known_patterns = np.flatnonzero(known != UNKNOWN)
        self.known_labels = known[self.known_patterns]
        # EM starts from the vote shares, or from certainty where the answer is known.
        self.start = to_shares(votes.counts[first_items])
        self.start[self.known_patterns] = np.eye(votes.n_labels)[self.known_labels]

        # These two matrices have an entry for every vote and for every item, so a product with
        # them counts a pattern as often as it occurs.
        n_patterns, n_columns = self.matrix.shape
        votes_of_item = np.diff(by_item.indptr)
        self._votes = sparse.coo_array(
            (by_item.data, (by_item.indices, self.pattern_of_item.repeat(votes_of_item))),
            shape=(n_columns, n_patterns),
        )
        sampled = self.pattern_of_item[(votes.known == UNKNOWN) & (votes_of_item > 0)]
        self._sampled_items = sparse.csr_array(
            (np.ones(len(sampled)), sampled, [0, len(sampled)]), shape=(1, n_patterns)
        )
        self._annotator_sums = _summing_matrix(self.annotator, votes.n_annotators)
        self._label_sums = _summing_matrix(self.label, votes.n_labels)

    def runs_of(self, n_classes: int) -> list[slice]:
        """The classes, in runs that are small enough to be worked on at once."""
        step = max(RUN_CELLS // max(*self.matrix.shape, 1), SHORTEST_RUN)
        if self.n_labels <= FEW_LABELS:
            step = n_classes
        return [slice(start, start + step) for start in range(0, n_classes, step)]

    def expected_votes(self, posterior: Floats) -> Floats:
        """Columns by classes: how many of a column's votes fell on items of each class."""
        return np.asarray(self._votes @ posterior).reshape(len(self.label), posterior.shape[1])

    def expected_items(self, posterior: Floats) -> Floats:
        """How many items are in each class.

        Tests are left out, because someone chose them and so they are no random sample.
        """
        return np.asarray(self._sampled_items @ posterior).ravel()

    def sum_by_annotator(self, by_column: Floats) -> Floats:
        """Add up the rows that belong to each annotator's columns."""
        return np.asarray(self._annotator_sums @ by_column)

    def sum_by_label(self, by_column: Floats) -> Floats:
        """Add up the rows that belong to each label's columns."""
        return np.asarray(self._label_sums @ by_column)

    def for_items(self, by_pattern: Floats) -> Floats:
        """Give each item the row of its pattern."""
        return by_pattern[self.pattern_of_item]


def _number_distinct_rows(matrix: "sparse.csr_array[np.float64]") -> Codes:
    """A number for each row, the same for rows that have entries in the same columns."""
    # Slices of bytes are quick to take, and can be the keys of a dictionary.
    columns = matrix.indices.tobytes()
    bounds = (matrix.indptr.astype(np.intp) * matrix.indices.itemsize).tolist()
    numbers: dict[bytes, int] = {}
    rows = (columns[start:end] for start, end in pairwise(bounds))
    return np.fromiter((numbers.setdefault(row, len(numbers)) for row in rows), np.intp)


def _summing_matrix(groups: Codes, n_groups: int) -> "sparse.csr_array[np.float64]":
    entries = (np.ones(len(groups)), (groups, np.arange(len(groups))))
    return sparse.csr_array(entries, shape=(n_groups, len(groups)))
