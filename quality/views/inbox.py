from django.db.models import Case, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.models import Feedback
from annotation.people.access import Access, Right
from annotation.serving.feedback import MAX_CHARACTERS, inbox_of
from annotation.views.base import button, page, paged, show
from annotation.views.stale import refuse_stale
from quality.channel import appeals


@page(Right.MANAGE)
def inbox(request: HttpRequest, access: Access, resolved: bool = False) -> HttpResponse:
    """Appeals and refused skips come first, since those who made them cannot work."""
    everything = inbox_of(access.project)
    waiting = everything.filter(resolved_at=None)
    is_urgent = Q(kind=Feedback.Kind.APPEAL) | Q(asks_to_skip=True)
    rows = (
        everything.exclude(resolved_at=None).order_by("-resolved_at", "-pk")
        if resolved
        else waiting.order_by(Case(When(is_urgent, then=0), default=1), "pk")
    )
    return show(
        request,
        access,
        "feedback/inbox.html",
        rows=paged(request, rows),
        resolved=resolved,
        max_reply=MAX_CHARACTERS,
    )


@button(Right.MANAGE)
def answer(request: HttpRequest, access: Access, feedback_id: int) -> str:
    message = get_object_or_404(inbox_of(access.project), pk=feedback_id)
    reinstate, return_skip = "reinstate" in request.POST, "return_skip" in request.POST
    reply = request.POST.get("reply", "")
    refuse_stale(request, "The reply", message.reply, typed=reply)
    appeals.answer(
        message=message,
        reply=reply,
        reinstate=reinstate,
        return_skip=return_skip,
        actor=access.account,
    )
    if return_skip:
        return f"{message.member} has the skip back."
    if reinstate:
        return f"{message.member} has your reply, and can work again."
    return f"{message.member} has your reply." if message.reply else "Marked as resolved."
