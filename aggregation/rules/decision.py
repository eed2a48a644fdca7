"""Turns a rule's shares into one label for each item."""

import hashlib

import numpy as np
import pandas as pd

from aggregation.rules.advice import Report, advised, ignore
from aggregation.rules.greedy_consensus import DEFAULT_TOLERANCE
from aggregation.rules.registry import rule_named
from aggregation.rules.two_steps import decide_in_two_steps
from aggregation.rules.votes import UNKNOWN, Votes, leaders
from annotation.errors import InputError
from annotation.task.shipped import CLAIMS


class NeedsKnownAnswersError(InputError):
    """The rule weighs annotators by tests, and these votes have none."""


def decide(
    votes: Votes,
    method: str,
    *,
    tolerance: int = DEFAULT_TOLERANCE,
    two_steps: bool = False,
    report: Report = ignore,
) -> pd.DataFrame:
    """`label` (a code), `confidence` and `tie`, with a row per item.

    Where the votes have `models`, it takes their advice, and reports its worth in each step.
    """
    rule = advised(rule_named(method, tolerance=tolerance), report)
    if method == "trust-weighted" and (votes.known[votes.item] == UNKNOWN).all():
        raise NeedsKnownAnswersError(
            "trust-weighted needs tests: give some items their right answer in a gold column of "
            "the votes, or choose another method."
        )
    if two_steps:
        return decide_in_two_steps(votes, rule, CLAIMS)[["label", "confidence", "tie"]]

    shares = rule(votes)
    leading = leaders(shares)
    n_leading = leading.sum(axis=1)
    tied = np.flatnonzero(n_leading > 1)
    label = leading.argmax(axis=1)
    # `choice` says which of an item's tied labels wins, counting from 0.
    if method == "greedy-consensus":
        # The greatest label wins, as it did when the item was locked.
        choice = n_leading[tied] - 1
    else:
        coins = np.array([_coin(item) for item in votes.item_ids[tied].tolist()])
        choice = coins % n_leading[tied]
    leaders_so_far = leading[tied].cumsum(axis=1)
    label[tied] = (leaders_so_far > choice[:, None]).argmax(axis=1)
    confidence = shares[np.arange(len(label)), label]
    return pd.DataFrame({"label": label, "confidence": confidence, "tie": n_leading > 1})


def _coin(item_id: object) -> int:
    """A number that is random across items, but the same for one item on every run and machine."""
    digest = hashlib.blake2b(str(item_id).encode(errors="replace"), digest_size=4).digest()
    return int.from_bytes(digest)
