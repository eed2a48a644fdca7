"""Buys votes as a batch would, from a simulated crowd or from the records of a real one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from aggregation.adaptive.doubt import doubt
from aggregation.adaptive.rounds import plan_round
from aggregation.rules.votes import UNKNOWN, Codes, Rule, Votes, leaders
from annotation.defaults import FIRST_QUOTA
from annotation.planning.quotas import DEFAULT_MOST_JUDGMENTS
from labeljury.simulation.perception import draw_perception, draw_signals

ANNOTATORS = 28
ROOM, HIDDEN_TESTS = 18, 2
UNITS_WITH_TESTS = 32
OPENING_WAVES = 12


@dataclass(frozen=True)
class Crowd:
    """What every annotator would answer, so that all methods are compared on the same answers.

    Annotators come to a speech in turn, and one who takes a unit of it takes the round's others.
    """

    truth: Codes  # Speeches by questions: the claims, then the material for hidden tests.
    annotators: Codes  # Speeches by turns.
    answers: Codes  # Speeches by turns by questions.
    n_claims: int


def simulated_crowd(*, seed: int, n_speeches: int, n_claims: int) -> Crowd:
    rng = np.random.default_rng(seed)
    perception = draw_perception(rng, ANNOTATORS)
    n_questions = n_claims + HIDDEN_TESTS * UNITS_WITH_TESTS
    signals = draw_signals(rng, n_speeches * n_questions).reshape(n_speeches, n_questions)
    annotators = rng.random((n_speeches, ANNOTATORS)).argsort(axis=1)
    side_by_side = np.broadcast_arrays(annotators[:, :, None], signals[:, None, :])
    answers = perception.says_positive(rng, *side_by_side)
    return Crowd((signals > 0).astype(np.intp), annotators, answers.astype(np.intp), n_claims)


def recorded_crowd(folder: Path, *, seed: int) -> Crowd:
    """Each item is a speech with one claim and no tests. Items and votes come in random order."""
    votes = pd.read_csv(folder / "labels.csv").sample(frac=1, random_state=seed)
    gold = pd.read_csv(folder / "gold.csv", index_col="item")["label"]
    gold = gold.sample(frac=1, random_state=seed)
    labels = pd.Index(sorted(gold.unique()))
    votes["annotator"] = pd.factorize(votes["annotator"], sort=True)[0]
    votes["label"] = labels.get_indexer(votes["label"])
    votes["turn"] = votes.groupby("item").cumcount()
    turns = votes.pivot(index="item", columns="turn").loc[gold.index].astype(np.intp)
    return Crowd(
        truth=labels.get_indexer(gold)[:, None],
        annotators=turns["annotator"].to_numpy(),
        answers=turns["label"].to_numpy()[:, :, None],
        n_claims=1,
    )


class Campaign:
    """The votes bought so far."""

    def __init__(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self.paid_units = 0
        self.asked = np.zeros(crowd.answers.shape, dtype=bool)
        self.turns_taken = np.zeros(len(crowd.truth), dtype=np.intp)
        self._next_test = np.full_like(self.turns_taken, crowd.n_claims)

    def buy(self, speech: int, groups: list[list[int]], quota: int) -> None:
        """A unit for each group, judged by annotators who have not seen the speech.

        Annotators and hidden tests are taken for as long as they last.
        """
        first_turn, first_test = self.turns_taken[speech], self._next_test[speech]
        by_turn = self.asked[speech, first_turn : first_turn + quota]
        by_turn[:, np.concatenate(groups)] = True
        by_turn[:, first_test : first_test + HIDDEN_TESTS * len(groups)] = True
        self._next_test[speech] += HIDDEN_TESTS * len(groups)
        self.turns_taken[speech] += len(by_turn)
        self.paid_units += len(by_turn) * len(groups)

    def open(self, speeches: Codes, quota: int) -> None:
        claims = np.arange(self.crowd.n_claims)
        groups = [group.tolist() for group in np.array_split(claims, -(-len(claims) // ROOM))]
        for speech in speeches:
            self.buy(speech, groups, quota)

    def votes(self) -> tuple[Votes, Codes]:
        """Also each item's number, as speeches by claims; it means nothing before a first vote."""
        crowd = self.crowd
        speech, turn, question = np.nonzero(self.asked)
        is_item = self.asked.any(axis=1)
        number = is_item.cumsum().reshape(is_item.shape) - 1
        known = np.where(np.arange(is_item.shape[1]) < crowd.n_claims, UNKNOWN, crowd.truth)
        annotator, annotators = pd.factorize(crowd.annotators[speech, turn], sort=True)
        votes = Votes(
            item=number[speech, question],
            annotator=annotator,
            label=crowd.answers[self.asked],
            item_ids=pd.RangeIndex(is_item.sum()),
            n_annotators=len(annotators),
            n_labels=2,
            known=known[is_item],
        )
        return votes, number[:, : crowd.n_claims]

    def accuracy(self, rule: Rule) -> float:
        """A tie counts as half right."""
        votes, number = self.votes()
        leading = leaders(rule(votes))
        credit = leading / leading.sum(axis=1, keepdims=True)
        return float(credit[number, self.crowd.truth[:, : self.crowd.n_claims]].mean())


def fixed_campaign(crowd: Crowd, quota: int) -> Campaign:
    campaign = Campaign(crowd)
    campaign.open(np.arange(len(crowd.truth)), quota)
    return campaign


def adaptive_campaign(crowd: Crowd, threshold: float) -> Campaign:
    """Speeches finish their first round in waves, a few at first, with a refresh after each.

    Every refresh looks again at every speech that has begun, until one buys nothing.
    """
    campaign = Campaign(crowd)
    n_speeches, n_turns = crowd.annotators.shape
    wave_of = (OPENING_WAVES * np.sqrt(np.arange(n_speeches) / n_speeches)).astype(int)
    wave, paid_before = 0, -1
    while wave < OPENING_WAVES or campaign.paid_units > paid_before:
        campaign.open(np.flatnonzero(wave_of == wave), FIRST_QUOTA)
        paid_before = campaign.paid_units
        votes, number = campaign.votes()
        doubts, n_votes = doubt(votes), votes.counts.sum(axis=1)
        for speech in np.flatnonzero(wave_of <= wave):
            planned = plan_round(
                doubts=doubts[number[speech]],
                n_votes=n_votes[number[speech]],
                room=ROOM,
                most_judgments=min(DEFAULT_MOST_JUDGMENTS, n_turns),
                threshold=threshold,
            )
            if planned.groups:
                campaign.buy(speech, planned.groups, planned.quota)
        wave += 1
    return campaign
