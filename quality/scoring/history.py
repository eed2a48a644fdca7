"""An annotator's judgments one by one, as evidence that an admin can check."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce, NullIf

from annotation.models import Audience, Judgment, KnownAnswer, Member, Question, Unit
from annotation.serving import pace
from annotation.serving.annulments import Annulments, letters_with
from annotation.serving.marking import is_marked, passes
from annotation.task.definition import UNANSWERED, Task

# Admins set levels by this page, so advice has no part in it.
PEOPLE_LABEL = Coalesce(NullIf("pair__label__label_before_advice", Value("")), "pair__label__label")


@dataclass
class MarkedJudgment:
    judgment: Judgment
    answers: int = 0
    positive: int = 0
    labelled: int = 0
    agreed: int = 0  # With the pair's label, in which their own vote may have a part.
    tests: int = 0
    tests_failed: int = 0
    annulment: str = ""  # Why none of its answers is in the results, if a correction is the cause.

    @property
    def reason(self) -> str:
        """Why it does not count; empty if it does."""
        return self.annulment or self.judgment.exclusion

    @property
    def is_rushed(self) -> bool:
        judgment = self.judgment
        if judgment.assignment is None or judgment.seconds is None:
            return False
        return pace.is_rushed(judgment.member.project, judgment.assignment, judgment.seconds)


def judgments_of(member: Member, audience: str) -> QuerySet[Judgment]:
    judgments = member.judgments.filter(unit__batch__audience=audience)
    return (
        judgments.select_related("unit__speech", "unit__batch", "assignment")
        .defer("unit__speech__text", "unit__speech__cues")
        .order_by("-pk")
    )


def marked(judgments: Sequence[Judgment]) -> list[MarkedJudgment]:
    if not judgments:
        return []
    task = judgments[0].member.project.task
    questions = defaultdict(list)
    for unit, position, known, is_ignored, label in Question.objects.filter(
        unit__in=[judgment.unit_id for judgment in judgments]
    ).values_list(
        "unit",
        "position",
        "test__answer",
        Case(When(is_marked(task.absent_key) | Q(test=None), then=False), default=True),
        # A pair's label says nothing of one of its sentences.
        Case(When(sentence_start=None, then=PEOPLE_LABEL)),
    ):
        questions[unit].append((position, known, is_ignored, label))
    rows = [MarkedJudgment(judgment) for judgment in judgments]
    letters = _standing_answers(rows)
    for row in rows:
        for position, known, is_ignored, label in questions[row.judgment.unit_id]:
            if (letter := letters[row.judgment.pk][position]) == UNANSWERED or is_ignored:
                continue
            given = task.key_of_letter[letter]
            if known:
                row.tests += 1
                row.tests_failed += not passes(task, given, known)
            elif row.judgment.unit.kind == Unit.Kind.WORK:
                row.answers += 1
                row.positive += task.is_positive(given)
                row.labelled += label is not None
                row.agreed += label is not None and task.agree(given, label)
    _add_settled(task, rows, letters)
    return rows


def _standing_answers(rows: Sequence[MarkedJudgment]) -> dict[int, str]:
    """Each judgment's letters, less those that are annulled. It notes those that keep none."""
    judgments = [row.judgment for row in rows]
    annulments = Annulments(judgments[0].member.project, {of.unit.speech_id for of in judgments})
    asked = defaultdict(list)
    questions = Question.objects.filter(unit__in=[judgment.unit_id for judgment in judgments])
    for unit_id, pair, test in questions.order_by("position").values_list("unit", "pair", "test"):
        asked[unit_id].append((pair, test))
    letters = {}
    for row, judgment in zip(rows, judgments, strict=True):
        unit, version = judgment.unit, (judgment.assignment or judgment).former_version
        why = annulments.of_answers(
            asked[unit.pk], batch=unit.batch_id, speech=unit.speech_id, version=version
        )
        letters[judgment.pk] = letters_with("", judgment.answers, why)
        row.annulment = why[0] if all(why) else ""
    return letters


def _add_settled(task: Task, rows: Sequence[MarkedJudgment], letters: Mapping[int, str]) -> None:
    """By the rule of `group_work.marked_tests`."""
    stated = KnownAnswer.objects.stated().in_force()
    stated = stated.filter(speech=OuterRef("speech"), fingerprint=OuterRef("fingerprint"))
    asked = Question.objects.filter(
        unit__in=[row.judgment.unit_id for row in rows],
        unit__kind=Unit.Kind.WORK,
        test=None,
        sentence_start=None,
    ).exclude(unit__batch__audience=Audience.EXPERTS)
    in_force = KnownAnswer.objects.in_force().filter(~Exists(stated))
    settled = defaultdict(list)
    for unit, position, known, marks_after in in_force.filter(
        pair__questions__in=asked
    ).values_list("pair__questions__unit", "pair__questions__position", "answer", "marks_after"):
        settled[unit].append((position, known, marks_after))
    for row in rows:
        for position, known, marks_after in settled[row.judgment.unit_id]:
            letter = letters[row.judgment.pk][position]
            if row.judgment.pk > marks_after and letter != UNANSWERED:
                row.tests += 1
                row.tests_failed += not passes(task, task.key_of_letter[letter], known)
