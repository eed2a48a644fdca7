"""A member's messages to the admins, and the admins' announcements."""

from typing import TYPE_CHECKING

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext, gettext_lazy

from annotation.models import Feedback
from annotation.people.access import Access, Right
from annotation.serving import feedback
from annotation.views.base import WITH_FORM, button, page, paged, posted, refusals_on, show

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


def text_field(
    label: "StrOrPromise", *, rows: int = 4, required: bool = True, help_text: str = ""
) -> forms.CharField:
    # The operation checks the length, once the browser's CRLF is one character again.
    widget = forms.Textarea({"rows": rows, "maxlength": feedback.MAX_CHARACTERS})
    return forms.CharField(label=label, widget=widget, required=required, help_text=help_text)


class MessageForm(forms.Form):
    text = text_field(gettext_lazy("Your message"))


class AnnouncementForm(forms.Form):
    text = text_field("Announcement")
    channel_only = forms.BooleanField(label="Only for the channel", required=False)


@page(Right.BELONG, WITH_FORM)
def own_messages(request: HttpRequest, access: Access) -> HttpResponse:
    member, form = access.member, MessageForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            send = feedback.appeal if "appeal" in request.POST else feedback.comment
            send(member=member, **form.cleaned_data)
            messages.success(request, gettext("Sent. Any reply will appear on this page."))
            return redirect(request.path)
    rows = paged(request, feedback.messages_of(member))
    feedback.mark_read(list(rows))
    is_appealing = member.feedback.filter(kind=Feedback.Kind.APPEAL, resolved_at=None).exists()
    return show(
        request,
        access,
        "feedback/own_messages.html",
        form=form,
        rows=rows,
        may_appeal=not is_appealing and feedback.may_appeal(member),
        announcements=feedback.announcements_for(member),
    )


@page(Right.MANAGE, WITH_FORM)
def announcements(request: HttpRequest, access: Access) -> HttpResponse:
    form = AnnouncementForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            feedback.announce(project=access.project, actor=access.account, **form.cleaned_data)
            messages.success(request, "Posted.")
            return redirect(request.path)
    rows = paged(request, access.project.announcements.select_related("author").order_by("-pk"))
    return show(request, access, "feedback/announcements.html", form=form, rows=rows)


@button(Right.MANAGE)
def withdraw(request: HttpRequest, access: Access, announcement_id: int) -> str:
    announcement = get_object_or_404(access.project.announcements, pk=announcement_id)
    feedback.withdraw(announcement=announcement, actor=access.account)
    return "The announcement is withdrawn."
