"""Adaptive quotas against a majority of 7, on the recorded votes for real speeches.

The votes are those of IBM's crowd annotators, in IBM Debater's Recorded Debating Dataset (Mirkin et
al., EMNLP 2018; Orbach et al., EMNLP 2019). There is no gold, so three of each pair's ten votes are
held out, and a label is scored by its agreement with their majority.
"""

import argparse
import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aggregation.adaptive.doubt import doubt
from aggregation.adaptive.rounds import Round, plan_round
from aggregation.rules.auto import auto
from aggregation.rules.majority import majority
from aggregation.rules.votes import UNKNOWN, Codes, Rule, Votes, leaders
from annotation.defaults import FIRST_QUOTA
from annotation.planning.quotas import USUAL_QUOTAS
from benchmarks.adaptive_campaigns import ROOM
from benchmarks.public_votes import FOLDER

USUAL_QUOTA = USUAL_QUOTAS["crowd"]
HELD_OUT = 3
RECORDED = USUAL_QUOTA + HELD_OUT
SMALLER_QUOTAS = (5, 3)
ALL = slice(None)


@dataclass(frozen=True)
class Shuffle:
    """The recorded votes in one random order. A vote of 1 is for mentioned."""

    speeches: list[Codes]  # The numbers of each speech's pairs.
    answers: Codes  # Pairs by votes. They are bought from the left, and the last are held out.
    annotators: Codes  # Pairs by votes.


def read_pairs(path: Path) -> pd.DataFrame:
    """Each pair's speech and votes for mentioned, of the speeches with ten on every pair."""
    counts = pd.read_csv(path)
    counts["mentioned"] = counts["explicit"] + counts["implicit"]
    has_all_votes = counts["mentioned"] + counts["no_mention"] == RECORDED
    is_kept = has_all_votes.groupby(counts["speech_id"]).transform("all")
    return counts.loc[is_kept, ["speech_id", "mentioned"]]


def shuffled(pairs: pd.DataFrame, *, seed: int) -> Shuffle:
    """The records do not say who voted, so the nth vote of every pair is the nth annotator's.

    The shuffle makes these annotators alike, so the model finds no skill to weigh them by.
    """
    in_order = np.arange(RECORDED) < pairs[["mentioned"]].to_numpy()
    return Shuffle(
        speeches=[np.asarray(numbers) for numbers in pairs.groupby("speech_id").indices.values()],
        answers=np.random.default_rng(seed).permuted(in_order.astype(np.intp), axis=1),
        annotators=np.tile(np.arange(RECORDED), (len(pairs), 1)),
    )


def with_new_annotators_for_each_speech(shuffle: Shuffle) -> Shuffle:
    """The same votes, from people of whom the model sees too little to tell skill from luck."""
    annotators = shuffle.annotators.copy()
    for number, pairs in enumerate(shuffle.speeches):
        annotators[pairs] += number * RECORDED
    return replace(shuffle, annotators=annotators)


class Replay:
    """The votes bought so far, beginning with `quota` judgments of every unit."""

    def __init__(self, shuffle: Shuffle, *, quota: int) -> None:
        self.shuffle = shuffle
        self.n_votes = np.full(len(shuffle.answers), quota)
        self.first_units = np.array([math.ceil(len(pairs) / ROOM) for pairs in shuffle.speeches])
        self.paid_units = quota * self.first_units  # For each speech.

    def buy(self, speech: int, planned: Round) -> None:
        """A unit costs the same however few pairs it holds."""
        for group in planned.groups:
            self.n_votes[self.shuffle.speeches[speech][group]] += planned.quota
            self.paid_units[speech] += planned.quota

    def cost(self, speeches: NDArray[np.bool_] | slice = ALL) -> float:
        """What these speeches took, as a share of what the usual quota takes for them."""
        usual = USUAL_QUOTA * self.first_units[speeches].sum()
        return float(self.paid_units[speeches].sum() / usual)

    def votes(self) -> Votes:
        pair, turn = np.nonzero(np.arange(RECORDED) < self.n_votes[:, None])
        annotator, annotators = pd.factorize(self.shuffle.annotators[pair, turn], sort=True)
        return Votes(
            item=pair,
            annotator=annotator,
            label=self.shuffle.answers[pair, turn],
            item_ids=pd.RangeIndex(len(self.n_votes)),
            n_annotators=len(annotators),
            n_labels=2,
            known=np.full(len(self.n_votes), UNKNOWN),
        )

    def agreement(self, rule: Rule) -> float:
        """With the majority of the held-out votes. A tie counts as half right."""
        if self.n_votes.max() > RECORDED - HELD_OUT:
            raise ValueError("Held-out votes were bought, so they cannot score the labels.")
        is_mentioned = self.shuffle.answers[:, -HELD_OUT:].mean(axis=1) > 0.5
        leading = leaders(rule(self.votes()))
        credit = leading / leading.sum(axis=1, keepdims=True)
        return float(np.where(is_mentioned, credit[:, 1], credit[:, 0]).mean())


def adaptive_replay(shuffle: Shuffle, *, most_judgments: int) -> Replay:
    """Every refresh looks again at every speech, until one buys nothing."""
    replay = Replay(shuffle, quota=FIRST_QUOTA)
    paid_before = 0
    while replay.paid_units.sum() > paid_before:
        paid_before = replay.paid_units.sum()
        doubts = doubt(replay.votes())
        for speech, pairs in enumerate(shuffle.speeches):
            planned = plan_round(
                doubts=doubts[pairs],
                n_votes=replay.n_votes[pairs],
                room=ROOM,
                most_judgments=most_judgments,
            )
            replay.buy(speech, planned)
    return replay


def measure(shuffle: Shuffle) -> dict[str, float]:
    """Each figure by its name, as a share."""
    adaptive = adaptive_replay(shuffle, most_judgments=USUAL_QUOTA)
    strangers = with_new_annotators_for_each_speech(shuffle)
    runs: dict[str, tuple[Replay, Rule]] = {
        f"Majority of {USUAL_QUOTA}": (Replay(shuffle, quota=USUAL_QUOTA), majority),
        f"Adaptive up to {USUAL_QUOTA}": (adaptive, auto),
        **{f"Majority of {n}": (Replay(shuffle, quota=n), majority) for n in SMALLER_QUOTAS},
        f"Adaptive up to {USUAL_QUOTA}, new annotators for each speech": (
            adaptive_replay(strangers, most_judgments=USUAL_QUOTA),
            auto,
        ),
    }
    figures = {}
    for name, (replay, rule) in runs.items():
        figures[f"{name}: agreement"] = replay.agreement(rule)
        figures[f"{name}: cost"] = replay.cost()
    is_long = adaptive.first_units > 1
    for kind, speeches in {"one unit": ~is_long, "several units": is_long}.items():
        if speeches.any():
            name = f"Adaptive up to {USUAL_QUOTA}, the {speeches.sum()} speeches of {kind}"
            figures[f"{name}: cost"] = adaptive.cost(speeches)
    # This buys the held-out votes too, so it has a cost but no score.
    all_votes = adaptive_replay(shuffle, most_judgments=RECORDED)
    figures[f"Adaptive up to {RECORDED}: cost"] = all_votes.cost()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=FOLDER.with_name("debates"))
    parser.add_argument("--shuffles", type=int, default=4)
    options = parser.parse_args()
    if not (options.data / "votes.csv").is_file():
        parser.error(f"{options.data} has no votes.csv. Set SHARED_DATA or --data.")
    if options.shuffles < 1:
        parser.error("--shuffles must be at least 1.")
    pairs = read_pairs(options.data / "votes.csv")
    if pairs.empty:
        parser.error(f"No speech in {options.data} has {RECORDED} votes on every pair.")

    print(f"{pairs['speech_id'].nunique()} speeches, {len(pairs):,} pairs")
    figures = pd.DataFrame([measure(shuffled(pairs, seed=s)) for s in range(options.shuffles)])
    for name, shares in figures.items():
        print(f"{name} {shares.mean():.1%} ({shares.min():.1%} to {shares.max():.1%})")


if __name__ == "__main__":
    main()
