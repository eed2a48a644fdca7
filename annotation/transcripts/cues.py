"""The timings that `Speech.cues` stores."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from annotation.sentences.splitting import Span


class Cue(NamedTuple):
    """`text[start:end]`, in code points, and when it is spoken. It is stored as a list.

    Cues are in the text's order and share no character, though their times may overlap.
    The first cue of a turn begins with its speaker's name and a colon.
    """

    start: int
    end: int
    start_seconds: float
    end_seconds: float
    speaker: str


def cues_from(stored: Iterable[Sequence[Any]] | None) -> list[Cue]:
    return [Cue(*cue) for cue in stored or ()]


def seconds_of(span: Span, cues: Sequence[Cue]) -> tuple[float, float] | tuple[None, None]:
    """From the start of the first cue that it touches to the end of the last."""
    touched = [cue for cue in cues if cue.start < span.end and span.start < cue.end]
    if not touched:
        return None, None
    return touched[0].start_seconds, max(cue.end_seconds for cue in touched)


def clock_time(seconds: float) -> str:
    """As a player shows it: 0:07, or 1:02:07."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
