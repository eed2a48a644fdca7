"""Finds a sentence again after its text has been corrected."""

import re
from bisect import bisect_right
from difflib import SequenceMatcher
from itertools import accumulate

from annotation.sentences.splitting import Span, split_sentences

_WORD_WITH_ITS_SPACE = re.compile(r"\s*\S+\s*")
# Any two sentences share shorter runs of characters.
SHORTEST_LIKENESS = 3


class SentenceMover:
    """Gives, for a sentence of the former text, the sentence of the new one that took its place."""

    def __init__(self, former: str, text: str, language: str) -> None:
        self._former, self._former_sentences = former, split_sentences(former, language)
        self._text, self._sentences = text, split_sentences(text, language)
        old, new = (_WORD_WITH_ITS_SPACE.findall(of) for of in (former, text))
        old_at, new_at = ([0, *accumulate(map(len, words))] for words in (old, new))
        self._blocks = [
            (old_at[old_start], old_at[old_end], new_at[new_start], new_at[new_end])
            for _, old_start, old_end, new_start, new_end in SequenceMatcher(
                None, old, new
            ).get_opcodes()
            if old_start < old_end
        ]

    @property
    def keeps_sentences(self) -> bool:
        """Whether each sentence of the new text takes the place of exactly one."""
        return list(map(self.found, self._former_sentences)) == self._sentences

    def found(self, sentence: Span) -> Span | None:
        """As `moved`, but None for a sentence of which too little is left."""
        moved = self.moved(sentence)
        was, now = self._former[slice(*sentence)], self._text[slice(*moved)]
        blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
        kept = sum(block.size for block in blocks if block.size >= SHORTEST_LIKENESS)
        return moved if was == now or kept >= len(was) / 2 else None

    def moved(self, sentence: Span) -> Span:
        """By its middle, which stays inside it when a word at either end changes."""
        if sentence not in self._former_sentences and (words := self._same_words(sentence)):
            return words
        place = self.place((sentence.start + sentence.end) // 2)
        found = bisect_right(self._sentences, place, key=lambda span: span.start)
        return self._sentences[max(found - 1, 0)]

    def place(self, offset: int) -> int:
        """Where in the new text a character of the former one has gone."""
        block = max(bisect_right(self._blocks, offset, key=lambda block: block[0]) - 1, 0)
        old_start, old_end, new_start, new_end = self._blocks[block]
        return new_start + (offset - old_start) * (new_end - new_start) // (old_end - old_start)

    def _same_words(self, sentence: Span) -> Span | None:
        """A sentence that was stored under another language's rules keeps its own two ends."""
        start, last = self.place(sentence.start), self.place(sentence.end - 1)
        was, now = self._former[slice(*sentence)], self._text[start : last + 1]
        return Span(start, last + 1) if (was[:1], was[-1:]) == (now[:1], now[-1:]) else None
