"""Gives a member their next unit, and takes back leases that ran out."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, QuerySet, Subquery

from annotation import world
from annotation.db.prepared import Update, prepared, prepared_update
from annotation.db.transactions import locked
from annotation.models import Assignment, Batch, Member, Project, Question, Unit
from annotation.people.households import household_of, housemates, join_household
from annotation.serving import no_work, slots
from annotation.serving.eligibility import audiences_of, audiences_open_to, lock_standing
from annotation.serving.reading_time import least_seconds
from annotation.serving.reasons import Reason, WorkState
from annotation.serving.work_queue import Queue

MAX_LOST_RACES = 100
# Extending a lease by less than this share of its length is not worth a write.
LEAST_GAIN = 0.01


class Prospect(NamedTuple):
    """The unit that they hold, or the one that they would get, or why there is none."""

    held: Assignment | None = None
    unit_id: int | None = None
    reason: Reason | None = None

    @property
    def state(self) -> WorkState:
        return self.reason.state if self.reason else WorkState.WORK


@dataclass(frozen=True)
class Offer:
    assignment: Assignment | None = None
    reason: Reason | None = None

    @property
    def state(self) -> WorkState:
        return self.reason.state if self.reason else WorkState.WORK


def next_unit(*, member: Member, address: str | None = None) -> Offer:
    """Return the unit that the member holds, or lease one, or say why there is none."""
    household = "" if member.owes_consent else household_of(member.project, address)
    for _ in range(MAX_LOST_RACES):
        queue = Queue(member, household)
        if queue.is_new_household:
            join_household(member=member, digest=household)
            continue
        if queue.may_hold_a_unit and (held := _renew_held(member)):
            return Offer(held)
        prospect = _look_in(queue, member)
        if prospect.unit_id is None:
            # The sweep does this too, but work must not wait for it.
            if prospect.state == WorkState.WAIT and expire_leases(project=member.project):
                continue
            return Offer(reason=prospect.reason)
        if assignment := lease(member=member, unit_id=prospect.unit_id):
            return Offer(assignment)
        # Another request won the race; whatever it changed is visible on the next pass.
    return Offer(reason=Reason.BUSY)


def look_for_work(member: Member) -> Prospect:
    """What `next_unit` would tell the member, without taking a unit or extending a lease."""
    if _may_keep_a_lease(member) and (held := _held_by(member)):
        return Prospect(held=held)
    return _look_in(Queue(member), member)


def _look_in(queue: Queue, member: Member) -> Prospect:
    if reason := no_work.why_stopped(member):
        return Prospect(reason=reason)
    audiences = audiences_open_to(member, queue.batches)
    batches = [batch for batch in queue.batches if batch.audience in audiences]
    if not audiences or (queue.batches and not batches):
        return Prospect(reason=no_work.why_no_access(member, queue, audiences))
    if member.owes_consent:
        return Prospect(reason=Reason.CONSENT)
    if unit_id := queue.choose_unit(batches):
        return Prospect(unit_id=unit_id)
    return Prospect(reason=no_work.why_no_unit(member, queue, batches))


@transaction.atomic
def lease(*, member: Member, unit_id: int) -> Assignment | None:
    """Take one of the unit's slots, unless anything rules that out once the locks are held."""
    lock_standing(member)
    if not slots.take_slot(unit=unit_id):
        return None
    assignment = _assign(member, unit_id)
    if assignment is None:
        transaction.set_rollback(True)
    return assignment


def _assign(member: Member, unit_id: int) -> Assignment | None:
    project = member.project
    [unit] = _unit_on_offer(unit=unit_id, member=member.pk)
    batch = unit.batch
    if (
        unit.member_holds_one
        or unit.is_archived
        or member.has_used_up_units
        or batch.state != Batch.State.OPEN
        or batch.audience not in audiences_of(member)
        or (unit.went_to_housemate and unit.kind == Unit.Kind.WORK)
    ):
        return None
    # Coming back to a unit keeps its draft, its keys and the time it was first shown.
    if unit.went_to_member:
        assignment: Assignment = unit.assignments.get(member=member)
    else:
        assignment = Assignment(
            unit=unit,
            first_shown_at=world.now(),
            least_seconds=least_seconds(
                project, unit, questions=unit.size, speech_first_shown=unit.speech_first_shown
            ),
            guidelines_version=project.guidelines_version,
            language=project.task.language,
            price=batch.price,
            closes_speech=unit.kind == Unit.Kind.TEST,
        )
    assignment.member = member
    if assignment.is_finished or not _fund_at_best_price(assignment, batch):
        return None
    assignment.state = Assignment.State.HELD
    assignment.expires_at = _lease_end(project)
    assignment.save(
        update_fields=["state", "expires_at", "funded", "price"] if assignment.pk else None
    )
    return assignment


def _fund_at_best_price(assignment: Assignment, batch: Batch) -> bool:
    """Someone who comes back to a unit that was repriced gets the better price, budget allowing."""
    prices = {assignment.price} if assignment.recalled_at else {assignment.price, batch.price}
    for price in sorted(prices, reverse=True):
        assignment.price = price
        if slots.fund(assignment, batch):
            return True
    return False


@prepared
def _unit_on_offer(*, unit: int, member: int) -> QuerySet[Any]:
    given = Assignment.objects.filter(unit=unit)
    held = Assignment.objects.filter(member=member, state=Assignment.State.HELD)
    archived = Project.objects.filter(pk=OuterRef("batch__project"), archived_at__isnull=False)
    questions = Question.objects.filter(unit=unit).values("unit")
    # By way of the speech's units, since the member may have very many.
    shown = Assignment.objects.filter(unit=OuterRef("pk"), member=member).values("first_shown_at")
    of_speech = Unit.objects.filter(speech=OuterRef("speech")).values("speech")
    return (
        Unit.objects.filter(pk=unit)
        .select_related("batch", "speech__audio")
        .annotate(
            member_holds_one=Exists(held),
            is_archived=Exists(archived),
            went_to_member=Exists(given.filter(member=member)),
            went_to_housemate=Exists(given.filter(member__in=housemates(member))),
            size=Subquery(questions.annotate(count=Count("pk")).values("count")),
            speech_first_shown=Subquery(of_speech.annotate(at=Min(Subquery(shown))).values("at")),
        )
    )


def is_just_extended(assignment: Assignment) -> bool:
    project = assignment.member.project
    gain = (_lease_end(project) - assignment.expires_at) / timedelta(minutes=project.lease_minutes)
    return assignment.state == Assignment.State.HELD and gain < LEAST_GAIN


def extend(*, assignment: Assignment) -> bool:
    """Push the end of the lease back, taking the slot again if it lapsed and is still free."""
    if _renew(assignment):
        return True
    retaken = lease(member=assignment.member, unit_id=assignment.unit_id)
    if retaken:
        assignment.state, assignment.expires_at = retaken.state, retaken.expires_at
    return retaken is not None


def expire_leases(*, project: Project | None = None) -> bool:
    """Say whether any was overdue."""
    overdue = Assignment.objects.filter(state=Assignment.State.HELD, expires_at__lte=world.now())
    candidates = overdue.filter(member__project=project) if project else overdue
    found = list(candidates.values_list("pk", "unit"))
    for pk, unit_id in found:
        _take_back(overdue.filter(pk=pk), unit_id)
    return bool(found)


def free_held_unit(member: Member) -> None:
    """The caller holds the member's lock."""
    held = member.assignments.filter(state=Assignment.State.HELD)
    for unit_id in held.values_list("unit", flat=True):
        _take_back(held, unit_id)


@transaction.atomic
def _take_back(lease: QuerySet[Assignment], unit_id: int) -> None:
    unit = slots.lock_unit(unit_id)
    # Checked again under the lock: it may just have been submitted or extended.
    if assignment := locked(lease).first():
        slots.release(assignment, unit.batch)
        assignment.save(update_fields=["state", "funded"])
        slots.recount([unit])


def _held_by(member: Member) -> Assignment | None:
    return member.assignments.filter(state=Assignment.State.HELD).first()


def _may_keep_a_lease(member: Member) -> bool:
    return member.is_active and not member.is_suspended


def _renew_held(member: Member) -> Assignment | None:
    held = _held_by(member)
    return held if held and _renew(held) else None


def _renew(assignment: Assignment) -> bool:
    member = assignment.member
    expires_at = _lease_end(member.project)
    if not _may_keep_a_lease(member) or not _push_back(assignment=assignment.pk, to=expires_at):
        return False
    assignment.expires_at = expires_at
    return True


@prepared_update
def _push_back(*, assignment: int, to: datetime) -> Update:
    still_held = Assignment.objects.filter(pk=assignment, state=Assignment.State.HELD)
    return still_held, {"expires_at": to}


def _lease_end(project: Project) -> datetime:
    return world.now() + timedelta(minutes=project.lease_minutes)
