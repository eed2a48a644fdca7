"""The default rule, which is this project's own: an ensemble of three latent class models.

    probability = 2/3 * (median of the models' posteriors, normalised) + 1/3 * vote share

Each model has data on which it goes badly wrong, and choosing among them by fit does not carry
over from one data set to the next. The median follows whichever two agree. The difficulty model
needs two labels, so with more labels the median is the mean of the other two models.
"""

import numpy as np

from aggregation.rules.auto.difficulty import difficulty_model
from aggregation.rules.auto.pooled_confusion import pooled_confusion_model
from aggregation.rules.auto.subtypes import subtypes_model
from aggregation.rules.design import Design
from aggregation.rules.votes import Shares, Votes, to_shares

# The models take votes to be more independent than they are, and so they are overconfident.
WEIGHT_OF_VOTE_SHARES = 1 / 3


def auto(votes: Votes) -> Shares:
    design = Design(votes)
    if votes.n_labels == 1 or len(votes.item) == 0:
        return design.for_items(design.start)
    by_difficulty = difficulty_model(design) if votes.n_labels == 2 else None
    return design.for_items(ensemble(design, by_difficulty))


def ensemble(design: Design, by_difficulty: Shares | None) -> Shares:
    """`auto` for each pattern, given the posterior of the difficulty model if there is one."""
    posteriors = [pooled_confusion_model(design), subtypes_model(design)]
    if by_difficulty is not None:
        posteriors.append(by_difficulty)
    median = to_shares(np.median(posteriors, axis=0))
    return median + WEIGHT_OF_VOTE_SHARES * (design.start - median)
