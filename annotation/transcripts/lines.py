"""Lays a timed transcript out for the annotation page, a cue to a line."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.sentences.direction import direction_of_line, usual_direction
from annotation.sentences.splitting import Span, split_sentences
from annotation.transcripts.cues import Cue, clock_time


class Piece(NamedTuple):
    """The part of one sentence that is on a line."""

    space: str
    sentence: int
    speaker: str  # Their name and its colon, where the piece begins with that.
    words: str

    @property
    def name(self) -> str:
        return self.speaker.removesuffix(":")

    @property
    def colon(self) -> str:
        return self.speaker.removeprefix(self.name)


class TimedLine(NamedTuple):
    cue: Cue | None  # Words that a correction added have none.
    opens_turn: bool
    pieces: list[Piece]
    direction: str

    @property
    def clock(self) -> str:
        return clock_time(self.cue.start_seconds) if self.cue else ""


def timed_lines(text: str, cues: Sequence[Cue], language: str) -> list[TimedLine]:
    """Together they hold every word of the text."""
    sentences = split_sentences(text, language)
    cue_at = {cue.start: cue for cue in cues}
    edges = sorted({0, len(text), *cue_at, *(cue.end for cue in cues)})
    lines, opens_turn, usual = [], False, usual_direction(text)
    for start, end in pairwise(edges):
        cue = cue_at.get(start)
        if pieces := list(_pieces(text, Span(start, end), sentences, cue.speaker if cue else "")):
            direction = direction_of_line("".join(one.space + one.words for one in pieces), usual)
            lines.append(TimedLine(cue, opens_turn or bool(pieces[0].speaker), pieces, direction))
        opens_turn = text[start:end].endswith("\n\n")
    return lines


def _pieces(text: str, line: Span, sentences: Sequence[Span], speaker: str) -> Iterator[Piece]:
    label = f"{speaker}:"
    name_end = line.start + (len(label) if speaker and text.startswith(label, line.start) else 0)
    number, done = bisect_right(sentences, line.start, key=lambda span: span.end), line.start
    while number < len(sentences) and sentences[number].start < line.end:
        start, end = max(sentences[number].start, line.start), min(sentences[number].end, line.end)
        named = min(max(name_end, start), end)
        if text[start:end].strip():
            yield Piece(text[done:start], number, text[start:named], text[named:end])
        number, done = number + 1, end
