"""People who wait for an admin, or whom an admin should look at."""

from collections.abc import Iterator

from annotation.models import Audience, Feedback
from annotation.serving.feedback import inbox_of
from annotation.serving.pace import paused_members
from annotation.serving.unproven import waiting_for_scores
from annotation.wording import plural
from labeljury.console.needs.need import Need, Survey, Urgency
from quality.channel.membership import waiting_suspensions
from quality.models import Score


def appeals_and_messages(survey: Survey) -> Iterator[Need]:
    unanswered = inbox_of(survey.project).filter(resolved_at=None).values_list("pk", "kind")
    appeals = [pk for pk, kind in unanswered if kind == Feedback.Kind.APPEAL]
    messages = [pk for pk, kind in unanswered if kind != Feedback.Kind.APPEAL]
    if appeals:
        yield Need(
            kind="appeals",
            urgency=Urgency.WAITING,
            text=f"{plural(len(appeals), 'appeal waits', 'appeals wait')} for your answer.",
            remedy="Answer in the inbox",
            url=survey.url("inbox"),
            subjects=appeals,
        )
    if messages:
        waits = ("message from an annotator waits", "messages from annotators wait")
        yield Need(
            kind="messages",
            urgency=Urgency.WAITING,
            text=f"{plural(len(messages), *waits)} for you.",
            remedy="Open the inbox",
            url=survey.url("inbox"),
            subjects=messages,
        )


def paused(survey: Survey) -> Iterator[Need]:
    if members := paused_members(survey.project):
        yield Need(
            kind="paused",
            urgency=Urgency.WAITING,
            text=f"{plural(len(members), 'annotator is', 'annotators are')} paused for "
            "submitting units too fast to have read them.",
            remedy="Look and decide",
            url=survey.url("annotators"),
            subjects=[f"{member.pk} {member.paused_at}" for member in members],
        )


def suspended(survey: Survey) -> Iterator[Need]:
    if events := list(waiting_suspensions(survey.project).values_list("pk", flat=True)):
        waits = ("suspended channel member waits", "suspended channel members wait")
        yield Need(
            kind="suspended",
            urgency=Urgency.WAITING,
            text=f"{plural(len(events), *waits)} for your decision.",
            remedy="Confirm or undo",
            url=survey.url("channel"),
            subjects=events,
        )


def waiting_for_checks(survey: Survey) -> Iterator[Need]:
    is_work_open = any(progress.is_under_way for progress in survey.live_batches)
    if is_work_open and (members := waiting_for_scores(survey.project)):
        yield Need(
            kind="awaiting_checks",
            urgency=Urgency.WAITING,
            text=f"{plural(len(members), 'new annotator gets', 'new annotators get')} no more "
            "work until a refresh has checked their first units.",
            remedy="See the status",
            url=survey.url("status"),
            subjects=[member.pk for member in members],
        )


def waiting_for_links(survey: Survey) -> Iterator[Need]:
    waiting = (member.pk for member in survey.members if member.is_active and member.awaits_link)
    if members := survey.not_dismissed("awaiting_links", waiting):
        yield Need(
            kind="awaiting_links",
            urgency=Urgency.WAITING,
            text=f"{plural(len(members), 'member')} cannot open the project without a new "
            "password link.",
            remedy="Make the links",
            url=survey.url("members"),
            subjects=members,
            may_be_dismissed=True,
        )


def suspected(survey: Survey) -> Iterator[Need]:
    """Until an admin has ruled on them, or their work is set aside anyway."""
    scores = Score.objects.filter(member__project=survey.project, suspected=True)
    suspects = set(scores.values_list("member", "audience"))
    undecided = {
        member.pk
        for member in survey.members
        for audience in Audience
        if (member.pk, audience) in suspects and member.is_active
        if audience not in (*member.vouched_for, *member.set_aside)
    }
    if members := survey.not_dismissed("suspected", undecided):
        yield Need(
            kind="suspected",
            urgency=Urgency.ADVICE,
            text=f"{plural(len(members), 'annotator is', 'annotators are')} suspected of copying, "
            "on too little evidence to convict.",
            remedy="See the evidence",
            url=survey.url("annotators", level="suspected"),
            subjects=members,
            may_be_dismissed=True,
        )


FINDERS = (
    appeals_and_messages,
    suspended,
    paused,
    waiting_for_checks,
    waiting_for_links,
    suspected,
)
