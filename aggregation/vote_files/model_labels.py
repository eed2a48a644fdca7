"""Matches a language model's answers with the items and labels of a file of votes."""

import pandas as pd

from aggregation.vote_files.gold import Gold
from aggregation.vote_files.sources import listed
from annotation.errors import InputError


def answers_to(items: "pd.Index[str]", labels: "pd.Index[str]", model: Gold) -> pd.Series:
    """For each item, the model's answer or none. Its `yes.` is the people's `Yes`."""
    given = model.labels.reindex(items)
    spelled = pd.Series(labels, _loosely(labels.to_series()))
    spelled = spelled[~spelled.index.duplicated(keep=False)]
    return given.mask(~given.isin(labels), _loosely(given).map(spelled)).fillna(given)


def nothing_fits(source: str, items: "pd.Index[str]", labels: "pd.Index[str]") -> InputError:
    return InputError(
        f"{source}: none of its answers fits the votes. Give it their items, such as "
        f"{listed(items, 3)}, and their labels, {listed(labels)}."
    )


def _loosely(labels: pd.Series) -> pd.Series:
    return labels.str.casefold().str.rstrip(".")
