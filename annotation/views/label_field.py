"""The console's field for choosing one of a task's labels."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.html import format_html

from annotation.task.definition import MOST_LABELS, Task


def label_field(task: Task, keys: Sequence[str], *, label: str) -> forms.ChoiceField:
    """Its page loads `label_keys.js`."""
    choices = [(key, task.captions[key]) for key in keys]
    return forms.ChoiceField(label=label, choices=choices, widget=_LabelRadios(task))


class _LabelRadios(forms.RadioSelect):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self.help = {label.key: label.help for label in task.answers}

    def create_option(self, *args: Any, **options: Any) -> dict[str, Any]:
        option = super().create_option(*args, **options)
        option["label"] = format_html(
            '<span class="label-choice"><bdi>{}</bdi> <small><bdi>{}</bdi></small></span>',
            option["label"],
            self.help[option["value"]],
        )
        if (digit := int(option["index"]) + 1) <= MOST_LABELS:
            option["attrs"]["aria-keyshortcuts"] = digit
            option["label"] += format_html('<kbd aria-hidden="true">{}</kbd>', digit)
        return option
