"""Takes the tags out of a cue's text, and keeps what they say of its speakers."""

import html
import re
from typing import NamedTuple

_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
_LINE_BREAK = re.compile(r"(?i:<br\s*/?>)|\\N")
# By name, since an SRT file does not escape "<inaudible>" or "a < b".
_STYLING = re.compile(
    r"<rt>[^<]*|</?(?:[biuscv]|em|strong|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?>"
    r"|<[\d:]+\.\d+>|\{\\[^{}]*\}|\{/?[biu]\}|[\u200e\u200f\u202a-\u202e]",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,32};")


class Said(NamedTuple):
    """One line of a cue."""

    voice: str
    words: str


def lines_of(markup: str) -> list[Said]:
    unvoiced, *voiced = _VOICE.split(_LINE_BREAK.sub("\n", markup))
    parts = [("", unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]
    lines = (Said(_plain(voice), _plain(one)) for voice, text in parts for one in text.split("\n"))
    return [line for line in lines if line.words]


def _plain(markup: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _STYLING.sub("", markup))
    return " ".join(text.replace("\\h", " ").split())
