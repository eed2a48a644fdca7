"""Live and automatic captions show each line again, above the next. Here it is said once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.transcripts.captions import Caption
from annotation.transcripts.markup import Said, lines_of

LONGEST_GAP_SECONDS = 0.1
MOST_LINES_ON_SCREEN = 6


class Passage(NamedTuple):
    """What a cue adds to the transcript."""

    start: float
    end: float
    lines: list[Said]


def passages_of(captions: Sequence[Caption]) -> list[Passage]:
    shown = [Passage(start, end, lines_of(markup)) for start, end, markup in captions]
    spoken = [caption for caption, one in zip(captions, shown, strict=True) if one.lines]
    shown = [passage for passage in shown if passage.lines]
    repeated = [_repeated_words(before, passage) for before, passage in pairwise(shown)]
    # People repeat themselves too, so this takes a file in which most cues carry words over.
    is_rolling = 2 * sum(map(bool, repeated)) > len(repeated) and any(
        count and before.markup != caption.markup
        for count, (before, caption) in zip(repeated, pairwise(spoken), strict=True)
    )
    if not is_rolling:
        return shown
    passages = shown[:1]
    for passage, count in zip(shown[1:], repeated, strict=True):
        if lines := _without_first_words(passage.lines, count):
            passages.append(passage._replace(lines=lines))
        else:
            passages[-1] = passages[-1]._replace(end=max(passages[-1].end, passage.end))
    return passages


def _repeated_words(before: Passage, passage: Passage) -> int:
    """How many of its first words are the last lines of the cue before."""
    if passage.start > before.end + LONGEST_GAP_SECONDS:
        return 0
    words = _words(passage.lines)
    for count in range(MOST_LINES_ON_SCREEN, 0, -1):
        last = _words(before.lines[-count:])
        if words[: len(last)] == last:
            return len(last)
    return 0


def _words(lines: Sequence[Said]) -> list[tuple[str, str]]:
    return [(line.voice, word) for line in lines for word in line.words.split()]


def _without_first_words(lines: Sequence[Said], count: int) -> list[Said]:
    rest = []
    for voice, text in lines:
        words = text.split()
        if words[count:]:
            rest.append(Said(voice, " ".join(words[count:])))
        count = max(count - len(words), 0)
    return rest
