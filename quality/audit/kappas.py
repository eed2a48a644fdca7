"""The kappa of each two annotators of a campaign, as `kappas.csv` holds it."""

import numpy as np
import pandas as pd

from quality.audit.campaign import Campaign
from quality.audit.judging import Verdicts
from quality.stats.kappa_table import kappa_table, weighted_kappas


def kappas_of(campaign: Campaign, verdicts: Verdicts) -> tuple[pd.DataFrame, bool]:
    """The table, and whether it has every two annotators who have a kappa."""
    table, is_complete = kappa_table(campaign.work.coded)
    table["weighted_kappa"] = np.nan
    if campaign.scale.values:
        table["weighted_kappa"] = weighted_kappas(table, campaign.as_given, campaign.scale.steps)
    people = table[["annotator", "other"]]
    table["counted"] = ~people.isin(verdicts.set_aside).any(axis=1)
    for column in people:
        table[column] = people[column].map(campaign.names).astype("str")
    return table, is_complete
