"""The measures of a group: Table 1 of Lavee et al. (2019), and Krippendorff's alpha.

An item has high agreement if its majority has at least 80% of its answers, and low agreement if it
has at most 60% (their section 4).
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from quality.stats.alpha import alpha
from quality.stats.arrays import Codes, Flags, Floats, ratio
from quality.stats.bootstrap import Estimate, estimate, estimates, resample
from quality.stats.item_counts import item_counts
from quality.stats.kappa import Kappas, PairwiseKappas
from quality.stats.peers import sum_up_peers
from quality.stats.scales import NOMINAL, ORDINAL, Scale
from quality.stats.work import GroupWork

# A block of kappas is multiplied as a dense table if it fills at least this share of one.
DENSE_SHARE = 0.1
PEOPLE_AT_ONCE = 500  # Their resamples fit in the processor's cache.
# Counts are exact in 32 bits, which halves their tables.
Table = NDArray[np.floating]


@dataclass(frozen=True)
class GroupFigures:
    """Agreement is taken over the items with two answers or more. A tied item is positive."""

    annotators: int
    items: int
    answers: int
    annotators_with_kappa: int
    kappa: Estimate
    alpha: Estimate
    high_agreement: Estimate
    low_agreement: Estimate
    positive: Estimate


def group_figures(work: GroupWork, *, min_peers: int, overlap: int) -> GroupFigures:
    """Kappa's interval resamples annotators, and the other intervals resample items."""
    answers = work.coded
    kappas = PairwiseKappas(answers, overlap=overlap)
    peers = sum_up_peers(kappas.of_peers(overlap), answers.n_annotators)
    has_kappa = np.isfinite(peers.mean_kappas(min_peers))
    of_alpha, high, low, positive = _figures_of_items(work)
    return GroupFigures(
        annotators=work.judgments["annotator"].nunique(),
        items=answers.n_items,
        answers=int(answers.is_vote.sum()),
        annotators_with_kappa=int(has_kappa.sum()),
        kappa=_mean_kappa(kappas.of_peers(overlap), peers.count > 0, has_kappa),
        alpha=of_alpha,
        high_agreement=high,
        low_agreement=low,
        positive=positive if work.has_positive else Estimate(),
    )


def _mean_kappa(blocks: Iterable[Kappas], has_peer: Flags, has_kappa: Flags) -> Estimate:
    """The mean, over the annotators who have one, of each one's mean kappa with their peers."""
    if not has_kappa.any():
        return Estimate()
    # These have a row for each annotator who has a peer, and a column for each resample.
    everyone = np.ones(len(has_peer), np.intp)
    times_drawn = np.hstack([rows[:, has_peer].T.astype(np.float32) for rows in resample(everyone)])
    sums, n_peers = np.zeros(times_drawn.shape), np.zeros(times_drawn.shape, np.float32)
    row = np.cumsum(has_peer) - 1
    for pairs in filter(len, blocks):
        one, other = row[pairs.one], row[pairs.other]
        _add_over_peers(sums, one, other, pairs.kappa, times_drawn)
        _add_over_peers(n_peers, one, other, np.ones(len(pairs)), times_drawn)
    times_drawn *= (n_peers > 0) & has_kappa[has_peer, None]
    sums /= n_peers.clip(min=1, out=n_peers)
    sums *= times_drawn
    return estimate(ratio(sums.sum(axis=0), times_drawn.sum(axis=0, dtype=float)))


def _add_over_peers(
    totals: Table, one: Codes, other: Codes, values: Floats, times_drawn: Table
) -> None:
    """Add each pair's value to both of its people. One who is drawn twice is twice a peer."""
    first, end = one[0], one[-1] + 1
    shape = (end - first, len(totals) - first)
    pairs = sparse.coo_array((values, (one - first, other - first)), shape=shape)
    table = pairs.toarray() if len(values) >= DENSE_SHARE * shape[0] * shape[1] else pairs.tocsc()
    for start in range(0, shape[1], PEOPLE_AT_ONCE):
        part = table[:, start : start + PEOPLE_AT_ONCE]
        others = slice(first + start, first + start + PEOPLE_AT_ONCE)
        totals[first:end] += part @ times_drawn[others]
        totals[others] += part.T @ times_drawn[first:end]


def _figures_of_items(work: GroupWork) -> list[Estimate]:
    """Alpha, and the shares of high-agreement, low-agreement and positive items."""
    if work.coded.n_items == 0:
        return [Estimate()] * 4
    items = item_counts(work.coded)
    scale = Scale(ORDINAL if work.is_ordinal else NOMINAL, tuple(range(work.coded.n_labels)))
    size, majority = items.size, items.counts.max(axis=1).toarray()
    # The thresholds are compared in whole numbers, so that 4 of 5 is exactly 80%.
    is_high, is_low = 5 * majority >= 4 * size, 5 * majority <= 3 * size
    is_positive = 2 * items.counts[:, [-1]].toarray().ravel() >= size

    def figures(drawn: Floats) -> list[Floats]:
        pairable = np.where(size > 1, drawn, 0)
        return [
            alpha(items, drawn, scale),
            ratio(pairable @ is_high, pairable.sum(axis=1)),
            ratio(pairable @ is_low, pairable.sum(axis=1)),
            ratio(drawn @ is_positive, drawn.sum(axis=1)),
        ]

    return estimates(items.times_seen, figures)
