"""What counts as a word when sentences are compared."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator

import regex

# These scripts put no spaces between words, so there each letter, with its marks, stands for one.
_IDEOGRAPHIC = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc"
_SOUTH_EAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = _IDEOGRAPHIC + _SOUTH_EAST_ASIAN
_UNSPACED_LETTER = rf"[\p{{L}}&&[{UNSPACED}]]\p{{M}}*"
_SPACED_LETTER = rf"[0-9a-z_\p{{N}}[\p{{L}}--[{UNSPACED}]]]"
_SPACED_WORD = rf"{_SPACED_LETTER}[{_SPACED_LETTER}\p{{M}}]*"
_WORD = regex.compile(f"{_SPACED_WORD}|{_UNSPACED_LETTER}", regex.VERSION1)
_UNSPACED_RUN = regex.compile(f"(?:{_UNSPACED_LETTER})+", regex.VERSION1)
_ALPHABETIC_LETTER = regex.compile(f"[{_SOUTH_EAST_ASIAN}]")
# A word is the same without these: the vowels and the hamza that Arabic and Hebrew may leave out,
# the stroke that stretches an Arabic word, soft hyphens and joiners.
_OPTIONAL = regex.compile(
    r"[\p{Mn}&&[\p{Block=Arabic}\p{Block=Hebrew}]]|[\u0640\xad\u200c\u200d]", regex.VERSION1
)
_ALEF = regex.compile("[\u0622\u0623\u0625\u0671]")


def fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return text if text.isascii() else _ALEF.sub("\u0627", _OPTIONAL.sub("", text))


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def terms_of(text: str) -> list[str]:
    """What similarity counts: words and, where no spaces show the words, neighbouring letters."""
    if text.isascii():
        return words_of(text)
    # One letter of an alphabet says nothing of a text's meaning, though one ideograph does.
    words = [word for word in words_of(text) if not _ALPHABETIC_LETTER.match(word)]
    return [*words, *_neighbours(text)]


def _neighbours(text: str) -> Iterator[str]:
    for run in _UNSPACED_RUN.findall(fold(text)):
        letters = _WORD.findall(run)
        for length in (2, 3):
            for start in range(len(letters) - length + 1):
                yield "".join(letters[start : start + length])


def vocabulary(texts: Iterable[str]) -> set[str]:
    """The words whose vectors are needed to compare these speeches and claims."""
    return {word for text in texts for word in terms_of(text)}


def fingerprint(claim: str) -> str:
    """Stored with every claim and used in derived ids, so it must never change."""
    words = unicodedata.normalize("NFKC", claim).casefold().rstrip(". ").split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:16]
