"""Members' comments and appeals, the admins' replies, and announcements."""

from collections.abc import Iterable

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from annotation import log, world
from annotation.db.transactions import locked
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Announcement, Assignment, Feedback, Member, Project
from annotation.serving import leasing

MAX_CHARACTERS = 5000
MAX_UNANSWERED = 100


def typed_text(text: str, *, if_empty: str = "") -> str:
    """What someone typed, fit to store. With `if_empty`, nothing is refused in those words."""
    # Browsers send CRLF, but count it as one character; PostgreSQL cannot store a NUL.
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if if_empty and not text:
        raise InputError(if_empty)
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            gettext("Write at most %(count)s characters.") % {"count": intcomma(MAX_CHARACTERS)}
        )
    return text


def comment(*, member: Member, text: str, assignment: Assignment | None = None) -> Feedback:
    """On a unit, or on the task. The same words twice, as from a double click, are one comment."""
    text = typed_text(text, if_empty=gettext("Write a few words for the admins."))
    kind = Feedback.Kind.UNIT if assignment else Feedback.Kind.TASK
    with transaction.atomic():
        unanswered = _unanswered_of(member)
        if same := unanswered.filter(kind=kind, assignment=assignment, text=text).first():
            return same
        if unanswered.count() >= MAX_UNANSWERED:
            raise ConflictError(
                gettext("You have %(count)s messages waiting. Send more once they are answered.")
                % {"count": MAX_UNANSWERED}
            )
        return member.feedback.create(kind=kind, assignment=assignment, text=text)


def may_appeal(member: Member) -> bool:
    """Only those who are already told that they are shut out, so that asking reveals nothing."""
    reason = leasing.look_for_work(member).reason
    return reason is not None and reason.shuts_out


def appeal(*, member: Member, text: str) -> Feedback:
    text = typed_text(text, if_empty=gettext("Tell the admins why they should look again."))
    if not may_appeal(member):
        raise ConflictError(
            gettext("You are not shut out of the work, so there is nothing to appeal.")
        )
    with transaction.atomic():
        waiting = _unanswered_of(member).filter(kind=Feedback.Kind.APPEAL).first()
        if waiting and waiting.text != text:
            raise ConflictError(
                gettext("Your appeal is waiting for an answer. You can add a comment.")
            )
        return waiting or member.feedback.create(kind=Feedback.Kind.APPEAL, text=text)


def _unanswered_of(member: Member) -> QuerySet[Feedback]:
    """Takes the member's lock, so that two requests of theirs see each other's message."""
    locked(Member.objects.all()).get(pk=member.pk)
    return member.feedback.filter(resolved_at=None)


def inbox_of(project: Project) -> QuerySet[Feedback]:
    rows = Feedback.objects.filter(member__project=project)
    return rows.select_related("member", "assignment__unit__speech").defer(
        "assignment__unit__speech__text"
    )


def messages_of(member: Member) -> QuerySet[Feedback]:
    """Newest first, but ahead of them all the replies that are still to be read."""
    return inbox_of(member.project).filter(member=member).order_by("-is_unread", "-pk")


def mark_read(shown: Iterable[Feedback]) -> None:
    if unread := [message.pk for message in shown if message.is_unread]:
        Feedback.objects.filter(pk__in=unread).update(is_unread=False)


@transaction.atomic
def resolve(*, feedback: Feedback, reply: str = "", actor: Actor) -> None:
    """Take it out of the inbox. A comment may go without a reply; an appeal may not."""
    is_appeal = feedback.kind == Feedback.Kind.APPEAL
    reply = typed_text(reply, if_empty="An appeal needs a reply." if is_appeal else "")
    changes = {"reply": reply, "is_unread": bool(reply), "resolved_at": world.now()}
    if not Feedback.objects.filter(pk=feedback.pk, reply="").update(**changes):
        raise ConflictError("This has already been answered.")
    feedback.refresh_from_db(fields=list(changes))
    action = "Answered an appeal" if is_appeal else "Resolved a comment"
    log.record(feedback.member.project, actor, action, member=feedback.member)


@transaction.atomic
def announce(
    *, project: Project, text: str, channel_only: bool = False, actor: Actor
) -> Announcement:
    text = typed_text(text, if_empty="An announcement cannot be empty.")
    log.record(project, actor, "Posted an announcement", "to the channel" if channel_only else "")
    return project.announcements.create(
        text=text, channel_only=channel_only, author=log.account_behind(actor)
    )


@transaction.atomic
def withdraw(*, announcement: Announcement, actor: Actor) -> None:
    log.record(announcement.project, actor, "Withdrew an announcement")
    announcement.delete()


def announcements_for(member: Member) -> QuerySet[Announcement]:
    """Newest first."""
    rows = Announcement.objects.filter(project=member.project_id).order_by("-pk")
    if member.origin == Member.Origin.PROLIFIC:
        # A study's link opens nothing that was said before it.
        rows = rows.filter(created_at__gte=member.joined_at)
    return rows if member.in_channel else rows.filter(channel_only=False)
