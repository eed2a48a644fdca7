"""Language models' answers to the items of a vote file."""

from collections.abc import Mapping
from dataclasses import replace

from aggregation.vote_files.gold import Gold, read_gold
from aggregation.vote_files.sources import Source, open_table, read_ids

References = Mapping[str, Source]


def read_references(
    references: References, *, columns: Mapping[str, str] | None, encoding: str | None
) -> dict[str, Gold]:
    """Each model's answers, by its name: that in a `model` column, or else its source's key."""
    models = {}
    for name, source in references.items():
        table = open_table(source, columns=["model"], encoding=encoding)
        if "model" not in table.frame:
            models[name] = read_gold(source, columns=columns, encoding=encoding)
            continue
        for model, rows in table.frame.groupby(read_ids(table.frame["model"])):
            models[str(model)] = replace(read_gold(rows, columns=columns), name=table.name)
    return models
