"""Label Studio's exports. An answer is about a task, a region of it, or one of its repeats."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from aggregation.vote_files import names
from aggregation.vote_files.labels import BOXES, as_one_label
from aggregation.vote_files.platforms import LABEL_STUDIO
from aggregation.vote_files.remedies import Chosen, Remedy, UnclearError, choices_of
from aggregation.vote_files.shapes.cells import as_lists, exploded
from aggregation.vote_files.shapes.shape import (
    ITEM,
    LABEL,
    Shape,
    repeated,
    several_questions,
    with_chosen,
    with_columns,
    with_warning,
    within,
)
from aggregation.vote_files.sources import listed, refuse
from aggregation.vote_files.texts import as_text
from annotation.tables import Table
from annotation.tables.cells import cell_text
from annotation.tables.structures import structure_in
from annotation.wording import plural

HEADERS = ("id", "annotations")
QUESTIONS = ("choices", "taxonomy", "rating", "number", "selected")
REPEAT = re.compile(r"(.+?)[_-]?(\d+)")
PART = "#part"
STEP = " \u203a "  # Not >, which a choice itself may hold.


class Answer(NamedTuple):
    question: str
    control: str
    """The question's name, with the number of its repeat."""
    part: str
    label: str
    marks_region: bool
    """Whether it is the label that a region was drawn with."""


def is_json_export(table: Table) -> bool:
    if not all(header in table.frame for header in HEADERS):
        return False
    cells = as_text(table.frame["annotations"])
    has_marks = cells.str.contains(r"""["'](?:result|completed_by)["']""").any()
    return bool(has_marks or ("data" in table.frame and cells.str.startswith("[").any()))


def from_json(table: Table, chosen: Chosen) -> Shape:
    table, annotations = _annotations(table)
    if not annotations:
        refuse(table, "holds no votes, since none of its tasks has an annotation.")
    question = _question([answer for *_, answers in annotations for answer in answers], chosen)
    rows = []
    for number, (task, annotation, answers) in enumerate(annotations):
        person = annotation.get("completed_by")
        if isinstance(person, dict):
            person = person.get("id", person.get("email"))
        about = (task, cell_text(person), cell_text(annotation.get("lead_time")), str(number))
        given = [(a.part, a.label) for a in answers if question in (a.question, a.control)]
        rows += [(*about, *answer) for answer in given or [("", "")]]
    columns = ["task", "completed_by", "lead_time", "annotation", PART, LABEL]
    votes = pd.DataFrame(rows, columns=columns)
    table = repeated(table, votes.pop("task").to_numpy())
    table = with_columns(table, {name: votes[name].to_numpy() for name in votes.columns})
    table, found = with_chosen(table, {k: v for k, v in chosen.items() if k != "label"})
    found = LABEL_STUDIO.columns | found | {"label": LABEL}
    return _finished(
        Shape(LABEL_STUDIO.shape, table, found, {LABEL: f'"{question}"'}, LABEL_STUDIO)
    )


def _annotations(table: Table) -> tuple[Table, list[tuple[int, dict[str, Any], list[Answer]]]]:
    """Each with its task's position and its answers, from the oldest to the newest."""
    found = []
    cancelled = 0
    for task, (number, cell) in enumerate(as_text(table.frame["annotations"]).items()):
        try:
            listing: Any = structure_in(cell) or json.loads(cell or "[]")
            annotations = sorted(listing, key=_time_made)
            kept = [each for each in annotations if not each.get("was_cancelled")]
            found += [(task, each, list(_answers(each))) for each in kept]
        except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
            message = (
                "its annotations are not as Label Studio writes them. Export it as JSON again."
            )
            refuse(table, message, row=int(str(number)))
        cancelled += len(annotations) - len(kept)
    if cancelled:
        table = with_warning(table, f"skipped {plural(cancelled, 'cancelled annotation')}")
    return table, found


def _time_made(annotation: Any) -> str:
    return cell_text(annotation.get("created_at"))


def _answers(annotation: dict[str, Any]) -> Iterator[Answer]:
    for result in annotation.get("result") or ():
        if result.get("type") == "relation" or not (kind := _kind(value := result["value"])):
            continue
        control = unicodedata.normalize("NFKC", result["from_name"]).strip()
        question, parts = control, [_region(value, result.get("id"))]
        # A repeater numbers a question and the text that it asks about alike.
        asked, shown = REPEAT.fullmatch(control), REPEAT.fullmatch(result.get("to_name") or "")
        if asked and shown and asked[2] == shown[2]:
            question, parts = asked[1], [asked[2], *parts]
        if "item_index" in result:
            parts.insert(0, cell_text(result["item_index"]))
        part = "+".join(filter(None, parts))
        yield Answer(question, control, part, _label(value[kind]), kind not in QUESTIONS)


def _kind(value: dict[str, Any]) -> str | None:
    """The key that holds the answer. Free text and bare outlines have none."""
    return next((key for key in value if key in QUESTIONS or key.endswith("labels")), None)


def _region(value: dict[str, Any], region_id: object = None) -> str:
    """A span is known by its place, since each annotator's copy of it has an id of its own."""
    if "start" in value:
        ends = ("start", "startOffset", "end", "endOffset")
        return "-".join(cell_text(value[end]) for end in ends if end in value)
    if not (outline := [value[key] for key in ("x", "y", "points", "rle") if key in value]):
        return ""
    return cell_text(region_id or outline)


def _label(value: object) -> str:
    """Several choices make one label. A taxonomy's choice is its path."""
    choices = value if isinstance(value, list) else [value]
    return as_one_label(
        STEP.join(map(cell_text, each)) if isinstance(each, list) else each for each in choices
    )


def _question(answers: list[Answer], chosen: Chosen) -> str:
    every = list(dict.fromkeys(answer.question for answer in answers))
    if not every:
        raise UnclearError(
            "is a Label Studio export, but no column holds answers to choose from. "
            "Choices, taxonomies, ratings, numbers and the labels of regions are read."
        )
    if "label" in chosen:
        wanted = chosen["label"].removeprefix("choices:")
        if found := names.called(wanted, dict.fromkeys([*every, *(a.control for a in answers)])):
            return found[0]
        problem = f'has no question "{wanted}", but {listed(every)}.'
        raise UnclearError(problem, Remedy("Choose one, as in", choices_of("label", every)))
    asked = list(dict.fromkeys(a.question for a in answers if not a.marks_region)) or every
    if len(asked) > 1:
        raise several_questions(asked)
    return asked[0]


def with_cells_read(shape: Shape) -> Shape:
    """In CSV and JSON-MIN, any answer but a single choice is JSON."""
    table, name = shape.table, shape.columns["label"]
    cells = as_text(table.frame[name])
    if not cells.str.startswith(("[", "{")).any():
        return shape
    values = as_lists(structure_in(cell) or cell for cell in cells)
    table, _ = exploded(table, {name: values})
    answers = [_answer_in(value) for value in table.frame[name]]
    lengths = np.array([len(each) for each in values])
    is_placeless = np.repeat(lengths > 1, lengths) & np.array([not part for part, _ in answers])
    if is_placeless.any():
        message = (
            f'"{name}" holds an answer for each region, but not which region. '
            "Export the project as JSON."
        )
        refuse(table, message, row=int(table.frame.index[is_placeless][0]))
    parts, labels = map(list, zip(*answers, strict=True))
    return _finished(replace(shape, table=with_columns(table, {PART: parts, name: labels})))


def _answer_in(value: object) -> tuple[str, str]:
    if not isinstance(value, dict):
        return "", cell_text(value)
    kind = _kind(value)
    return _region(value), _label(value[kind]) if kind else ""


def _without_paths(labels: pd.Series) -> pd.Series:
    """A taxonomy's choice is called by its last step, unless two branches end alike."""
    choices = {label: label.split(BOXES) for label in labels.unique()}
    ends = {path: path.split(STEP)[-1] for each in choices.values() for path in each}
    if len(set(ends.values())) < len(ends):
        return labels
    return labels.map({label: as_one_label(map(ends.get, each)) for label, each in choices.items()})


def _finished(shape: Shape) -> Shape:
    frame, task = shape.table.frame, shape.columns["item"]
    parts = as_text(frame[PART])
    labels = {shape.columns["label"]: _without_paths(as_text(frame[shape.columns["label"]]))}
    table = replace(shape.table, frame=frame.drop(columns=PART).assign(**labels))
    if (parts == "").all():
        return replace(shape, table=table)
    items = within(frame[task], parts).mask(parts == "", as_text(frame[task]))
    return replace(
        shape,
        table=with_columns(table, {ITEM: items}),
        columns=shape.columns | {"item": ITEM},
        origins=shape.origins | {ITEM: f'"{task}" and the region or repeat'},
    )
