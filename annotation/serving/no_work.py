"""Works out why a member has no work. Where there is some, it costs no statement."""

from django.db.models import Exists, F, OuterRef, Q

from annotation.models import Assignment, Batch, Exclusion, Member, Role, Unit
from annotation.serving import quiz
from annotation.serving.eligibility import audiences_by_role
from annotation.serving.reasons import Reason, WorkState, end_of_study
from annotation.serving.work_queue import Queue

LACKS_ANSWERS = Q(counted__lt=F("quota"))


def why_stopped(member: Member) -> Reason | None:
    """What keeps them from all work, whichever batches there are."""
    if member.has_used_up_units:
        session = member.study_sessions.order_by("pk").last()
        return end_of_study(session.outcome if session else "")
    if not member.is_active:
        return Reason.REMOVED
    if member.project.archived_at:
        return Reason.ARCHIVED
    if not audiences_by_role(member):
        return Reason.OTHER_ROLE
    if member.is_paused:
        return Reason.PAUSED
    return Reason.SUSPENDED if member.is_suspended else None


def why_no_access(member: Member, queue: Queue, audiences: list[str]) -> Reason:
    """For someone who may take none of the live batches. `audiences` are those open to them."""
    barred = [name for name in audiences_by_role(member) if name not in audiences]
    if audiences:
        barred = [name for name in barred if any(b.audience == name for b in queue.batches)]
    if not barred:
        return Reason.NO_EXPERT_BATCH if member.role == Role.EXPERT else Reason.OTHER_AUDIENCE
    if exclusions := {member.set_aside[name] for name in barred if name in member.set_aside}:
        return Reason.FAILED_QUIZ if exclusions == {Exclusion.FAILED_TESTS} else Reason.SET_ASIDE
    has_failed = quiz.record_of(member).is_under(member.project.min_test_accuracy)
    return Reason.FAILED_QUIZ if has_failed else Reason.SKIPPED_QUIZ


def why_no_unit(member: Member, queue: Queue, batches: list[Batch]) -> Reason:
    """For someone whom `batches`, the live ones that they may take, gave no unit."""
    if queue.awaits_checks:
        return Reason.BEING_CHECKED
    if not batches:
        return _why_no_batch(member)
    obstacles = [obstacle for batch in batches if (obstacle := _obstacle(queue, batch))]
    if obstacles:
        return next((one for one in obstacles if one.state == WorkState.WAIT), obstacles[0])
    return _why_nothing_is_left(member, batches)


def _why_no_batch(member: Member) -> Reason:
    theirs = member.project.batches.filter(audience__in=audiences_by_role(member), imported=False)
    last = theirs.exclude(state__in=Batch.LIVE).order_by("pk").last()
    if last is None:
        return Reason.NO_BATCH
    return Reason.BATCH_VOID if last.state == Batch.State.VOID else Reason.BATCH_CLOSED


def _obstacle(queue: Queue, batch: Batch) -> Reason | None:
    """What stands between them and the batch's unfinished units, if any could be theirs."""
    units = queue.open_to_member().filter(batch=batch)
    lacks_answers = units.filter(LACKS_ANSWERS).exists()
    if not lacks_answers and not units.filter(queue.may_get_a_round()).exists():
        return None
    can_afford = batch.can_afford(batch.price)
    leases = Assignment.objects.filter(state=Assignment.State.HELD, unit__batch=batch)
    reserved = leases.filter(recalled_at=None).values_list("price", flat=True)
    if not can_afford and not batch.can_afford(batch.price - sum(reserved)):
        return Reason.BUDGET_SPENT
    if batch.state == Batch.State.PAUSED:
        return Reason.BATCH_PAUSED
    if not can_afford:
        return Reason.BUDGET_RESERVED
    return Reason.SLOTS_HELD if lacks_answers else Reason.NEXT_ROUND


def _why_nothing_is_left(member: Member, batches: list[Batch]) -> Reason:
    units = Unit.objects.filter(batch__in=batches, kind=Unit.Kind.WORK, is_withdrawn=False)
    unfinished = units.filter(LACKS_ANSWERS | Q(awaits_review=True) | Q(lacks_annotators=True))
    if not unfinished.exists():
        return Reason.QUOTAS_MET if units.exists() else Reason.WITHDRAWN
    theirs = member.assignments.filter(unit=OuterRef("pk"), state__in=Assignment.FINISHED)
    return (
        Reason.LEFT_FOR_OTHERS if unfinished.exclude(Exists(theirs)).exists() else Reason.ALL_DONE
    )
