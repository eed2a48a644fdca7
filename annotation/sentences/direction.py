"""Which way a text runs, where its first letter would mislead a browser."""

import re

# Hebrew, Arabic, Syriac, Thaana and their neighbours, and the presentation forms.
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")


def direction_of(text: str) -> str:
    """A value for HTML's `dir`. An Arabic sentence may well begin with a name in Latin letters."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return "auto"
    lines = [line for line in text.splitlines() if _LETTER.search(line)]
    return "rtl" if lines and all(map(_is_mostly_right_to_left, lines)) else "auto"


def _is_mostly_right_to_left(line: str) -> bool:
    words = [word for word in line.split() if _LETTER.search(word)]
    return 2 * sum(bool(_RIGHT_TO_LEFT.search(word)) for word in words) > len(words)
