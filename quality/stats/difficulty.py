"""The consensus, extended so that items differ in difficulty. The method is this project's own.

Dawid-Skene takes a person to err as often on one item as on another. Honest people err together on
the hard ones, which the copy test would take for copying. So here each item has a clarity c as well
as a true label k, and for a person with confusion matrix C, who gives answer x at the rate q(x):

    P(x | k, c) ∝ q(x) * (C(x | k) / q(x)) ^ c

At c = 1 that is C, and at c = 0 the answer is a guess. A *state* is a clarity and a true label.
"""

from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Flags, Floats, softmax
from quality.stats.consensus import Consensus

# The clarities of hard, ordinary and easy items with two labels, and their prior probabilities.
HARD, ORDINARY, EASY = 0.2, 1.0, 3.0
CLARITY_PRIOR = (0.2, 0.4, 0.4)


@dataclass(frozen=True)
class GradedConsensus:
    """Arrays have the state first. The states run through the true labels for each clarity."""

    consensus: Consensus
    clarity: Floats  # For each state, as a column.
    truth: Codes  # For each state, as a column.
    log_totals: Floats  # States by people: the log of what the formula above is divided by.
    log_joint: Floats  # States by items: log P(state, answers).

    def log_confusion(self, person: Codes, label: Codes) -> Floats:
        """log P(answer | person, state), as states by entries, for answers that they might give."""
        log_rate = np.log(self.consensus.rates[person, label])
        log_lift = np.log(self.consensus.confusion.of_answers(person, label)) - log_rate
        graded = log_rate + self.clarity * log_lift[self.truth[:, 0]]
        return np.asarray(graded - self.log_totals.take(person, axis=1))

    def posterior_without(self, ones_rows: Codes, others_rows: Codes) -> Floats:
        """The posterior of each state, had two people not answered these items."""
        answers, weight = self.consensus.answers, self.consensus.weight
        log_joint = self.log_joint.take(answers.item[ones_rows], axis=1)
        for rows in (ones_rows, others_rows):
            log_joint -= weight[rows] * self.log_confusion(
                answers.person[rows], answers.label[rows]
            )
        return softmax(log_joint)

    def likelihood(self, rows: Codes) -> Floats:
        """P(answer | state) for each of these answers."""
        answers = self.consensus.answers
        return np.exp(self.log_confusion(answers.person[rows], answers.label[rows]))

    def held_out_likelihood(self, rows: Codes) -> Floats:
        """The same, going by the person's other answers."""
        consensus = self.consensus
        change = consensus.held_out_likelihood(rows) / consensus.likelihood(rows)
        return (self.likelihood(rows) * change[self.truth[:, 0]] ** self.clarity).clip(max=1)

    def is_right(self, rows: Codes) -> Flags:
        """For each state, whether each of these answers is right."""
        return np.asarray(self.truth == self.consensus.answers.label[rows])


def grade(consensus: Consensus) -> GradedConsensus:
    answers = consensus.answers
    truth = np.tile(np.arange(answers.n_labels), len(CLARITY_PRIOR))
    # A hard item leaves a doubt between a few labels, however many there are.
    hard = np.clip(HARD * np.log2(answers.n_labels), HARD, ORDINARY)
    clarity = np.repeat([hard, ORDINARY, EASY], answers.n_labels)
    prior = np.outer(CLARITY_PRIOR, consensus.prior).ravel()

    rates, person = consensus.rates, consensus.used // answers.n_labels
    log_totals = np.empty((len(truth), answers.n_people))
    log_joint = np.empty((len(truth), answers.n_items))
    for label in range(answers.n_labels):
        lift = consensus.confusion.given(label) / rates
        for state in np.flatnonzero(truth == label):
            graded = rates * lift ** clarity[state]
            log_totals[state] = np.log(graded.sum(axis=1))
            log_confusion = np.log(graded.take(consensus.used)) - log_totals[state][person]
            log_joint[state] = consensus.weighted @ log_confusion + np.log(prior[state])
    return GradedConsensus(consensus, clarity[:, None], truth[:, None], log_totals, log_joint)
