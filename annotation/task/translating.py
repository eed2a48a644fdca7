"""Puts the shipped texts of a task into its language. The user's own words stay as they are."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils import translation

from annotation.languages import ENGLISH, speaking
from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CLAIM_NAME, SHIPPED, TEXT_NAME

_WORDS = ("question", "text_name", "claim_name")


def said_in(language: str, english: str) -> str:
    with speaking(language):
        return translation.gettext(english)


@lru_cache(maxsize=64)
def shipped_in(name: str, language: str) -> Task:
    """In English, where no translation ships."""
    task = SHIPPED[name]
    words: dict[str, Any] = {key: said_in(language, getattr(task, key)) for key in _WORDS}
    labels = tuple(
        replace(label, caption=said_in(language, label.caption), help=said_in(language, label.help))
        for label in task.labels
    )
    return replace(task, language=language, labels=labels, **words)


def has_papers_words(task: Task) -> bool:
    """Only then can a sentence speak of speeches and claims: other words cannot be inflected."""
    papers = shipped_in("claims", task.language)
    words = (task.text_name, task.claim_name)
    return task.has_papers_labels and words == (papers.text_name, papers.claim_name)


def origins_of(task: Task) -> Iterator[tuple[str, str]]:
    """The name and language of each shipped task that this one was made from.

    A caption or a word alone does not show that: anyone may call a label "Good".
    """
    helps = {(label.key, label.help) for label in task.labels}
    for name in SHIPPED:
        for language, _ in settings.LANGUAGES:
            shipped = shipped_in(name, language)
            if (
                task.question == shipped.question
                or task.captions == shipped.captions
                or any((label.key, label.help) in helps for label in shipped.labels)
            ):
                yield name, language


def shipped_name_of(task: Task) -> str | None:
    """The shipped task that reads exactly as this one does."""
    return next((name for name in SHIPPED if _reads_as(task, name)), None)


def _reads_as(task: Task, name: str) -> bool:
    return task == replace(shipped_in(name, task.language), shuffle=task.shuffle, scale=task.scale)


def in_language(task: Task, language: str) -> Task:
    return translated(replace(task, language=language), former_language=task.language)


def translated(task: Task, *, former_language: str = ENGLISH) -> Task:
    """`former_language` is the one that it was in, before its own was chosen."""
    origins = list(origins_of(task))
    for name, language in origins:
        for source in (language, ENGLISH):
            task = _moved(task, shipped_in(name, source), shipped_in(name, task.language))
    sources = {ENGLISH, former_language, *(language for _, language in origins)}

    def word(given: str, default: str) -> str:
        is_default = any(given == said_in(source, default) for source in sources)
        return said_in(task.language, default) if is_default else given

    return replace(
        task,
        text_name=word(task.text_name, TEXT_NAME),
        claim_name=word(task.claim_name, CLAIM_NAME),
    )


def _moved(task: Task, source: Task, target: Task) -> Task:
    """What the task has of `source` becomes what `target` has in its place."""
    versions = {old.key: (old, new) for old, new in zip(source.labels, target.labels, strict=True)}
    # A label that was given another caption, and with it another key, may still have its help.
    helps = {old.help: new.help for old, new in versions.values()}

    def moved(label: TaskLabel) -> TaskLabel:
        old, new = versions.get(label.key, (label, label))
        caption = new.caption if label.caption == old.caption else label.caption
        return replace(label, caption=caption, help=helps.get(label.help, label.help))

    labels = tuple(map(moved, task.labels))
    return replace(task, labels=labels, **_shared(task, source, target, _WORDS))


def _shared(own: object, old: object, new: object, fields: tuple[str, ...]) -> dict[str, Any]:
    return {key: getattr(new, key) for key in fields if getattr(own, key) == getattr(old, key)}
