"""What an annotator does with an assignment: autosave, submit or skip."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext

from annotation import world
from annotation.db.prepared import Update, prepared_update
from annotation.errors import ConflictError
from annotation.models import Address, Assignment, Judgment, Member, Unit
from annotation.models.work import ACTIVITY_FIELDS
from annotation.serving import amending, feedback, leasing, pace, slots
from annotation.serving.eligibility import lock_standing, set_probation
from annotation.serving.evidence import Marks, check_marks, refuse_needless
from annotation.serving.served_unit import blank_unit_of
from annotation.serving.skips import NoSkipsLeftError, skips_left
from annotation.serving.work_queue import forget_bookmarks

# Totals so far, under the names of `ACTIVITY_FIELDS`. Any may be left out.
ActivityReport = Mapping[str, float]
SUBMITTED = {"state": Assignment.State.SUBMITTED, "draft": {}, "draft_evidence": {}}


class AlreadySubmittedError(ConflictError):
    def __init__(self, assignment: Assignment) -> None:
        remedy = amending.why_not_amendable(assignment) or (
            gettext(
                "To change them, POST these to %(path)s within %(count)s minutes of that "
                "submission."
            )
            % {"path": reverse("api-amend", args=[assignment.public_id]), "count": amending.MINUTES}
        )
        refusal = gettext("You have already submitted this unit with other answers.")
        super().__init__(f"{refusal} {remedy}")


@dataclass(frozen=True)
class Autosave:
    accepted: bool
    holds_slot: bool


@dataclass(frozen=True)
class _Submission:
    """Answers that have been checked, as a judgment keeps them."""

    letters: str
    evidence: list[tuple[int, int, int]]
    address: str | None
    activity: ActivityReport


def save_draft(
    *,
    assignment: Assignment,
    answers: Mapping[str, str],
    revision: int,
    evidence: Marks | None = None,
    activity: ActivityReport | None = None,
) -> Autosave:
    """Keep the answers if they are newer than the stored ones, and extend the lease either way.

    Afterwards `assignment` shows what is stored.
    """
    _refuse_if_study_is_over(assignment)
    served, marks = blank_unit_of(assignment), evidence or {}
    served.check(answers, complete=False)
    check_marks(marks, assignment=assignment, served=served)
    changes = {
        "draft": dict(answers),
        "draft_evidence": {key: sorted(set(marked)) for key, marked in marks.items() if marked},
        "draft_revision": revision,
        **_totals(assignment, activity or {}),
    }
    accepted = Assignment.objects.filter(
        pk=assignment.pk,
        state__in=[Assignment.State.HELD, Assignment.State.EXPIRED],
        draft_revision__lt=revision,
    ).update(**changes)
    assignment.refresh_from_db(fields=["state", "expires_at", *changes])
    _refuse_if_finished(assignment)
    holds_slot = leasing.is_just_extended(assignment) or leasing.extend(assignment=assignment)
    return Autosave(accepted=bool(accepted), holds_slot=holds_slot)


def submit(
    *,
    assignment: Assignment,
    answers: Mapping[str, str],
    address: str | None,
    evidence: Marks | None = None,
    activity: ActivityReport | None = None,
) -> Judgment:
    """Record the answers once. A repeat returns the first judgment; other answers are refused."""
    if assignment.state == Assignment.State.SUBMITTED:
        return _repeated(assignment, answers, evidence)
    served, marks = blank_unit_of(assignment), evidence or {}
    letters = served.encode(answers)
    spans = check_marks(marks, assignment=assignment, served=served)
    refuse_needless(served.task, marks, answers)
    submission = _Submission(letters, spans, address, activity or {})
    with transaction.atomic():
        lock_standing(assignment.member)
        if not _exclusion_of(assignment) and _count_held_lease(assignment):
            return _record(assignment, submission, lost_slot=False)
        judgment = _submit_and_recount(assignment, submission)
    return judgment or _repeated(assignment, answers, evidence)


def _repeated(assignment: Assignment, answers: Mapping[str, str], marks: Marks | None) -> Judgment:
    judgment = Judgment.objects.get(assignment=assignment)
    # A repeat without any evidence has none to lose.
    if amending.submitted_in(assignment, judgment).differs_from(answers, marks or None):
        raise AlreadySubmittedError(assignment)
    return judgment


def _count_held_lease(assignment: Assignment) -> bool:
    """The usual case, in two statements: the lease is still held, and its slot is within quota."""
    return bool(slots.count_lease(unit=assignment.unit_id) and _end_lease(assignment=assignment.pk))


def _submit_and_recount(assignment: Assignment, submission: _Submission) -> Judgment | None:
    """Every other case: the lease has ended, the quota was lowered, or the work is set aside.

    None means that a second tab was quicker.
    """
    unit = _lock(assignment)
    # If this lease ended a moment ago while someone else holds the unit too, `count_lease` has
    # succeeded and `_end_lease` has not. Counting again takes that back.
    slots.recount([unit])
    if assignment.state == Assignment.State.SUBMITTED:
        return None
    _refuse_if_finished(assignment)
    _refuse_if_study_is_over(assignment)
    is_late = assignment.state == Assignment.State.EXPIRED
    if is_late:
        slots.fund(assignment, unit.batch)
    Assignment.objects.filter(pk=assignment.pk).update(funded=assignment.funded, **SUBMITTED)
    judgment = _record(assignment, submission, lost_slot=is_late and not unit.has_free_slot)
    slots.recount([unit])
    judgment.refresh_from_db(fields=["exclusion"])
    return judgment


def _record(assignment: Assignment, submission: _Submission, *, lost_slot: bool) -> Judgment:
    """The caller holds the locks of the member and the unit, and has ended the lease."""
    member, now = assignment.member, world.now()
    seconds = max((now - assignment.first_shown_at).total_seconds(), 0)
    assignment.state = Assignment.State.SUBMITTED
    judgment = Judgment.objects.create(
        project_id=member.project_id,
        unit=assignment.unit,
        member=member,
        assignment=assignment,
        answers=submission.letters,
        evidence=submission.evidence or None,
        submitted_at=now,
        seconds=seconds,
        **_activity(assignment, submission.activity, seconds),
        guidelines_version=assignment.guidelines_version,
        lost_slot=lost_slot,
        exclusion=_exclusion_of(assignment),
    )
    if submission.address and member.is_active:  # They may just have been erased.
        Address.objects.create(judgment=judgment, address=submission.address)
    if not assignment.recalled_at:
        _use_up_a_unit(member, assignment.unit.batch.audience)
    pace.note_pace(assignment, seconds)
    return judgment


def _exclusion_of(assignment: Assignment) -> str:
    return str(assignment.member.set_aside.get(assignment.unit.batch.audience, ""))


@prepared_update
def _end_lease(*, assignment: int) -> Update:
    return Assignment.objects.filter(pk=assignment, state=Assignment.State.HELD), SUBMITTED


def _use_up_a_unit(member: Member, audience: str) -> None:
    if on_probation := member.probation.get(audience):
        set_probation(member, audience, on_probation - 1)
    if member.units_left:
        member.units_left -= 1
        member.save(update_fields=["units_left"])


def _totals(assignment: Assignment, report: ActivityReport) -> dict[str, float]:
    """A total never falls, though an older tab or another device may report less."""
    stored = {name: getattr(assignment, name) for name in ACTIVITY_FIELDS}
    known = {name: total for name, total in stored.items() if total is not None}
    return known | {name: max(total, known.get(name, 0)) for name, total in report.items()}


def _activity(assignment: Assignment, report: ActivityReport, seconds: float) -> dict[str, float]:
    """No time can be longer than the one that the server measured."""
    return {
        name: min(total, seconds) if name.endswith("_seconds") else total
        for name, total in _totals(assignment, report).items()
    }


def skip(*, assignment: Assignment, whole_speech: bool = False, problem: str = "") -> None:
    """Give the unit back for good. Skipping again changes nothing.

    Beyond their allowance it is refused. A problem reaches the admins whatever happens.
    """
    member, report = assignment.member, None
    if problem.strip():
        report = feedback.comment(member=member, assignment=assignment, text=problem)
    with transaction.atomic():
        lock_standing(member)
        unit = _lock(assignment)
        if assignment.state == Assignment.State.SKIPPED:
            return
        _refuse_if_finished(assignment)
        assignment.skips_free |= unit.is_withdrawn
        if skips_left(assignment) != 0:
            _give_back(assignment, unit, whole_speech=whole_speech)
            return
    if report:
        report.asks_to_skip = True
        report.save(update_fields=["asks_to_skip"])
    raise NoSkipsLeftError(is_reported=report is not None)


def _give_back(assignment: Assignment, unit: Unit, *, whole_speech: bool) -> None:
    slots.release(assignment, unit.batch)
    assignment.state = Assignment.State.SKIPPED
    if assignment.closes_speech and not whole_speech:
        forget_bookmarks(Q(member=assignment.member_id))
    assignment.closes_speech = whole_speech
    assignment.save(update_fields=["state", "funded", "closes_speech", "skips_free"])
    slots.recount([unit])


def _lock(assignment: Assignment) -> Unit:
    unit = slots.lock_unit(assignment.unit_id)
    assignment.unit.is_withdrawn = unit.is_withdrawn
    assignment.refresh_from_db(
        fields=["state", "funded", "skips_free", "recalled_at", "notice", *ACTIVITY_FIELDS]
    )
    return unit


def _refuse_if_finished(assignment: Assignment) -> None:
    if assignment.state == Assignment.State.SKIPPED:
        raise ConflictError(gettext("You have already skipped this unit. Take the next one."))
    if assignment.is_finished:
        raise ConflictError(gettext("You have already submitted this unit. Take the next one."))


def _refuse_if_study_is_over(assignment: Assignment) -> None:
    """Others may finish a unit late, but nobody would pay a participant for that."""
    if assignment.member.has_used_up_units and not assignment.recalled_at:
        raise ConflictError(
            gettext("Your part in the study is over, so this unit cannot be handed in.")
        )
