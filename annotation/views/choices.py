"""How the annotation page lays out a claim's choices. choices.css has the classes."""

from collections.abc import Iterator, Mapping, Sequence
from unicodedata import east_asian_width

from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.task.colours import colours_of
from annotation.task.definition import ORDINAL, Task, TaskLabel

# What fits in one row, in characters, and what a button takes besides its caption.
BESIDE_A_CLAIM, ACROSS_A_PHONE, ACROSS_A_PANE = 37, 38, 72
PADDING, TIGHT_PADDING = 3, 1
LONGEST_CAPTION_IN_A_ROW, LONGEST_CAPTION_IN_A_GRID = 30, 14


def is_scale(task: Task, labels: Sequence[TaskLabel]) -> bool:
    return task.scale == ORDINAL and len(labels) == len(task.labels) > 2


def layout_of(task: Task, labels: Sequence[TaskLabel]) -> str:
    """The most compact layout in which no word of a caption is broken."""
    captions = [_width(label.caption) for label in labels]
    if sum(captions) + PADDING * len(labels) <= BESIDE_A_CLAIM:
        return "beside"
    if max(captions) > LONGEST_CAPTION_IN_A_ROW:
        return "in-list"
    longest_words = sum(max(map(_width, label.caption.split())) for label in labels)
    if longest_words + TIGHT_PADDING * len(labels) <= ACROSS_A_PHONE:
        return "in-row"
    if not is_scale(task, labels):
        return "in-grid" if max(captions) <= LONGEST_CAPTION_IN_A_GRID else "in-list"
    fits_a_pane = longest_words + PADDING * len(labels) <= ACROSS_A_PANE
    return "in-wide-row" if fits_a_pane else "in-list"


def radios(
    task: Task, choices: Sequence[TaskLabel], keys: Sequence[str], answers: Mapping[str, str]
) -> Iterator[SafeString]:
    """The buttons of each claim. A template takes many times longer over a page's 180."""
    colours = colours_of(task)
    parts = [
        (
            choice.key,
            format_html('<label class="choice {}"><input type="radio"', colours[choice.key]),
            format_html('value="{}"', choice.key),
            format_html("<span>{}</span></label>", choice.caption),
        )
        for choice in choices
    ]
    for key in keys:
        name, answer = f'name="claim-{conditional_escape(key)}"', answers.get(key)
        buttons = (
            f"{start} {name} {value}{' checked' if label == answer else ''}>{end}"
            for label, start, value, end in parts
        )
        yield mark_safe("".join(buttons))


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
