"""Lays a speech out for reading. No word is added, dropped or moved."""

import math
import re
from bisect import bisect, bisect_left

from annotation.sentences.splitting import split_sentences

COMFORTABLE_CHARACTERS = 600
_SENTENCE_END = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?]["'”’)]))\s+(?![a-z])""")  # noqa: RUF001


def paragraphs(text: str) -> list[str]:
    """Follow the text's own breaks, and divide whatever would still be a wall of text."""
    blocks = re.split(r"\n\s*\n", text.strip())
    if len(blocks) == 1:
        # Without blank lines, a line break ends a paragraph only where it also ends a sentence.
        blocks = re.split(r"(?<=[.!?])[ \t]*\n", blocks[0])
    return [part for block in blocks for part in _divide(" ".join(block.split()))]


def sentences_by_paragraph(text: str, language: str) -> list[list[tuple[str, int, str]]]:
    """The same paragraphs as `(space before, number of the sentence, words)`.

    A sentence that runs across two paragraphs has a piece in each.
    """
    parts = paragraphs(text)
    # With white space evened out, paragraphs and sentences are stretches of this one string.
    whole, sentences, end = " ".join(parts), [], 0
    for span in split_sentences(text, language):
        words = " ".join(text[span.start : span.end].split())
        start = whole.index(words, end)
        end = start + len(words)
        sentences.append((start, end))
    laid_out, opens, ends = [], 0, [end for _, end in sentences]
    for part in parts:
        pieces, done, closes = [], opens, opens + len(part)
        for number in range(bisect(ends, opens), bisect_left(ends, closes) + 1):
            start, end = max(sentences[number][0], opens), min(sentences[number][1], closes)
            pieces.append((whole[done:start], number, whole[start:end]))
            done = end
        laid_out.append(pieces)
        opens = closes + 1
    return laid_out


def _divide(block: str) -> list[str]:
    if len(block) <= 1.5 * COMFORTABLE_CHARACTERS:
        return [block] if block else []
    target = len(block) / math.ceil(len(block) / COMFORTABLE_CHARACTERS)
    pieces = _SENTENCE_END.split(block)
    if len(pieces) == 1:
        # A machine's transcript may have no punctuation or capitals at all.
        pieces = re.split(r"(?<=[.!?]) ", block) if ". " in block else block.split(" ")
    parts = [pieces[0]]
    for piece in pieces[1:]:
        if len(parts[-1]) + len(piece) / 2 > target:
            parts.append(piece)
        else:
            parts[-1] += f" {piece}"
    return parts
