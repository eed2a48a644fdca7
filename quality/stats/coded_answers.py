"""A group's answers as arrays of codes, which is the form that the statistics work on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from quality.stats.arrays import Codes, Flags, Floats, factorise, sum_by


@dataclass(frozen=True)
class CodedAnswers:
    """The latest answer of each person to each item, sorted by person and then by item.

    A person is an annotator or a reference. They are numbered from 0: the annotators by ascending
    id, and after them the references. `ids` turns these numbers back into ids. Items are
    numbered likewise, and `item_ids` has their ids.
    """

    person: Codes
    item: Codes
    label: Codes
    unit: Codes | None
    ids: Codes
    item_ids: Codes
    n_annotators: int
    n_items: int
    n_labels: int

    @property
    def n_people(self) -> int:
        return len(self.ids)

    @cached_property
    def is_vote(self) -> Flags:
        """Which answers are an annotator's, and not a reference's."""
        return self.person < self.n_annotators

    @cached_property
    def starts(self) -> Codes:
        """Person `p` has the rows from `starts[p]` up to `starts[p + 1]`."""
        return np.searchsorted(self.person, np.arange(self.n_people + 1))

    @cached_property
    def answers_of_person(self) -> Codes:
        """How many answers each person gave."""
        return np.diff(self.starts)

    def columns(self, rows: Codes | slice = slice(None)) -> Codes:
        """For each answer, the number of its (person, label) in a flattened table of those."""
        return self.person[rows] * self.n_labels + self.label[rows]

    def matrix(self, values: Floats) -> "sparse.csr_array[np.float64]":
        """Items by (person, label), with a value for each answer."""
        # With 32-bit indices the matrix is smaller, and its products are quicker.
        places = (self.item.astype(np.int32), self.columns().astype(np.int32))
        shape = (self.n_items, self.n_people * self.n_labels)
        return sparse.csr_array((values, places), shape=shape)

    def sum_by_person(self, values: Floats | Flags) -> Floats:
        return sum_by(self.person, values, self.n_people)

    @cached_property
    def label_counts(self) -> Codes:
        """People by labels: how often each person gave each answer."""
        counts = np.bincount(self.columns(), minlength=self.n_people * self.n_labels)
        return counts.reshape(-1, self.n_labels)


def code_answers(answers: pd.DataFrame, references: pd.DataFrame, n_labels: int) -> CodedAnswers:
    """Both frames are as `GroupWork` describes them."""
    # A reference's answer matters only where an annotator gave one.
    if len(references):
        references = references[references["item"].isin(answers["item"])]

    def of_both(column: str) -> Codes:
        return np.concatenate([_integers(answers, column), _integers(references, column)])

    person, annotators = factorise(_integers(answers, "annotator"))
    model, models = factorise(_integers(references, "annotator"))
    person = np.concatenate([person, model + len(annotators)])
    item, items = factorise(of_both("item"))

    latest = _last_of_each(person * len(items) + item)
    person, item = person[latest], item[latest]
    unit = None
    if "unit" in answers:
        unit = np.pad(_integers(answers, "unit"), (0, len(references)))[latest]
    return CodedAnswers(
        person=person,
        item=item,
        label=of_both("label")[latest],
        unit=unit,
        ids=np.concatenate([annotators, models]),
        item_ids=items,
        n_annotators=len(annotators),
        n_items=len(items),
        n_labels=max(n_labels, 1),
    )


def _integers(frame: pd.DataFrame, column: str) -> Codes:
    return frame[column].to_numpy(np.intp)


def _last_of_each(keys: Codes) -> Codes:
    """The last position of each key, in ascending order of the keys."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    is_last = np.ones(len(keys), bool)
    is_last[:-1] = keys[:-1] != keys[1:]
    return order[is_last]
