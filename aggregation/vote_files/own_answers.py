"""The `answers` file of our own exports, which also lists the answers that do not vote."""

from dataclasses import replace

import pandas as pd

from aggregation.vote_files.details import is_true
from aggregation.vote_files.platforms import OWN_ANSWERS
from aggregation.vote_files.remedies import Chosen
from aggregation.vote_files.shapes.shape import (
    ITEM,
    Shape,
    built,
    with_chosen,
    with_columns,
    with_warning,
)
from aggregation.vote_files.sources import refuse
from aggregation.vote_files.texts import as_text
from annotation.tables import Table
from annotation.task.definition import ANY_POSITIVE
from annotation.wording import plural

PAIR = "speech_id+claim_id"
SENTENCE = f"{PAIR}+sentence_start"
# Real answers to the texts as they stand, which the project chose not to count.
SET_ASIDE = ("unreliable", "low_quality", "failed_tests", "admin", "surplus")
# What a CSV export puts before a text that a spreadsheet would run.
FORMULA_GUARD = r"^'([=+\-@])"


def votes_in(table: Table, chosen: Chosen, *, with_set_aside: bool) -> Shape:
    table = _in_one_scheme(_counted(unguarded(table), with_set_aside), chosen)
    is_test = is_true(table.frame["is_test"])
    known = _cells(table, "known_answer")
    # The file does not say which labels are positive, so such a test cannot be marked.
    is_unmarked = (known == "") | ((known == ANY_POSITIVE) & ~_is_sentence(table))
    table = _without(table, is_test & is_unmarked, "in tests that have no known label")
    if table.frame.empty:
        refuse(table, "holds no votes, since none of its answers counts.")

    name = chosen.get("item") or item_of(table)
    table, found = with_chosen(table, {**chosen, "item": name})
    items, is_test = as_text(built(table, found["item"])), is_true(table.frame["is_test"])
    # A pair can be asked in earnest and serve as a test too. Answers to the test never vote on it.
    items = items.mask(is_test & items.isin(items[~is_test]), items + "+test")
    gold = _cells(table, "known_answer").where(is_test, "")
    table = with_columns(table, {ITEM: items, "known_answer": gold})
    usual = {ours: theirs for ours, theirs in OWN_ANSWERS.columns.items() if theirs in table.frame}
    columns = {"label": "label", **usual, **found, "item": ITEM}
    return Shape(OWN_ANSWERS.shape, table, columns, {ITEM: f'"{name}"'}, OWN_ANSWERS)


def item_of(table: Table) -> str:
    return SENTENCE if _is_sentence(table).all() else PAIR


def unguarded(table: Table) -> Table:
    if not table.name.lower().endswith(".csv"):
        return table
    texts = ["speech_id", "claim_id", "annotator", "label", "known_answer"]
    return with_columns(
        table,
        {
            name: table.frame[name].str.replace(FORMULA_GUARD, r"\1", regex=True)
            for name in table.frame.columns.intersection(texts)
        },
    )


def _cells(table: Table, name: str) -> pd.Series:
    if name not in table.frame:
        return pd.Series("", index=table.frame.index)
    return as_text(table.frame[name])


def _is_sentence(table: Table) -> pd.Series:
    return _cells(table, "sentence_start") != ""


def _without(table: Table, unwanted: pd.Series, why: str) -> Table:
    if not unwanted.any():
        return table
    table = with_warning(table, f"left out {plural(int(unwanted.sum()), 'answer')} {why}")
    return replace(table, frame=table.frame[~unwanted])


def _counted(table: Table, with_set_aside: bool) -> Table:
    reasons = _cells(table, "reason")
    unwanted = ~is_true(table.frame["counted"]) & (reasons != "")
    if with_set_aside:
        unwanted &= ~reasons.isin(SET_ASIDE)
    counts = reasons[unwanted].value_counts().sort_index()
    causes = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
    return _without(table, unwanted, f"that the project does not count ({causes})")


def _in_one_scheme(table: Table, chosen: Chosen) -> Table:
    """A sentence is asked another question than a whole speech, with other labels."""
    is_sentence = _is_sentence(table)
    if "sentence_start" in chosen.get("item", "") or is_sentence.all():
        return _without(table, ~is_sentence, "about whole speeches")
    why = f"about single sentences. To read those instead, add --column item={SENTENCE}"
    return _without(table, is_sentence, why)
