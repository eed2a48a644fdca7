"""Tells those who hold a unit what an admin has changed, and pays them if it is taken away."""

from collections.abc import Collection

from django.db.models import F

from annotation import world
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.transactions import locked
from annotation.models import Assignment, Member, Project, Subject, Unit
from annotation.serving import slots
from annotation.stock_sentences import RECALLED


def lock_work(project: Project, speeches: Collection[int]) -> None:
    """Take every lock that `recall` may need, in their order. The caller holds the project's."""
    list(locked(project.members.filter(units_left__gt=0)).values_list("pk"))
    units = (Unit.objects.filter(speech__in=some) for some in in_chunks(sorted(speeches)))
    slots.lock_units(pk for some in units for pk in some.values_list("pk", flat=True))


def leases_on(units: Collection[int]) -> list[Assignment]:
    held = Assignment.objects.filter(state=Assignment.State.HELD).select_related("member")
    return [one for some in in_chunks(sorted(units)) for one in held.filter(unit__in=some)]


def recall(project: Project, leases: Collection[Assignment]) -> None:
    """End the leases, but leave them funded. The caller recounts their units."""
    for lease in leases:
        if not lease.recalled_at:
            # Prolific pays for a number of units, so to a participant this is one of them.
            participant = Member.objects.filter(pk=lease.member_id, units_left__gt=0)
            participant.update(units_left=F("units_left") - 1)
        lease.state, lease.recalled_at = Assignment.State.EXPIRED, world.now()
        lease.notice = RECALLED
        lease.save(update_fields=["state", "recalled_at", "notice"])
    if leases:
        revise(project.pk, Subject.FUNDING)


def tell(leases: Collection[Assignment], notice: str) -> None:
    Assignment.objects.filter(pk__in=[lease.pk for lease in leases]).update(notice=notice)


def forget_notices(units: Collection[int]) -> None:
    """For units that are whole again."""
    for some in in_chunks(sorted(units)):
        Assignment.objects.filter(unit__in=some).exclude(notice="").update(notice="")
