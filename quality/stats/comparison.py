"""Compares each answer with the leave-one-out consensus: what the others made of its item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from quality.stats.arrays import Codes, Flags, Floats, sum_by
from quality.stats.coded_answers import CodedAnswers
from quality.stats.consensus import Consensus
from quality.stats.levels import MOST_ITEMS

# The consensus takes votes to be independent, and so it is overconfident. Its posterior is moved
# this far toward the prior.
SHRINKAGE = 0.05
BATCH_CELLS = 100_000


@dataclass(frozen=True)
class Agreement:
    """How often some answers agree with the consensus, and how often they would by chance."""

    total: int = 0
    agreed: int = 0
    by_chance: float = 0

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa with the consensus."""
        possible = self.total - self.by_chance
        return (self.agreed - self.by_chance) / possible if possible > 1e-9 else None


@dataclass(frozen=True)
class Comparison:
    """It covers the annotators' answers to the items on which another annotator voted too.

    Units are numbered by person, and then from the oldest to the newest. Where the answers have no
    units, all of a person's answers are one unit.
    """

    answers: CodedAnswers
    # These have an entry for each answer.
    row: Codes  # Its place in `answers`.
    is_miss: Flags  # Whether it differs from the others' consensus.
    unit: Codes
    column: Codes  # The place of its (person, label) in a flattened table of people by labels.
    posterior: Floats  # The probability, by the others' answers, that this answer is right.
    # These have a row for each unit.
    person: Codes
    n_agreed: Codes
    answered: Codes  # Units by labels: how often the person gave each label.
    by_consensus: Codes  # Units by labels: how often the others' consensus was each label.
    # People by labels: the expected number of a person's items that truly have each label.
    expected_truth: Floats

    @cached_property
    def label_counts(self) -> Floats:
        """People by labels: how often each person gave each label."""
        return np.ascontiguousarray(self.sum_by_person(self.answered.T.astype(np.float64)).T)

    def sum_by_person(self, by_unit: Floats) -> Floats:
        """From a column for each unit to a column for each person."""
        return np.array([sum_by(self.person, row, len(self.expected_truth)) for row in by_unit])

    def units_of(self, person: int) -> slice:
        start, end = self.person.searchsorted([person, person + 1]).tolist()
        return slice(start, end)

    def agreement(self, units: slice) -> Agreement:
        answered, by_consensus = (
            self.answered[units].sum(axis=0),
            self.by_consensus[units].sum(axis=0),
        )
        total = int(answered.sum())
        by_chance = float(answered @ by_consensus) / max(total, 1)
        return Agreement(total, int(self.n_agreed[units].sum()), by_chance)

    def plainest_misses(self, units: slice) -> tuple[int, ...]:
        """The ids of the items, in these units of one person, with their least likely answers."""
        person = self.person[units.start]
        theirs = np.arange(*self.row.searchsorted(self.answers.starts[person : person + 2]))
        unit = self.unit[theirs]
        misses = theirs[self.is_miss[theirs] & (unit >= units.start) & (unit < units.stop)]
        plainest = misses[np.argsort(self.posterior[misses], kind="stable")[:MOST_ITEMS]]
        return tuple(self.answers.item_ids[self.answers.item[self.row[plainest]]].tolist())


def compare(consensus: Consensus) -> Comparison:
    answers = consensus.answers
    votes_of_item = np.bincount(answers.item[answers.is_vote], minlength=answers.n_items)
    rows = np.flatnonzero(answers.is_vote & (votes_of_item > 1)[answers.item])
    unit, person_of_unit = _number_units(answers, rows)

    n_labels, n_units = answers.n_labels, len(person_of_unit)
    column, posterior_of_answer = np.empty(len(rows), np.intp), np.empty(len(rows))
    is_miss = np.empty(len(rows), bool)
    answered, by_consensus = np.zeros((2, n_units * n_labels), np.intp)
    expected_truth = np.zeros((n_labels, answers.n_people))
    step = max(BATCH_CELLS // n_labels, 1)
    for start in range(0, len(rows), step):
        batch = slice(start, start + step)
        person, label = answers.person[rows[batch]], answers.label[rows[batch]]
        posterior = (1 - SHRINKAGE) * consensus.posterior_without(rows[batch])
        posterior += SHRINKAGE * consensus.prior[:, None]
        likeliest = posterior.argmax(axis=0)

        column[batch] = answers.columns(rows[batch])
        posterior_of_answer[batch] = posterior[label, np.arange(len(label))]
        is_miss[batch] = label != likeliest
        np.add.at(answered, unit[batch] * n_labels + label, 1)
        np.add.at(by_consensus, unit[batch] * n_labels + likeliest, 1)
        for totals, of_label in zip(expected_truth, posterior, strict=True):
            np.add.at(totals, person, of_label)
    return Comparison(
        answers=answers,
        row=rows,
        is_miss=is_miss,
        unit=unit,
        column=column,
        posterior=posterior_of_answer,
        person=person_of_unit,
        n_agreed=np.bincount(unit[~is_miss], minlength=n_units),
        answered=answered.reshape(n_units, n_labels),
        by_consensus=by_consensus.reshape(n_units, n_labels),
        expected_truth=expected_truth.T,
    )


def _number_units(answers: CodedAnswers, rows: Codes) -> tuple[Codes, Codes]:
    """The unit of each of these rows, and the person of each unit."""
    person = answers.person[rows]
    time = np.zeros_like(person) if answers.unit is None else answers.unit[rows]
    # The rows of a unit mostly stand together, so it is quicker to sort these runs than the rows.
    starts_run = np.ones(len(rows), bool)
    starts_run[1:] = (person[1:] != person[:-1]) | (time[1:] != time[:-1])
    firsts = np.flatnonzero(starts_run)
    runs = pd.DataFrame({"person": person[firsts], "time": time[firsts]})
    units = runs.groupby(["person", "time"])
    unit_of_run = np.asarray(units.ngroup(), np.intp)
    lengths = np.diff(firsts, append=len(rows))
    return unit_of_run.repeat(lengths), units["person"].first().to_numpy(np.intp)
