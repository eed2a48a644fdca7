"""Who may work for which audience."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from annotation import log
from annotation.db.prepared import prepared
from annotation.db.transactions import changing, locked
from annotation.errors import InputError
from annotation.log import Actor
from annotation.models import Audience, Batch, Member, Role
from annotation.serving import quiz
from annotation.wording import plural

MAX_PROBATION_UNITS = 50
STANDING = (
    "role",
    "is_active",
    "is_promoted",
    "is_suspended",
    "set_aside",
    "probation",
    "units_left",
    "rushed_ago",
    "paused_at",
)


def audiences_by_role(member: Member) -> list[str]:
    """The audiences whose batches are meant for the member, unless something bars them."""
    if member.role == Role.EXPERT:
        return [Audience.EXPERTS]
    if member.role == Role.ANNOTATOR:
        return [Audience.CHANNEL, Audience.CROWD] if member.in_channel else [Audience.CROWD]
    return []


def audiences_of(member: Member) -> list[str]:
    """The audiences whose batches the member may take now."""
    if member.is_suspended or member.is_paused or not member.is_active:
        return []
    audiences = audiences_by_role(member)
    return [name for name in audiences if name not in member.set_aside or name in member.probation]


def audiences_open_to(member: Member, batches: Sequence[Batch]) -> list[str]:
    """`audiences_of`, less the crowd if a quiz of these live batches has shut them out of it."""
    audiences = audiences_of(member)
    if Audience.CROWD in audiences and quiz.shut_out_among([member], batches):
        audiences.remove(Audience.CROWD)
    return audiences


def lock_standing(member: Member) -> None:
    """Take the member's lock, and reload all that decides which work they may do."""
    [values] = _locked_standing(member=member.pk)
    for name, value in zip(STANDING, values, strict=True):
        setattr(member, name, value)


@prepared
def _locked_standing(*, member: int) -> QuerySet[Member, Any]:
    return locked(Member.objects.filter(pk=member)).values_list(*STANDING)


def give_probation(*, member: Member, audience: str, units: int, actor: Actor) -> None:
    """Let someone whose work is set aside take a few more units; 0 ends it.

    They are paid and scored for them, and the units count only if their level recovers.
    """
    if not 0 <= units <= MAX_PROBATION_UNITS:
        raise InputError(f"Probation is for at most {MAX_PROBATION_UNITS} units.")
    with changing(member.project):
        lock_standing(member)
        if audience not in member.set_aside:
            raise InputError(f"The work of {member} is not set aside, so they need no probation.")
        set_probation(member, audience, units)
        detail = f"{plural(units, 'unit')} in the {audience}"
        log.record(member.project, actor, "Set probation", detail, member=member)


def set_probation(member: Member, audience: str, units: int) -> None:
    """The caller holds the member's lock."""
    others = {name: left for name, left in member.probation.items() if name != audience}
    member.probation = {**others, audience: units} if units else others
    member.save(update_fields=["probation"])
