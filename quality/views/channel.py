"""The channel's page: who waits for a decision, who is proposed, who is in, and what happened."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from annotation.models import Audience
from annotation.people.access import Access, Right, access_member, administered_projects
from annotation.views.base import button, cleaned, page, paged, show
from annotation.views.stale import refuse_stale
from annotation.wording import plural
from quality.channel import membership
from quality.channel.candidates import current_candidates
from quality.models import ChannelEvent, Score

CANDIDATES_SHOWN = 15


class StepForm(forms.Form):
    step = forms.ChoiceField(choices=[(step, step) for step in membership.STEPS])
    reason = forms.CharField(required=False, max_length=2000)


class CopyForm(forms.Form):
    def __init__(self, access: Access, data: Any = None) -> None:
        super().__init__(data)
        self.sources = administered_projects(access.account).exclude(pk=access.project.pk)
        self.fields["source"] = forms.ModelChoiceField(
            self.sources.order_by("slug"), to_field_name="slug", label="Project", empty_label=None
        )


@page(Right.MANAGE)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    latest = _by_name(membership.latest_events(project))
    scores = Score.objects.filter(member__in=project.members.in_channel())
    # A member's score in the channel, once they have one, replaces their score in the crowd.
    score_of = {
        score.member_id: score
        for score in sorted(scores, key=lambda score: score.audience == Audience.CHANNEL)
    }
    candidates = current_candidates(project)
    last_step = {event.member_id: event for event in latest}
    events = ChannelEvent.objects.filter(member__project=project).select_related("member", "author")
    return show(
        request,
        access,
        "quality/channel.html",
        waiting=_by_name(membership.waiting_suspensions(project)),
        confirmed=_by_name(membership.suspensions(project).filter(kind=membership.Kind.CONFIRMED)),
        members=[(e, score_of.get(e.member_id)) for e in latest if e.member.in_channel],
        candidates=[(one, last_step.get(one.member.pk)) for one in candidates[:CANDIDATES_SHOWN]],
        more_candidates=max(len(candidates) - CANDIDATES_SHOWN, 0),
        rows=paged(request, events.order_by("-pk")),
        copy_form=CopyForm(access),
    )


def _by_name(events: QuerySet[ChannelEvent]) -> list[ChannelEvent]:
    return list(events.select_related("member").order_by("member__name"))


@button(Right.MANAGE)
def take_step(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    last = member.channel_events.order_by("pk").last()
    refuse_stale(request, f"The last step for {member}", last.in_words if last else "")
    membership.take_step(member=member, actor=access.account, **cleaned(StepForm(request.POST)))
    if member.is_suspended:
        return f"{member} stays suspended."
    return f"{member} is {'in' if member.in_channel else 'out of'} the channel."


@button(Right.MANAGE)
def copy(request: HttpRequest, access: Access) -> str:
    source = cleaned(CopyForm(access, request.POST))["source"]
    joined = membership.copy_channel(project=access.project, source=source, actor=access.account)
    done = f"{plural(joined, 'annotator')} joined the channel from {source.title}."
    if access.project.members.in_channel().filter(awaits_link=True).exists():
        return f"{done} Some need a new password link first: see Members."
    return done
