"""Lets an annotator change the answers of their last unit, soon after submitting it.

The judgment keeps its row, its time and its place in every count, so nothing is paid or counted
again. A unit is amended once, and never after the work has closed to its annotator. Otherwise they
could change one answer after another, and learn from their standing which claims are hidden tests.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from annotation import log, world
from annotation.errors import ConflictError
from annotation.models import Assignment, Judgment, Member, StudySession, SupersededJudgment, Unit
from annotation.sentences.splitting import split_sentences
from annotation.serving import slots
from annotation.serving.eligibility import audiences_of, lock_standing
from annotation.serving.evidence import Marks, check_marks, refuse_needless
from annotation.serving.served_unit import blank_unit_of
from annotation.serving.wordings import text_shown
from annotation.task.definition import UNANSWERED, Task
from annotation.wording import plural

MINUTES = 10
ENDED_EARLY = (StudySession.Outcome.STOPPED, StudySession.Outcome.SCREENED_OUT)


@dataclass(frozen=True)
class Submitted:
    """A judgment by its claims' keys, as its annotator sent it."""

    answers: dict[str, str]
    evidence: dict[str, list[int]]
    omitted: set[str]

    def differs_from(self, answers: Mapping[str, str], marks: Marks | None) -> bool:
        """Claims that are no longer asked make no difference, nor does evidence left out."""
        if self._asked(answers) != self._asked(self.answers):
            return True
        if marks is None:
            return False
        given = {key: sorted(set(marked)) for key, marked in marks.items() if marked}
        return self._asked(given) != self._asked(self.evidence)

    def evidence_under(self, task: Task, answers: Mapping[str, str]) -> dict[str, list[int]]:
        """What is left of it with these answers."""
        marks = self.evidence.items()
        return {key: marked for key, marked in marks if task.takes_evidence(answers.get(key, ""))}

    def _asked(self, by_key: Mapping[str, object]) -> dict[str, object]:
        return {key: value for key, value in by_key.items() if key not in self.omitted}


def submitted_in(assignment: Assignment, judgment: Judgment) -> Submitted:
    served = blank_unit_of(assignment)
    lines = served.in_stored_order
    evidence: dict[str, list[int]] = {}
    if judgment.evidence:
        spans = split_sentences(text_shown(assignment, assignment.unit.speech), assignment.language)
        numbers = {start: number for number, (start, _) in enumerate(spans)}
        for position, start, _ in judgment.evidence:
            if start in numbers:  # An earlier release may have split the text in other places.
                evidence.setdefault(lines[position].key, []).append(numbers[start])
    answers = {
        line.key: served.task.key_of_letter[letter]
        for line, letter in zip(lines, judgment.answers, strict=True)
        if letter != UNANSWERED
    }
    return Submitted(answers, evidence, {line.key for line in lines if line.is_omitted})


def latest_first(member: int) -> QuerySet[Any]:
    """The member's judgments, with all that `may_amend` reads."""
    return (
        Judgment.objects.filter(member=member)
        .select_related("assignment", "unit__batch")
        .annotate(is_amended=Exists(SupersededJudgment.objects.filter(judgment=OuterRef("pk"))))
        .order_by("-pk")
    )


def may_amend(member: Member, latest: Any) -> bool:
    return bool(latest and latest.assignment) and not _obstacle(member, latest)


def amendable_assignment(member: Member) -> Assignment | None:
    latest = latest_first(member.pk).first()
    return latest.assignment if latest and may_amend(member, latest) else None


def why_not_amendable(assignment: Assignment) -> str:
    """Empty if it can be amended."""
    if assignment.state != Assignment.State.SUBMITTED:
        return gettext("You have not submitted this unit, so there is nothing to amend.")
    latest = latest_first(assignment.member_id).first()
    if latest is None or latest.assignment_id != assignment.pk:
        return gettext("Only the unit that you submitted last can be amended.")
    return _obstacle(assignment.member, latest)


def _obstacle(member: Member, latest: Any) -> str:
    unit = latest.unit
    if unit.kind == Unit.Kind.TEST:
        return gettext("This unit's answers have been revealed, so it cannot be amended.")
    if unit.is_withdrawn:
        return gettext(
            "An admin has withdrawn this unit, so it cannot be amended. It is still paid."
        )
    if latest.is_amended:
        return gettext("You have already amended this unit, and that can be done only once.")
    if world.now() > deadline_of(latest):
        return gettext(
            "A unit can be amended only in the %(count)s minutes after it is submitted."
        ) % {"count": MINUTES}
    if _is_closed_to(member, unit.batch.audience):
        return gettext("This work is no longer open to you, so the unit cannot be amended.")
    return ""


def _is_closed_to(member: Member, audience: str) -> bool:
    if member.project.archived_at or audience not in audiences_of(member):
        return True
    session = member.study_sessions.order_by("pk").last() if member.has_used_up_units else None
    return session is not None and session.outcome in ENDED_EARLY


def deadline_of(judgment: Judgment) -> datetime:
    return judgment.submitted_at + timedelta(minutes=MINUTES)


@transaction.atomic
def amend(
    *, assignment: Assignment, answers: Mapping[str, str], evidence: Marks | None = None
) -> bool:
    """Put these answers in force, and say whether they were not already.

    Without `evidence`, the claims whose answers still take evidence keep theirs.
    """
    member = assignment.member
    lock_standing(member)
    assignment.unit = slots.lock_unit(assignment.unit_id)
    judgment = Judgment.objects.filter(assignment=assignment).first()
    if judgment is None:
        raise ConflictError(why_not_amendable(assignment))
    before = submitted_in(assignment, judgment)
    if not before.differs_from(answers, evidence):
        return False
    if obstacle := why_not_amendable(assignment):
        raise ConflictError(obstacle)

    # What they said of a withdrawn claim stays, since the claim may be restored.
    after = {key: label for key, label in before.answers.items() if key in before.omitted}
    after |= answers
    marks: Marks = before.evidence_under(member.project.task, after)
    if evidence is not None:
        marks = {key: marks[key] for key in before.omitted & marks.keys()} | dict(evidence)
    _supersede(assignment, judgment, after, marks)
    changed = sum(label != before.answers.get(key) for key, label in after.items())
    what = plural(changed, "answer") if changed else "the evidence"
    detail = f"Changed {what} for the speech {assignment.unit.speech.key}."
    log.record(
        member.project, member.account or log.AUTOMATIC, "Amended a unit", detail, member=member
    )
    return True


def _supersede(
    assignment: Assignment, judgment: Judgment, answers: Mapping[str, str], marks: Marks
) -> None:
    served = blank_unit_of(assignment)
    letters = served.encode(answers)
    spans = check_marks(marks, assignment=assignment, served=served)
    refuse_needless(served.task, marks, answers)
    judgment.superseded.create(
        project_id=judgment.project_id,
        answers=judgment.answers,
        evidence=judgment.evidence,
        submitted_at=judgment.submitted_at,
    )
    judgment.answers, judgment.evidence = letters, spans or None
    judgment.save(update_fields=["answers", "evidence"])
