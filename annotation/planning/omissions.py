"""Decides what each unit of a speech still asks, from the corrections that are in force.

A question is *spoilt* once someone has answered it on an outdated text, or has passed it by while
it was withdrawn: its unit can then no longer give it a full quota of answers.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Q
from django.db.models.functions import Coalesce

from annotation.models import Assignment, Batch, Judgment, Question, Scheme, Unit
from annotation.serving.annulments import VERSION_JUDGED, WITHDRAWN, Annulments
from annotation.task.definition import UNANSWERED


class Asked(NamedTuple):
    unit: Unit
    position: int
    pair: int | None
    test: int | None
    test_is_annulled: bool | None
    note: str


@dataclass
class Omissions:
    positions: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))  # By unit.
    withdrawn_units: set[int] = field(default_factory=set)
    # The pairs that a live batch has to ask about afresh, by that batch and their speech.
    to_ask_again: dict[tuple[Batch, int], list[int]] = field(
        default_factory=lambda: defaultdict(list)
    )


def omissions_in(units: Collection[Unit], annulments: Annulments) -> Omissions:
    """`units` are all those of some speeches, each with its batch."""
    return _Planner(units, annulments).plan()


class _Planner:
    def __init__(self, units: Collection[Unit], annulments: Annulments) -> None:
        self._annulments, self._found = annulments, Omissions()
        self._units = {unit.pk: unit for unit in units}
        speeches = {unit.speech_id for unit in units}
        self._asked: dict[int, list[Asked]] = defaultdict(list)
        questions = Question.objects.filter(unit__speech__in=speeches).order_by("unit", "position")
        note = Coalesce("pair__note", "test__note")
        for unit, *asked in questions.values_list(
            "unit", "position", "pair", "test", "test__is_annulled", note
        ):
            self._asked[unit].append(Asked(self._units[unit], *asked))

        self._versions: dict[int, set[int | None]] = defaultdict(set)
        self._passed_by: set[tuple[int, int]] = set()
        judged = Judgment.objects.filter(unit__speech__in=speeches).annotate(on=VERSION_JUDGED)
        unusual = judged.filter(Q(on__isnull=False) | Q(answers__contains=UNANSWERED))
        for unit, version, letters in unusual.values_list("unit", "on", "answers"):
            self._versions[unit].add(version)
            if not self._units[unit].batch.imported:
                self._passed_by |= {(unit, at) for at, of in enumerate(letters) if of == UNANSWERED}
        begun = Assignment.objects.filter(unit__speech__in=speeches, former_version__isnull=False)
        for unit, version in begun.exclude(state__in=Assignment.FINISHED).values_list(
            "unit", "former_version"
        ):
            self._versions[unit].add(version)

    def plan(self) -> Omissions:
        by_pair: dict[int, dict[Batch, list[Asked]]] = defaultdict(lambda: defaultdict(list))
        for unit in self._units.values():
            if self._is_annulled(unit):
                self._found.withdrawn_units.add(unit.pk)
                continue
            for asked in self._asked[unit.pk]:
                if self._reason(asked, None) == WITHDRAWN or self._stands_out(asked):
                    self._found.positions[unit.pk].add(asked.position)
                elif asked.pair and unit.kind == Unit.Kind.WORK:
                    by_pair[asked.pair][unit.batch].append(asked)
        for pair, by_batch in sorted(by_pair.items()):
            for batch in by_batch:
                for asked in self._no_longer_asked(pair, batch, by_batch):
                    self._found.positions[asked.unit.pk].add(asked.position)
        self._found.withdrawn_units.update(self._emptied_units())
        return self._found

    def _is_annulled(self, unit: Unit) -> bool:
        if self._annulments.of_unit(batch=unit.batch_id, speech=unit.speech_id):
            return True
        wordings = self._annulments.wordings_of(unit.speech_id)
        return unit.kind == Unit.Kind.TEST and any(
            map(wordings.is_outdated, self._versions[unit.pk])
        )

    def _reason(self, asked: Asked, version: int | None) -> str:
        return self._annulments.of_answer(
            speech=asked.unit.speech_id, pair=asked.pair, test=asked.test, version=version
        )

    def _stands_out(self, asked: Asked) -> bool:
        """Notes that were loaded later have left a hidden test alone in having one, or none."""
        if asked.pair or asked.unit.kind != Unit.Kind.WORK:
            return False
        claims = (of for of in self._asked[asked.unit.pk] if of.pair)
        return {bool(of.note) for of in claims} == {not asked.note}

    def _is_spoilt(self, asked: Asked) -> bool:
        unit = asked.unit
        wordings = self._annulments.wordings_of(unit.speech_id)
        return (
            # A pair that serves as a test takes its label from it, and gets no votes.
            bool(asked.test_is_annulled)
            or (unit.pk, asked.position) in self._passed_by
            or any(self._reason(asked, version) for version in self._versions[unit.pk])
            or (unit.batch.scheme == Scheme.SENTENCE and wordings.is_outdated(unit.former_version))
        )

    def _no_longer_asked(
        self, pair: int, batch: Batch, by_batch: dict[Batch, list[Asked]]
    ) -> list[Asked]:
        questions, is_live = by_batch[batch], batch.state in Batch.LIVE
        sound = [asked for asked in questions if not self._is_spoilt(asked)]
        is_finished = sound == questions and all(of.unit.counted >= of.unit.quota for of in sound)
        if is_live and not is_finished and any(_takes_over(other, batch) for other in by_batch):
            return questions
        if batch.scheme == Scheme.SENTENCE:
            # Its sentences have to be chosen anew, which is for the next batch to do.
            return [] if sound == questions else questions
        first = next((asked for asked in sound if asked.unit.round == 1), None)
        if first is None:
            if is_live:
                self._found.to_ask_again[batch, questions[0].unit.speech_id].append(pair)
            return questions
        kept = [first, *(asked for asked in sound if asked.unit.round > 1)]
        return [asked for asked in questions if asked not in kept]

    def _emptied_units(self) -> Iterator[int]:
        for unit, omitted in self._found.positions.items():
            is_work = self._units[unit].kind == Unit.Kind.WORK
            left = [asked for asked in self._asked[unit] if asked.position not in omitted]
            if not any(asked.pair if is_work else asked.test for asked in left):
                yield unit


def _takes_over(later: Batch, batch: Batch) -> bool:
    is_alike = (later.audience, later.scheme) == (batch.audience, batch.scheme)
    return is_alike and later.takes_over and later.pk > batch.pk
