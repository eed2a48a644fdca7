"""The columns of each kind of file."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from annotation.task import paper
from annotation.task.definition import Task

# They hold true or false, and may take the place of a label.
YES_OR_NO_COLUMNS = ("positive", paper.MENTIONED)
ASIDES = ("context", "note")
# What annotators are shown beside a speech or a claim, unless the column is kept.
HIDABLE = ("topic", *ASIDES)
# What they are shown of each kind of file whose own columns can be kept.
SHOWN = {"speeches": ("text", "topic", "context"), "claims": ("claim", "note")}
# A file's column of that name may be of no concern to us, and can be left out.
DISPENSABLE = ("topic", "stance", "transcript", *ASIDES)
PROSE = ("text", *ASIDES)
KEEPING = tuple(SHOWN)


@dataclass(frozen=True)
class Layout:
    needs: tuple[tuple[str, ...], ...]  # One column of each group, whose first is the usual one.
    optional: tuple[str, ...] = ()

    @property
    def columns(self) -> list[str]:
        return [*(name for group in self.needs for name in group), *self.optional]

    def missing_from(self, columns: Collection[str]) -> list[str]:
        return [group[0] for group in self.needs if not any(name in columns for name in group)]

    def offered_under(self, task: Task) -> "Layout":
        """Without the columns that have no meaning under the task."""
        unwanted = set(YES_OR_NO_COLUMNS) - ({task.positive_name} if task.yes_and_no else set())
        needs = (tuple(name for name in group if name not in unwanted) for group in self.needs)
        return Layout(tuple(needs), self.optional)

    def __str__(self) -> str:
        return ", ".join(
            f"{usual} (or {' or '.join(others)})" if others else usual
            for usual, *others in self.needs
        )


_SPEECH, _CLAIM = ("speech_id", "text"), ("claim_id", "claim")
_LABEL = ("label", *YES_OR_NO_COLUMNS)
LAYOUTS = {
    "speeches": Layout(
        (("text", "transcript", "audio"),), ("speech_id", "topic", "stance", "context", "claims")
    ),
    "claims": Layout((("claim",),), ("claim_id", *_SPEECH, "topic", "stance", "note")),
    "tests": Layout(
        (_SPEECH, ("claim", "claim_id"), ("answer", *YES_OR_NO_COLUMNS)),
        ("note", "reason", "sentence"),
    ),
    "votes": Layout((_SPEECH, _CLAIM, ("annotator",), _LABEL)),
    "reference": Layout((_SPEECH, _CLAIM, ("model",), _LABEL)),
}


def is_list(claims: pd.DataFrame) -> bool:
    """Whether a file's claims apply to every speech. An empty speech_id column is a slip."""
    ties = claims.filter([*_SPEECH, "topic", "stance"])
    return "speech_id" not in ties and not ties.ne("").any(axis=None)
