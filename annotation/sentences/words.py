"""What counts as a word when sentences are compared."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

# Chinese and Japanese put no spaces between words, so there each character stands for one.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def vocabulary(texts: Iterable[str]) -> set[str]:
    """The words whose vectors are needed to compare these speeches and claims."""
    return {word for text in texts for word in words_of(text)}


def fingerprint(claim: str) -> str:
    """Stored with every claim and used in derived ids, so it must never change."""
    words = unicodedata.normalize("NFKC", claim).casefold().rstrip(". ").split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
