"""Expectation-maximisation (EM) for the latent class models of the rules.

Each item belongs to one latent class, and each class to one label. Votes are independent given the
class, so the E-step is the same in every model:

    P(class | the item's votes) ∝ P(class) * product over its votes of P(vote | class)

A model supplies the M-step, which estimates the two terms on the right from expected counts.
"""

from collections.abc import Callable

import numpy as np

from aggregation.rules.design import Design
from aggregation.rules.votes import Floats, Shares

MAX_ITERATIONS = 60
TOLERANCE = 0.001
BLOCK_CELLS = 2**15  # A block of this size fits in the processor's cache.

# Columns by a run of classes. With many labels, a table of all the classes would not fit in memory.
ByClasses = Callable[[slice], Floats]
# It takes the expected votes and the expected items of each class. It returns log P(vote | class)
# and log P(class). The latter may be off by a constant.
MStep = Callable[[ByClasses, Floats], tuple[ByClasses, Floats]]


def fit_by_em(
    design: Design,
    posterior: Floats,
    m_step: MStep,
    *,
    iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
) -> Shares:
    """The posterior of each label, for each of the design's patterns.

    `posterior` is the one to start from, as patterns by classes. Each label has the same number of
    classes, and they are consecutive. It may be overwritten.

    EM stops when the labels' probabilities move by less than `tolerance` in all, on the average
    item. The largest move would be a poor test: among a million items, one is always still moving.
    """
    classes_per_label = posterior.shape[1] // design.n_labels
    label_of_class = np.arange(design.n_labels).repeat(classes_per_label)
    ruled_out = np.where(design.known_labels[:, None] == label_of_class, 0, -np.inf)
    times_seen = design.items_of_pattern.astype(np.float64)
    of_labels = _sum_classes(posterior.T, design.n_labels)
    runs = design.runs_of(posterior.shape[1])
    for _ in range(iterations):
        log_vote, log_prior = m_step(
            _expected_votes(design, posterior), design.expected_items(posterior)
        )
        # This array holds the log likelihood until Bayes' rule is applied to it.
        if len(runs) == 1:
            del posterior  # Frees its memory before an array of the same size is made.
            posterior = np.asarray(design.matrix @ log_vote(runs[0]))
        else:
            for classes in runs:
                posterior[:, classes] = np.asarray(design.matrix @ log_vote(classes))
        posterior[design.known_patterns] += ruled_out
        previous = of_labels
        of_labels = _apply_bayes_rule(posterior, log_prior, design.n_labels)
        previous -= of_labels
        # With `@`, BLAS would start threads that keep every core busy between iterations.
        moved = np.einsum("kp,p->", np.abs(previous, out=previous), times_seen)
        del previous
        if moved < tolerance * times_seen.sum():
            break
    return np.ascontiguousarray(of_labels.T)


def _expected_votes(design: Design, posterior: Floats) -> ByClasses:
    """Where all the classes make one run, its table is worked out only once."""
    if len(design.runs_of(posterior.shape[1])) > 1:
        return lambda classes: design.expected_votes(posterior[:, classes])
    counts = design.expected_votes(posterior)
    return lambda _: counts


def _apply_bayes_rule(table: Floats, log_prior: Floats, n_labels: int) -> Floats:
    """Turn a table of log likelihoods, as patterns by classes, into posteriors in place.

    It returns the posterior of each label, as labels by patterns.
    """
    n_patterns, n_classes = table.shape
    of_labels = np.empty((n_labels, n_patterns))
    step = max(BLOCK_CELLS // n_classes, 1)
    for start in range(0, n_patterns, step):
        rows = slice(start, start + step)
        # numpy is slow along a short last axis, so each block is transposed while it is worked on.
        block = table[rows].T.copy()
        block += log_prior[:, None]
        block -= block.max(axis=0)
        np.exp(block, out=block)
        block /= block.sum(axis=0)
        table[rows] = block.T
        of_labels[:, rows] = _sum_classes(block, n_labels)
    return of_labels


def _sum_classes(posterior: Floats, n_labels: int) -> Floats:
    """From classes by patterns to labels by patterns."""
    n_classes, n_patterns = posterior.shape
    return np.asarray(posterior.reshape(n_labels, n_classes // n_labels, n_patterns).sum(axis=1))
