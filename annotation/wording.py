"""Small pieces of English that messages share."""

import re
from collections.abc import Sequence

CONTROL_CODE = re.compile(r"[\x00-\x1f\x7f-\x9f]")
FLAG_HINT = re.compile(r" \(--[a-z][a-z-]*(?: [^()\n]+)?\)(?=[.,]|$)", re.MULTILINE)


def plural(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def some_of(names: Sequence[str], shown: int = 5) -> str:
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def without_flags(message: str) -> str:
    """For a page or the API. A message names a command's flag in brackets, to end a clause."""
    return FLAG_HINT.sub("", message)


def on_one_line(message: str) -> str:
    """Spell out line breaks and other control codes, which a terminal would obey."""
    return CONTROL_CODE.sub(lambda found: found[0].encode("unicode_escape").decode(), message)


def on_single_spaces(text: str) -> str:
    return " ".join(text.split())


def as_markdown(text: str) -> str:
    """A user's text, which stays text inside a line or a table's cell."""
    return re.sub(r"[\\`*_\[\]<>|&~#$]", r"\\\g<0>", on_single_spaces(text))
