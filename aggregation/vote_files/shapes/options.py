"""A question whose options have a column each, as radio buttons and tick boxes are exported."""

import os
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from aggregation.vote_files import names
from aggregation.vote_files.labels import as_one_label
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.cells import with_fields
from aggregation.vote_files.texts import as_categories
from annotation.tables import Table

TICKED = frozenset({"true", "on", "1", "1.0", "x", "checked"})
BLANK = frozenset({"false", "off", "0", "0.0"})
POTATO = ":::"
# The last dot, unless it is the point of a number such as 2.5.
OPTION = re.compile(r"(.+?):::(.+)|(.+?)\.(\d+\.\d+|[^.]+\.?)", re.DOTALL)
ANSWERED_SHARE = 0.9


def with_options_folded(
    table: Table, columns: list[str], chosen: Chosen, prefix: str = ""
) -> tuple[Table, list[str]]:
    """Add a column for each such question, and return `columns` with those for their options."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for name in columns:
        if match := OPTION.fullmatch(name):
            question, option = filter(None, match.groups())
            if f"{question}.".casefold() != prefix.casefold():
                groups[question][option] = name
    folded = {}
    for question, options in groups.items():
        if any(names.called(chosen.get("label", ""), [name]) for name in options.values()):
            continue
        if (labels := _folded(table.frame, options)) is not None:
            folded[question] = labels
            columns = [name for name in columns if name not in (question, *options.values())]
            columns.append(question)
    return (with_fields(table, folded) if folded else table), columns


def _folded(frame: pd.DataFrame, options: dict[str, str]) -> pd.Series | None:
    [(option, name), *others] = options.items()
    ticks = {
        each: _ticks(frame[column], each, POTATO in column) for each, column in options.items()
    }
    if not others and (option == "on" or (POTATO in name and ticks[option] is None)):
        return frame[name]  # A lone box, or a slider.
    boxes = {each: ticked for each, ticked in ticks.items() if ticked is not None}
    if len(boxes) < len(options):
        return None
    # Ones and zeros may as well be the answers to several questions.
    zeros = {each for each in options if "0" in as_categories(frame[options[each]]).cat.categories}
    has_zeros = bool(zeros)
    if "0" in zeros and len(zeros) > 1:  # Then a 0 is no tick, even for the option "0".
        boxes["0"] = boxes["0"] & (as_categories(frame[options["0"]]) != "0").to_numpy()
    shown = np.any([as_categories(frame[each]).notna() for each in options.values()], axis=0)
    asked = {each: ticked[shown] for each, ticked in boxes.items()} if has_zeros else boxes
    if (has_zeros or not others) and POTATO not in name and not _are_exclusive(asked):
        return None
    spelled = {_spelling(each, frame[options[each]]): ticked for each, ticked in boxes.items()}
    return _labels(spelled if len(spelled) == len(boxes) else boxes, frame.index)


def _spelling(option: str, column: pd.Series) -> str:
    """Where a tick is the option's name, the cell knows its case better than the header."""
    values = as_categories(column).cat.categories
    return str(next((each for each in values if each.casefold() == option.casefold()), option))


def _ticks(column: pd.Series, option: str, any_mark: bool = False) -> np.ndarray | None:
    """Which rows are ticked, or None if the column holds more than ticks."""
    cells = as_categories(column)
    values = cells.cat.categories.str.casefold()
    marks = values[~values.isin(BLANK) | (values == option.casefold())]
    if not (marks.isin([*TICKED, option.casefold()]).all() or (any_mark and len(marks) == 1)):
        return None
    if option.casefold() in BLANK and marks.isin(TICKED).any():  # The option is itself "0".
        marks = marks[marks.isin(TICKED)]
    return np.asarray(np.append(values.isin(marks), False)[cells.cat.codes.to_numpy()])


def _are_exclusive(boxes: dict[str, np.ndarray]) -> bool:
    ticked = np.sum(list(boxes.values()), axis=0)
    return bool(len(boxes) > 1 and ticked.max() == 1 and ticked.mean() >= ANSWERED_SHARE)


def _labels(boxes: dict[str, np.ndarray], index: pd.Index) -> pd.Series:
    patterns, which = np.unique(np.column_stack(list(boxes.values())), axis=0, return_inverse=True)
    options = np.array(list(boxes), dtype=object)
    labels = np.array([as_one_label(options[ticked]) for ticked in patterns], dtype=object)
    return pd.Series(labels[which.ravel()], index=index)


def as_one_question(frame: pd.DataFrame, columns: list[str], *, is_sure: bool) -> pd.Series | None:
    """Columns of ticks that share no name. Unless `is_sure`, each row must tick just one."""
    shared = re.sub(r"[^_.: ]*$", "", os.path.commonprefix(columns))  # noqa: RUF071
    ticks = {name[len(shared) :]: _ticks(frame[name], name[len(shared) :]) for name in columns}
    boxes = {option: ticked for option, ticked in ticks.items() if ticked is not None}
    if len(boxes) < len(columns) or not (is_sure or _are_exclusive(boxes)):
        return None
    return _labels(boxes, frame.index)
