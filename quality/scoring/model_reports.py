"""Compares each of a project's language models with its people."""

from dataclasses import asdict
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotation.models import Project
from annotation.snapshots.frames import sides_of
from annotation.snapshots.snapshot import Snapshot
from quality.scoring.group_work import read_references
from quality.stats.alt_test import alt_test
from quality.stats.model_differences import differences
from quality.stats.scales import ORDINAL, Scale

MOST_DIFFERENCES = 500


class OfModel(TypedDict):
    id: int
    answers: int  # All that it gave, to pairs that people judged or not.
    on_all: dict[str, Any]  # An `AltTest`.
    on_counted: dict[str, Any]


class ModelFigures(TypedDict):
    models: list[OfModel]
    differing: int
    most_different: list[int]  # The ids of the pairs.


def compare_models(project: Project, snapshot: Snapshot) -> ModelFigures:
    """On the task's sides, with all audiences together, and without tests."""
    task, judgments = snapshot.task, snapshot.judgments
    scale = Scale(ORDINAL, tuple(range(task.n_sides))) if task.sides_are_ordered else Scale()
    is_counted = (judgments["exclusion"] == "").to_numpy()
    # Later rounds hold only the doubtful pairs, on which people agree less than they usually do.
    is_first = (judgments["round"] == 1).to_numpy()
    of_all, of_counted = _answers(snapshot, is_first), _answers(snapshot, is_first & is_counted)
    answers = read_references(project)
    models = []
    for pk in project.references.order_by("pk").values_list("pk", flat=True):
        own = answers[answers["annotator"] == -pk]
        on_all = on_counted = asdict(alt_test(of_all, own, scale=scale))
        if len(of_counted) < len(of_all):
            on_counted = asdict(alt_test(of_counted, own, scale=scale))
        models.append(OfModel(id=pk, answers=len(own), on_all=on_all, on_counted=on_counted))
    differing = differences(_answers(snapshot, is_counted), answers, scale=scale)["item"]
    most_different = differing.head(MOST_DIFFERENCES).tolist()
    return ModelFigures(models=models, differing=len(differing), most_different=most_different)


def _answers(snapshot: Snapshot, chosen: NDArray[np.bool_]) -> pd.DataFrame:
    """To claims, in the chosen judgments."""
    answers = snapshot.answers
    claims = answers[chosen[answers["row"]] & answers["is_claim"]]
    sides = sides_of(snapshot.task, claims["label"])
    return pd.DataFrame({"annotator": claims["member"], "item": claims["item"], "label": sides})
