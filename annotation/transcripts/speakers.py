"""Finds who says what: by WebVTT's voices, or else by the ways in which subtitles name people."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.transcripts.rolling import Passage

_ANOTHER_SPEAKER = re.compile(r"^(?:>>+\s*|[-\u2013\u2014](?:\s+|(?=[^\d-])))(?=\S)")
_NAME = re.compile(
    r"\[(?P<bracketed>[^\[\]]{1,60})\](?P<colon>:)?\s*"
    r"|(?P<plain>[^\s:\uff1a\"“][^:\uff1a!?]{0,59}?)\s?(?::(?:\s+|$)|\uff1a)"
)
_NUMBERED_SPEAKER = re.compile(r"speaker[ _]?\w{1,3}", re.IGNORECASE)
MOST_WORDS_IN_A_NAME = 6


class Utterance(NamedTuple):
    """What one speaker says in one cue."""

    start: float
    end: float
    speaker: str  # Empty if nobody is named.
    opens_turn: bool
    words: str


def utterances_of(passages: Sequence[Passage]) -> Iterator[Utterance]:
    has_voices = any(line.voice for passage in passages for line in passage.lines)
    names = set() if has_voices else _names_in(passages)
    speaker, opens_turn = "", False
    for start, end, lines in passages:
        said: list[Utterance] = []
        for voice, line in lines:
            words, is_another = (line, 0) if has_voices else _ANOTHER_SPEAKER.subn("", line)
            named = voice
            if (label := _NAME.match(words)) and _name(label) in names:
                named, words = _name(label), words[label.end() :]
            if named or is_another or has_voices:
                opens_turn |= named != speaker or bool(is_another and not named)
                speaker = named
            if said and not opens_turn:
                said[-1] = said[-1]._replace(words=f"{said[-1].words} {words}".rstrip())
            elif words:
                said.append(Utterance(start, end, speaker, opens_turn, words))
                opens_turn = False
        yield from said


def _name(label: re.Match[str]) -> str:
    return (label["bracketed"] or label["plain"]).strip()


def _names_in(passages: Sequence[Passage]) -> set[str]:
    """Tells "Ann Lee:" from "Here is the thing:", and "[Ann]" from "[Music]"."""
    lines = (_ANOTHER_SPEAKER.sub("", line.words) for one in passages for line in one.lines)
    labels = [
        label
        for label in map(_NAME.match, lines)
        if label and (label["plain"] or label["colon"] or label.end() < len(label.string))
    ]
    names_most_cues = len(labels) > 1 and 2 * len(labels) > len(passages)
    times_used = Counter(map(_name, labels))

    def is_name(label: re.Match[str]) -> bool:
        name = _name(label)
        if label["colon"] or _NUMBERED_SPEAKER.fullmatch(name):
            return True
        if len(name.split()) > MOST_WORDS_IN_A_NAME:
            return False
        if names_most_cues or not label["plain"]:
            return names_most_cues
        words = name.partition("(")[0].split() or [name]
        # A script without capitals gives no sign of a name, except that it comes again.
        return all(word[0].isupper() or word.isdigit() for word in words) or (
            times_used[name] > 1 and not any(word[0].islower() for word in words[1:])
        )

    return {_name(label) for label in labels if is_name(label)}
