"""How likely each pair's label is to be wrong."""

import numpy as np

from aggregation.rules.auto import ensemble
from aggregation.rules.auto.difficulty import difficulty_model
from aggregation.rules.design import Design
from aggregation.rules.votes import UNKNOWN, Floats, Votes, last_leader


def doubt(votes: Votes) -> Floats:
    """For each item, the posterior probability of the labels that `auto` did not choose.

    The votes' labels are a task's sides. An item with a known answer has no doubt.

    With two sides the posterior is that of the difficulty model alone, which knows that annotators
    err together on a hard pair; where it disagrees with `auto`, doubt is above a half. With more
    sides there is no such model and the others are too sure, so `auto`'s own probabilities serve.
    """
    doubts = np.full(votes.n_items, 1 - 1 / votes.n_labels)
    if len(votes.item):
        design = Design(votes)
        by_difficulty = difficulty_model(design) if votes.n_labels == 2 else None
        shares = ensemble(design, by_difficulty)
        posterior = shares if by_difficulty is None else by_difficulty
        is_other = np.arange(votes.n_labels) != last_leader(shares)[0][:, None]
        has_votes = votes.counts.any(axis=1)
        doubts[has_votes] = design.for_items(posterior.sum(axis=1, where=is_other))[has_votes]
    doubts[votes.known != UNKNOWN] = 0
    return doubts
