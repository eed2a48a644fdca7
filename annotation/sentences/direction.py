"""Which way a text runs, where its first letter would mislead a browser."""

import re

# Hebrew, Arabic, Syriac, Thaana and their neighbours, and the presentation forms.
_RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")
_SPEAKER = re.compile(r"[^\s:]+(?: (?![a-z])[^\s:]+){0,2}(?=:[ \t]+\S)")


def direction_of(text: str) -> str:
    """A value for HTML's `dir`. An Arabic sentence may well begin with a name in Latin letters."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return "auto"
    leads = [_lead_of_right_to_left(line) for line in text.splitlines() if _LETTER.search(line)]
    return "rtl" if leads and min(leads) > 0 else "auto"


def usual_direction(text: str) -> str:
    """That of most of the words, whichever lines they are on."""
    return direction_of(text.replace("\n", " "))


def direction_of_line(line: str, usual: str) -> str:
    """That of the spoken words. Where they are evenly divided, the text's `usual` one holds."""
    if usual != "rtl" and not _RIGHT_TO_LEFT.search(line):
        return "auto"
    lead = _lead_of_right_to_left(line)
    if lead > 0 or (lead == 0 and usual == "rtl"):
        return "rtl"
    first = _LETTER.search(speaker_and_rest(line)[1])
    return "rtl" if first and _RIGHT_TO_LEFT.match(first[0]) else "ltr"


def speaker_and_rest(line: str) -> tuple[str, str]:
    """A name is set apart only in a line with right-to-left letters, which it could disorder."""
    name = _SPEAKER.match(line)
    return (name[0], line[name.end() :]) if name and _RIGHT_TO_LEFT.search(line) else ("", line)


def _lead_of_right_to_left(line: str) -> int:
    """How many more of the spoken words run from right to left than the other way."""
    words = [word for word in speaker_and_rest(line.lstrip())[1].split() if _LETTER.search(word)]
    return 2 * sum(bool(_RIGHT_TO_LEFT.search(word)) for word in words) - len(words)
