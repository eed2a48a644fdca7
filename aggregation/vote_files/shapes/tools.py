"""Prodigy's and Zooniverse's exports, in which a row's answer needs unpacking."""

from dataclasses import replace

from aggregation.vote_files.platforms import PRODIGY, ZOONIVERSE
from aggregation.vote_files.remedies import Chosen, UnclearError
from aggregation.vote_files.shapes.cells import (
    as_lists,
    as_objects,
    fields_of,
    structures,
    with_fields,
)
from aggregation.vote_files.shapes.rows import by_rows
from aggregation.vote_files.shapes.shape import Shape, columns_of, with_warning
from aggregation.vote_files.sources import refuse
from aggregation.vote_files.texts import as_text
from annotation.tables import Table
from annotation.wording import plural

# In these interfaces, `answer` only says that the work was submitted.
OPEN_VIEWS = "manual|blocks|text_input|relations"


def from_prodigy(table: Table, chosen: Chosen, annotator: str) -> Shape:
    frame = table.frame
    label = chosen.get("label", "accept" if "accept" in frame else "answer")
    is_open = "_view_id" in frame and as_text(frame["_view_id"]).str.contains(OPEN_VIEWS).any()
    if is_open and label == "answer" and "label" not in chosen:
        raise UnclearError(
            "is a Prodigy export with neither choices nor decisions to accept or reject.",
            otherwise=f"If a column holds labels, add --column label=NAME. {columns_of(table)}",
        )
    unsent = ["ignore"] if label == "answer" else ["ignore", "reject"]
    is_unsent = as_text(frame["answer"]).isin(unsent).to_numpy()
    if is_unsent.all():
        refuse(table, f"holds no votes, since every answer is {' or '.join(unsent)}.")
    if count := int(is_unsent.sum()):
        warning = f"skipped {plural(count, 'row')} whose answer is {' or '.join(unsent)}"
        table = with_warning(replace(table, frame=frame[~is_unsent]), warning)
    return by_rows(table, PRODIGY, {**chosen, "label": label}, annotator)


def from_zooniverse(table: Table, chosen: Chosen, annotator: str) -> Shape:
    """Each task of the workflow is a question."""
    frame = table.frame
    if "workflow_id" in frame and as_text(frame["workflow_id"]).nunique() > 1:
        refuse(table, "holds several workflows, whose tasks differ. Keep one workflow_id's rows.")
    answers = [
        {str(each.get("task")): each.get("value") for each in as_objects(tasks)}
        for tasks in as_lists(structures(frame["annotations"]) or [None] * len(frame))
    ]
    fields = fields_of(ZOONIVERSE.answer_prefix, answers, frame.index)
    if not fields:
        refuse(table, 'holds no votes, since its column "annotations" lists no tasks.')
    return by_rows(with_fields(table, fields), ZOONIVERSE, chosen, annotator)
