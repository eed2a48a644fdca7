"""The words in which the card and the Croissant metadata, which are English, speak of a task."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.task.definition import Task


class Nouns(NamedTuple):
    """They have no plural, and cannot follow "a"."""

    speech: str
    claim: str


def nouns_of(task: Task) -> Nouns:
    if task.language.partition("-")[0] == "en":
        return Nouns(task.text_name, task.claim_name)
    return Nouns("text", "statement")


def one_of(keys: Sequence[str]) -> str:
    *others, last = keys
    return f"{', '.join(others)} or {last}" if others else last
