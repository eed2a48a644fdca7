"""What the annotators make of each item, when each is weighted by their reliability.

The model is that of Dawid and Skene (1979), which `aggregation/rules/dawid_skene.py` cites in full.
Each person has a confusion matrix, and the matrices are fitted by expectation-maximisation (EM):

    P(true label k | answers) ∝ P(k) * product over the answers of P(answer | person, k) ^ weight

Someone whose answers do not depend on the item, whether they are constant or random, gets equal
rows in their matrix and so has no say. The weights, which let possible copiers share one vote, and
the prior on the matrices are this project's own.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from quality.stats.arrays import Codes, Floats, normalise, softmax, sum_by
from quality.stats.coded_answers import CodedAnswers

MAX_ITERATIONS, TOLERANCE = 30, 1e-3
# Each person's skill has a prior worth this many answers, and each row of a confusion matrix as
# many for each of its wrong labels. With less, the cells of a large matrix are fitted to chance
# slips, and then copying explains two good annotators better than their own matrices do.
PSEUDO_ANSWERS = 4
PRIOR_MEAN_SKILL = 0.4


@dataclass(frozen=True)
class Confusion:
    """Everyone's confusion matrix, as counts: those expected of their answers, plus pseudo-counts.

    People by labels by labels would be a gigabyte for 3,000 people and 200 labels. So there are
    expected counts only for the labels that a person gave, and the prior is kept in its two parts:

        P(answer l | true label k) = skill * [l = k] + (1 - skill) * the person's share of l
    """

    column: Codes  # People by labels: the column of `expected`. The last is of zeros.
    expected: Floats  # True labels by columns.
    pseudo_known: Floats  # For each person, the pseudo-count that a right answer has besides.
    pseudo_guessed: Floats  # People by labels: the pseudo-count under any true label.
    totals: Floats  # True labels by people: the sum of the counts over all answers.

    def counts(self, person: Codes, label: Codes) -> Floats:
        """True labels by entries, where each entry is an answer that a person might give."""
        cell = person * len(self.totals) + label
        counts = self.expected.take(self.column.take(cell), axis=1)
        counts += self.pseudo_guessed.take(cell)
        counts[label, np.arange(len(label))] += self.pseudo_known[person]
        return counts

    def of_answers(self, person: Codes, label: Codes) -> Floats:
        """P(answer | person, true label), as true labels by entries."""
        return self.counts(person, label) / self.totals.take(person, axis=1)

    def given(self, truth: int) -> Floats:
        """P(answer | person, this true label), as people by answers."""
        counts = self.expected[truth][self.column] + self.pseudo_guessed
        counts[:, truth] += self.pseudo_known
        return np.asarray(counts / self.totals[truth][:, None])


@dataclass(frozen=True)
class Consensus:
    """A fitted model. Arrays have the true label first, since a short last axis is slow to sum."""

    answers: CodedAnswers
    weight: Floats  # For each answer, the part of a vote that it has.
    used: Codes  # The places, in a flattened table of people by labels, of the answers given.
    weighted: "sparse.csr_array[np.float64]"  # The weights, as items by `used`.
    confusion: Confusion
    counted_posterior: Floats  # True labels by items: the posterior that `confusion` came from.
    prior: Floats  # For each true label.
    log_joint: Floats  # True labels by items: log P(true label, answers).

    @cached_property
    def rates(self) -> Floats:
        """People by labels: each person's share of each answer, with the pseudo-counts."""
        guessed, known = self.confusion.pseudo_guessed, self.confusion.pseudo_known[:, None]
        return normalise(
            self.answers.label_counts + self.answers.n_labels * guessed + known, axis=1
        )

    @cached_property
    def skill(self) -> Floats:
        """Each person's kappa with the true labels."""
        confusion = self.confusion
        n_right = _right_answers(confusion.expected, self.used, self.answers)
        n_right += self.answers.n_labels * confusion.pseudo_known
        n_right += confusion.pseudo_guessed.sum(axis=1)
        return _skill(confusion.totals, n_right, self.rates)

    def likelihood(self, rows: Codes) -> Floats:
        """P(answer | true label) for each of these answers."""
        return self.confusion.of_answers(self.answers.person[rows], self.answers.label[rows])

    def held_out_likelihood(self, rows: Codes) -> Floats:
        """P(answer | true label) for each of these answers, going by the person's other answers."""
        person, label = self.answers.person[rows], self.answers.label[rows]
        own_part = self.counted_posterior.take(self.answers.item[rows], axis=1)
        totals = self.confusion.totals.take(person, axis=1)
        return np.asarray((self.confusion.counts(person, label) - own_part) / (totals - own_part))

    def posterior_without(self, *left_out: Codes) -> Floats:
        """The posterior of each label, had these answers not been given.

        Each argument has one row for each of the same items, in the same order.
        """
        log_joint = self.log_joint.take(self.answers.item[left_out[0]], axis=1)
        for rows in left_out:
            log_joint -= self.weight[rows] * np.log(self.likelihood(rows))
        return softmax(log_joint)


def fit_consensus(answers: CodedAnswers, weight: Floats) -> Consensus:
    n_labels, n_people = answers.n_labels, answers.n_people
    used = np.flatnonzero(answers.label_counts)
    person, label = np.divmod(used, n_labels)
    column = np.full((n_people, n_labels), len(used))
    column[person, label] = np.arange(len(used))
    weighted = answers.matrix(weight)[:, used]
    # An answer's weight is its say in the consensus. In its person's own matrix it counts in full.
    unweighted = answers.matrix(np.ones(len(weight)))[:, used].T
    label_shares = normalise(answers.label_counts.astype(np.float64) + 1 / n_labels, axis=1)
    strength = PSEUDO_ANSWERS * max(n_labels - 1, 1)

    posterior = _first_posterior(weighted, person, label, label_shares)
    expected, log_joint = np.zeros((n_labels, len(used) + 1)), np.empty_like(posterior)
    for _ in range(MAX_ITERATIONS):
        # This is the M-step.
        for truth, of_label in enumerate(posterior):
            expected[truth, :-1] = unweighted @ of_label
        by_truth = np.array([sum_by(person, counts[:-1], n_people) for counts in expected])
        skill = _skill(by_truth, _right_answers(expected, used, answers), label_shares)
        known, guessed = strength * skill, strength * (1 - skill[:, None]) * label_shares
        totals = by_truth + strength
        prior = (posterior.sum(axis=1) + 1) / (answers.n_items + n_labels)
        # This is the E-step.
        if_wrong = guessed[person, label]
        if_right = if_wrong + known[person]
        for truth in range(n_labels):
            counts = expected[truth, :-1] + np.where(label == truth, if_right, if_wrong)
            log_joint[truth] = weighted @ np.log(counts / totals[truth][person])
        log_joint += np.log(prior)[:, None]
        previous = posterior
        posterior = softmax(log_joint)
        moved = sum(np.abs(new - old).sum() for new, old in zip(posterior, previous, strict=True))
        if moved <= TOLERANCE * answers.n_items:
            break
    confusion = Confusion(column, expected, known, guessed, totals)
    return Consensus(answers, weight, used, weighted, confusion, previous, prior, log_joint)


def _first_posterior(
    weighted: "sparse.csr_array[np.float64]", person: Codes, label: Codes, label_shares: Floats
) -> Floats:
    """Vote shares, in which a vote counts by the Gini impurity of its person's answers.

    That keeps those who always give the same answer from leading EM astray.
    """
    impurity = (1 - (label_shares**2).sum(axis=1))[person]
    labels = range(label_shares.shape[1])
    votes = np.array([weighted @ (impurity * (label == truth)) for truth in labels])
    return normalise(votes + 1e-6, axis=0)


def _right_answers(expected: Floats, used: Codes, answers: CodedAnswers) -> Floats:
    """How many of each person's answers are expected to be right."""
    person, label = np.divmod(used, answers.n_labels)
    return sum_by(person, expected[label, np.arange(len(used))], answers.n_people)


def _skill(by_truth: Floats, n_right: Floats, label_shares: Floats) -> Floats:
    """Each person's kappa with the true labels, shrunk toward `PRIOR_MEAN_SKILL`."""
    by_chance = (by_truth * label_shares.T).sum(axis=0)
    possible = by_truth.sum(axis=0) - by_chance
    skill = (n_right - by_chance + PSEUDO_ANSWERS * PRIOR_MEAN_SKILL) / (possible + PSEUDO_ANSWERS)
    return np.asarray(skill.clip(min=0))
