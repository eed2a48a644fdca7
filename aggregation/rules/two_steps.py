"""Decides a task's labels: first positive or not, and then the label within that side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aggregation.rules.votes import UNKNOWN, Rule, Shares, Votes, last_leader
from annotation.task.definition import Task


def decide_in_two_steps(votes: Votes, rule: Rule, task: Task) -> pd.DataFrame:
    """`label`, `confidence`, `tie` and each `p_KEY`, from votes coded as in `task.answer_keys`.

    No coin is tossed: a tie between the sides is positive, and one within a side goes to the label
    listed last. `task.any_positive` votes in the first step alone, and an item with no finer vote
    keeps it. Without a positive label there is one side, and so one step.
    """
    codes = {key: code for code, key in enumerate(task.answer_keys)}
    sides = [keys for keys in (task.negative_keys, task.positive_keys) if keys]
    first = _step(votes, rule, [int(task.is_positive(key)) for key in codes])
    side, tie = last_leader(first)
    label = np.zeros(votes.n_items, np.intp)
    shares = np.zeros((votes.n_items, len(codes)))
    is_coarse = _stays_coarse(votes, task)
    for number, keys in enumerate(sides):
        second = _step(votes, rule, [keys.index(key) if key in keys else UNKNOWN for key in codes])
        place, is_tied = last_leader(second)
        of_side, has_won = np.array([codes[key] for key in keys]), side == number
        label[has_won] = of_side[place[has_won]]
        shares[:, of_side] = first[:, [number]] * second
        tie |= has_won & is_tied & ~is_coarse
    if task.any_positive:
        coarse = codes[task.any_positive.key]
        for key in task.positive_keys:
            shares[is_coarse, codes[key]] = np.nan
        shares[:, coarse] = first[:, 1]
        label[is_coarse & (side == 1)] = coarse
    decided = {"label": label, "confidence": shares[np.arange(len(label)), label], "tie": tie}
    return pd.DataFrame(decided | {f"p_{key}": shares[:, codes[key]] for key in task.keys})


def _stays_coarse(votes: Votes, task: Task) -> NDArray[np.bool_]:
    """For each item, whether a positive label is left as `any_positive`, without a second step."""
    if task.any_positive is None:
        return np.zeros(votes.n_items, bool)
    counts = dict(zip(task.answer_keys, votes.counts.T, strict=True))
    has_fine_vote = np.any([counts[key] for key in task.positive_keys], axis=0)
    has_coarse_vote = counts[task.any_positive.key] > 0
    if has_coarse_vote.any() and not has_fine_vote.any():
        # This includes a claim that a model finds positive although nobody marked it so.
        return np.ones(votes.n_items, bool)
    return np.asarray(has_coarse_vote & ~has_fine_vote)


def _step(votes: Votes, rule: Rule, choices: Sequence[int]) -> Shares:
    """The rule's shares of the choices that the labels stand for. An `UNKNOWN` one has no vote."""
    return rule(votes.recoded(choices)) if max(choices) else np.ones((votes.n_items, 1))
