"""The tags that forms are made with, which every template has."""

from django import template
from django.forms import BaseForm
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.views.repeats import note_nothing_done
from annotation.views.stale import SEEN, EditForm, signed

register = template.Library()

HIDDEN = '<input type="hidden" name="{}" value="{}">'


@register.simple_tag
def seen(shown: object) -> SafeString:
    """What the page shows, for `refuse_stale`, in a form that is written by hand."""
    return format_html(HIDDEN, SEEN, signed(shown))


@register.simple_tag(takes_context=True)
def form_state(context: RequestContext, form: BaseForm) -> str:
    """For parts/form_start.html: what an `EditForm` shows, and whether any form was refused."""
    if form.errors:
        note_nothing_done(context.request)
    return seen(form.stored) if isinstance(form, EditForm) else ""


@register.simple_tag(takes_context=True)
def post_button(
    context: RequestContext,
    text: str,
    route: str,
    *arguments: object,
    look: str = "",
    **fields: object,
) -> SafeString:
    """A form of one button, which posts `fields` to the route.

    Give a button that could undo a newer change `seen=`, the value that it acts on, and let its
    view call `refuse_stale`.
    """
    hidden = {"csrfmiddlewaretoken": context["csrf_token"], **fields}
    if SEEN in fields:
        hidden[SEEN] = signed(fields[SEEN])
    return format_html(
        '<form class="inline" method="post" action="{}">{}<button class="{}">{}</button></form>',
        reverse(route, args=arguments),
        format_html_join("", HIDDEN, hidden.items()),
        look,
        text,
    )
