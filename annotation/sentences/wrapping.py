"""Tells the line breaks of hard-wrapped prose from those of a poem, a list or a dialogue."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Verse is narrower than this range, and a line that is wider is a paragraph.
NARROWEST_WRAP, WIDEST_WRAP = 50, 160
# In a proportional font, as from a PDF, a full line may hold this share of the longest one.
NEARLY_FULL = 0.75
# So many verses in a row are not all full by chance.
MANY_BREAKS = 12

_PAUSES = tuple(".,;:!?…—،؛؟।")
_STOP_INSIDE = re.compile(r"""\w\w[.!?؟।]["'”’»)]* +\S""")  # noqa: RUF001
_ENDS_SENTENCE = re.compile(r"""[.!?:…؟।。]["'”’»)]*$""")  # noqa: RUF001
# A bullet, an item's number, a time, or a speaker's name.
_OPENS_ITEM = re.compile(
    r"\s*(?:[-*+•–—>#|]+|\(?(?:\d{1,3}|\w)[.)]|\[?\d+:\d\d\S*|(?![a-z])(?:[^\s:]+ ){0,2}[^\s:]+:)\s"  # noqa: RUF001
)


def unwrapped(blocks: Sequence[Sequence[str]]) -> list[list[str]]:
    """The lines of each block, joined where only the margin broke them.

    Losing a poem's breaks is worse than keeping those of prose, so in doubt they are kept.
    """
    width = _wrapping_width(blocks)
    joined = []
    for lines in blocks:
        runs = [[lines[0]]]
        may_flow = width and not _is_verse(lines, width)
        for line, following in pairwise(lines):
            if may_flow and _is_wrapped(line, following, width, opening=runs[-1][0]):
                runs[-1].append(following)
            else:
                runs.append([following])
        joined.append([" ".join(run) for run in runs])
    return joined


def _wrapping_width(blocks: Sequence[Sequence[str]]) -> int:
    """A text is wrapped if its long lines stop in mid-sentence only for lack of room. Else 0."""
    broken = [line for lines in blocks for line in lines[:-1]]
    # One long word, such as an address, may overrun any margin.
    width = max((len(line) for line in broken if " " in line.strip()), default=0)
    if not NARROWEST_WRAP <= width <= WIDEST_WRAP:
        return 0
    breaks = [pair for lines in blocks for pair in _breaks_in_sentence(lines, width)]
    forced = sum(
        _room_needed(line, following) > (NEARLY_FULL * width if following[0].islower() else width)
        for line, following in breaks
    )
    if _open_with_capitals(breaks) or forced < 0.7 * len(breaks):
        return 0
    # Verses of one metre are nearly full too. But they pause at their ends, and prose anywhere.
    stops_inside = sum(len(_STOP_INSIDE.findall(line)) for lines in blocks for line in lines)
    pauses_at_ends = sum(2 * len(line) > width and line.endswith(_PAUSES) for line in broken)
    is_prose = stops_inside >= max(2, pauses_at_ends)
    return width if is_prose or (len(breaks) >= MANY_BREAKS and _are_full(breaks, width)) else 0


def _is_verse(lines: Sequence[str], width: int) -> bool:
    """Of a block in a wrapped text, which may quote a poem."""
    breaks = _breaks_in_sentence(lines, width)
    if len(breaks) < 3 or _are_full(breaks, width):
        return False
    has_stop = any(_STOP_INSIDE.search(line) or _ENDS_SENTENCE.search(line) for line in lines)
    return not has_stop or all(line.lstrip()[0].isupper() for line in lines)


def _breaks_in_sentence(lines: Sequence[str], width: int) -> list[tuple[str, str]]:
    return [
        (line, following.lstrip())
        for line, following in pairwise(lines)
        if 2 * len(line) > width
        and not _ENDS_SENTENCE.search(line)
        and not _OPENS_ITEM.match(following)
    ]


def _open_with_capitals(breaks: Sequence[tuple[str, str]]) -> bool:
    """As verses and items tend to."""
    return sum(following[0].isupper() for _, following in breaks) >= 0.6 * len(breaks)


def _are_full(breaks: Sequence[tuple[str, str]], width: int) -> bool:
    return sum(_room_needed(*pair) > width for pair in breaks) >= 0.9 * len(breaks)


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
