"""Ends a participant's session when it is over, and sends them back with the right code."""

from django.conf import settings
from django.db import transaction

from annotation import world
from annotation.db.transactions import locked
from annotation.models import Member, StudySession
from annotation.serving import leasing
from annotation.serving.reasons import WorkState

Outcome = StudySession.Outcome


def current_session(member: Member) -> StudySession | None:
    if member.origin != Member.Origin.PROLIFIC:
        return None
    return member.study_sessions.select_related("study").order_by("pk").last()


def settle(*, member: Member, stop_waiting: bool = False) -> StudySession | None:
    """Return the member's session, if they are a participant, having ended it if it is over."""
    session = current_session(member)
    if session and not session.outcome and (outcome := _due_outcome(member, stop_waiting)):
        end_session(session, outcome)
    return session


def _due_outcome(member: Member, stop_waiting: bool) -> str:
    if member.has_used_up_units:
        return Outcome.COMPLETED
    reason = leasing.look_for_work(member).reason
    if reason is None:
        return ""
    if reason.shuts_out:
        return Outcome.SCREENED_OUT
    is_over = reason.state in (WorkState.DONE, WorkState.CLOSED)
    return Outcome.NO_WORK if is_over or (stop_waiting and reason.state == WorkState.WAIT) else ""


@transaction.atomic
def end_session(session: StudySession, outcome: str) -> None:
    """Unless it has ended. A unit in hand goes back to the queue."""
    member = locked(Member.objects.all()).get(pk=session.member_id)
    session.refresh_from_db(fields=["outcome", "units_undone"])
    if session.outcome:
        return
    session.outcome = outcome if member.units_left else Outcome.COMPLETED
    session.units_undone, session.finished_at = member.units_left, world.now()
    session.save(update_fields=["outcome", "units_undone", "finished_at"])
    member.units_left = 0
    member.save(update_fields=["units_left"])
    leasing.free_held_unit(member)


def code_of(session: StudySession) -> str:
    """Empty while the session lasts, and where Prolific ended it."""
    study = session.study
    special: dict[str, str] = {
        Outcome.SCREENED_OUT: study.screened_out_code,
        Outcome.NO_WORK: study.no_work_code,
    }
    if session.outcome in ("", Outcome.STOPPED):
        return ""
    return special.get(session.outcome) or study.completed_code


def completion_url(code: str) -> str:
    return f"{settings.PROLIFIC_COMPLETION_URL}?cc={code}"
