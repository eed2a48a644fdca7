"""How often each item got each label, which is all that the figures of items depend on."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from quality.stats.arrays import Codes, factorise
from quality.stats.coded_answers import CodedAnswers


@dataclass(frozen=True)
class ItemCounts:
    """The distinct rows of the table of items by labels, in ascending order.

    Items with the same counts are interchangeable, which leaves few rows to resample.
    """

    counts: "sparse.csr_array[np.float64]"
    size: Codes  # The sum of each row.
    times_seen: Codes  # How many items have each row.


def item_counts(answers: CodedAnswers) -> ItemCounts:
    item, label = answers.item[answers.is_vote], answers.label[answers.is_vote]
    shape = (answers.n_items, answers.n_labels)
    by_label = sparse.csc_array((np.ones(len(item)), (item, label)), shape=shape)
    # Each label in turn tells apart the items that the labels before it left alike.
    row = np.zeros(answers.n_items, np.intp)
    for code in range(answers.n_labels):
        count = by_label[:, [code]].toarray().ravel().astype(np.intp)
        row, _ = factorise(row * (count.max(initial=0) + 1) + count)
    _, first_items, times_seen = np.unique(row, return_index=True, return_counts=True)
    counts = by_label.tocsr()[first_items]
    return ItemCounts(counts, counts.sum(axis=1).astype(np.intp), times_seen)
