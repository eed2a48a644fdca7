"""Keeps a participant group on Prolific equal to the project's channel.

Each check reads the group and mends the difference, so it does not matter what went before.
"""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet

from annotation import log, world
from annotation.db.chunks import in_chunks
from annotation.db.transactions import changing, despite_archive
from annotation.db.validation import check_fields
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import ChannelGroup, Member, Project, StudySession
from annotation.prolific import connection
from annotation.prolific.client import Client, ProlificError, RefusedError
from annotation.prolific.tokens import token_of

# A change of the channel is sent at once. This is how long an edit on Prolific can last.
CHECK_EVERY = timedelta(minutes=10)
IDS_A_REQUEST = 200
DESCRIPTION = "labeljury keeps this group equal to a project's channel, and undoes any edit."


def group_of(project: Project) -> ChannelGroup:
    """Unsaved and off, in the workspace of the newest study, if it has never been on."""
    if group := ChannelGroup.objects.filter(project=project).first():
        return group
    workspaces = project.studies.exclude(workspace="").order_by("-pk").values_list("workspace")
    [workspace] = workspaces.first() or [""]
    return ChannelGroup(project=project, workspace=workspace, check_due_at=None)


def _channel(project_id: int) -> QuerySet[Member]:
    return Member.objects.in_channel().filter(project=project_id)


def participants_in_channel(project_id: int) -> set[str]:
    sessions = StudySession.objects.filter(member__in=_channel(project_id), is_verified=True)
    return set(sessions.exclude(participant="").values_list("participant", flat=True))


def left_out(project: Project) -> int:
    """How many of the channel Prolific has never confirmed as its participants."""
    return _channel(project.pk).exclude(study_sessions__is_verified=True).count()


def turn_on(*, project: Project, workspace: str = "", actor: Actor) -> None:
    """The workspace is tried now, and the group is made in the background."""
    if not token_of(project):
        raise ConflictError("The group needs Prolific's API. Enter a token first.")
    workspace = workspace or group_of(project).workspace
    if not workspace:
        raise InputError("Enter the id of the workspace on Prolific that your studies are in.")
    check_fields(ChannelGroup(workspace=workspace), ["workspace"])
    with connection.calling(project) as client:
        client.groups(workspace)
    with changing(project):
        group = group_of(project)
        if workspace != group.workspace or not group.name:
            # Stored before the group is made, and unique, so that it can be found by it.
            name = f"{project.slug} channel (labeljury {secrets.token_hex(3)})"
            group = ChannelGroup(project=project, workspace=workspace, name=name)
        group.is_on, group.failed_checks, group.check_due_at = True, 0, world.now()
        group.save()
        log.record(project, actor, "Turned on the channel's group on Prolific", group.name)


@despite_archive()
def turn_off(*, project: Project, actor: Actor) -> None:
    """The group stays on Prolific as it is, since a study there may depend on it."""
    with changing(project):
        if ChannelGroup.objects.filter(project=project, is_on=True).update(is_on=False):
            log.record(project, actor, "Turned off the channel's group on Prolific")


def is_due(group: ChannelGroup) -> bool:
    # An archived project's group is sent only what changes, such as an erasure.
    is_watched = group.failed_checks or not group.project.archived_at
    if is_watched and group.check_due_at and group.check_due_at <= world.now():
        return True
    is_backing_off = group.failed_checks > 0
    return not is_backing_off and _digest(participants_in_channel(group.pk)) != group.digest


@despite_archive()
def check_group(group: ChannelGroup) -> None:
    connection.begin_check(group)
    try:
        with connection.calling(group.project) as client:
            prolific_id = _find_or_make(client, group)
            present = client.group_members(prolific_id)
            wanted = participants_in_channel(group.pk)
            for ids in in_chunks(sorted(present - wanted), IDS_A_REQUEST):
                client.remove_from_group(prolific_id, ids)
            missing = in_chunks(sorted(wanted - present), IDS_A_REQUEST)
            refused = sum(_add(client, prolific_id, ids) for ids in missing)
    except ProlificError as error:
        connection.note_failure(group, error)
        return
    if _unless_moved(group).update(
        digest=_digest(wanted), size=len(wanted) - refused, refused=refused
    ):
        connection.end_check(group, next_at=world.now() + CHECK_EVERY)


def _find_or_make(client: Client, group: ChannelGroup) -> str:
    """By its id, as it may have been renamed; or by its name, as a reply may have been lost."""
    names = client.groups(group.workspace)
    if group.prolific_id in names:
        return group.prolific_id
    made = min((key for key, name in names.items() if name == group.name), default="")
    made = made or client.make_group(
        workspace=group.workspace, name=group.name, description=DESCRIPTION
    )
    with changing(group.project):
        if _unless_moved(group).update(prolific_id=made) and group.prolific_id:
            detail = "It had been deleted. Choose the new one in the studies that were open to it."
            log.record(group.project, log.AUTOMATIC, "Made the channel's group again", detail)
    return made


def _add(client: Client, group: str, participants: Sequence[str]) -> int:
    """Say how many Prolific refused. One such id, a closed account's say, keeps no other out."""
    try:
        client.add_to_group(group, participants)
    except RefusedError:
        if len(participants) == 1:
            return 1
        return sum(_add(client, group, [one]) for one in participants)
    return 0


def _unless_moved(group: ChannelGroup) -> QuerySet[ChannelGroup]:
    """An admin may choose another workspace during a check."""
    return ChannelGroup.objects.filter(pk=group.pk, name=group.name)


def _digest(participants: set[str]) -> str:
    return hashlib.sha256(" ".join(sorted(participants)).encode()).hexdigest()
