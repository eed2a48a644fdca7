"""The answers that a unit offers for each claim, as its annotator reads them."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from annotation.task.definition import Task, TaskLabel


def choices_of(task: Task, offered: Sequence[str], *, by_sentence: bool) -> list[TaskLabel]:
    """A sentence gets Yes or No, whose help says which of the task's labels each stands for."""
    labels = [_as_read(task, key) for key in offered]
    if not by_sentence:
        return labels
    yes, no = labels
    positive = [label for label in task.labels if label.positive]
    return [
        replace(yes, caption=_("Yes"), help=_listed(positive)),
        replace(no, caption=_("No"), help=_listed([no])),
    ]


def _as_read(task: Task, key: str) -> TaskLabel:
    label = task.answers[task.answer_keys.index(key)]
    if label != task.any_positive:
        return label
    # No task file words this answer, so the paper's name for it is ours to translate.
    caption = _("Mentioned") if task.has_papers_labels else label.caption
    positive = [one for one in task.labels if one.positive]
    return replace(label, caption=caption, help=_listed(positive))


def _listed(labels: Sequence[TaskLabel]) -> str:
    return "\n".join(f"{one.caption}: {one.help}" if one.help else one.caption for one in labels)
