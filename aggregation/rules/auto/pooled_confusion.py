"""Dawid-Skene with partial pooling: each confusion matrix is shrunk toward the crowd's.

With n[j, k, l] the expected number of annotator j's votes for l on items whose true label is k:

    P(j votes l | true label k) = (n[j, k, l] + s * m[j, k, l]) / (sum over l of n[j, k, l] + s)

The prior mean m is the crowd's confusion matrix, with the odds of a right answer scaled by j's
skill, and s is the prior's strength. So an annotator's own matrix takes over as their votes add up,
while the crowd's carries what is true of the task, such as that neighbouring grades get mixed up.

The prior is this project's own. `dawid_skene.py` cites the model that it extends.
"""

import numpy as np

from aggregation.rules.auto.priors import PSEUDO_ITEMS
from aggregation.rules.design import Design
from aggregation.rules.em import ByClasses, fit_by_em
from aggregation.rules.votes import Floats, Shares

# The strength of each prior, in pseudo-votes.
CROWD_PRIOR_STRENGTH = 100  # The crowd's mistakes are spread evenly over the wrong labels.
SKILL_PRIOR_STRENGTH = 10  # An annotator is as accurate as the crowd.
CONFUSION_PRIOR_STRENGTH = 10  # An annotator makes the same kinds of mistake as the crowd.


def pooled_confusion_model(design: Design) -> Shares:
    """The posterior of each label, for each of the design's patterns."""
    pseudo_items = design.expected_items(design.start) + PSEUDO_ITEMS
    truths = np.arange(design.n_labels)

    def m_step(expected: ByClasses, class_sizes: Floats) -> tuple[ByClasses, Floats]:
        totals, by_label, n_right = _sums(design, expected)
        crowd, skill = _crowd_and_skill(design, totals, by_label, n_right)

        def log_confusion(labels: slice) -> Floats:
            # The prior mean is the crowd's confusion, with the odds of a right answer scaled.
            is_right = design.label[:, None] == truths[labels]
            scaled = crowd[design.label, labels] * np.where(is_right, skill, 1)
            prior_mean = scaled / (1 + crowd.diagonal()[labels] * (skill - 1))
            counts = expected(labels) + CONFUSION_PRIOR_STRENGTH * prior_mean
            return np.log(counts / (totals[:, labels] + CONFUSION_PRIOR_STRENGTH)[design.annotator])

        return log_confusion, np.log(class_sizes + pseudo_items)

    return fit_by_em(design, design.start.copy(), m_step)


def _sums(design: Design, expected: ByClasses) -> tuple[Floats, Floats, Floats]:
    """The expected votes by annotator and true label, by vote and true label, and right ones."""
    totals = np.empty((design.n_annotators, design.n_labels))
    by_label, right = np.empty((design.n_labels, design.n_labels)), np.empty(len(design.label))
    for labels in design.runs_of(design.n_labels):
        counts = expected(labels)
        totals[:, labels] = design.sum_by_annotator(counts)
        by_label[:, labels] = design.sum_by_label(counts)
        columns = np.flatnonzero((design.label >= labels.start) & (design.label < labels.stop))
        right[columns] = counts[columns, design.label[columns] - labels.start]
    return totals, by_label, design.sum_by_annotator(right)


def _crowd_and_skill(
    design: Design, totals: Floats, by_label: Floats, n_right: Floats
) -> tuple[Floats, Floats]:
    """The crowd's confusion, and for each column the skill of its annotator."""
    n_votes = totals.sum(axis=1)
    # This is the posterior mean under a Beta(2, 1) prior.
    accuracy = (n_right.sum() + 2) / (n_votes.sum() + 3)
    crowd = _crowd_confusion(design, by_label, accuracy)

    def odds_of_being_right(hits: Floats) -> Floats:
        smoothed_hits = hits + SKILL_PRIOR_STRENGTH * accuracy
        smoothed_misses = n_votes - hits + SKILL_PRIOR_STRENGTH * (1 - accuracy)
        return np.asarray(smoothed_hits / smoothed_misses)

    # Skill is the odds ratio between an annotator and the crowd, on the annotator's own items.
    skill = odds_of_being_right(n_right) / odds_of_being_right(totals @ crowd.diagonal())
    return crowd, skill[design.annotator, None]


def _crowd_confusion(design: Design, by_label: Floats, accuracy: float) -> Floats:
    """P(vote | true label) for everyone together, as votes by true labels."""
    prior_mean = np.full((design.n_labels, design.n_labels), (1 - accuracy) / (design.n_labels - 1))
    np.fill_diagonal(prior_mean, accuracy)
    smoothed = by_label + CROWD_PRIOR_STRENGTH * prior_mean
    return np.asarray(smoothed / smoothed.sum(axis=0))
