"""What every rule takes and returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Shares = NDArray[np.float64]  # Each row sums to 1.

UNKNOWN = -1


@dataclass(frozen=True)
class Votes:
    """One entry per vote, and at most one vote by an annotator on an item.

    Items, annotators and labels are numbered from 0 in an order that does not depend on the order
    of the rows; for labels it is ascending. An item may have no votes.
    """

    item: Codes
    annotator: Codes
    label: Codes
    item_ids: "pd.Index[Any]"
    n_annotators: int
    n_labels: int
    known: Codes  # For each item its right label, or `UNKNOWN`.
    models: Codes | None = None  # Items by language models: a label, or `UNKNOWN`. They never vote.

    @property
    def n_items(self) -> int:
        return len(self.item_ids)

    def only(self, chosen: NDArray[np.bool_]) -> "Votes":
        """The chosen votes, on the same items and by the same annotators."""
        if chosen.all():
            return self
        return replace(
            self, item=self.item[chosen], annotator=self.annotator[chosen], label=self.label[chosen]
        )

    def recoded(self, choices: Sequence[int]) -> "Votes":
        """With the choice that each label stands for. An `UNKNOWN` choice is no vote or answer."""
        # The entry at the end is for `UNKNOWN`, which is -1.
        choice_of = np.array([*choices, UNKNOWN], np.intp)
        votes = self.only(choice_of[self.label] != UNKNOWN)
        return replace(
            votes,
            label=choice_of[votes.label],
            n_labels=max(choices) + 1,
            known=choice_of[self.known],
            models=None if self.models is None else choice_of[self.models],
        )

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """Items by labels: the number of votes."""
        return tally(self.item, self.label, (self.n_items, self.n_labels))

    @cached_property
    def matrix(self) -> "sparse.csr_array[np.float64]":
        """Items by (annotator, label), with a 1 for each vote.

        Its entries are sorted, so a sum over it does not depend on the order of the votes.
        """
        # With 32-bit indices the matrix is smaller, and its products are quicker.
        row = self.item.astype(np.int32)
        column = self.annotator.astype(np.int32) * self.n_labels + self.label.astype(np.int32)
        shape = (self.n_items, self.n_annotators * self.n_labels)
        return sparse.csr_array((np.ones(len(column)), (row, column)), shape=shape)


# A rule returns items by labels.
Rule = Callable[[Votes], Shares]


def tally(rows: Codes, columns: Codes, shape: tuple[int, int]) -> NDArray[np.intp]:
    """The contingency table of two arrays of codes."""
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def to_shares(scores: NDArray[Any]) -> Shares:
    """Scale each row to sum to 1. A row of zeros says nothing, and becomes uniform."""
    totals = scores.sum(axis=1, keepdims=True)
    shares = np.full(scores.shape, 1 / max(scores.shape[1], 1))
    np.divide(scores, totals, out=shares, where=totals > 0)
    return shares


def leaders(shares: Shares) -> NDArray[np.bool_]:
    """The labels that lead each item. Sums of weights that differ only by rounding are tied."""
    return np.asarray(shares >= shares.max(axis=1, keepdims=True, initial=0) - 1e-12)


def last_leader(shares: Shares) -> tuple[Codes, NDArray[np.bool_]]:
    """The last of the labels that lead each item, and whether it is tied with another."""
    leading = leaders(shares)
    return shares.shape[1] - 1 - leading[:, ::-1].argmax(axis=1), leading.sum(axis=1) > 1
