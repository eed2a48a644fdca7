"""Finds a sentence again after its text has been corrected."""

import re
from bisect import bisect_right
from difflib import SequenceMatcher
from itertools import accumulate

from annotation.sentences.splitting import Span, split_sentences

_WORD_WITH_ITS_SPACE = re.compile(r"\s*\S+\s*")


class SentenceMover:
    """Gives, for a sentence of the former text, the sentence of the new one that took its place."""

    def __init__(self, former: str, text: str) -> None:
        self._sentences = split_sentences(text)
        old, new = (_WORD_WITH_ITS_SPACE.findall(of) for of in (former, text))
        old_at, new_at = ([0, *accumulate(map(len, words))] for words in (old, new))
        self._blocks = [
            (old_at[old_start], old_at[old_end], new_at[new_start], new_at[new_end])
            for _, old_start, old_end, new_start, new_end in SequenceMatcher(
                None, old, new
            ).get_opcodes()
            if old_start < old_end
        ]

    def moved(self, sentence: Span) -> Span:
        """By its middle, which stays inside it when a word at either end changes."""
        middle = (sentence.start + sentence.end) // 2
        block = max(bisect_right(self._blocks, middle, key=lambda block: block[0]) - 1, 0)
        old_start, old_end, new_start, new_end = self._blocks[block]
        place = new_start + (middle - old_start) * (new_end - new_start) // (old_end - old_start)
        found = bisect_right(self._sentences, place, key=lambda span: span.start)
        return self._sentences[max(found - 1, 0)]
