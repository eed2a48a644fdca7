"""Tells the line breaks of hard-wrapped prose from those of a poem, a list or a dialogue."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Verse is narrower than this range, and a line that is wider is a paragraph.
NARROWEST_WRAP, WIDEST_WRAP = 50, 160
# In a proportional font, as from a PDF, a full line may hold this share of the longest one.
NEARLY_FULL = 0.75

_ENDS_SENTENCE = re.compile(r"""[.!?:…؟।。]["'”’»)]*$""")  # noqa: RUF001
# A bullet, an item's number, a time, or a speaker's name.
_OPENS_ITEM = re.compile(
    r"\s*(?:[-*+•–—>#|]+|\(?(?:\d{1,3}|\w)[.)]|\[?\d+:\d\d\S*|(?![a-z])(?:[^\s:]+ ){0,2}[^\s:]+:)\s"  # noqa: RUF001
)


def unwrapped(blocks: Sequence[Sequence[str]]) -> list[list[str]]:
    """The lines of each block, joined where only the margin broke them."""
    width = _wrapping_width([pair for lines in blocks for pair in pairwise(lines)])
    joined = []
    for lines in blocks:
        runs = [[lines[0]]]
        for line, following in pairwise(lines):
            if width and _is_wrapped(line, following, width, opening=runs[-1][0]):
                runs[-1].append(following)
            else:
                runs.append([following])
        joined.append([" ".join(run) for run in runs])
    return joined


def _wrapping_width(breaks: Sequence[tuple[str, str]]) -> int | None:
    """A text is wrapped if its long lines stop in mid-sentence only for lack of room."""
    # One long word, such as an address, may overrun any margin.
    width = max((len(line) for line, _ in breaks if " " in line.strip()), default=0)
    if not NARROWEST_WRAP <= width <= WIDEST_WRAP:
        return None
    in_sentence = [
        (line, following.lstrip())
        for line, following in breaks
        if 2 * len(line) > width
        and not _ENDS_SENTENCE.search(line)
        and not _OPENS_ITEM.match(following)
    ]
    # Verses and items tend to open with a capital.
    capitals = sum(following[0].isupper() for _, following in in_sentence)
    forced = sum(
        _room_needed(line, following) > (NEARLY_FULL * width if following[0].islower() else width)
        for line, following in in_sentence
    )
    is_wrapped = capitals < 0.6 * len(in_sentence) and forced >= 0.7 * len(in_sentence)
    return width if is_wrapped else None


def _is_wrapped(line: str, following: str, width: int, *, opening: str) -> bool:
    ends_sentence = _ENDS_SENTENCE.search(line)
    opens_item = _OPENS_ITEM.match(following)
    # In the middle of a sentence of prose, a dash or a number may open a line by chance.
    if opens_item and (ends_sentence or _OPENS_ITEM.match(opening)):
        return False
    margin = width if ends_sentence or opens_item else NEARLY_FULL * width
    return _room_needed(line, following) > margin


def _room_needed(line: str, following: str) -> int:
    """For the line to have taken one more word."""
    return len(line) + 1 + len(following.split(maxsplit=1)[0])
