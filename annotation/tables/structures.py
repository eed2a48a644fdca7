"""Lists and objects inside a cell, as JSON spells them or as pandas saves them in a CSV file."""

import ast
import re
import warnings
from contextlib import suppress

from annotation.tables.records import DECODER

SENTENCE_END = re.compile(r"[.!?…؟।]\W*$")
UNSPACED_SENTENCE_END = re.compile(r"[\u3002\uff01\uff1f]\W*$")
ARRAY_ENTRY = r"'[^']*'|-?[0-9][0-9.]*+|nan"
PRINTED_ARRAY = re.compile(rf"\[\s*(?:(?:{ARRAY_ENTRY})\s*)+\]")
JSON_WORDS = {"True": "true", "False": "false", "None": "null"}
# A quoted text is matched whole, so that the words in it are left alone.
PYTHON_WORD = re.compile(r'"(?:[^"\\]|\\.)*+"?|True|False|None')


def structure_in(cell: str) -> list[object] | dict[str, object] | None:
    if not cell.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        value: list[object] | dict[str, object] = DECODER.decode(cell)
        return value
    faults = (ValueError, SyntaxError, TypeError, MemoryError, RecursionError)
    with suppress(*faults), warnings.catch_warnings(action="ignore"):
        literal = ast.literal_eval(cell)
        # Only as Python writes it: ['a' 'b'] would otherwise be read as one word.
        if isinstance(literal, list | dict) and repr(literal) == cell:
            return literal
    return None


def loose_structure_in(cell: str) -> list[object] | dict[str, object] | None:
    """Also as NumPy prints an array, and as Mechanical Turk writes JSON with Python's `True`."""
    if not cell.startswith(("[", "{")):
        return None
    if (value := structure_in(cell)) is not None:
        return value
    if PRINTED_ARRAY.fullmatch(cell):
        return [entry.strip("'").removesuffix(".") for entry in re.findall(ARRAY_ENTRY, cell)]
    return structure_in(PYTHON_WORD.sub(lambda found: JSON_WORDS.get(found[0], found[0]), cell))


def as_prose(cell: str) -> str:
    """A list of sentences is one text, and so is a list of paragraphs that are such lists."""
    match structure_in(cell):
        case list(items) if _are_texts(items):
            return _joined(items)
        case list(items) if all(_are_texts(item) for item in items):
            return "\n\n".join(filter(None, map(_joined, items)))
    return cell


def _are_texts(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)


def _joined(items: object) -> str:
    assert isinstance(items, list)
    sentences = filter(None, (item.strip() for item in items))
    return "".join(sentence + _space_after(sentence) for sentence in sentences).strip()


def _space_after(item: str) -> str:
    """A title or a line of verse has no full stop, so only a line break can end it."""
    if UNSPACED_SENTENCE_END.search(item[-10:]):
        return ""
    return " " if SENTENCE_END.search(item[-10:]) else "\n"
