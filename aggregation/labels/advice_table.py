"""What the models' advice was worth in a project, as a table that is stored with its labels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from aggregation.rules.advice import Worth
from aggregation.rules.advice.words import worth_in_words


def advice_table(worth: Worth, names: Sequence[str], labels: pd.DataFrame) -> pd.DataFrame:
    """A row for each model. All but `model` and `is_heeded` speak of the models together."""
    return pd.DataFrame(
        {
            "model": names,
            "is_heeded": [model in worth.heeded for model in range(len(names))],
            "strength": worth.strength,
            "overlap": worth.overlap,
            "labels": len(labels),
            "changed": int((labels["label"] != labels["people_label"]).sum()),
        }
    )


def advice_in_words(table: pd.DataFrame) -> str:
    of_all = table.iloc[0]
    heeded = tuple(np.flatnonzero(table["is_heeded"]).tolist())
    worth = Worth(heeded, float(of_all["strength"]), int(of_all["overlap"]))
    counts = {"changed": int(of_all["changed"]), "labels": int(of_all["labels"])}
    return worth_in_words(worth, table["model"].tolist(), item="pair", **counts)
