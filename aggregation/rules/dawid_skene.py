"""The Dawid-Skene model, in which each annotator has a confusion matrix.

A. P. Dawid and A. M. Skene (1979), "Maximum Likelihood Estimation of Observer Error-Rates Using
the EM Algorithm", Applied Statistics 28(1), 20-28.

With n[j, k, l] the expected number of annotator j's votes for l on items whose true label is k, K
labels and a pseudo-count a, the M-step is:

    P(j votes l | true label k) = (n[j, k, l] + a) / (sum over l of n[j, k, l] + K * a)
    P(true label k)             ∝ expected number of items with label k + a

The pseudo-count is this project's addition. It keeps every logarithm finite.
"""

import numpy as np

from aggregation.rules.design import Design
from aggregation.rules.em import MAX_ITERATIONS, TOLERANCE, ByClasses, fit_by_em
from aggregation.rules.votes import Floats, Shares, Votes

PSEUDO_COUNT = 0.01


def dawid_skene(
    votes: Votes, *, iterations: int = MAX_ITERATIONS, tolerance: float = TOLERANCE
) -> Shares:
    design = Design(votes)

    def m_step(expected: ByClasses, class_sizes: Floats) -> tuple[ByClasses, Floats]:
        def log_confusion(labels: slice) -> Floats:
            counts = expected(labels)
            totals = design.sum_by_annotator(counts) + PSEUDO_COUNT * design.n_labels
            return np.log((counts + PSEUDO_COUNT) / totals[design.annotator])

        return log_confusion, np.log(class_sizes + PSEUDO_COUNT)

    posterior = fit_by_em(
        design, design.start.copy(), m_step, iterations=iterations, tolerance=tolerance
    )
    return design.for_items(posterior)
