"""Ranks the items on which the models and the people differ most."""

import numpy as np
import pandas as pd

from quality.stats.arrays import Floats
from quality.stats.scales import Scale


def differences(people: pd.DataFrame, models: pd.DataFrame, *, scale: Scale) -> pd.DataFrame:
    """The items on which no commonest label of the models is one of the people's, worst first.

    Both frames have `annotator, item, label` as integers. The result has `item`, `difference`,
    and for each of `people` and `models` their number, their commonest `_label`, and how many are
    `_agreeing` with it.

    `difference` is the mean distance between a person's answer and a model's, from 0 to 1. The
    order discounts it by n / (n + 1) for n people, so that six of seven outweigh one of one.
    """
    of_people, of_models = _tally(people, "people"), _tally(models, "models")
    met = of_people.merge(of_models, on="item")
    share = met["people_agreeing"] * met["models_agreeing"] / (met["people"] * met["models"])
    met["difference"] = share * _distances(met, scale, people["label"])
    met["difference"] = met.groupby("item")["difference"].transform("sum").round(12)

    leading = met[met["people_lead"] & met["models_lead"]]
    agreed = leading.loc[leading["people_label"] == leading["models_label"], "item"]
    differing = leading[~leading["item"].isin(agreed)].drop_duplicates("item")
    weight = differing["difference"] * differing["people"] / (differing["people"] + 1)
    ranked = differing.assign(weight=weight).sort_values(
        ["weight", "models_agreeing", "item"], ascending=[False, False, True]
    )
    return ranked.drop(columns=["weight", "people_lead", "models_lead"]).reset_index(drop=True)


def _tally(answers: pd.DataFrame, side: str) -> pd.DataFrame:
    """A row for each item and each label that this side gave it."""
    latest = answers.drop_duplicates(["annotator", "item"], keep="last")
    counts = latest.groupby(["item", "label"]).size().reset_index(name="count")
    of_item = counts.groupby("item")["count"]
    return pd.DataFrame(
        {
            "item": counts["item"],
            side: of_item.transform("sum"),
            f"{side}_label": counts["label"],
            f"{side}_agreeing": counts["count"],
            f"{side}_lead": counts["count"] == of_item.transform("max"),
        }
    )


def _distances(met: pd.DataFrame, scale: Scale, all_labels: pd.Series) -> Floats:
    """On an ordered scale it is a share of the range of the people's answers, and at most 1."""
    one, other = met["people_label"].to_numpy(), met["models_label"].to_numpy()
    if scale.is_ordered and len(met):
        positions = scale.positions(all_labels.to_numpy())
        if span := np.ptp(positions[all_labels]):
            return np.asarray(np.fmin(np.abs(positions[one] - positions[other]) / span, 1))
    return np.asarray(one != other, np.float64)
