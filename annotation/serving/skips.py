"""The allowance of skips, which keeps anyone from picking their units."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext

from annotation import log
from annotation.db.transactions import changing, locked
from annotation.errors import ConflictError
from annotation.log import Actor
from annotation.models import Assignment, Feedback, Member
from annotation.wording import plural

FIRST_SKIPS = 3
UNITS_FOR_A_SKIP = 5
IS_CHARGED = Q(state=Assignment.State.SKIPPED, skips_free=False)


class NoSkipsLeftError(ConflictError):
    def __init__(self, *, is_reported: bool) -> None:
        super().__init__(
            gettext(
                "You have no skips left. Your report is with the admins, who can grant this one."
            )
            if is_reported
            else gettext(
                "You have no skips left. Say what is wrong, and the admins can grant this one."
            )
        )


@dataclass(frozen=True)
class Allowance:
    earned: int
    used: int  # Under the policy `off` it can exceed `earned`.

    @property
    def left(self) -> int:
        return max(self.earned - self.used, 0)


def allowance_of(member: Member) -> Allowance:
    counts = member.assignments.aggregate(
        submitted=Count("pk", filter=Q(state=Assignment.State.SUBMITTED)),
        used=Count("pk", filter=IS_CHARGED),
    )
    return Allowance(FIRST_SKIPS + counts["submitted"] // UNITS_FOR_A_SKIP, counts["used"])


def skips_left(assignment: Assignment) -> int | None:
    """None if skipping this unit costs nothing."""
    member = assignment.member
    return allowance_of(member).left if member.is_bounded and not assignment.skips_free else None


def return_skips(*, member: Member, actor: Actor) -> int:
    """Give back every skip that they have used, and say how many that was."""
    if returned := _excuse(member, member.assignments.filter(IS_CHARGED), actor):
        return returned
    raise ConflictError(f"{member} has no used skips to give back.")


def return_reported_skip(*, report: Feedback, actor: Actor) -> None:
    """Give back the skip of the unit that the report is about, or grant it if it was refused."""
    if not report.skip:
        raise ConflictError("This message is about no unit that they skipped or asked to skip.")
    unit = report.member.assignments.filter(pk=report.assignment_id or 0, skips_free=False)
    if not _excuse(report.member, unit, actor):
        raise ConflictError("That skip has already been given back.")
    report.refresh_from_db(fields=["assignment"])


def _excuse(member: Member, assignments: QuerySet[Assignment], actor: Actor) -> int:
    with changing(member.project):
        locked(Member.objects.all()).get(pk=member.pk)
        if excused := assignments.update(skips_free=True):
            detail = plural(excused, "skip")
            log.record(member.project, actor, "Gave skips back", detail, member=member)
    return excused
