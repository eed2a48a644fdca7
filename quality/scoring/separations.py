"""Keeps two annotators whose answers are too alike from ever sharing a unit again.

That ends the gain from copying, so a conviction can wait for strong evidence.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from django.db.models import Q, QuerySet

from annotation import log, world
from annotation.db.transactions import changing
from annotation.errors import ConflictError
from annotation.log import AUTOMATIC, Actor
from annotation.models import Member, Project, Role
from annotation.people.households import Cause, join_household
from annotation.serving.work_queue import forget_bookmarks
from quality.models import Policy, Separation
from quality.stats.explanations import explain
from quality.stats.levels import Reason

# Two members' ids, the lower first.
Two = tuple[int, int]


def separations_in(project: Project) -> QuerySet[Separation]:
    """Those that have not been lifted, oldest first."""
    rows = Separation.objects.filter(one__project=project, lifted_at=None)
    return rows.select_related("one", "other").order_by("pk")


def separations_of(member: Member) -> QuerySet[Separation]:
    return separations_in(member.project).filter(Q(one=member) | Q(other=member))


def evidence_of(separation: Separation) -> str:
    """In the words of that time, since the suspicion itself may have faded. It names the two."""
    names = {separation.other_id: separation.other.name}
    return f"{separation.one} {explain(Reason(**separation.evidence), names)}."


def due_separations(
    project: Project, alike: Iterable[Two], members: Mapping[int, Member]
) -> list[Two]:
    if project.policy != Policy.CALIBRATED:
        return []
    decided = Separation.objects.filter(one__project=project).values_list("one", "other")
    new = sorted(set(alike).difference(decided))
    return [two for two in new if all(_takes_units(members[member]) for member in two)]


def _takes_units(member: Member) -> bool:
    can_work = member.origin != Member.Origin.IMPORTED and not member.erased_at
    return can_work and member.role == Role.ANNOTATOR


def separate(one: Member, other: Member, evidence: Reason) -> None:
    """The caller holds the project's lock."""
    separation = Separation.objects.create(one=one, other=other, evidence=asdict(evidence))
    for member, partner in ((one, other), (other, one)):
        join_household(member=member, digest=_digest(separation), cause=Cause.SUSPICION)
        # By pseudonym, because the log is kept, and a name may have to be erased.
        detail = f"From {partner.pseudonym}, for signs of copying."
        log.record(member.project, AUTOMATIC, "Kept apart", detail, member=member)


def lift(*, separation: Separation, actor: Actor) -> None:
    """Let the two share units again. They can still be convicted, but not separated."""
    one, other = separation.one, separation.other
    project = one.project
    with changing(project):
        if not separations_in(project).filter(pk=separation.pk).update(lifted_at=world.now()):
            raise ConflictError(f"{one} and {other} are no longer kept apart.")
        separation.refresh_from_db(fields=["lifted_at"])
        project.households.filter(digest=_digest(separation)).delete()
        forget_bookmarks(Q(member__in=[one, other]))
        for member, partner in ((one, other), (other, one)):
            detail = f"From {partner.pseudonym}."
            log.record(project, actor, "Lifted a separation", detail, member=member)


def _digest(separation: Separation) -> str:
    return f"separation {separation.one_id} {separation.other_id}"
