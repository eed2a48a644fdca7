"""Lays a speech out for reading. No word is added, dropped or moved."""

import math
import re
import textwrap
from bisect import bisect, bisect_left
from itertools import groupby, pairwise

from annotation.sentences.splitting import split_sentences
from annotation.sentences.wrapping import unwrapped

COMFORTABLE_CHARACTERS = 600
# A longer line is prose, or a turn in a dialogue, and needs space around it.
LONGEST_VERSE = 100
# Where to divide a wall of text, best first. A machine's transcript may have no capitals, or no
# punctuation at all. Chinese and Japanese have no space after a sentence.
_DIVISIONS = [
    re.compile(pattern)
    for pattern in (
        r"""[.!?؟।]["'”’)]? (?![a-z])|[。！？](?=[\u3040-\u9fff])""",  # noqa: RUF001
        r"[.!?] ",
        r" ",
    )
]


def paragraphs(text: str) -> list[str]:
    """Follow the text's own breaks, and divide whatever would still be a wall of text.

    The short lines of a poem, a list or a dialogue stay in one paragraph, with their breaks.
    """
    lines = (line.rstrip() for line in text.splitlines())
    blocks = [list(block) for has_words, block in groupby(lines, key=bool) if has_words]
    parts = []
    for block in unwrapped(blocks):
        if len(block) > 1 and max(map(len, block)) <= LONGEST_VERSE:
            parts.append(textwrap.dedent("\n".join(map(_with_indent, block))).lstrip())
        else:
            parts += [part for line in block for part in _divide(" ".join(line.split()))]
    return parts


def sentences_by_paragraph(text: str, language: str) -> list[list[tuple[str, int, str]]]:
    """The same paragraphs as `(space before, number of the sentence, words)`.

    A sentence that runs across two paragraphs has a piece in each.
    """
    parts = paragraphs(text)
    # Paragraphs and sentences are stretches of this one string, which has all the words in order.
    whole, starts, ends, end = "".join(parts), [], [], 0
    for span in split_sentences(text, language):
        words = text[span.start : span.end].split()
        starts.append(whole.index(words[0], end))
        for word in words:
            end = whole.index(word, end) + len(word)
        ends.append(end)
    laid_out, opens = [], 0
    for part in parts:
        pieces, done, closes = [], opens, opens + len(part)
        for number in range(bisect(ends, opens), bisect_left(ends, closes) + 1):
            start, end = max(starts[number], opens), min(ends[number], closes)
            pieces.append((whole[done:start], number, whole[start:end]))
            done = end
        laid_out.append(pieces)
        opens = closes
    return laid_out


def _with_indent(line: str) -> str:
    line = line.expandtabs(4)
    return " " * (len(line) - len(line.lstrip())) + " ".join(line.split())


def _divide(prose: str) -> list[str]:
    if len(prose) <= 1.5 * COMFORTABLE_CHARACTERS:
        return [prose]
    target = len(prose) / math.ceil(len(prose) / COMFORTABLE_CHARACTERS)
    places = ([found.end() for found in division.finditer(prose)] for division in _DIVISIONS)
    cuts = next(filter(None, places), [])
    parts, start = [], 0
    for cut, following in pairwise([*cuts, len(prose)]):
        if (cut + following) / 2 - start > target:
            parts.append(prose[start:cut].rstrip())
            start = cut
    return [*parts, prose[start:]]
