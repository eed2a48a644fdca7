"""Tags and filters that every template has."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal

from django import template
from django.conf import settings
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.currencies import exactly
from annotation.languages import written_amount, written_day, written_moment, written_share
from annotation.stock_sentences import as_told
from annotation.task import display
from annotation.task.colours import colours_of
from annotation.task.definition import Task
from annotation.wording import plural
from labeljury.console.navigation import Link, menu_for
from labeljury.refresh.freshness import labels_are_outdated

register = template.Library()
register.filter(as_told)

MISSING = "\N{EN DASH}"
Number = float | Decimal | None
TIME_UNITS = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}


def _formatted(value: Number | str, form: str) -> str:
    # A template gives "" for what it cannot look up.
    return MISSING if value is None or value == "" else form.format(value)


@register.filter
def percent(share: Number | str) -> str:
    return MISSING if share is None or isinstance(share, str) else written_share(share)


@register.filter
def figure(value: Number, places: int = 2) -> str:
    return _formatted(value, f"{{:z,.{places}f}}")


@register.filter
def money(amount: Decimal | None, currency: str) -> str:
    return written_amount(exactly(amount, currency)) if isinstance(amount, Decimal) else MISSING


@register.filter
def seconds(value: Number) -> str:
    return _formatted(value, "{:,.0f} s")


@register.filter
def duration(length: float | None) -> str:
    """In the largest unit of which there are at least two."""
    if length is None:
        return MISSING
    unit = next((name for name, size in TIME_UNITS.items() if length >= 2 * size), "second")
    return plural(round(length / TIME_UNITS[unit]), unit)


@register.filter
def moment(time: datetime | None) -> str:
    if not time:
        return MISSING
    return format_html('<time title="UTC">{}</time>', written_moment(time))


@register.filter
def isolated(text: str) -> SafeString:
    """Someone's words inside a sentence of ours, which may run the other way."""
    return format_html("<bdi>{}</bdi>", text)


@register.filter
def day(time: datetime) -> str:
    return written_day(time)


@register.filter
def caption(code: str) -> str:
    """A level or a reason in words."""
    return code.replace("_", " ").capitalize()


@register.filter
def caption_in(key: str, task: Task) -> str:
    return task.captions[key]


@register.filter
def colour_in(key: str, task: Task) -> str:
    return colours_of(task)[key]


@register.filter
def measured_on(task: Task) -> str:
    return display.measured_on(task)


@register.filter
def entries(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """For the user's own keys: in a template, a key named `items` would hide the method."""
    return list(mapping.items())


@register.simple_tag(takes_context=True)
def label_tag(context: RequestContext, key: str, votes: int | None = None) -> SafeString:
    task = context["project"].task
    times = "" if votes is None else format_html(" <span>&times; {}</span>", votes)
    tag = '<span class="tag label {}"><bdi>{}</bdi>{}</span>'
    return format_html(tag, colour_in(key, task), caption_in(key, task), times)


@register.simple_tag
def sends_mail() -> bool:
    return bool(settings.SENDS_MAIL)


@register.simple_tag(takes_context=True)
def menu(context: RequestContext) -> list[tuple[str, list[Link]]]:
    return menu_for(context["access"], context.request.path)


@register.simple_tag(takes_context=True)
def current_section(context: RequestContext) -> str:
    """The menu entry that this page belongs to; a link if the page lies below it."""
    link = next((link for _, links in menu(context) for link in links if link.is_current), None)
    if link is None or link.url == context.request.path:
        return link.caption if link else ""
    return format_html('<a href="{}">{}</a>', link.url, link.caption)


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, text: str, route: str) -> SafeString:
    """A link to one of the project's pages, marked while it is the one shown."""
    url = reverse(route, args=[context["project"].slug])
    current = "page" if url == context.request.path else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, text)


@register.simple_tag(takes_context=True)
def sortable(context: RequestContext, key: str, text: str, look: str = "number") -> SafeString:
    """A column heading that sorts by `key`, and the other way round when it does so already."""
    query = context.request.GET.copy()
    order = {key: "ascending", f"-{key}": "descending"}.get(query.get("sort", ""), "none")
    query["sort"] = f"-{key}" if order == "ascending" else key
    query.pop("page", None)
    return format_html(
        '<th scope="col" class="{}" aria-sort="{}"><a href="?{}">{}</a></th>',
        look,
        order,
        query.urlencode(),
        text,
    )


@register.inclusion_tag("labeljury/outdated_labels.html", takes_context=True)
def outdated_labels(context: RequestContext) -> dict[str, bool]:
    """For every page that shows labels."""
    return {"are_outdated": labels_are_outdated(context["project"])}
