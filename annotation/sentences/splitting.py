"""Finds the sentences of a speech. Pages call this as they render, so it imports nothing heavy."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex  # type: ignore[import-untyped]

# Spoken sentences run long, but past this length it is the punctuation that is missing.
LONGEST_SENTENCE = 900
PIECE_CHARACTERS = 200
# Where to divide what is too long, best first: after a full stop that the segmenter passed over
# (in lower case or inside quotes), at a line break, after a clause, after a word.
_PAUSES = [re.compile(pattern) for pattern in (r"[.!?]\s", r"\n", r"[,;:]\s|[\uff0c\u3001]", r"\s")]
_WORD_CHARACTER = re.compile(r"\w")
# Full stops that end no sentence, and that the segmenter's rules for the language lack.
_UNFINISHED = {
    "ar": re.compile(r"(?:^|[\s.])[أد]\.\Z"),
    "de": re.compile(r"(?i)\b(?:[ai]m|vom|zu[mr]|beim|de[mnrs]|die|das) \d{1,3}\.\Z"),
    "hi": re.compile(r"(?:^|\s)(?:डॉ|डा|प्रो|पं|स्व)\.\Z"),
}
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*•]|\d{1,3}[.)])[ \t]+\w", re.MULTILINE)
_TURN = re.compile(
    r"^[ \t]*(?![a-z][^\s:]* \D)(?:[^\s:,]+ ){0,3}[^\s:,]{1,30}(?::[ \t]|\uff1a)", re.MULTILINE
)
# Wrapped prose has a line here and there that looks like a turn.
LEAST_SHARE_OF_TURNS = 0.2


class Span(NamedTuple):
    """`text[start:end]`, counted in code points."""

    start: int
    end: int


def split_sentences(text: str, language: str) -> list[Span]:
    """In order, trimmed of white space, and together covering everything else."""
    starts = sorted(
        {0, *_sentence_starts(text, language), *_item_starts(text), *_turn_starts(text)}
    )
    sentences = (_trim(text, start, end) for start, end in pairwise([*starts, len(text)]))
    pieces = (piece for sentence in sentences for piece in _divide(text, sentence))
    return [piece for piece in pieces if piece.start < piece.end]


def _sentence_starts(text: str, language: str) -> list[int]:
    """Of all sentences but the first."""
    # The segmenter knows few regional codes, and takes English rules for any that it does not.
    language = language.lower().replace("_", "-").partition("-")[0]
    # It refuses a lone surrogate, whose stand-in has the same length.
    found = sentencex.get_sentence_boundaries(language, text.encode(errors="replace").decode())
    # Signs with no word among them, such as a row of stars, stay with the sentence before.
    starts = [each["start_index"] for each in found if _WORD_CHARACTER.search(each["text"])]
    unfinished = _UNFINISHED.get(language)
    return [
        start
        for before, start in pairwise(starts)
        if not (unfinished and unfinished.search(text[before:start].rstrip(" ")))
    ]


def _item_starts(text: str) -> list[int]:
    starts = [item.start() for item in _LIST_ITEM.finditer(text)]
    return starts if len(starts) > 1 else []


def _turn_starts(text: str) -> list[int]:
    """Where the lines of a dialogue begin with a speaker's name and a colon."""
    starts = [turn.start() for turn in _TURN.finditer(text)]
    is_dialogue = len(starts) > max(1, LEAST_SHARE_OF_TURNS * text.count("\n"))
    return starts if is_dialogue else []


def _trim(text: str, start: int, end: int) -> Span:
    rest = text[start:end].lstrip()
    start = end - len(rest)
    return Span(start, start + len(rest.rstrip()))


def _divide(text: str, sentence: Span) -> Iterator[Span]:
    start, end = sentence
    if end - start > LONGEST_SENTENCE:
        while end - start > 2 * PIECE_CHARACTERS:
            cut = _pause_near(text, start + PIECE_CHARACTERS)
            yield _trim(text, start, cut)
            start = cut
    yield _trim(text, start, end)


def _pause_near(text: str, place: int) -> int:
    reach = PIECE_CHARACTERS * 3 // 4
    for pause in _PAUSES:
        if cuts := [match.end() for match in pause.finditer(text, place - reach, place + reach)]:
            return min(cuts, key=lambda cut: abs(cut - place))
    return place
