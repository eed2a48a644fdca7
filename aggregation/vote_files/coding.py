"""From a frame of votes to the integer codes that the rules work on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from aggregation.rules import DEFAULT_METHOD
from aggregation.rules.votes import UNKNOWN, Codes, Votes
from aggregation.vote_files.answers import single_answer
from aggregation.vote_files.labels import ascending
from aggregation.vote_files.reading import VoteFile
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_categories
from annotation import limits
from annotation.errors import InputError
from annotation.task.shipped import CLAIMS


@dataclass(frozen=True)
class CodedVotes:
    votes: Votes
    """Its entries are in the order of the frame's rows."""
    annotator_ids: "pd.Index[str]"
    labels: "pd.Index[str]"
    two_steps: bool
    """Whether all labels are ours. They are then coded as in `CLAIMS.answer_keys`."""


def code_votes(source: VoteFile | pd.DataFrame) -> CodedVotes:
    """Code a file, or some rows of its `frame`. The codes ignore the order of the rows."""
    if isinstance(source, VoteFile):
        frame = source.compact
    else:
        names = source.columns.intersection(["item", "annotator", "label", "gold"])
        frame = pd.DataFrame({name: as_categories(source[name]) for name in names})
    item, annotator, label = (frame[name].cat for name in ("item", "annotator", "label"))
    two_steps = bool(label.categories.isin(CLAIMS.answer_keys).all())
    known = _known_answers(frame, two_steps=two_steps)
    labels = pd.Index(CLAIMS.answer_keys) if two_steps else ascending({*label.categories, *known})
    if len(labels) > limits.LABELS.value and not two_steps:
        raise InputError(
            f"Labels and gold have {len(labels):,} different values, more than {limits.LABELS}: "
            f"{listed(labels)}. Check that these are the right columns."
        )
    right_label = np.full(len(item.categories), UNKNOWN, dtype=np.intp)
    right_label[known.index] = labels.get_indexer(pd.Index(known))
    votes = Votes(
        item=_codes(frame["item"]),
        annotator=_codes(frame["annotator"]),
        label=labels.get_indexer(label.categories)[_codes(frame["label"])],
        item_ids=item.categories,
        n_annotators=len(annotator.categories),
        n_labels=len(labels),
        known=right_label,
    )
    return CodedVotes(votes, annotator.categories, labels, two_steps)


def method_for(file: VoteFile, method: str) -> str:
    """Every rule but majority weighs annotators, so it needs to know who they are."""
    if not file.is_anonymous:
        return method
    if method not in ("majority", DEFAULT_METHOD):
        raise InputError(
            f"{file.name} does not say who gave each vote, so {method} has nobody to weigh. "
            "Use --method majority."
        )
    return "majority"


def _codes(column: pd.Series) -> Codes:
    return np.asarray(column.cat.codes, dtype=np.intp)


def _known_answers(frame: pd.DataFrame, *, two_steps: bool) -> pd.Series:
    """By item code, for the items whose gold is one label throughout."""
    if "gold" not in frame:
        return pd.Series([], index=np.array([], dtype=np.intp), dtype="str")
    golds = pd.DataFrame({"item": _codes(frame["item"]), "gold": frame["gold"].array}).dropna()
    gold = golds.drop_duplicates().drop_duplicates("item", keep=False).set_index("item")["gold"]
    answers = {cell: single_answer(cell, two_steps=two_steps) for cell in gold.unique()}
    return gold.astype("str").map(answers).dropna()
