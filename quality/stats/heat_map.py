"""The pairwise kappas of the most active annotators, ordered so that blocs stand out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Flags, Floats
from quality.stats.coded_answers import CodedAnswers
from quality.stats.kappa import PairwiseKappas, joined
from quality.stats.work import GroupWork

MOST_SHOWN = 40
NO_RING = 0


@dataclass(frozen=True)
class HeatMap:
    """`kappas` is square, with `None` for two who are not peers. `rings` has an entry for each."""

    annotators: list[int]
    kappas: list[list[float | None]]
    rings: list[int | None]
    left_out: int


def heat_map(
    work: GroupWork,
    *,
    overlap: int,
    rings: Mapping[int, int | None] | None = None,
    most: int = MOST_SHOWN,
) -> HeatMap:
    """Those who agree sit together. Members of `rings` get up to half the places first."""
    answers = work.coded
    kappas, has_peer = PairwiseKappas(answers, overlap=overlap), np.zeros(answers.n_people, bool)
    for peers in kappas.of_peers(overlap):
        has_peer[peers.one] = has_peer[peers.other] = True
        if has_peer[: answers.n_annotators].all():
            break
    rings = rings or {}
    ring = np.array([rings.get(annotator) or NO_RING for annotator in answers.ids.tolist()], int)
    shown = _choose(answers, has_peer, ring, most)

    place = np.full(answers.n_people, -1)
    place[shown] = np.arange(len(shown))
    among = joined(kappas.among(shown))
    table = np.full((len(shown), len(shown)), np.nan)
    table[place[among.one], place[among.other]] = among.kappa
    table[place[among.other], place[among.one]] = among.kappa
    order = _order(table, ring[shown])
    return HeatMap(
        annotators=answers.ids[shown[order]].tolist(),
        kappas=[
            [None if np.isnan(kappa) else round(kappa, 3) for kappa in row]
            for row in table[np.ix_(order, order)].tolist()
        ],
        rings=[number or None for number in ring[shown[order]].tolist()],
        left_out=answers.n_annotators - len(shown),
    )


def _choose(answers: CodedAnswers, has_peer: Flags, ring: Codes, most: int) -> Codes:
    """The annotators to show, out of those who have a peer."""
    by_activity = np.argsort(-answers.answers_of_person, kind="stable")
    by_activity = by_activity[has_peer[by_activity]]
    in_rings = by_activity[ring[by_activity] != NO_RING]
    first = in_rings[np.argsort(ring[in_rings], kind="stable")][: most // 2]
    others = by_activity[~np.isin(by_activity, first)]
    return np.concatenate([first, others])[:most]


def _order(table: Floats, ring: Codes) -> Codes:
    """Rings come first. Otherwise the order is that of average-linkage clustering on 1 - kappa."""
    if len(table) < 2:
        return np.arange(len(table))
    # These are slow to import, and few commands get here.
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    distance = squareform(1 - np.nan_to_num(table), checks=False)
    leaves = hierarchy.leaves_list(hierarchy.linkage(distance, "average", optimal_ordering=True))
    rings_first = np.where(ring != NO_RING, ring, ring.max() + 1)
    return leaves[np.argsort(rings_first[leaves], kind="stable")].astype(np.intp)
