"""A table whose rows are items, with a column for each annotator."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from aggregation.vote_files import guessing, names
from aggregation.vote_files.labels import NUMBER, read_labels
from aggregation.vote_files.remedies import Chosen, option
from aggregation.vote_files.shapes.cells import structures
from aggregation.vote_files.shapes.counts import ENOUGH_ROWS, are_counts, by_count, count_columns
from aggregation.vote_files.shapes.lists import is_annotator
from aggregation.vote_files.shapes.objects import are_ids_of_people
from aggregation.vote_files.shapes.options import with_options_folded
from aggregation.vote_files.shapes.shape import (
    ANNOTATOR,
    ITEM,
    LABEL,
    Fit,
    Place,
    Shape,
    identified,
    with_columns,
    with_warning,
)
from aggregation.vote_files.shapes.side_by_side import (
    GAPS,
    Family,
    columns_alike,
    families,
    labels_in,
    named_columns,
    stacked,
)
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_text
from annotation.tables import Table

# As in A1 and R2: annotator, rater, worker, coder, judge.
INITIALS = frozenset({*"arwcj", "ann"})
# Answers to one question agree at least this far beyond chance, and those to several do not.
LEAST_KAPPA = 0.3


def rater_places(table: Table, chosen: Chosen) -> Iterator[Place]:
    table, plain = _with_raters_options_folded(table)
    frame = table.frame
    numbered = families(plain)
    people = {
        stem: family
        for stem, family in numbered.items()
        if (is_annotator(stem, chosen) or names.names_id(stem))
        and sum(other.keys() == family.keys() for other in numbered.values()) > 1
        and _never_agree(frame, family)
    }

    def place(label: str, family: Family, fit: Fit) -> Place:
        columns = list(family.values())
        if are_counts(frame, columns):
            condition = f"{listed(columns)} count the votes for each label"
            return Place(label, fit, partial(by_count, table, columns), condition)
        ids = next((stem for stem in people if people[stem].keys() == family.keys()), None)
        are_rows_items = not guessing.repeated_id(frame) or guessing.row_id(frame, plain)
        is_offered = are_rows_items and _agreement(frame, family) >= guessing.SOME_AGREEMENT
        condition = f"{listed(columns)} each hold one annotator's answers" if is_offered else ""
        return Place(label, fit, partial(_by_rater, table, family, ids, chosen), condition)

    if "label" in chosen:
        if family := named_columns(chosen["label"], plain):
            yield place(chosen["label"], family, Fit.BY_NAME)
        return
    answers = {
        stem: family
        for stem, family in numbered.items()
        if stem not in people
        and not _names_one_rater(stem)
        and not names.has_word(stem, names.COUNTS | names.DERIVED | names.BOOKKEEPING)
        and guessing.could_be_labels(_all_cells(frame, family))
    }
    if likely := [stem for stem in answers if people or _names_raters(stem)]:
        yield from (place(stem, answers[stem], Fit.LIKELY) for stem in likely)
        return
    alike, fit = _unnumbered(frame, plain, are_numbered=bool(answers))
    if len(alike) > 1:
        is_all = alike == [name for name in plain if not names.names_id(name)]
        label = "*" if is_all and len(alike) > guessing.MOST_TO_COMBINE else ",".join(alike)
        yield place(label, {name: name for name in alike}, fit)
    for stem, family in answers.items():
        if not set(family.values()) <= set(alike):
            yield place(stem, family, Fit.POSSIBLE)


def _with_raters_options_folded(table: Table) -> tuple[Table, list[str]]:
    """Also returns the columns of plain values, with `rater1_fit` for `rater1_fit.yes`."""
    plain = [name for name in table.frame.columns if not structures(table.frame[name])]
    stems = {name: name.rpartition(".")[0] for name in plain}
    options = [name for name, stem in stems.items() if _names_one_rater(stem)]
    table, left = with_options_folded(table, options, {})
    folded = set(options).difference(left)
    return table, list(dict.fromkeys(stems[name] if name in folded else name for name in plain))


def _names_one_rater(name: str) -> bool:
    return any(names.subject(start) in names.ANNOTATORS for start in re.split(r"\d+", name)[:-1])


def _names_raters(stem: str) -> bool:
    is_named = names.has_word(stem, names.ANNOTATORS | names.PEOPLE | names.ANSWERS)
    return is_named or stem.casefold() in INITIALS


def _unnumbered(
    frame: pd.DataFrame, columns: list[str], *, are_numbered: bool
) -> tuple[list[str], Fit]:
    """Columns that share their labels may be people's, and may as well be different questions."""
    alike = columns_alike(frame, [name for name in columns if not names.names_only_answer(name)])
    if len(people := [name for name in alike if not names.LANGUAGE_MODEL.search(name)]) > 1:
        alike = people
    if len(raters := [name for name in alike if names.has_word(name, names.ANNOTATORS)]) > 1:
        return raters, Fit.LIKELY
    if len(frame) < ENOUGH_ROWS or len(alike) < 2:
        return count_columns(frame, columns, alike) or alike, Fit.POSSIBLE
    family = {name: name for name in alike}
    labels = read_labels(_all_cells(frame, family))
    is_crowd = labels.isna().mean() > 0.5 and are_ids_of_people(set(alike))
    are_words = not any(map(NUMBER.fullmatch, labels.cat.categories))
    is_panel = are_words and not are_numbered and _agreement(frame, family) >= LEAST_KAPPA
    if is_crowd or is_panel:
        return alike, Fit.LIKELY
    return count_columns(frame, columns, alike) or alike, Fit.POSSIBLE


def _all_cells(frame: pd.DataFrame, family: Family) -> pd.Series:
    """One column after the other."""
    return pd.concat([as_text(frame[name]) for name in family.values()], ignore_index=True)


def _counts_by_row(cells: pd.Series, n_rows: int) -> pd.Series:
    """How often each value stands in each row."""
    votes = pd.DataFrame({"row": np.arange(len(cells)) % n_rows, "value": guessing.codes_of(cells)})
    return votes[votes["value"] >= 0].value_counts()


def _agreement(frame: pd.DataFrame, family: Family) -> float:
    labels = guessing.codes_of(read_labels(_all_cells(frame, family)))
    return guessing.agreement(np.arange(len(labels)) % len(frame), labels)


def _never_agree(frame: pd.DataFrame, family: Family) -> bool:
    """As the ids of an item's annotators do not, and their labels do."""
    return bool(_counts_by_row(_all_cells(frame, family), len(frame)).max() == 1)


def _by_rater(table: Table, family: Family, ids: str | None, chosen: Chosen) -> Shape:
    frame, columns = table.frame, list(family.values())
    taken = [*columns, *(families(frame.columns)[ids].values() if ids else ())]
    if "label" not in chosen and (others := _left_out(frame, family)):
        warning = f"did not take {listed(others)} for annotators. If they are, add "
        table = with_warning(table, warning + option("label", ",".join([*columns, *others])))
    if (
        "label" in chosen
        and len(frame) >= ENOUGH_ROWS
        and not _names_raters(columns[0])
        and _agreement(frame, family) < guessing.SOME_AGREEMENT
    ):
        warning = (
            f"took {listed(columns)} for annotators, though they hardly agree beyond chance. "
            "Check that they are not different questions, or counts"
        )
        table = with_warning(table, warning)
    items = identified(table, besides=taken)
    table, slots = stacked(items.table, family)
    is_numbered = columns[0] not in family
    is_person = names.has_word(columns[0], names.ANNOTATORS | names.PEOPLE)
    are_places = is_numbered and names.names_answer(columns[0]) and not is_person
    return Shape(
        "a column for each annotator",
        with_columns(table, {ANNOTATOR: pd.Series(slots).map(family).to_numpy()}),
        {"item": ITEM, "annotator": ids or ANNOTATOR, "label": LABEL},
        {ITEM: items.origin, LABEL: listed(columns), ANNOTATOR: "the columns' names"},
        is_anonymous=not ids and are_places and _fill_from_the_left(frame, columns),
        gaps=GAPS,
    )


def _fill_from_the_left(frame: pd.DataFrame, columns: list[str]) -> bool:
    """As places in a list do. People's own columns have gaps anywhere."""
    filled = np.column_stack([as_text(frame[name]) != "" for name in columns])
    return bool((filled[:, 1:] > filled[:, :-1]).any(axis=1).mean() < 0.5)


def _left_out(frame: pd.DataFrame, family: Family) -> list[str]:
    """Other columns that hold the same labels, and are not named as a result of the votes."""
    labels = labels_in(_all_cells(frame, family))
    return [
        name
        for name in frame.columns
        if name not in family.values()
        and guessing.may_be_question(name)
        and not names.names_answer(name)
        and guessing.could_be_labels(frame[name])
        and len(own := labels_in(frame[name])) > 1
        and own <= labels
    ]
