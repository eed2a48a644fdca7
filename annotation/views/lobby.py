"""Where a member starts: consent, the guidelines, and whether there is work."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from annotation.models import Assignment, Member
from annotation.people.access import Access, Right
from annotation.people.consent import accept_consent, render_version
from annotation.prolific.endings import settle
from annotation.serving import leasing, quiz
from annotation.serving.amending import amendable_assignment
from annotation.serving.feedback import announcements_for
from annotation.serving.notices import notice_of_recall
from annotation.serving.reasons import Reason
from annotation.texts import guidelines_of, render_markdown, with_pace_rules
from annotation.views.base import WITH_FORM, button, cleaned, page, show
from annotation.views.repeats import idempotent

ANNOUNCEMENTS_SHOWN = 3


class AcceptForm(forms.Form):
    version = forms.IntegerField()


@idempotent
@page(Right.BELONG, WITH_FORM)
def work(request: HttpRequest, access: Access) -> HttpResponse:
    """Only a POST takes a unit, so that no prefetch starts a clock."""
    member = access.member
    if request.method == "POST":
        return to_next_unit(request, member)
    session = settle(member=member)
    if session and session.outcome:
        return redirect("study-end", access.project.slug)
    prospect = leasing.look_for_work(member)
    return show(
        request,
        access,
        "annotation/work.html",
        held=prospect.held,
        session=session,
        amendable=amendable_assignment(member),
        recall=notice_of_recall(member),
        announcements=announcements_for(member)[:ANNOUNCEMENTS_SHOWN],
        unread=member.feedback.filter(is_unread=True).count(),
        state=prospect.state,
        reason=prospect.reason,
        submitted=member.assignments.filter(state=Assignment.State.SUBMITTED).count(),
        quiz_record=quiz.record_of(member) if prospect.reason == Reason.FAILED_QUIZ else None,
        **texts_for(member, asks_consent=prospect.reason == Reason.CONSENT),
    )


def texts_for(member: Member, *, asks_consent: bool = False) -> dict[str, object]:
    """With the consent text that they are asked to accept, or else the one that they did."""
    version = member.project.consent_version if asks_consent else member.consent_version
    guidelines = guidelines_of(member.project).markdown
    if member.is_bounded:
        guidelines = with_pace_rules(guidelines, member.project.task)
    return {
        "guidelines": render_markdown(guidelines),
        "consent": render_version(member.project, version),
        "has_agreed": member.consent_version > 0,
    }


@button(Right.BELONG)
def accept(request: HttpRequest, access: Access) -> str:
    accept_consent(member=access.member, **cleaned(AcceptForm(request.POST)))
    return gettext("Thank you. Your consent is recorded.")


def to_next_unit(request: HttpRequest, member: Member) -> HttpResponse:
    offer = leasing.next_unit(member=member, address=request.META.get("REMOTE_ADDR"))
    return redirect(offer.assignment) if offer.assignment else redirect("work", member.project.slug)
