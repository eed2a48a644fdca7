"""Finds annotators who worked well and then began to guess, which their totals would long hide.

This is a change-point test, and this project's own. For each boundary between two of an annotator's
units, it takes the likelihood ratio

    P(earlier answers | working) * P(later answers | guessing) / P(all the answers | working)

with working as in `guessing.py`. The largest ratio marks where the lapse began.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from quality.stats.arrays import Codes, Floats
from quality.stats.comparison import Comparison
from quality.stats.guessing import SkillLikelihoods

# This is higher than for all of someone's work, since every unit is a new chance of bad luck.
RATIO_NEEDED = 10_000


@dataclass(frozen=True)
class Lapse:
    """The units since someone began to guess."""

    units: slice
    log_ratio: float


def find_lapse(comparison: Comparison, likelihoods: SkillLikelihoods, person: int) -> Lapse | None:
    """This person's latest units, if they are likely to be guesswork."""
    units = comparison.units_of(person)
    if units.stop - units.start < 2:
        return None
    # Entry n of each cumulative sum covers the newest n + 1 units, and the last covers them all.
    working = np.flip(likelihoods.working[:, units], axis=1).cumsum(axis=1)
    label_counts = np.flip(comparison.answered[units], axis=0).cumsum(axis=0)
    throughout, lately = working[:, -1:], working[:, :-1]
    log_ratio = (
        np.logaddexp.reduce(throughout - lately)
        + _log_likelihood_of_guesses(label_counts[:-1])
        - np.logaddexp.reduce(throughout)
    )
    if log_ratio.max() < np.log(RATIO_NEEDED):
        return None
    n_guessed_units = int(log_ratio.argmax()) + 1
    return Lapse(slice(units.stop - n_guessed_units, units.stop), float(log_ratio.max()))


def _log_likelihood_of_guesses(label_counts: Codes) -> Floats:
    """For each row of counts, the log probability of such a sequence of guesses.

    Half of all guessers click uniformly at random. The others have a distribution of their own,
    which is integrated out under Jeffreys' prior, a Dirichlet with pseudo-counts of 1/2.
    """
    n_labels, totals = label_counts.shape[1], label_counts.sum(axis=1)
    if_uniform = -totals * np.log(n_labels)
    if_biased = (gammaln(label_counts + 0.5) - gammaln(0.5)).sum(axis=1)
    if_biased += gammaln(n_labels / 2) - gammaln(totals + n_labels / 2)
    return np.asarray(np.logaddexp(if_uniform, if_biased) - np.log(2))
