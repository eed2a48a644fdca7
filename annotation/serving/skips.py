"""The allowance of skips, which keeps anyone from picking their units."""

from dataclasses import dataclass

from django.db.models import Count

from annotation import log
from annotation.db.transactions import changing, locked
from annotation.errors import ConflictError
from annotation.log import Actor
from annotation.models import Assignment, Feedback, Member
from annotation.wording import plural

FIRST_SKIPS = 3
UNITS_FOR_A_SKIP = 5
OPEN_SKIPS = (Feedback.Skip.USED, Feedback.Skip.REFUSED)


class NoSkipsLeftError(ConflictError):
    def __init__(self, *, is_reported: bool) -> None:
        remedy = (
            "Your report is with the admins, who can give you a skip back."
            if is_reported
            else "If something is wrong with it, say so, and the admins can give you a skip back."
        )
        super().__init__(
            f"You have no skips left, so this unit is still yours. {remedy} "
            f"You earn another skip for every {UNITS_FOR_A_SKIP} units that you submit."
        )


@dataclass(frozen=True)
class Allowance:
    earned: int
    used: int  # Less those that were given back. Under the policy `off` it can exceed `earned`.

    @property
    def left(self) -> int:
        return max(self.earned - self.used, 0)


def allowance_of(member: Member) -> Allowance:
    counts = dict(member.assignments.values_list("state").annotate(Count("pk")))
    return Allowance(
        earned=FIRST_SKIPS + counts.get(Assignment.State.SUBMITTED, 0) // UNITS_FOR_A_SKIP,
        used=counts.get(Assignment.State.SKIPPED, 0) - member.skips_returned,
    )


def skips_left(member: Member) -> int | None:
    """None if they may skip freely."""
    return allowance_of(member).left if member.is_bounded else None


def return_skips(*, member: Member, actor: Actor) -> int:
    """Give back every skip that they have used, and say how many that was."""
    with changing(member.project):
        _lock(member)
        used = allowance_of(member).used
        if used <= 0:
            raise ConflictError(f"{member} has no used skips to give back.")
        _give(member, used, actor)
        member.feedback.filter(skip__in=OPEN_SKIPS).update(skip=Feedback.Skip.RETURNED)
    return used


def return_reported_skip(*, report: Feedback, actor: Actor) -> None:
    """Give back the skip that this report explains, or grant it if it was refused."""
    member = report.member
    with changing(member.project):
        _lock(member)
        report.refresh_from_db(fields=["skip"])
        if not report.skip:
            raise ConflictError("This message did not come with a skip.")
        if report.skip == Feedback.Skip.RETURNED:
            raise ConflictError("That skip has already been given back.")
        report.skip = Feedback.Skip.RETURNED
        report.save(update_fields=["skip"])
        allowance = allowance_of(member)
        _give(member, 1 + max(allowance.used - allowance.earned, 0), actor)


def _lock(member: Member) -> None:
    member.refresh_from_db(fields=["skips_returned"], from_queryset=locked(Member.objects.all()))


def _give(member: Member, skips: int, actor: Actor) -> None:
    member.skips_returned += skips
    member.save(update_fields=["skips_returned"])
    log.record(member.project, actor, "Gave skips back", plural(skips, "skip"), member=member)
