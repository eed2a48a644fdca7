"""Matches a language model's answers with the items and labels of a file of votes."""

import pandas as pd

from aggregation.vote_files.gold import Gold


def answers_to(items: "pd.Index[str]", labels: "pd.Index[str]", model: Gold) -> pd.Series:
    """For each item, the model's answer or none. Its `yes.` is the people's `Yes`."""
    given = model.labels.reindex(items)
    spelled = pd.Series(labels, _loosely(labels.to_series()))
    spelled = spelled[~spelled.index.duplicated(keep=False)]
    return given.mask(~given.isin(labels), _loosely(given).map(spelled)).fillna(given)


def _loosely(labels: pd.Series) -> pd.Series:
    return labels.str.casefold().str.rstrip(".")
