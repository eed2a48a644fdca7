"""Takes the measures of one group of annotators from their answers."""

from typing import Any

import numpy as np
import pandas as pd

from quality.stats.arrays import factorise, sum_by
from quality.stats.measures import Measures
from quality.stats.peers import Peers
from quality.stats.work import GroupWork


def take_measures(work: GroupWork, peers: Peers, *, min_peers: int) -> dict[int, Measures]:
    """Measure each annotator who has a judgment against the others in the group."""
    annotator_of_answer, ids = factorise(work.answers["annotator"].to_numpy(np.intp))
    n_answers = pd.Series(np.bincount(annotator_of_answer), ids)
    tests = work.tests.groupby("annotator")["failed"]
    # The times are sorted, so that the order of the rows cannot move a mean across a threshold.
    timed = work.judgments.astype({"seconds": float}).dropna(subset="seconds")
    seconds = timed.sort_values("seconds").groupby("annotator")["seconds"]
    columns: dict[str, pd.Series[Any]] = {
        "units": work.judgments.groupby("annotator").size(),
        "answers": n_answers,
        "tests": tests.size(),
        "tests_failed": tests.sum().astype(int),
        "timed_units": seconds.size(),
        "mean_seconds": seconds.mean(),
        "median_seconds": seconds.median(),
        **_kappa_measures(work, peers, min_peers),
    }
    if work.has_positive:
        n_accepted = sum_by(annotator_of_answer, work.answers["label"].to_numpy(), len(ids))
        columns["accept_rate"] = n_accepted / n_answers
    values: dict[str, dict[Any, Any]] = {name: column.to_dict() for name, column in columns.items()}
    measures = {}
    for annotator in values["units"]:
        # A measure that an annotator does not have keeps its default.
        own = {name: found[annotator] for name, found in values.items() if annotator in found}
        measures[annotator] = Measures(shares_address_with=work.sharers.get(annotator), **own)
    return measures


def _kappa_measures(work: GroupWork, peers: Peers, min_peers: int) -> "dict[str, pd.Series[Any]]":
    """Each is indexed by id."""
    ids, has_peer = work.coded.ids, peers.count > 0
    return {
        "peers": pd.Series(peers.count, ids),
        "kappa": pd.Series(peers.mean_kappas(min_peers), ids).dropna(),
        "max_kappa": pd.Series(peers.highest[has_peer], ids[has_peer]),
        "closest_peer": pd.Series(ids[peers.closest[has_peer]], ids[has_peer]),
    }
