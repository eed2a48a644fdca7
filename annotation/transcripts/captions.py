"""Reads the cues of a WebVTT or SRT file with webvtt-py, and makes sure that it skipped none."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import webvtt

from annotation.errors import InputError

ARROW = "-->"
# Looser than the formats, so that a broken line of times is not taken for speech.
_TIMES = re.compile(r"\s*(?:\S*\d:\S*\s*-+>|[\d:]*\d:\d\d[.,]\d+\W+\d+:\d|\d\d:\d\d:[\d.,]*$)")
_TIME_WITHOUT_HOURS = re.compile(r"(?<![\d:])(?=\d+:\d+[.,]\d)")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_EXAMPLE = "Write them as 00:01:02.500 --> 00:01:04.000."


class Caption(NamedTuple):
    """A cue as its file has it, tags and all."""

    start: float
    end: float
    markup: str


class _Line(NamedTuple):
    number: int
    text: str


class CaptionError(InputError):
    def __init__(self, line: _Line, message: str) -> None:
        super().__init__(f"line {line.number:,} {message}")


def read_captions(content: str) -> list[Caption]:
    """In the order of their times. The content says which format it is."""
    texts = content.replace("\ufeff", "").split("\n")
    lines = [_Line(number, text) for number, text in enumerate(texts, start=1)]
    if broken := next((line for line in lines if "\0" in line.text), None):
        raise CaptionError(broken, "holds a NUL character. Save the file again as UTF-8.")
    if not any(_TIMES.match(text) for text in texts):
        raise InputError("has no cue with times. Save it as WebVTT or SRT.")
    is_srt = content.lstrip("\ufeff").split(maxsplit=1)[0].isdigit()
    lines = list(_srt_lines(lines) if is_srt else _vtt_lines(lines))
    timed = [place for place, line in enumerate(lines) if _has_times(line, is_srt=is_srt)]

    def parsed(end: int) -> list[webvtt.Caption]:
        head = ["0", "0:0:0,0 --> 0:0:0,0", ""] if is_srt else ["WEBVTT", "", "0:0.0 --> 0:0.0", ""]
        # The library tells the format by its first cue, so a sound one leads the way.
        buffer = [*head, *(line.text for line in lines[:end])]
        return webvtt.from_buffer(buffer, format="srt" if is_srt else "vtt").captions[1:]

    found = parsed(len(lines))
    if len(found) < len(timed):
        # It passes over a cue that it cannot read, and does not say which.
        first = bisect_left(range(len(timed)), True, key=lambda n: len(parsed(timed[n] + 1)) <= n)
        line = lines[timed[first]]
        advice = f"{_EXAMPLE} Put the cue's number above them." if is_srt else _EXAMPLE
        raise CaptionError(line, f'has times that cannot be read: "{line.text[:60]}". {advice}')
    captions = []
    for place, cue in zip(timed, found, strict=True):
        start, end = (time.in_milliseconds() / 1000 for time in (cue.start_time, cue.end_time))
        if end < start:
            raise CaptionError(lines[place], "has a cue that ends before it starts. Correct it.")
        captions.append(Caption(start, end, cue.raw_text))
    return sorted(dict.fromkeys(captions), key=lambda caption: caption.start)


def _has_times(line: _Line, *, is_srt: bool) -> bool:
    return bool(_TIMES.match(line.text)) or (ARROW in line.text and not is_srt)


def _blocks(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """YouTube has lines of one space inside its cues, and some editors between theirs."""

    def is_gap(line: _Line) -> bool:
        after = lines[line.number : line.number + 2]
        return not line.text or (line.text.isspace() and any(ARROW in one.text for one in after))

    for is_between, block in groupby(lines, key=is_gap):
        if not is_between and (kept := [line for line in block if line.text.strip()]):
            yield kept


def _srt_lines(lines: Sequence[_Line]) -> Iterator[_Line]:
    blocks = list(_blocks(lines))
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        first, second, *_ = [*block, *(following or ()), _Line(0, "")]
        is_numbered = first.text.strip().isdigit()
        if is_numbered and not _TIMES.match(second.text):
            raise CaptionError(first, f"begins a cue that has no times. {_EXAMPLE}")
        if ARROW in first.text and not _TIMES.match(first.text):
            raise CaptionError(first, "belongs to no cue. Remove the empty line above it.")
        yield _Line(0, "")
        for number, text in block:
            yield _Line(number, _TIME_WITHOUT_HOURS.sub("0:", text) if _TIMES.match(text) else text)


def _vtt_lines(lines: Sequence[_Line]) -> Iterator[_Line]:
    """Without the header, notes and styles."""
    awaits_text = False
    for block in _blocks(lines):
        timed = [place for place, line in enumerate(block) if _TIMES.match(line.text)]
        cue = block
        if _NOT_A_CUE.match(block[0].text.lstrip()):
            # A cue may follow the header with no empty line, but one in a note is only quoted.
            if not timed or block[0].text.startswith("NOTE"):
                continue
            cue = block[timed[0] :]
        elif timed[0] > 1 if timed else not awaits_text:
            raise CaptionError(
                block[0], "belongs to no cue. Put its times above it, or remove the empty line."
            )
        if timed:
            yield _Line(0, "")
        for number, text in cue:
            yield _Line(number, text.replace(",", ".") if _TIMES.match(text) else text)
        awaits_text = bool(_TIMES.match(cue[-1].text))
