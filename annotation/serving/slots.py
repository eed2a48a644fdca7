"""Keeps a unit's counts, its place in the queue and its batch's budget true."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from django.db.models import Case, Count, F, When

from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.db.prepared import Update, prepared_update
from annotation.db.revisions import revise
from annotation.db.transactions import locked
from annotation.models import Assignment, Batch, Exclusion, Judgment, Subject, Unit
from annotation.serving.counting import IN_PLAY, Contender, counted_judgments


def lock_unit(unit_id: int) -> Unit:
    # Its batch is not joined: a joined row can date from before the wait for the lock.
    return locked(Unit.objects.all()).get(pk=unit_id)


def lock_units(unit_ids: Iterable[int]) -> list[Unit]:
    chunks = in_chunks(sorted(unit_ids))
    return [unit for chunk in chunks for unit in locked(Unit.objects.filter(pk__in=chunk))]


@prepared_update
def take_slot(*, unit: int) -> Update:
    """Add a lease if a slot is free, which takes the unit's lock."""
    free = F("quota") - F("counted")
    return Unit.objects.filter(pk=unit, held__lt=free, is_withdrawn=False), {
        "held": F("held") + 1,
        "queue_position": Case(When(held__lt=free - 1, then=F("queue_position"))),
    }


@prepared_update
def count_lease(*, unit: int) -> Update:
    """Turn a lease into a counted judgment, which takes the unit's lock.

    It is what `recount` would do, and applies only where the unit is not overbooked.
    """
    within_quota = Unit.objects.filter(pk=unit, held__gt=0, held__lte=F("quota") - F("counted"))
    return within_quota, {"held": F("held") - 1, "counted": F("counted") + 1}


def recount(units: Sequence[Unit]) -> None:
    """Decide again what counts, and open or close each unit. The caller holds the units' locks."""
    changed = [unit for chunk in in_chunks(units) for unit in _recount_chunk(chunk)]
    requeue([unit for unit in changed if unit.belongs_in_queue and unit.queue_position is None])
    for unit in changed:
        if not unit.belongs_in_queue:
            unit.queue_position = None
    update_columns(changed, ["counted", "held", "queue_position"])


def _recount_chunk(units: Sequence[Unit]) -> Iterator[Unit]:
    ids = [unit.pk for unit in units]
    leases = Assignment.objects.filter(unit__in=ids).values_list("unit", "state")
    held = Counter(unit for unit, state in leases if state == Assignment.State.HELD)
    in_play = Judgment.objects.filter(exclusion__in=IN_PLAY)
    tallies = in_play.filter(unit__in=ids).values_list("unit", "exclusion").annotate(Count("pk"))
    tally = Counter({(unit, exclusion): count for unit, exclusion, count in tallies})
    # Where there is room for all and all count already, the judgments need not be read.
    contested = {
        unit.pk
        for unit in units
        if tally[unit.pk, Exclusion.SURPLUS] or tally[unit.pk, ""] + held[unit.pk] > unit.quota
    }
    contenders = defaultdict(list)
    counted_before = set()
    for unit_id, exclusion, lost_slot, submitted_at, pk in in_play.filter(
        unit__in=contested
    ).values_list("unit", "exclusion", "lost_slot", "submitted_at", "pk"):
        contenders[unit_id].append(Contender(lost_slot, submitted_at, pk))
        if not exclusion:
            counted_before.add(pk)

    counted_now: set[int] = set()
    for unit in units:
        before = (unit.counted, unit.held, unit.queue_position is not None)
        unit.counted, unit.held = tally[unit.pk, ""], held[unit.pk]
        if unit.pk in contested:
            counted = counted_judgments(contenders[unit.pk], quota=unit.quota, held=unit.held)
            counted_now |= counted
            unit.counted = len(counted)
        if before != (unit.counted, unit.held, unit.belongs_in_queue):
            yield unit
    for judgments in in_chunks(sorted(counted_now - counted_before)):
        Judgment.objects.filter(pk__in=judgments).update(exclusion="")
    for judgments in in_chunks(sorted(counted_before - counted_now)):
        Judgment.objects.filter(pk__in=judgments).update(exclusion=Exclusion.SURPLUS)


def requeue(units: Sequence[Unit]) -> None:
    """Give each a place at the back of its batch's queue. The caller saves them."""
    # Positions are given under the batch's lock, so they become visible in ascending order and
    # no bookmark can pass one that is still to be committed.
    for batch in locked(Batch.objects.filter(pk__in={unit.batch_id for unit in units})):
        for unit in units:
            if unit.batch_id == batch.pk:
                batch.queue_end += 1
                unit.queue_position = batch.queue_end
        batch.save(update_fields=["queue_end"])


def _draws_on_budget(assignment: Assignment, batch: Batch) -> bool:
    return batch.budget is not None and not assignment.member.is_simulated


def fund(assignment: Assignment, batch: Batch) -> bool:
    """Reserve the assignment's price if the budget allows. The caller holds the unit's lock."""
    if _draws_on_budget(assignment, batch) and not assignment.recalled_at:
        batch = locked(Batch.objects.all()).get(pk=batch.pk)
        if not batch.can_afford(assignment.price):
            return False
        # Added in Python: SQLite would add the decimals as floats.
        batch.committed += assignment.price
        batch.save(update_fields=["committed"])
    assignment.funded = True
    return True


def release(assignment: Assignment, batch: Batch) -> None:
    """End a lease and return its price. The caller holds the unit's lock, saves and recounts."""
    assignment.state = Assignment.State.EXPIRED
    if assignment.recalled_at:
        return  # It has earned its price already.
    if assignment.funded and _draws_on_budget(assignment, batch):
        batch = locked(Batch.objects.all()).get(pk=batch.pk)
        batch.committed -= assignment.price
        batch.save(update_fields=["committed"])
    assignment.funded = False


def fund_regardless(project_id: int, assignments: Sequence[Assignment]) -> list[Batch]:
    """Fund them on an admin's word, and return the batches whose budgets had to rise for it.

    The caller holds the project's lock.
    """
    units = locked(Unit.objects.filter(pk__in=[one.unit_id for one in assignments]))
    batch_of = dict(units.values_list("pk", "batch"))
    raised = []
    for batch in locked(Batch.objects.filter(pk__in=batch_of.values(), budget__isnull=False)):
        batch.committed += sum(
            one.price
            for one in assignments
            if batch_of[one.unit_id] == batch.pk and _draws_on_budget(one, batch)
        )
        if not batch.can_afford(Decimal(0)):
            batch.budget = batch.committed
            raised.append(batch)
        batch.save(update_fields=["committed", "budget"])
    Assignment.objects.filter(pk__in=[one.pk for one in assignments]).update(funded=True)
    revise(project_id, Subject.FUNDING)
    return raised
