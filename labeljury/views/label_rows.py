"""The labels in the task editor: which key each one gets, and how two tabs' edits are merged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.conf import settings

from annotation.task import paper
from annotation.task.checks import folded, is_number, key_for
from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import SHIPPED
from annotation.task.translating import shipped_in
from annotation.views.stale import described_change
from annotation.wording import on_single_spaces

PARTS = {
    "caption": "The caption of “{}”",
    "key": "The key of “{}”",
    "help": "The help of “{}”",
    "positive": "Whether “{}” is positive",
}


@dataclass(frozen=True)
class Row:
    caption: str = ""
    key: str = ""  # Empty while it follows the caption.
    help: str = ""
    positive: bool = False
    former_key: str = ""  # The one that it had when the page first showed it. Empty if it is new.

    @property
    def is_filled(self) -> bool:
        """A row that was added and left empty is no label."""
        return bool(f"{self.caption}{self.key}{self.help}".strip())


def rows_of(task: Task) -> list[Row]:
    """A key that nobody had to type is left empty, so that it follows its caption."""
    rows = [Row(one.caption, "", one.help, one.positive, one.key) for one in task.labels]
    return [
        row if key == row.former_key and not is_number(key) else with_former_key(row)
        for row, key in zip(rows, keys_of(rows, task.question), strict=True)
    ]


def with_former_key(row: Row) -> Row:
    return replace(row, key=row.key or row.former_key)


def keys_of(rows: Sequence[Row], question: str) -> list[str]:
    """Under the paper's question its three labels keep their meaning, however they are worded."""
    questions = {folded(shipped_in("claims", code).question) for code, _ in settings.LANGUAGES}
    has_all_three = set(paper.KEYS) <= {row.former_key for row in rows}
    is_papers = has_all_three and folded(on_single_spaces(question)) in questions

    def key_of(row: Row) -> str:
        if _has_shipped_caption(row) or (is_papers and row.former_key in paper.KEYS):
            return row.former_key
        return key_for(on_single_spaces(row.caption))

    return [row.key.strip() or (key_of(row) if row.caption.strip() else "") for row in rows]


def borrowed_from(row: Row, shown: Task) -> str:
    """The caption that the row's help shipped with, if another has been typed over it."""
    if row.caption in shown.captions.values() or _has_shipped_caption(row):
        return ""
    return next((one.caption for one in _as_shipped(row) if one.help == row.help), "")


def _has_shipped_caption(row: Row) -> bool:
    caption = folded(on_single_spaces(row.caption))
    return any(folded(label.caption) == caption for label in _as_shipped(row))


def _as_shipped(row: Row) -> list[TaskLabel]:
    tasks = (shipped_in(name, code) for name in SHIPPED for code, _ in settings.LANGUAGES)
    return [label for task in tasks for label in task.labels if label.key == row.former_key]


def merged(seen: list[Row], mine: list[Row], now: list[Row]) -> tuple[list[Row], list[str]]:
    """`mine` with what has changed from `seen` to `now`, and the changes that clash with it.

    Where they clash, `mine` stands. The choice and order of the labels count as one part.
    """
    if seen == now:
        return mine, []
    before, theirs = {row.former_key: row for row in seen}, _by_earlier_key(now, seen)
    own = {row.former_key or f"new {n}": row for n, row in enumerate(mine) if row.is_filled}
    edited = {name for name in before if name in own and _changed_parts(before[name], own[name])}

    order, clashes = list(own), []
    if order == list(before) and edited <= set(theirs):
        order = list(theirs)
    elif list(theirs) not in (list(before), order):
        clashes.append(described_change("The labels", _captions(seen), _captions(now)))
    rows = []
    for name in order:
        if name in before and name in own and name in theirs:
            row, found = _merged_row(before[name], own[name], theirs[name])
            rows.append(row)
            clashes += found
        else:
            rows.append(own.get(name) or theirs[name])
    for name, row in before.items():
        if name in theirs and name not in own:
            changed = _changed_parts(row, theirs[name])
            clashes += [_described(part, row, theirs[name]) for part in changed]
    return rows, clashes


def _by_earlier_key(now: list[Row], seen: list[Row]) -> dict[str, Row]:
    """A key that is new, in the place of one that is gone, is the same label's."""
    earlier, later = ([row.former_key for row in rows] for rows in (seen, now))
    renamed = {
        new: old
        for old, new in zip(earlier, later, strict=False)
        if old not in later and new not in earlier
    }
    return {renamed.get(row.former_key, row.former_key): row for row in now}


def _merged_row(seen: Row, mine: Row, now: Row) -> tuple[Row, list[str]]:
    edited, changed = _changed_parts(seen, mine), _changed_parts(seen, now)
    taken = {part: getattr(now, part) for part in changed if part not in edited}
    clashing = [part for part in _changed_parts(mine, now) if part in edited and part in changed]
    row = replace(mine, former_key=now.former_key, **taken)
    return row, [_described(part, seen, now) for part in clashing]


def _parts(row: Row) -> dict[str, Any]:
    texts = {"caption": row.caption, "key": row.key or row.former_key, "help": row.help}
    return {"positive": row.positive, **{part: on_single_spaces(texts[part]) for part in texts}}


def _changed_parts(one: Row, other: Row) -> list[str]:
    return [part for part in PARTS if _parts(one)[part] != _parts(other)[part]]


def _described(part: str, seen: Row, now: Row) -> str:
    return described_change(PARTS[part].format(seen.caption), _parts(seen)[part], _parts(now)[part])


def _captions(rows: list[Row]) -> list[str]:
    return [row.caption for row in rows if row.is_filled]
