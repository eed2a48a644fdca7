"""Pauses an annotator who submits units sooner than anyone could have read or heard them.

The floor is far under a fast reader's pace, since it acts at once and on few units. Merely quick
work is for the policy's judgment time to weigh.
"""

from annotation import log, world
from annotation.db.transactions import changing
from annotation.errors import ConflictError
from annotation.log import AUTOMATIC, Actor
from annotation.models import Assignment, Exclusion, Member, Project
from annotation.serving.eligibility import lock_standing, set_probation
from annotation.serving.reading_time import allow_for_same_text, fixed_seconds, level_seconds

# So many rushed units among so many of their latest pause an annotator.
RUSHED_TO_PAUSE, UNITS_WATCHED = 3, 20
# Rushed units lower a level too, and it takes about so many slower ones to raise it again.
PROBATION_UNITS = 10


def is_rushed(project: Project, assignment: Assignment, seconds: float) -> bool:
    """Never in a time that a fixed least time allows."""
    fixed = fixed_seconds(project)
    return seconds < assignment.least_seconds and (fixed is None or seconds < fixed)


def note_pace(assignment: Assignment, seconds: float) -> None:
    """Call once for each submission. The caller holds the member's lock."""
    member = assignment.member
    if seconds < level_seconds(assignment):
        allow_for_same_text(assignment)
    if not member.is_bounded or member.paused_at:
        return
    rushed_ago = [ago + 1 for ago in member.rushed_ago if ago + 1 < UNITS_WATCHED]
    if is_rushed(member.project, assignment, seconds):
        rushed_ago.append(0)
    if len(rushed_ago) >= RUSHED_TO_PAUSE:
        member.paused_at = world.now()
        detail = (
            f"{len(rushed_ago)} of their last {rushed_ago[0] + 1} units came sooner than anyone "
            f"could read them. The latest took {seconds:.1f} s, and needs at least "
            f"{assignment.least_seconds:.1f} s."
        )
        log.record(member.project, AUTOMATIC, "Paused for their pace", detail, member=member)
    if rushed_ago or member.rushed_ago:
        member.rushed_ago = rushed_ago
        member.save(update_fields=["rushed_ago", "paused_at"])


def paused_members(project: Project) -> list[Member]:
    """Those on whom no admin has decided, in the order in which they were paused."""
    paused = project.members.filter(is_active=True).exclude(paused_at=None)
    return [
        member
        for member in paused.order_by("paused_at", "pk")
        if member.is_paused and Exclusion.ADMIN not in member.set_aside.values()
    ]


def resume(*, member: Member, actor: Actor) -> None:
    """Give them another chance, under the policy as before. Their pace is watched afresh."""
    with changing(member.project):
        lock_standing(member)
        if not member.paused_at:
            raise ConflictError(f"{member} is not paused.")
        member.paused_at, member.rushed_ago = None, []
        member.save(update_fields=["paused_at", "rushed_ago"])
        for audience, why in member.set_aside.items():
            if why in (Exclusion.UNRELIABLE, Exclusion.LOW_QUALITY):
                set_probation(member, audience, PROBATION_UNITS)
        detail = f"With a probation of {PROBATION_UNITS} units." if member.probation else ""
        log.record(member.project, actor, "Ended a pause", detail, member=member)
