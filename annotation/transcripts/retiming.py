"""Carries a transcript's timings over to another wording of it, word by word."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import regex

from annotation.sentences.words import UNSPACED, words_of
from annotation.transcripts.cues import Cue

_TOKEN = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")
_SPEAKER = regex.compile(r"([^:\n]{1,60}):\s")
LEAST_SHARE_KEPT = 0.5


def retimed(former: str, cues: Sequence[Cue], text: str) -> list[Cue]:
    """None at all, if too little of the text was in the former one. A new line gets no cue."""
    old, new = list(_TOKEN.finditer(former)), list(_TOKEN.finditer(text))
    old_cues = [_cue_at(token.start(), cues) for token in old]
    was, now = ([" ".join(words_of(token[0])) for token in tokens] for tokens in (old, new))
    # Place among the new words -> its cue, for the same word and for one that replaced another.
    kept: dict[int, Cue | None] = {}
    replaced: dict[int, Cue | None] = {}
    for change, start, end, first, last in SequenceMatcher(None, was, now).get_opcodes():
        for place in range(first, last) if start < end else ():
            source = start + (place - first) * (end - start) // (last - first)
            (kept if change == "equal" else replaced)[place] = old_cues[source]
    if len(kept) < LEAST_SHARE_KEPT * len(new):
        return []

    moved: dict[Cue, Cue] = {}
    for line in _lines(text, new):
        # A changed word belongs with the words around it on its line.
        cue = next((kept[place] for place in line if place in kept), None)
        known = kept if cue else replaced
        for place in line:
            if cue := known.get(place, cue):
                begun = moved.get(cue) or cue._replace(start=new[place].start())
                moved[cue] = begun._replace(end=new[place].end())
    return list(_with_corrected_names(moved, former, text))


def _cue_at(offset: int, cues: Sequence[Cue]) -> Cue | None:
    place = bisect_right(cues, offset, key=lambda cue: cue.start) - 1
    return cues[place] if place >= 0 and offset < cues[place].end else None


def _lines(text: str, tokens: Sequence[regex.Match[str]]) -> Iterator[list[int]]:
    breaks = [match.start() for match in regex.finditer("\n", text)]
    for _, line in groupby(range(len(tokens)), lambda n: bisect_right(breaks, tokens[n].start())):
        yield list(line)


def _with_corrected_names(moved: Mapping[Cue, Cue], former: str, text: str) -> Iterator[Cue]:
    names: dict[str, str] = {}
    for was, cue in moved.items():
        if was.speaker and former.startswith(f"{was.speaker}:", was.start):
            name = _SPEAKER.match(text, cue.start, cue.end)
            names[was.speaker] = name[1] if name else ""
        yield cue._replace(speaker=names.get(was.speaker, was.speaker))
