"""How likely each pair's label is to be wrong."""

import numpy as np

from aggregation.rules.advice import advice_on
from aggregation.rules.auto import ensemble
from aggregation.rules.auto.difficulty import difficulty_model
from aggregation.rules.design import Design
from aggregation.rules.votes import UNKNOWN, Floats, Shares, Votes, last_leader


def doubt(votes: Votes) -> Floats:
    """For each item, the posterior probability of the labels that `auto` did not choose.

    The votes' labels are a task's sides. An item with a known answer has no doubt.

    With two sides the posterior is that of the difficulty model alone, which knows that annotators
    err together on a hard pair; where it disagrees with `auto`, doubt is above a half. With more
    sides there is no such model and the others are too sure, so `auto`'s own probabilities serve.

    The advice of `votes.models` can lower a doubt, and never raises one.
    """
    doubts = np.full(votes.n_items, 1 - 1 / votes.n_labels)
    if len(votes.item):
        shares, posterior = _shares_and_posterior(votes)
        found = _against_leader(shares, posterior)
        if votes.models is not None:
            advice = advice_on(votes, votes.models)
            advised = advice.added_to(shares, votes), advice.as_evidence(posterior, votes)
            found = np.minimum(found, _against_leader(*advised))
        doubts = np.where(votes.counts.any(axis=1), found, doubts)
    doubts[votes.known != UNKNOWN] = 0
    return doubts


def _shares_and_posterior(votes: Votes) -> tuple[Shares, Shares]:
    design = Design(votes)
    by_difficulty = difficulty_model(design) if votes.n_labels == 2 else None
    shares = design.for_items(ensemble(design, by_difficulty))
    return shares, shares if by_difficulty is None else design.for_items(by_difficulty)


def _against_leader(shares: Shares, posterior: Shares) -> Floats:
    is_other = np.arange(shares.shape[1]) != last_leader(shares)[0][:, None]
    return np.asarray(posterior.sum(axis=1, where=is_other))
