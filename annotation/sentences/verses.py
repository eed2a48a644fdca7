"""Gives each line of a poem, a list or a dialogue its own pieces of sentences and direction."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.sentences.direction import direction_of_line, usual_direction

# The space before, the number of the sentence, and its words.
Piece = tuple[str, int, str]


class Verse(NamedTuple):
    direction: str
    pieces: list[Piece]


def verses_of(paragraph: Sequence[Piece]) -> list[Verse]:
    """A paragraph of prose is one verse."""
    lines: list[list[Piece]] = [[]]
    for space, number, words in paragraph:
        for place, part in enumerate((space + words).split("\n")):
            if place > 0:
                lines.append([])
            if trimmed := part.lstrip():
                lines[-1].append((part.removesuffix(trimmed), number, trimmed))
    texts = ["".join(space + words for space, _, words in line) for line in lines]
    usual = usual_direction(" ".join(texts))
    return [
        Verse(direction_of_line(text, usual), line) for text, line in zip(texts, lines, strict=True)
    ]
