"""The answers of a project's language models, as frames."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from annotation.db.chunks import in_chunks
from annotation.models import Project, ReferenceAnswer
from annotation.serving.annulments import OUTDATED, Annulments
from annotation.snapshots.frames import ABSENT, codes_of, frame_of


def read_model_answers(project: Project, pairs: Collection[int] | None = None) -> pd.DataFrame:
    """A row for each answer: `model` and `pair` are ids, and `label` is a code.

    An answer to a text that has been corrected stands exactly when a person's would.
    """
    rows = ReferenceAnswer.objects.filter(reference__project=project)
    if pairs is not None:
        rows = rows.filter(pair__in=pairs)
    answers = frame_of(rows, model=("reference", "id"), pair=("pair", "id"), label=("label", "str"))
    stamped = rows.exclude(former_version=None)
    columns = stamped.values_list("reference", "pair", "pair__speech", "former_version")
    if outdated := outdated_answers(project, columns):
        answers = answers[~answers.set_index(["model", "pair"]).index.isin(outdated)]
    return answers.assign(label=codes_of(project.task, answers["label"]))


def outdated_answers(project: Project, answers: Iterable[Any]) -> set[tuple[int, int]]:
    """The model and the pair of those that no longer stand, of `(model, pair, speech, version)`."""
    of_speech = defaultdict(list)
    for model, pair, speech, version in answers:
        of_speech[speech].append((model, pair, version))
    outdated: set[tuple[int, int]] = set()
    for speeches in in_chunks(sorted(of_speech)):
        annulments = Annulments(project, speeches)
        outdated |= {
            (model, pair)
            for speech in speeches
            for model, pair, version in of_speech[speech]
            if annulments.of_answer(speech=speech, pair=pair, version=version) == OUTDATED
        }
    return outdated


def read_advisers(project: Project) -> pd.DataFrame | None:
    """Pairs by the models' names, with the code of each answer. `None` if no advice is taken."""
    if not project.advice or (answers := read_model_answers(project)).empty:
        return None
    names = dict(project.references.values_list("pk", "name"))
    by_model = answers.set_index(["pair", "model"])["label"].unstack(fill_value=ABSENT)
    return pd.DataFrame(by_model).rename(columns=names).sort_index(axis="columns")
