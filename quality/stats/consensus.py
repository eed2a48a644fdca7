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

from quality.stats.arrays import Codes, Floats, normalise, softmax
from quality.stats.coded_answers import CodedAnswers

MAX_ITERATIONS, TOLERANCE = 30, 1e-3
# Each person's skill has a prior worth this many answers, and each row of a confusion matrix as
# many for each of its wrong labels. With less, the cells of a large matrix are fitted to chance
# slips, and then copying explains two good annotators better than their own matrices do.
PSEUDO_ANSWERS = 4
PRIOR_MEAN_SKILL = 0.4


@dataclass(frozen=True)
class Consensus:
    """A fitted model. Arrays have the true label first, since a short last axis is slow to sum."""

    answers: CodedAnswers
    weight: Floats  # For each answer, the part of a vote that it has.
    weighted: "sparse.csr_array[np.float64]"  # The weights, as items by (person, label).
    counts: Floats  # True labels by people by answers: expected counts plus pseudo-counts.
    counted_posterior: Floats  # True labels by items: the posterior that `counts` came from.
    prior: Floats  # For each true label.
    log_joint: Floats  # True labels by items: log P(true label, answers).

    @cached_property
    def confusion(self) -> Floats:
        """P(answer | person, true label), as true labels by people by answers."""
        return normalise(self.counts, axis=2)

    @cached_property
    def skill(self) -> Floats:
        """Each person's kappa with the true labels."""
        return _skill(self.counts, normalise(self.counts.sum(axis=0), axis=1))

    @cached_property
    def _log_confusion(self) -> Floats:
        return np.log(self.confusion)

    def likelihood(self, rows: Codes) -> Floats:
        """P(answer | true label) for each of these answers."""
        return self._look_up(self.confusion, rows)

    def held_out_likelihood(self, rows: Codes) -> Floats:
        """P(answer | true label) for each of these answers, going by the person's other answers."""
        own_part = self.counted_posterior.take(self.answers.item[rows], axis=1)
        totals = self.counts.sum(axis=2).take(self.answers.person[rows], axis=1)
        return np.asarray((self._look_up(self.counts, rows) - own_part) / (totals - own_part))

    def posterior_without(self, *left_out: Codes) -> Floats:
        """The posterior of each label, had these answers not been given.

        Each argument has one row for each of the same items, in the same order.
        """
        log_joint = self.log_joint.take(self.answers.item[left_out[0]], axis=1)
        for rows in left_out:
            log_joint -= self.weight[rows] * self._look_up(self._log_confusion, rows)
        return softmax(log_joint)

    def _look_up(self, table: Floats, rows: Codes) -> Floats:
        """From a table of true labels by people by answers, a column for each of these answers."""
        return table.reshape(self.answers.n_labels, -1).take(self.answers.columns(rows), axis=1)


def fit_consensus(answers: CodedAnswers, weight: Floats) -> Consensus:
    n_labels, n_people = answers.n_labels, answers.n_people
    weighted = answers.matrix(weight)
    # An answer's weight is its say in the consensus. In its person's own matrix it counts in full.
    unweighted = sparse.csr_array(
        (np.ones(weighted.nnz), weighted.indices, weighted.indptr), shape=weighted.shape
    ).T
    label_shares = normalise(answers.label_counts.astype(np.float64) + 1 / n_labels, axis=1)

    posterior = _first_posterior(weighted, label_shares)
    for _ in range(MAX_ITERATIONS):
        # This is the M-step.
        counts = np.array([unweighted @ of_label for of_label in posterior])
        counts = counts.reshape(n_labels, n_people, n_labels)
        counts += PSEUDO_ANSWERS * max(n_labels - 1, 1) * _prior_confusion(counts, label_shares)
        log_confusion = np.log(normalise(counts, axis=2)).reshape(n_labels, -1)
        prior = (posterior.sum(axis=1) + 1) / (answers.n_items + n_labels)
        # This is the E-step.
        log_joint = np.array([weighted @ of_label for of_label in log_confusion])
        log_joint += np.log(prior)[:, None]
        previous, posterior = posterior, softmax(log_joint)
        if np.abs(posterior - previous).sum() <= TOLERANCE * answers.n_items:
            break
    return Consensus(answers, weight, weighted, counts, previous, prior, log_joint)


def _first_posterior(weighted: "sparse.csr_array[np.float64]", label_shares: Floats) -> Floats:
    """Vote shares, in which a vote counts by the Gini impurity of its person's answers.

    That keeps those who always give the same answer from leading EM astray.
    """
    impurity = 1 - (label_shares**2).sum(axis=1)
    one_hot = np.eye(label_shares.shape[1])
    votes = np.array([weighted @ np.outer(impurity, label).ravel() for label in one_hot])
    return normalise(votes + 1e-6, axis=0)


def _prior_confusion(counts: Floats, label_shares: Floats) -> Floats:
    """The prior mean of each person's confusion matrix.

    P(answer l | true label k) = skill * [l = k] + (1 - skill) * the person's share of l
    """
    skill = _skill(counts, label_shares)[:, None]
    is_right = np.eye(len(counts))[:, None, :]
    return np.asarray(skill * is_right + (1 - skill) * label_shares)


def _skill(counts: Floats, label_shares: Floats) -> Floats:
    """Each person's kappa with the true labels, shrunk toward `PRIOR_MEAN_SKILL`."""
    by_truth = counts.sum(axis=2)
    by_chance = (by_truth * label_shares.T).sum(axis=0)
    above_chance = counts.diagonal(axis1=0, axis2=2).sum(axis=1) - by_chance
    possible = by_truth.sum(axis=0) - by_chance
    skill = (above_chance + PSEUDO_ANSWERS * PRIOR_MEAN_SKILL) / (possible + PSEUDO_ANSWERS)
    return np.asarray(skill.clip(min=0))
