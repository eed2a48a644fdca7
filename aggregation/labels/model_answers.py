"""The answers of a project's language models, as frames."""

import pandas as pd

from annotation.models import Project, ReferenceAnswer
from annotation.snapshots.frames import ABSENT, codes_of, frame_of


def read_model_answers(project: Project) -> pd.DataFrame:
    """A row for each answer: `model` and `pair` are ids, and `label` is a code."""
    answers = frame_of(
        ReferenceAnswer.objects.filter(reference__project=project),
        model=("reference", "id"),
        pair=("pair", "id"),
        label=("label", "str"),
    )
    return answers.assign(label=codes_of(project.task, answers["label"]))


def read_advisers(project: Project) -> pd.DataFrame | None:
    """Pairs by the models' names, with the code of each answer. `None` if no advice is taken."""
    if not project.advice or (answers := read_model_answers(project)).empty:
        return None
    names = dict(project.references.values_list("pk", "name"))
    by_model = answers.set_index(["pair", "model"])["label"].unstack(fill_value=ABSENT)
    return pd.DataFrame(by_model).rename(columns=names).sort_index(axis="columns")
