"""Reads the cues of a WebVTT or SRT file with webvtt-py, and makes sure that it skipped none."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import webvtt

from annotation.errors import InputError

ARROW = "-->"
# Looser than the formats, so that a broken line of times is not taken for speech.
_TIMES = re.compile(r"\s*(?:\S*\d:\S*\s*-+>|[\d:]*\d:\d\d[.,]\d+\W+\d+:\d|\d\d:\d\d:[\d.,]*$)")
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
    lines = list(_srt_cues(lines) if is_srt else _vtt_cues(lines))
    timed = [n for n, line in enumerate(lines) if _TIMES.match(line.text) or ARROW in line.text]

    def parsed(end: int) -> list[webvtt.Caption]:
        return webvtt.from_string("\n".join(["WEBVTT", *map(_as_vtt, lines[:end])])).captions

    found = parsed(len(lines))
    if len(found) < len(timed):
        # It passes over a cue that it cannot read, and does not say which.
        first = bisect_left(range(len(timed)), True, key=lambda n: len(parsed(timed[n] + 1)) <= n)
        line = lines[timed[first]]
        raise CaptionError(line, f'has times that cannot be read: "{line.text[:60]}". {_EXAMPLE}')
    captions = []
    for place, cue in zip(timed, found, strict=True):
        start, end = (time.in_milliseconds() / 1000 for time in (cue.start_time, cue.end_time))
        if end < start:
            raise CaptionError(lines[place], "has a cue that ends before it starts. Correct it.")
        captions.append(Caption(start, end, cue.raw_text))
    return sorted(dict.fromkeys(captions), key=lambda caption: caption.start)


def _as_vtt(line: _Line) -> str:
    return "\n" + line.text.replace(",", ".") if _TIMES.match(line.text) else line.text


def _blocks(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """YouTube has lines of one space inside its cues, and some editors between theirs."""

    def is_gap(line: _Line) -> bool:
        after = lines[line.number : line.number + 2]
        return not line.text or (line.text.isspace() and any(ARROW in one.text for one in after))

    for is_between, block in groupby(lines, key=is_gap):
        if not is_between and (kept := [line for line in block if line.text.strip()]):
            yield kept


def _srt_cues(lines: Sequence[_Line]) -> Iterator[_Line]:
    """Times and text alone, which is also WebVTT. The library's SRT reader takes fewer files."""
    filled = [line for line in lines if line.text.strip()]
    for line, following in pairwise([*filled, _Line(0, "")]):
        is_number = line.text.strip().isdigit()
        if _TIMES.match(line.text):
            yield line
        elif is_number and _TIMES.match(following.text):
            continue
        elif line is filled[0] or (is_number and not lines[line.number - 2].text.strip()):
            raise CaptionError(line, f"begins a cue that has no times. {_EXAMPLE}")
        else:
            yield line._replace(text=line.text.replace(ARROW, "--&gt;"))


def _vtt_cues(lines: Sequence[_Line]) -> Iterator[_Line]:
    """Times and text alone: without the header, notes, styles and the cues' names."""
    awaits_text = False
    for block in _blocks(lines):
        timed = next((n for n, line in enumerate(block) if _TIMES.match(line.text)), None)
        opening = _NOT_A_CUE.match(block[0].text.lstrip())
        # A cue may follow the header or a note with no empty line.
        if opening and timed is None:
            continue
        is_stray = not awaits_text if timed is None else timed > 1
        if is_stray and not opening:
            raise CaptionError(
                block[0], "belongs to no cue. Put its times above it, or remove the empty line."
            )
        yield from block[timed:]
        awaits_text = bool(_TIMES.match(block[-1].text))
