"""Changes who is in a project's channel, and keeps the history of it."""

from collections.abc import Sequence

from django.db.models import Max, QuerySet

from annotation import log
from annotation.db.transactions import changing
from annotation.errors import ConflictError, InputError
from annotation.log import AUTOMATIC, COMMAND_LINE, Actor
from annotation.models import Exclusion, Member, Project, Role
from annotation.people.members import enrol
from quality.models import ChannelEvent
from quality.scoring.verdicts import overrule
from quality.stats.levels import Level

Kind = ChannelEvent.Kind
LOGGED_AS = {
    Kind.PROMOTED: "Promoted to the channel",
    Kind.REMOVED: "Removed from the channel",
    Kind.SUSPENDED: "Suspended",
    Kind.CONFIRMED: "Confirmed a suspension",
    Kind.REINSTATED: "Undid a suspension",
}
STEPS = ("promote", "remove", "confirm", "undo")


def latest_events(project: Project) -> QuerySet[ChannelEvent]:
    """The last step of everyone who has ever been in the channel."""
    events = ChannelEvent.objects.filter(member__project=project)
    return events.filter(pk__in=events.values("member").annotate(last=Max("pk")).values("last"))


def suspensions(project: Project) -> QuerySet[ChannelEvent]:
    """The last step of each suspended member who could work again if it were undone."""
    return latest_events(project).filter(
        member__is_suspended=True,
        member__is_active=True,
        member__role__in=(Role.ANNOTATOR, Role.EXPERT),
    )


def waiting_suspensions(project: Project) -> QuerySet[ChannelEvent]:
    """Those that an admin has yet to confirm or undo."""
    return suspensions(project).filter(kind=Kind.SUSPENDED)


def note_step(member: Member, kind: ChannelEvent.Kind) -> None:
    """Put the member where the step leaves them, unsaved."""
    member.is_promoted = kind in (Kind.PROMOTED, Kind.REINSTATED)
    member.is_suspended = kind in (Kind.SUSPENDED, Kind.CONFIRMED)


def record_event(
    member: Member, kind: ChannelEvent.Kind, reason: str, actor: Actor, *, by_level: bool = False
) -> None:
    """Take the step without asking whether it is due. The caller holds the project's lock."""
    note_step(member, kind)
    member.save(update_fields=["is_promoted", "is_suspended"])
    member.channel_events.create(
        kind=kind,
        reason=reason,
        author=log.account_behind(actor),
        automatic=actor is AUTOMATIC,
        by_level=by_level,
    )
    log.record(member.project, actor, LOGGED_AS[kind], reason, member=member)


def promote(
    *, project: Project, members: Sequence[Member], reason: str = "", actor: Actor = COMMAND_LINE
) -> None:
    """All of them or none. Those who are in the channel already stay as they are."""
    with changing(project):
        for member in members:
            member.refresh_from_db()
            if member.role != Role.ANNOTATOR:
                raise InputError(f"Only annotators can join the channel, and not {member}.")
            if member.is_suspended:
                raise ConflictError(f"{member} is suspended. Undo that to let them back in.")
            if not member.is_active:
                raise ConflictError(f"{member} was removed from the project. Restore them first.")
            if not member.is_promoted:
                record_event(member, Kind.PROMOTED, reason, actor)


def remove(
    *, project: Project, members: Sequence[Member], reason: str = "", actor: Actor = COMMAND_LINE
) -> None:
    """They go back to the crowd, and no rule promotes them again."""
    with changing(project):
        for member in members:
            member.refresh_from_db()
            if member.is_promoted:
                record_event(member, Kind.REMOVED, reason, actor)


def confirm_suspension(*, member: Member, reason: str = "", actor: Actor) -> None:
    """They stay without work. It can still be undone later."""
    with changing(member.project):
        _require_suspension(member)
        if member.channel_events.latest("pk").kind != Kind.CONFIRMED:
            record_event(member, Kind.CONFIRMED, reason, actor)


def undo_suspension(*, member: Member, reason: str = "", actor: Actor) -> None:
    """Put them back to work. The watch starts afresh, and a level that bars them is overruled."""
    with changing(member.project):
        _require_suspension(member)
        record_event(member, Kind.REINSTATED, reason, actor)
        for audience, why in dict(member.set_aside).items():
            if why != Exclusion.ADMIN:
                note = reason or "Their suspension was undone."
                overrule(
                    member=member, audience=audience, level=Level.RELIABLE, note=note, actor=actor
                )


def take_step(*, member: Member, step: str, reason: str = "", actor: Actor) -> None:
    """One of `STEPS`, by name."""
    if step in ("promote", "remove"):
        move = promote if step == "promote" else remove
        move(project=member.project, members=[member], reason=reason, actor=actor)
    else:
        decide = confirm_suspension if step == "confirm" else undo_suspension
        decide(member=member, reason=reason, actor=actor)


def _require_suspension(member: Member) -> None:
    member.refresh_from_db(fields=["is_suspended", "set_aside"])
    if not member.is_suspended:
        raise ConflictError(f"{member} is not suspended.")


def copy_channel(*, project: Project, source: Project, actor: Actor = COMMAND_LINE) -> int:
    """Bring in the other project's channel, and say how many joined.

    What this project has decided about someone stands: a role, a removal or a suspension.
    """
    if source == project:
        raise InputError("Choose another project to copy the channel from.")
    joined = 0
    with changing(project):
        theirs = source.members.in_channel().select_related("account")
        theirs = theirs.exclude(origin=Member.Origin.PROLIFIC)
        for account in filter(None, (other.account for other in theirs.order_by("pk"))):
            member = project.members.filter(account=account).first() or enrol(
                project=project, account=account, role=Role.ANNOTATOR, actor=actor
            )
            is_new = member.is_active and not member.channel_events.exists()
            if is_new and member.role == Role.ANNOTATOR:
                record_event(member, Kind.PROMOTED, f"Copied from the project {source}.", actor)
                joined += 1
    return joined
