"""An item response model for two labels, in which some items are hard for everyone.

    P(annotator j votes for label 1 on item i) = logistic(skill[j] * clarity[i] + bias[j])

An item's clarity is its latent class, one of eight fixed values. The sign is the item's label, and
the size says how easy the item is. The priors are skill ~ Normal(1.2, 1) and bias ~ Normal(0, 1).
Each M-step moves both toward their posterior mode by Newton's method.

The logistic form is the usual one of item response theory. The values of clarity and the priors are
this project's own.
"""

import numpy as np
from scipy.special import expit, log_expit

from aggregation.rules.auto.priors import PSEUDO_ITEMS
from aggregation.rules.design import Design
from aggregation.rules.em import ByClasses, fit_by_em
from aggregation.rules.votes import Floats, Shares

EASINESS = np.array([0.35, 1.1, 2, 3.5])
CLARITY = np.concatenate([-EASINESS, EASINESS])
PRIOR_MEAN_SKILL = 1.2
NEWTON_STEPS = 2


def difficulty_model(design: Design) -> Shares:
    """The posterior of each label, for each of the design's patterns."""
    skill: Floats = np.full((design.n_annotators, 1), PRIOR_MEAN_SKILL)
    bias: Floats = np.zeros((design.n_annotators, 1))
    is_for_one = design.label[:, None] == 1

    def m_step(expected: ByClasses, class_sizes: Floats) -> tuple[ByClasses, Floats]:
        nonlocal skill, bias
        counts = expected(slice(None))
        trials = design.sum_by_annotator(counts)
        successes = design.sum_by_annotator(np.where(is_for_one, counts, 0))
        for _ in range(NEWTON_STEPS):
            logits = skill * CLARITY + bias
            skill += _newton_step(logits, trials, successes, CLARITY, skill - PRIOR_MEAN_SKILL)
            logits = skill * CLARITY + bias
            bias += _newton_step(logits, trials, successes, np.ones_like(CLARITY), bias)
            # A bias that everyone shares cannot be told from a shift of the items.
            bias -= bias.mean()
        logits = (skill * CLARITY + bias)[design.annotator]
        log_vote = log_expit(np.where(is_for_one, logits, -logits))
        return lambda classes: log_vote[:, classes], np.log(
            class_sizes + PSEUDO_ITEMS / len(CLARITY)
        )

    # At the start, each label's share is spread evenly over its classes.
    return fit_by_em(design, design.start.repeat(len(EASINESS), axis=1) / len(EASINESS), m_step)


def _newton_step(
    logits: Floats, trials: Floats, successes: Floats, slope: Floats, above_prior_mean: Floats
) -> Floats:
    """One step, of at most 1, for a parameter that enters the logits with this slope.

    The objective is the binomial log likelihood plus the log of a normal prior with variance 1.
    """
    chance = expit(logits)
    gradient = ((successes - trials * chance) * slope).sum(axis=1, keepdims=True) - above_prior_mean
    curvature = (trials * chance * (1 - chance) * slope**2).sum(axis=1, keepdims=True) + 1
    return np.asarray(np.clip(gradient / curvature, -1, 1))
