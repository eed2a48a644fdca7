"""Language models' answers to the items of a vote file."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from aggregation.vote_files.gold import Gold, read_gold
from aggregation.vote_files.sources import Source, open_table, read_ids

References = Source | Sequence[Source] | Mapping[str, Source]
"""One source, several, or several by the names of their models."""


def read_references(
    references: References | None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> dict[str, Gold]:
    """Each model's answers, by its name: that in a `model` column, or else its source's."""
    models = {}
    for name, source in _named(references):
        table = open_table(source, columns=["model"], encoding=encoding)
        if "model" not in table.frame:
            models[name] = read_gold(source, columns=columns, encoding=encoding)
            continue
        for model, rows in table.frame.groupby(read_ids(table.frame["model"])):
            models[str(model)] = replace(read_gold(rows, columns=columns), name=table.name)
    return models


def _named(references: References | None) -> list[tuple[str, Source]]:
    if references is None:
        return []
    if isinstance(references, Mapping):
        return [(str(name), source) for name, source in references.items()]
    is_list = isinstance(references, Sequence) and not isinstance(references, str)
    sources: list[Source] = list(references) if is_list else [references]  # type: ignore[arg-type, list-item]
    unnamed = "model" if len(sources) == 1 else "model {}"
    return [
        (Path(source).name if isinstance(source, str | os.PathLike) else unnamed.format(n), source)
        for n, source in enumerate(sources, 1)
    ]
