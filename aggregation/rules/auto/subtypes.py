"""Enhanced Bayesian classifier combination (EBCC), in which annotators may err together.

Y. Li, B. Rubinstein and T. Cohn (2019), "Exploiting Worker Correlation for Label Aggregation in
Crowdsourcing", ICML, 3886-3895.

Each label k has subtypes m of item, and each annotator j has a row of a confusion matrix for each:

    P(k, m | votes) ∝ P(k) * P(m | k) * product over the votes of P(j votes l | k, m)

All three terms have Dirichlet priors, and the fit is mean-field variational inference. That is EM
in which the logarithm of a probability is replaced by its expectation under the Dirichlet:

    E[log p] = digamma(count + pseudo-count) - digamma(total of the counts and the pseudo-counts)

The authors start from random subtypes. This project starts from how clear an item's vote is, so
that every run gives the same result, and adds `PSEUDO_ITEMS` to their prior on the labels.
"""

import numpy as np
from scipy.special import digamma

from aggregation.rules.auto.priors import PSEUDO_ITEMS
from aggregation.rules.design import Design
from aggregation.rules.em import ByClasses, fit_by_em
from aggregation.rules.votes import Floats, Shares

SUBTYPES = 3
PSEUDO_VOTES_IF_RIGHT, PSEUDO_VOTES_IF_WRONG = 4.0, 1.0
PSEUDO_ITEMS_OF_SUBTYPE = 0.1 / SUBTYPES


def subtypes_model(design: Design) -> Shares:
    """The posterior of each label, for each of the design's patterns."""
    truth = np.arange(design.n_labels).repeat(SUBTYPES)
    pseudo_total = PSEUDO_VOTES_IF_RIGHT + PSEUDO_VOTES_IF_WRONG * (design.n_labels - 1)
    pseudo_items = design.expected_items(design.start) + PSEUDO_ITEMS

    def m_step(expected: ByClasses, class_sizes: Floats) -> tuple[ByClasses, Floats]:
        def log_vote(classes: slice) -> Floats:
            counts, is_right = expected(classes), design.label[:, None] == truth[classes]
            pseudo_votes = np.where(is_right, PSEUDO_VOTES_IF_RIGHT, PSEUDO_VOTES_IF_WRONG)
            log_totals = digamma(design.sum_by_annotator(counts) + pseudo_total)
            return np.asarray(digamma(counts + pseudo_votes) - log_totals[design.annotator])

        return log_vote, _expected_log_prior(class_sizes.reshape(-1, SUBTYPES), pseudo_items)

    return fit_by_em(design, _split_by_clarity(design.start), m_step)


def _expected_log_prior(subtype_sizes: Floats, pseudo_items: Floats) -> Floats:
    """E[log P(k)] + E[log P(m | k)] for each class, less a term that is the same for all."""
    label_sizes = subtype_sizes.sum(axis=1)
    log_label = digamma(label_sizes + pseudo_items)
    log_subtype = digamma(subtype_sizes + PSEUDO_ITEMS_OF_SUBTYPE)
    log_subtype_total = digamma(label_sizes + PSEUDO_ITEMS_OF_SUBTYPE * SUBTYPES)
    return np.ravel((log_label - log_subtype_total)[:, None] + log_subtype)


def _split_by_clarity(shares: Shares) -> Floats:
    """Divide each label's vote share among its subtypes.

    The subtypes stand for vote shares of 1/3, 2/3 and 1. Each gets a part in proportion to
    exp(-4.5 * distance²), a Gaussian kernel whose standard deviation is 1/3.
    """
    # The array is large, so each step overwrites it.
    parts = shares[:, :, None] - np.arange(1, SUBTYPES + 1) / SUBTYPES
    parts *= -4.5 * parts
    np.exp(parts, out=parts)
    parts *= (shares / np.einsum("iks->ik", parts))[:, :, None]
    return parts.reshape(len(shares), shares.shape[1] * SUBTYPES)
