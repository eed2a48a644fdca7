"""Labels a campaign's items from the answers that are not set aside."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aggregation.rules import decide
from aggregation.rules.votes import UNKNOWN
from aggregation.vote_files import CodedVotes
from annotation.task.paper import MENTIONED, NO_MENTION
from annotation.task.shipped import CLAIMS
from quality.stats.arrays import Flags


def label_items(
    coded: CodedVotes, counted: Flags, *, method: str, positive: list[str] | None
) -> pd.DataFrame:
    """A row for each item. One with no counted answer is labelled by the majority of the rest."""
    votes = coded.votes
    n_counted = np.bincount(votes.item[counted], minlength=votes.n_items)
    labels = _decide(coded, np.ones_like(counted), "majority", positive)
    if counted.any():
        labels = _decide(coded, counted, method, positive).mask(pd.Series(n_counted == 0), labels)
    is_known = votes.known != UNKNOWN
    label = coded.labels.take(np.where(is_known, votes.known, labels["label"]))
    table = pd.DataFrame(
        {
            "item": votes.item_ids,
            "label": label,
            "confidence": labels["confidence"].mask(is_known, 1.0),
            "tie": labels["tie"] & ~is_known,
            "source": np.select([is_known, n_counted > 0], ["test", "votes"], "set_aside"),
            "counted": n_counted,
        }
    )
    return table.assign(positive=label.isin(positive)) if positive else table


def _decide(
    coded: CodedVotes, chosen: Flags, method: str, positive: list[str] | None
) -> pd.DataFrame:
    votes = coded.votes.only(chosen)
    is_positive = coded.labels.isin(positive or ())
    if not is_positive.any() or is_positive.all():
        return decide(votes, method, two_steps=coded.two_steps)

    # As on the server: positive or not, and then which label of that class.
    side = np.where(
        is_positive, CLAIMS.answer_keys.index(MENTIONED), CLAIMS.answer_keys.index(NO_MENTION)
    )
    known = np.where(votes.known == UNKNOWN, UNKNOWN, side[votes.known])
    in_classes = replace(
        votes, label=side[votes.label], n_labels=len(CLAIMS.answer_keys), known=known
    )
    first = decide(in_classes, method, two_steps=True)
    won = first["label"].to_numpy()
    agreeing = votes.only(in_classes.label == won[votes.item])
    second = decide(agreeing, "majority", two_steps=coded.two_steps)
    # A rule may choose a class that nobody voted for, and then its commonest label stands in.
    has_votes, given = pd.Series(agreeing.counts.sum(axis=1) > 0), votes.counts.sum(axis=0) + 1
    commonest = ((side == won[:, None]) * given).argmax(axis=1)
    return pd.DataFrame(
        {
            "label": np.where(has_votes, second["label"], commonest),
            "confidence": first["confidence"] * second["confidence"].where(has_votes, 1),
            "tie": first["tie"] | (second["tie"] & has_votes),
        }
    )
