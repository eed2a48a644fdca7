"""A file of one answer for each item: right answers to score by, or a model's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from aggregation.vote_files import guessing, names, own_answers
from aggregation.vote_files.answers import are_our_labels, in_our_spelling
from aggregation.vote_files.labels import missing_among, read_labels, without
from aggregation.vote_files.platforms import TABULAR_EXPORTS
from aggregation.vote_files.shapes import keyed
from aggregation.vote_files.shapes.items import toloka_item
from aggregation.vote_files.shapes.shape import COLUMNS_SHOWN, with_warning
from aggregation.vote_files.sources import (
    Source,
    first_present,
    listed,
    open_table,
    read_ids,
    refuse,
    require_cells,
)
from annotation.tables import Table
from annotation.tables.building import with_built_columns
from annotation.tables.headers import names_within
from annotation.tables.records import KEY
from annotation.wording import plural

MODEL = "model"
LABELS = ("label", "gold", "true_label")
PREDICTIONS = frozenset({"prediction", "predictions", "predicted", "pred"})
REPLIES = names.ANSWERS | {"output", "reply", "completion"}
NOT_A_MODELS = (names.DERIVED - PREDICTIONS) | {"correct", "expected", "reference", "human"}
EXPORTED_ITEMS = [name for each in TABULAR_EXPORTS for name in each.usual_names.get("item", ())]


@dataclass(frozen=True)
class Gold:
    name: str
    labels: pd.Series
    """Indexed by item. A cell may list several accepted answers, one a line."""
    warnings: tuple[str, ...]


def read_gold(
    source: Source, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Gold:
    """`columns` are those of the votes; they serve where the gold lacks the usual names."""
    table, found = open_answers(source, columns or {}, encoding)
    answers, warnings = read_answers(table, found)
    return Gold(table.name, by_item(table, answers), warnings)


def open_answers(
    source: Source, columns: Mapping[str, str], encoding: str | None, *, of_model: bool = False
) -> tuple[Table, dict[str, str]]:
    """The table, and its columns for `item` and `label`. Items get their ids as the votes' do."""
    given = {ours: str(columns[ours]) for ours in ("item", "label") if ours in columns}
    parts = [part for name in given.values() for part in (name, *names_within(name))]
    known = {"item", "task", MODEL, *LABELS, *names_within(own_answers.SENTENCE), *parts}
    if isinstance(source, pd.DataFrame) and source.index.names == [None] and source.shape[1] == 1:
        source = source.rename_axis("item")
    table = open_table(source, columns=known, encoding=encoding)
    if keyed.is_keyed(table):
        table = keyed.unkeyed(table)
        sides = {KEY: MODEL, keyed.INNER_KEY: "item"}
        renames = sides if keyed.INNER_KEY in table.frame else {KEY: "item"}
        table = replace(table, frame=table.frame.rename(columns=renames))
    items = ["item", given.get("item", "item")]
    if "speech_id" in table.frame and "claim_id" in table.frame:
        table = own_answers.unguarded(table)
        items.append(own_answers.item_of(table))
    items += [*EXPORTED_ITEMS, toloka_item(table)]
    table = replace(table, frame=with_built_columns(table.frame, [*items, *given.values()]))

    wanted = given.get("label", "label")
    label: str | None
    if of_model:
        table, label = _with_models_answer(table, wanted)
    else:
        label = first_present(table, *LABELS, wanted) or _only_answer(table)
    item = first_present(table, *items) or _guessed_item(table, label)
    if not item or not label:
        refuse(table, f"needs the columns item and label, but has {listed(table.frame)}.")
    table = replace(table, frame=with_built_columns(table.frame, [item]))
    return table, {"item": item, "label": label}


def _with_models_answer(table: Table, wanted: str) -> tuple[Table, str]:
    """A model's file often holds the right answers too, by which it would look perfect."""
    own = [name for name in table.frame.columns if not names.has_word(name, NOT_A_MODELS)]
    answers = [name for name in own if not names.names_id(name)]
    predictions = [name for name in answers if names.has_word(name, PREDICTIONS)]
    replies = [name for name in answers if names.subject(name) in REPLIES]
    found = [name for name in ("label", wanted) if name in own][:1] or predictions or replies
    if len(found) != 1:
        refuse(
            table,
            f"needs the columns item and label, but has {listed(table.frame, COLUMNS_SHOWN)}. "
            "Rename the column of the model's answers to label. If each model has a column, "
            "give each answer a row, under item, model and label, as pandas' melt does.",
        )
    [label] = found
    if others := [name for name in predictions if name != label]:
        advice = f"not from {listed(others)}. If that is wrong, call only the right column label"
        return with_warning(table, f'took the model\'s answers from "{label}", {advice}'), label
    if label != "label":
        table = with_warning(table, f'took the model\'s answers from "{label}"')
    return table, label


def _only_answer(table: Table) -> str | None:
    answers = [name for name in table.frame.columns if names.subject(name) in names.ANSWERS]
    answers = [name for name in answers if not names.names_id(name)]
    return answers[0] if len(answers) == 1 else None


def _guessed_item(table: Table, label: str | None) -> str | None:
    frame = table.frame
    spare = [name for name in frame.columns if name not in (label, MODEL, *LABELS)]
    if len(spare) == 1 or frame.empty:
        return spare[0] if spare else None
    if MODEL in frame:
        frame = frame[guessing.codes_of(frame[MODEL]) == 0]
    return (guessing.row_id(frame, spare) if len(frame) else None) or first_present(table, "task")


def read_answers(table: Table, found: Mapping[str, str]) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """`item` and `label` of the rows that have an answer, and the file's warnings."""
    warnings = list(table.warnings)
    labels = read_labels(table.frame[found["label"]])
    if missing := missing_among(labels.cat.categories):
        count = plural(int(labels.isin(missing).sum()), "row")
        warnings.append(f"took {listed(missing)} for no answer, in {count}")
    answers = pd.DataFrame(
        {"item": read_ids(table.frame[found["item"]]), "label": without(labels, missing)}
    )
    if MODEL in table.frame:
        answers[MODEL] = read_ids(table.frame[MODEL])
    answers = answers[answers["label"].notna()]
    if answers.empty:
        refuse(table, f'holds no answers, since its column "{found["label"]}" is empty.')
    require_cells(table, answers, found)
    if are_our_labels("\n".join(answers["label"].cat.categories).split("\n")):
        answers["label"] = in_our_spelling(answers["label"])
    return answers, tuple(f"{table.name}: {warning}" for warning in warnings)


def by_item(table: Table, answers: pd.DataFrame, whose: str = "") -> pd.Series:
    distinct = answers[["item", "label"]].drop_duplicates().astype("str")
    if len(torn := distinct[distinct.duplicated("item")]):
        item = torn["item"].iloc[0]
        message = f'item "{item}" has another label{whose} further up. Keep one of them.'
        refuse(table, message, row=int(torn.index[0]))
    return distinct.set_index("item")["label"]
