"""Filters that lay out people's own texts, which every template has."""

from django import template
from django.utils.html import format_html, format_html_join

from annotation.sentences.direction import direction_of, speaker_and_rest
from annotation.sentences.paragraphs import paragraphs

register = template.Library()
register.filter("direction", direction_of)
register.filter("paragraphs", paragraphs)


@register.filter
def lines(text: str) -> str:
    """For a short text in one element, of the class `lines`: the breaks that are worth keeping."""
    return speakers_isolated("\n".join(paragraphs(text)) if "\n" in text else text)


@register.filter
def speakers_isolated(text: str) -> str:
    """Keeps the name that opens a line from deciding which way the line runs."""
    turns = [speaker_and_rest(line) for line in text.split("\n")]
    if not any(name for name, _ in turns):
        return text
    marked = ((name and format_html("<bdi>{}</bdi>", name), rest) for name, rest in turns)
    return format_html_join("\n", "{}{}", marked)
