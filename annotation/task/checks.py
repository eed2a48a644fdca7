"""Makes a task of what a file, a form or the API gives, or names all that is wrong with it.

`Task` itself checks nothing, so that a stored one always opens.
"""

import difflib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import combinations
from typing import Any

from annotation.errors import InputError
from annotation.languages import ENGLISH
from annotation.task.definition import (
    ANY_POSITIVE,
    FEWEST_LABELS,
    LABEL_KEY_CHARACTERS,
    MOST_LABELS,
    NOMINAL,
    ORDINAL,
    Task,
    TaskLabel,
)
from annotation.task.language_codes import language_code
from annotation.task.translating import translated
from annotation.wording import on_one_line, on_single_spaces

MOST_CHARACTERS = {
    "question": 300,
    "text_name": 40,
    "claim_name": 40,
    "language": 40,
    "scale": 40,
    "key": LABEL_KEY_CHARACTERS,
    "caption": 100,
    "help": 500,
}


@dataclass(frozen=True)
class TaskFault:
    key: str  # Of the task or its label, as a file has it. Empty for the whole of either.
    message: str
    label: int | None = None  # Its place, from 0.

    def __str__(self) -> str:
        place = [] if self.label is None else [f"label {self.label + 1}"]
        where = ", ".join(filter(None, [*place, self.key]))
        return on_one_line(f"{where}: {self.message}" if where else self.message)


class TaskError(InputError):
    def __init__(self, faults: list[TaskFault]) -> None:
        self.faults = faults
        super().__init__("\n".join(map(str, faults)))


def checked_task(values: Mapping[str, object], *, former_language: str = ENGLISH) -> Task:
    """With its shipped texts in its language. `former_language` is that of the task it replaces."""
    faults: list[TaskFault] = []
    table = _Table(values, Task, faults)
    given: dict[str, Any] = {
        "question": table.text("question", if_missing="Give the heading above the claims."),
        "text_name": table.text("text_name"),
        "claim_name": table.text("claim_name"),
        "language": _language(table),
        "shuffle": table.flag("shuffle"),
        "scale": table.text("scale").lower(),
    }
    if given["scale"] not in ("", NOMINAL, ORDINAL):
        table.refuse("scale", f'Choose "{NOMINAL}" or "{ORDINAL}", not "{given["scale"]}".')
    labels = _labels(table)
    if not faults:
        stated = {key: value for key, value in given.items() if value not in ("", None)}
        task = translated(Task(labels=labels, **stated), former_language=former_language)
        labels = task.labels
    if faults := faults + _faults_together(labels):
        raise TaskError(faults)
    return task


class _Table:
    """Reads the values of a task or a label. One at fault is noted, and reads as missing."""

    def __init__(
        self,
        values: Mapping[str, object],
        kind: type[Task | TaskLabel],
        faults: list[TaskFault],
        label: int | None = None,
    ) -> None:
        self.values, self.faults, self._label = values, faults, label
        known = [field.name for field in fields(kind)]
        for key in values:
            if key not in known:
                self.refuse("", self._about_unknown(key, known))

    def _about_unknown(self, key: str, known: list[str]) -> str:
        if self._label is not None and key in (field.name for field in fields(Task)):
            return f'"{key}" belongs to the task, and not to a label. Move it above the labels.'
        guess = difflib.get_close_matches(key, known, n=1)
        hint = f"Did you mean {guess[0]}? " if guess else ""
        return f'"{key}" is unknown. {hint}Use {", ".join(known)}.'

    def refuse(self, key: str, message: str) -> None:
        self.faults.append(TaskFault(key, message, self._label))

    def text(self, key: str, *, if_missing: str = "") -> str:
        """On one line. A label may be a whole number, as on a scale."""
        value = self.values.get(key, "")
        if type(value) is int and key in ("key", "caption"):
            value = str(value)
        if not isinstance(value, str):
            self.refuse(key, f"Give a text in quotes, not {_described(value)}.")
            return ""
        text, most = unicodedata.normalize("NFC", on_single_spaces(value)), MOST_CHARACTERS[key]
        if codes := [one for one in text if unicodedata.category(one) in ("Cc", "Cs")]:
            self.refuse(key, f"It has the control character U+{ord(codes[0]):04X}. Take that out.")
        elif len(text) > most:
            self.refuse(key, f"It has {len(text):,} characters, and can have at most {most}.")
        elif any(unicodedata.category(one) != "Cf" for one in text.replace(" ", "")):
            return text
        elif if_missing:
            self.refuse(key, f"It is missing. {if_missing}")
        return ""

    def flag(self, key: str) -> bool | None:
        value = self.values.get(key)
        if isinstance(value, bool):
            return value
        if key in self.values:
            self.refuse(key, f"Give true or false, without quotes, not {_described(value)}.")
        return None


def _described(value: object) -> str:
    if isinstance(value, str):
        return f'"{value[:40]}"'
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, Mapping):
        return "a table"
    return "null" if value is None else str(value).lower()


def _language(table: _Table) -> str:
    given = table.text("language")
    try:
        return given and language_code(given)
    except InputError as error:
        table.refuse("language", str(error))
        return ""


def _labels(table: _Table) -> tuple[TaskLabel, ...]:
    given = table.values.get("labels", [])
    if not isinstance(given, list | tuple):
        table.refuse("labels", f'Give a list, such as ["Yes", "No"], not {_described(given)}.')
        return ()
    if not FEWEST_LABELS <= len(given) <= MOST_LABELS:
        table.refuse(
            "labels",
            f"A task has {FEWEST_LABELS} to {MOST_LABELS} labels, and this has {len(given)}.",
        )
        return ()
    tables = (one if isinstance(one, Mapping) else {"caption": one} for one in given)
    return tuple(
        _label(_Table(values, TaskLabel, table.faults, place))
        for place, values in enumerate(tables)
    )


def _label(table: _Table) -> TaskLabel:
    n_faults = len(table.faults)
    key = table.text("key")
    missing = "" if key or len(table.faults) > n_faults else "Give a caption, a key or both."
    caption = table.text("caption", if_missing=missing) or key
    key = key or key_for(caption)
    if key.casefold() == ANY_POSITIVE:
        table.refuse("key", f'"{key}" is reserved for all the positive labels. Choose another.')
    elif caption and not _can_name_a_column(key):
        cause = f'"{key}" cannot be part of' if key else "The caption gives nothing for"
        table.refuse("key", f"{cause} a column's name. Give a key of letters, digits, _ and -.")
    return TaskLabel(key, caption, table.text("help"), bool(table.flag("positive")))


def _is_letter_or_digit(character: str) -> bool:
    # Unlike `isalnum`, this takes the marks that many scripts write their vowels with.
    return unicodedata.category(character)[0] in "LMN"


def _can_name_a_column(key: str) -> bool:
    rest = key.replace("_", "").replace("-", "")
    return bool(rest) and all(map(_is_letter_or_digit, rest))


def is_number(text: str) -> bool:
    return text.removeprefix("-").isdecimal()


def key_for(caption: str) -> str:
    if is_number(caption):
        return caption[:LABEL_KEY_CHARACTERS]
    words = "".join(one if _is_letter_or_digit(one) else " " for one in caption.lower()).split()
    return "_".join(words)[:LABEL_KEY_CHARACTERS].rstrip("_")


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _faults_together(labels: tuple[TaskLabel, ...]) -> list[TaskFault]:
    faults = [
        TaskFault(*clash, label=place)
        for (first, earlier), (place, label) in combinations(enumerate(labels), 2)
        if (clash := _clash(label, earlier, f"label {first + 1}"))
    ]
    if labels and all(label.positive for label in labels):
        message = "Every label is positive, so none says no. Leave at least one that is not."
        faults.append(TaskFault("labels", message))
    return faults


def _clash(label: TaskLabel, other: TaskLabel, name: str) -> tuple[str, str] | None:
    """Files name a label by its key or its caption, in any case, so no two may share either."""
    parts = [("caption", "caption"), ("key", "key"), ("caption", "key"), ("key", "caption")]
    for part, theirs in parts:
        text = getattr(label, part)
        if text and folded(text) == folded(getattr(other, theirs)):
            return part, f'"{text}" is also the {theirs} of {name}. Give each label its own {part}.'
    return None
