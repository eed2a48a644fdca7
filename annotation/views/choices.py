"""The answers that the annotation page offers for each claim."""

from collections.abc import Sequence

from annotation.task.definition import Task


def choices_of(task: Task, offered: Sequence[str], *, by_sentence: bool) -> list[tuple[str, str]]:
    captions = ["Yes", "No"] if by_sentence else [task.captions[key] for key in offered]
    return list(zip(offered, captions, strict=True))
