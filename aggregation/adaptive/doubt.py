"""How likely each pair's label is to be wrong."""

import numpy as np

from aggregation.rules.auto import median_posterior, with_vote_shares
from aggregation.rules.auto.difficulty import difficulty_model
from aggregation.rules.design import Design
from aggregation.rules.votes import UNKNOWN, Floats, Votes, last_leader


def doubt(votes: Votes) -> Floats:
    """For each item, the posterior probability of the labels that `auto` did not choose.

    The votes' labels are a task's sides. An item with a known answer has no doubt.

    `auto`'s own probabilities are blended with the vote shares, and overstate doubt. With two sides
    the posterior is that of the difficulty model alone, which knows that annotators err together on
    a hard pair; where it disagrees with `auto`, doubt is above a half. With more sides it is that
    of `auto`'s other models.
    """
    doubts = np.full(votes.n_items, 1 - 1 / votes.n_labels)
    if len(votes.item):
        design = Design(votes)
        by_difficulty = difficulty_model(design) if votes.n_labels == 2 else None
        median = median_posterior(design, by_difficulty)
        posterior = median if by_difficulty is None else by_difficulty
        chosen, _ = last_leader(with_vote_shares(design, median))
        is_other = np.arange(votes.n_labels) != chosen[:, None]
        has_votes = votes.counts.any(axis=1)
        doubts[has_votes] = design.for_items(posterior.sum(axis=1, where=is_other))[has_votes]
    doubts[votes.known != UNKNOWN] = 0
    return doubts
