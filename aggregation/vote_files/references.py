"""Language models' answers to the items of a vote file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from aggregation.rules.natural_order import natural_order
from aggregation.vote_files.gold import MODEL, Gold, by_item, open_answers, read_answers
from aggregation.vote_files.sources import Source, listed, read_ids, require_cells
from annotation.errors import InputError

References = Source | Sequence[Source] | Mapping[str, Source]
"""One source, several, or several by the names of their models."""


def read_references(
    references: References | None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> dict[str, Gold]:
    """Each model's answers, by its name: that in a `model` column, or else its source's.

    A source's warnings come once, with the first of its models.
    """
    models: dict[str, Gold] = {}
    for default, source in _named(references):
        for name, answers in _models_in(source, default, columns or {}, encoding):
            if name in models:
                raise InputError(
                    f'{models[name].name} and {answers.name} both hold answers of "{name}". '
                    "Put them in one file, or give the models different names."
                )
            models[name] = answers
    return models


def _named(references: References | None) -> list[tuple[str, Source]]:
    if references is None:
        return []
    if isinstance(references, Mapping):
        return [(str(name), source) for name, source in references.items()]
    if isinstance(references, str) or not isinstance(references, Sequence):
        return [(_file_name(references) or MODEL, references)]
    names = [_file_name(source) for source in references]
    return [
        # Files of one name, each in its model's folder, are told apart by their paths.
        ((str(source) if names.count(name) > 1 else name) if name else f"{MODEL} {number}", source)
        for number, (name, source) in enumerate(zip(names, references, strict=True), 1)
    ]


def _file_name(source: object) -> str:
    return Path(source).name if isinstance(source, str | os.PathLike) else ""


def _models_in(
    source: Source, default: str, columns: Mapping[str, str], encoding: str | None
) -> Iterator[tuple[str, Gold]]:
    table, found = open_answers(source, columns, encoding, of_model=True)
    answers, warnings = read_answers(table, found)
    # Where the votes are about models' outputs, that column is part of an item's id.
    if MODEL not in answers or MODEL in found["item"].split("+"):
        yield default, Gold(table.name, by_item(table, answers), warnings)
        return
    require_cells(table, answers, {MODEL: MODEL})
    models = pd.Index(answers[MODEL].astype("str").unique())
    if len(silent := read_ids(table.frame[MODEL]).cat.categories.difference(models)):
        warnings += (f"{table.name}: left out {listed(silent)}, which gave no answer",)
    for model in models[natural_order(models)]:
        labels = by_item(table, answers[answers[MODEL] == model], f' from "{model}"')
        yield model, Gold(table.name, labels, warnings)
        warnings = ()
