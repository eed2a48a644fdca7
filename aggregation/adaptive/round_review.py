"""Decides, at each refresh, which pairs of an adaptive batch are asked about again."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from aggregation.adaptive.doubt import doubt
from aggregation.adaptive.rounds import Round, plan_round
from aggregation.labels.ballots import by_experts, code_votes, voting
from aggregation.labels.labelling import pairs_decided_by
from aggregation.models import Label
from annotation.models import Audience, Batch, Project, Scheme, Unit
from annotation.planning.hidden_tests import MaterialFinder
from annotation.planning.rounds import RoundReview
from annotation.planning.storing import PlannedUnit, asks_of
from annotation.serving.takers import Takers
from annotation.snapshots.snapshot import Snapshot


def live_adaptive_batches(project: Project) -> QuerySet[Batch]:
    return project.batches.filter(adaptive=True, state__in=Batch.LIVE).order_by("pk")


def review_round(
    batch: Batch,
    snapshot: Snapshot,
    takers: Takers,
    *,
    leased: Collection[int],
    advisers: pd.DataFrame | None,
) -> RoundReview:
    """Look again at every speech whose units are full, since the model moves with each vote.

    `leased` are the units that someone holds, and `advisers` those of `read_advisers`.
    """
    return _Reviewer(batch, snapshot, takers, leased, advisers).review()


class _Reviewer:
    def __init__(
        self,
        batch: Batch,
        snapshot: Snapshot,
        takers: Takers,
        leased: Collection[int],
        advisers: pd.DataFrame | None,
    ) -> None:
        self._batch, self._snapshot, self._takers, self._leased = batch, snapshot, takers, leased
        self._for_experts = batch.audience == Audience.EXPERTS
        self._advisers = None if self._for_experts else advisers
        self._tests_used: Counter[int] = Counter()

    def review(self) -> RoundReview:
        units = self._units()
        stranded = units[units["stranded"] & (units["round"] > 1)]
        units.loc[stranded.index, "quota"] = 0
        is_ready = (units["full"] | units["stranded"]).groupby(units["speech"]).transform("all")
        ready = units[is_ready]
        last_round = ready.groupby("speech")["round"].max().to_dict()
        new_units, lacking = [], []
        for _, pairs in self._pairs_of(ready).groupby("speech"):
            speech = int(pairs["speech"].iloc[0])
            if not self._round_without(frozenset(), pairs).groups:
                continue
            if planned := self._round_for_a_taker(speech, pairs):
                new_units += self._units_of(planned, speech, pairs, last_round[speech] + 1)
            else:
                lacking.append(speech)
        waiting = self._batch.units.filter(awaits_review=True).values_list("pk", flat=True)
        return RoundReview(
            self._batch,
            reviewed=ready.index[ready["full"] & ready.index.isin(list(waiting))].tolist(),
            stranded=stranded.index.tolist(),
            new_units=new_units,
            lacking=ready.index[ready["speech"].isin(lacking)].tolist(),
        )

    def _units(self) -> pd.DataFrame:
        units, judgments = self._snapshot.units, self._snapshot.judgments
        units = units[(units["batch"] == self._batch.pk) & (units["kind"] == Unit.Kind.WORK)]
        units = units[~units["is_withdrawn"]]
        counted = judgments.loc[judgments["exclusion"] == "", "unit"].value_counts()
        units = units.assign(full=counted.reindex(units.index, fill_value=0) >= units["quota"])
        idle = units.loc[~units["full"] & ~units.index.isin(self._leased), "speech"]
        stranded = [
            unit
            for unit, speech in zip(idle.index, idle, strict=True)
            if not self._takers.can_take(speech=speech, unit=unit)
        ]
        return units.assign(stranded=units.index.isin(stranded))

    def _asked(self, units: pd.DataFrame) -> pd.DataFrame:
        questions = self._snapshot.questions
        asked = questions.loc[questions["is_claim"] & ~questions["is_omitted"], ["unit", "pair"]]
        return asked.join(units[["speech", "quota"]], on="unit", how="inner")

    def _pairs_of(self, units: pd.DataFrame) -> pd.DataFrame:
        """`quota` adds up a pair's units, so the cap holds even while one of them is reopened."""
        pairs = self._asked(units).groupby("pair").agg({"speech": "first", "quota": "sum"})
        if pairs.empty:
            return pairs
        # A pair without a vote is not in doubt but still in its first round.
        return pairs.assign(doubt=self._doubts().reindex(pairs.index, fill_value=0))

    def _doubts(self) -> "pd.Series[float]":
        """By pair, from the votes that this batch's are pooled with."""
        snapshot, for_experts = self._snapshot, self._for_experts
        taken = voting(snapshot, Scheme.SPEECH, method="auto") & (
            by_experts(snapshot) == for_experts
        )
        given = snapshot.known_pairs.set_index("pair")["known"]
        votes = code_votes(snapshot, taken, given[:0] if for_experts else given, self._advisers)
        on_sides = votes.recoded(list(snapshot.task.sides.values()))
        doubts = pd.Series(doubt(on_sides), votes.item_ids)
        source = Label.Source.EXPERTS if for_experts else Label.Source.VOTES
        return doubts[doubts.index.isin(pairs_decided_by(snapshot, self._batch.project, source))]

    def _units_of(
        self, planned: Round, speech_id: int, pairs: pd.DataFrame, number: int
    ) -> list[PlannedUnit]:
        project = self._batch.project
        speech = project.speeches.defer("text", "cues").get(pk=speech_id)
        plans = self._finder.plan_units(
            self._batch,
            [int(pairs.index[place]) for group in planned.groups for place in group],
            self._finder.for_later_round(speech, units=len(planned.groups)),
            self._tests_used,
        )
        alike = {"batch": self._batch, "speech": speech, "round": number, "quota": planned.quota}
        return [
            PlannedUnit(
                Unit(awaits_review=True, **alike), asks_of(plan, self._finder.ranks_in(self._batch))
            )
            for plan in plans
        ]

    def _round_for_a_taker(self, speech: int, pairs: pd.DataFrame) -> Round | None:
        """Preferring whoever has met the fewest of the pairs."""
        rounds = (self._round_without(shown, pairs) for shown in self._takers.pairs_shown(speech))
        return next((planned for planned in rounds if planned.groups), None)

    def _round_without(self, shown: frozenset[int], pairs: pd.DataFrame) -> Round:
        project = self._batch.project
        return plan_round(
            doubts=np.where(pairs.index.isin(shown), 0, pairs["doubt"]),
            n_votes=pairs["quota"],
            room=project.max_claims - project.hidden_tests,
            most_judgments=self._batch.quota,
        )

    @cached_property
    def _finder(self) -> MaterialFinder:
        return MaterialFinder(self._batch.project)
