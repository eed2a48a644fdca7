"""A unit as one annotator sees it. Nothing here tells a hidden test from a claim."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext

from annotation.db.prepared import prepared
from annotation.errors import InputError
from annotation.models import Assignment, Batch, Question, Scheme, Unit
from annotation.models.work import new_seed
from annotation.serving.wordings import Part, Wordings
from annotation.task.definition import UNANSWERED, Task


class AnswersError(InputError):
    """Answers that do not fit the unit; each list holds the keys at fault."""

    def __init__(
        self, *, missing: list[str], unknown: list[str], invalid: list[str], labels: tuple[str, ...]
    ) -> None:
        self.keys = {"missing": missing, "unknown": unknown, "invalid": invalid}
        complaints = {
            gettext("These items have no answer: %(keys)s."): missing,
            gettext("These keys are not items of this unit: %(keys)s."): unknown,
            gettext("These answers are not one of %(labels)s: %(keys)s."): invalid,
        }
        super().__init__(
            " ".join(
                complaint % {"keys": ", ".join(keys), "labels": ", ".join(labels)}
                for complaint, keys in complaints.items()
                if keys
            )
        )


@dataclass(frozen=True)
class Line:
    key: str
    text: str
    sentence: str = ""  # In the sentence scheme, the one that is asked about.
    offset: int = 0  # Of that sentence in the speech.
    is_omitted: bool = False  # It is no longer asked, but an answer to it is kept.
    note: str = ""


@dataclass(frozen=True)
class ServedUnit:
    task: Task
    labels: tuple[str, ...]
    in_stored_order: tuple[Line, ...]
    is_in_order: bool = False

    @property
    def lines(self) -> list[Line]:
        """As planned, or shuffled by their keys, which are random to anyone without the seed.

        Questions on one sentence stay together, so that it is read once.
        """
        asked = [line for line in self.in_stored_order if not line.is_omitted]
        return (
            asked if self.is_in_order else sorted(asked, key=lambda line: (line.offset, line.key))
        )

    def check(self, answers: Mapping[str, object], *, complete: bool) -> None:
        keys = sorted(line.key for line in self.in_stored_order)
        missing = [line.key for line in self.lines if line.key not in answers] if complete else []
        unknown = [key for key in answers if key not in keys]
        invalid = [key for key in keys if key in answers and answers[key] not in self.labels]
        if missing or unknown or invalid:
            raise AnswersError(
                missing=missing, unknown=unknown, invalid=invalid, labels=self.labels
            )

    def encode(self, answers: Mapping[str, str]) -> str:
        self.check(answers, complete=True)
        return "".join(
            self.task.letter_of[answers[line.key]] if line.key in answers else UNANSWERED
            for line in self.in_stored_order
        )


def served_unit_of(assignment: Assignment) -> ServedUnit:
    task = assignment.member.project.task
    return _served(task, assignment.unit, assignment.seed, assignment.former_version)


def blank_unit_of(assignment: Assignment) -> ServedUnit:
    """Without the claims' words, which checking answers does not need."""
    unit = assignment.unit
    lines = (
        Line(_key(assignment.seed, position), "", is_omitted=position in unit.omitted)
        for position in range(assignment.question_count)
    )
    return _of_lines(assignment.member.project.task, unit.batch, lines)


def sample_unit(unit: Unit) -> ServedUnit:
    """As some annotator might get it."""
    return _served(unit.batch.project.task, unit, new_seed())


def _served(task: Task, unit: Unit, seed: str, version: int | None = None) -> ServedUnit:
    questions = _questions(unit=unit.pk)
    speech = unit.speech.text if unit.batch.scheme == Scheme.SENTENCE else ""
    wordings = Wordings(()) if version is None else Wordings.of(unit.speech_id)
    former_spans = {}
    if speech and (correction := wordings.next_after(version)):
        speech, former_spans = correction.former_text, correction.former_spans["questions"]
    lines = []
    for pk, position, pair, claim, note, *span in questions:
        start, end = former_spans.get(str(pk), span)
        text = wordings.text_at(version, pair, latest=claim) if pair else claim
        shown = wordings.text_at(version, pair, Part.NOTE, latest=note) if pair else note
        key, is_omitted = _key(seed, position), position in unit.omitted
        lines.append(Line(key, text, speech[start:end], start or 0, is_omitted, shown))
    return _of_lines(task, unit.batch, lines)


def _of_lines(task: Task, batch: Batch, lines: Iterable[Line]) -> ServedUnit:
    return ServedUnit(task, task.offered(batch.labels), tuple(lines), batch.is_in_order)


@prepared
def _questions(*, unit: int) -> QuerySet[Question, Any]:
    questions = Question.objects.filter(unit=unit).order_by("position")
    claim, note = Coalesce("pair__claim", "test__claim"), Coalesce("pair__note", "test__note")
    return questions.values_list(
        "pk", "position", "pair", claim, note, "sentence_start", "sentence_end"
    )


def _key(seed: str, position: int) -> str:
    return hashlib.blake2s(str(position).encode(), key=seed.encode(), digest_size=8).hexdigest()
