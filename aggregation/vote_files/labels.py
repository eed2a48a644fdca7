"""Labels as files spell them: numbers, several ticked boxes, and words that mean no answer."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

import numpy as np
import pandas as pd

from aggregation.rules.natural_order import natural_order
from aggregation.vote_files.texts import as_categories, in_one_form, respell
from annotation.tables.cells import cell_text
from annotation.tables.structures import loose_structure_in

BOXES = "|"
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d{1,2})?")
RESPELLED_NUMBER = re.compile(r"-?\d+\.0+|-?\d+\.\d+[eE][-+]?\d{1,2}")
# Only a program writes these.
NEVER_LABELS = frozenset({"nan", "NaN", "<NA>", "#N/A", "NULL", "null", "\\N"})
# Among words, these may be an option of the question.
MAYBE_MISSING = frozenset({"na", "n/a", "n.a.", "none", "nan", "null", "missing", "-", "?", "."})
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")


def read_labels(column: pd.Series) -> pd.Series:
    """Labels that mean the same are one, within a file and between files."""
    labels = respell(as_categories(column), lambda texts: in_one_form(texts).map(_plain_number))
    return respell(labels, _with_boxes_in_order)


def ascending(labels: Iterable[str]) -> "pd.Index[str]":
    texts = pd.Index(sorted(labels), dtype="str")
    numbers = pd.to_numeric(texts.to_series(), errors="coerce")
    if numbers.notna().all():
        return texts[np.argsort(numbers.to_numpy(), kind="stable")]
    return texts[natural_order(texts)]


def as_one_label(boxes: Iterable[object]) -> str:
    return BOXES.join(sorted(map(cell_text, boxes)))


def _plain_number(label: str) -> str:
    typed = unicodedata.normalize("NFKC", label)
    if RESPELLED_NUMBER.fullmatch(typed):
        return cell_text(Decimal(typed).normalize())
    return typed if label.isdecimal() else label


def _with_boxes_in_order(labels: pd.Series) -> pd.Series:
    split = [parts_of(label) for label in labels]
    # Where all answers hold the same parts they are rankings, and the order is the answer.
    has_same_parts = len({frozenset(boxes) for boxes, _ in split}) == 1
    is_ranking = len(labels) > 1 and has_same_parts and split[0][1] == BOXES
    joined = [mark.join(boxes if is_ranking else sorted(boxes)) for boxes, mark in split]
    return pd.Series(joined, dtype="str")


def parts_of(label: str) -> tuple[list[str], str]:
    """The entries of a cell that holds several, and the mark that joins them in a label."""
    if isinstance(boxes := loose_structure_in(label), list):
        return [cell_text(box) for box in boxes], BOXES
    if "\n" in label:
        return [line.strip() for line in label.split("\n")], "\n"
    # With spaces around it, a bar is part of a caption.
    return ([label] if f" {BOXES} " in label else label.split(BOXES)), BOXES


def missing_among(labels: Collection[str]) -> list[str]:
    """The labels that stand for no answer."""
    sure = {each for each in labels if each in NEVER_LABELS or SPREADSHEET_ERROR.fullmatch(each)}
    others = [each for each in labels if each not in sure and each.casefold() not in MAYBE_MISSING]
    are_values = all(NUMBER.fullmatch(each) or each.lower() in ("true", "false") for each in others)
    if others and are_values:
        return sorted(set(labels).difference(others))
    return sorted(sure)


def without(labels: pd.Series, unwanted: Collection[str]) -> pd.Series:
    return labels.cat.remove_categories(list(unwanted)) if unwanted else labels
