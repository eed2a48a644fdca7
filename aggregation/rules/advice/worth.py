"""Learns from people's votes which models deserve a hearing, and how many votes they are worth."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, xlogy

from aggregation.rules.advice.forecast import forecast_out_of_fold
from aggregation.rules.votes import UNKNOWN, Codes, Shares, to_shares

FEWEST_ITEMS = 30
LEAST_Z = 2.0
# Both are in votes, by the number of models behind the advice, and rise evenly in between.
# Anything above the ceiling did harm on real votes: the fit counts a careless vote like any other.
CEILING = {1: 1.2, 6: 2.0}
# Until overlap shows its worth, one model cannot overrule one person, who may be an expert.
ASSUMED = {1: 0.8, 6: 2.0}
LEAST_STRENGTH = 0.02
STEPS = 60  # Of the grid between the two, on which the strength is looked for.


@dataclass(frozen=True)
class Worth:
    heeded: tuple[int, ...]
    """The models whose answers say something of people's votes."""
    strength: float
    """How many votes they weigh together."""
    overlap: int
    """Their items with two or more votes, from which the strength was learned."""


def worth_of(answers: Codes, counts: Codes) -> Worth:
    """`answers` is items by models, and `counts` items by labels. Every item has a vote."""
    shares = to_shares(counts)
    heeded = [model for model in range(answers.shape[1]) if _informs(answers[:, model], shares)]
    if not heeded:
        return Worth((), strength=0, overlap=0)
    n_answers = (answers[:, heeded] != UNKNOWN).sum(axis=1)
    is_answered = n_answers > 0
    forecasts = forecast_out_of_fold(answers[is_answered][:, heeded], shares[is_answered])
    counts = counts[is_answered]
    overlaps = counts.sum(axis=1) > 1
    strength = _strength(forecasts[overlaps], counts[overlaps], n_answers[is_answered].mean())
    return Worth(tuple(heeded), strength, overlap=int(overlaps.sum()))


def _informs(answers: Codes, shares: Shares) -> bool:
    """Whether one model forecasts unseen votes clearly better than the labels' frequencies do."""
    shares, answers = shares[answers != UNKNOWN], answers[answers != UNKNOWN, None]
    if len(answers) < FEWEST_ITEMS or (answers == answers[0]).all():
        return False
    with_it = forecast_out_of_fold(answers, shares)
    without_it = forecast_out_of_fold(np.full_like(answers, UNKNOWN), shares)
    gains = xlogy(shares, with_it / without_it).sum(axis=1)
    return bool(gains.mean() > LEAST_Z * gains.std() / np.sqrt(len(gains)))


def _strength(forecasts: Shares, counts: Codes, n_models: float) -> float:
    """The posterior mode of s, where an item's votes are Dirichlet-multinomial around s * forecast.

    It is low where people agree with each other against the forecast. Items with one vote cannot
    show that, so the prior decides for them: log s ~ Normal(log assumed, 1).
    """
    ceiling, assumed = (np.interp(n_models, [*of], [*of.values()]) for of in (CEILING, ASSUMED))
    strengths = np.geomspace(LEAST_STRENGTH, ceiling, STEPS)
    n_votes, means, chosen = counts.sum(axis=1), forecasts[counts > 0], counts[counts > 0]

    def log_posterior(strength: float) -> float:
        of_labels = gammaln(strength * means + chosen) - gammaln(strength * means)
        of_items = gammaln(strength + n_votes) - gammaln(strength)
        return float(of_labels.sum() - of_items.sum() - np.log(strength / assumed) ** 2 / 2)

    return float(max(strengths, key=log_posterior))
