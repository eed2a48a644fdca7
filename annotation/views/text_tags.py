"""Filters that lay out people's own texts, which every template has."""

from django import template

from annotation.sentences.direction import direction_of
from annotation.sentences.paragraphs import paragraphs

register = template.Library()
register.filter("direction", direction_of)
register.filter("paragraphs", paragraphs)


@register.filter
def lines(text: str) -> str:
    """For a short text in one element, of the class `lines`: the breaks that are worth keeping."""
    return "\n".join(paragraphs(text)) if "\n" in text else text
