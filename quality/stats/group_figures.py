"""The measures of a group: Table 1 of Lavee et al. (2019), and Krippendorff's alpha.

An item has high agreement if its majority has at least 80% of its answers, and low agreement if it
has at most 60% (their section 4).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from quality.stats.arrays import Codes, Floats
from quality.stats.bootstrap import RESAMPLES, Estimate, estimate, resample
from quality.stats.coded_answers import CodedAnswers
from quality.stats.kappa import Kappas, mean_kappas, pairwise_kappas
from quality.stats.work import GroupWork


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


def group_figures(
    work: GroupWork, *, min_peers: int, overlap: int, intervals: bool = True
) -> GroupFigures:
    """Kappa's interval resamples annotators, and the other intervals resample items."""
    answers, resamples = work.coded, RESAMPLES if intervals else 0
    peers = pairwise_kappas(answers, overlap=overlap).peers(answers, overlap=overlap)
    kappas = mean_kappas(peers, answers.n_annotators, min_peers=min_peers)
    alpha, high, low, positive = _figures_of_items(answers, resamples, work.is_ordinal)
    return GroupFigures(
        annotators=work.judgments["annotator"].nunique(),
        items=answers.n_items,
        answers=int(answers.is_vote.sum()),
        annotators_with_kappa=int(np.isfinite(kappas).sum()),
        kappa=_mean_kappa(peers, kappas, resamples),
        alpha=alpha,
        high_agreement=high,
        low_agreement=low,
        positive=positive if work.has_positive else Estimate(),
    )


def _mean_kappa(peers: Kappas, kappas: Floats, resamples: int) -> Estimate:
    """The mean, over the annotators who have one, of each one's mean kappa with their peers."""
    size, has_kappa = len(kappas), np.isfinite(kappas)
    if not has_kappa.any():
        return Estimate()
    times_drawn = resample(np.ones(size, np.intp), resamples).T

    def sum_over_peers(values: Floats) -> Floats:
        """An annotator who is drawn twice also counts twice as a peer."""
        upper_triangle = sparse.csr_array((values, (peers.one, peers.other)), shape=(size, size))
        return np.asarray(upper_triangle @ times_drawn + upper_triangle.T @ times_drawn)

    n_peers = sum_over_peers(np.ones(len(peers.kappa)))
    means = sum_over_peers(peers.kappa) / n_peers.clip(min=1)
    weight = np.where((n_peers > 0) & has_kappa[:, None], times_drawn, 0)
    return estimate(_ratio((weight * means).sum(axis=0), weight.sum(axis=0)))


def _figures_of_items(answers: CodedAnswers, resamples: int, is_ordinal: bool) -> list[Estimate]:
    """Alpha, and the shares of high-agreement, low-agreement and positive items."""
    if answers.n_items == 0:
        return [Estimate()] * 4
    counts, n_items = _distinct_counts(answers)
    drawn = resample(n_items, resamples)
    size, majority = counts.sum(axis=1), counts.max(axis=1)
    pairable = np.where(size > 1, drawn, 0)
    # The thresholds are compared in whole numbers, so that 4 of 5 is exactly 80%.
    is_high, is_low = 5 * majority >= 4 * size, 5 * majority <= 3 * size
    is_positive = 2 * counts[:, -1] >= size
    alpha = _ordinal_alpha if is_ordinal else _nominal_alpha
    return [
        estimate(alpha(counts, pairable)),
        estimate(_ratio(pairable @ is_high, pairable.sum(axis=1))),
        estimate(_ratio(pairable @ is_low, pairable.sum(axis=1))),
        estimate(_ratio(drawn @ is_positive, drawn.sum(axis=1))),
    ]


def _distinct_counts(answers: CodedAnswers) -> tuple[Codes, Codes]:
    """Each distinct row of the table of items by labels, and the number of items that have it.

    Items with the same counts are interchangeable, which leaves few rows to resample.
    """
    cell = (answers.item * answers.n_labels + answers.label)[answers.is_vote]
    by_item = np.bincount(cell, minlength=answers.n_items * answers.n_labels)
    distinct = pd.DataFrame(by_item.reshape(answers.n_items, -1)).value_counts().sort_index()
    return distinct.index.to_frame().to_numpy(np.intp), np.asarray(distinct, np.intp)


def _nominal_alpha(counts: Codes, n_items: Floats) -> Floats:
    """Krippendorff's alpha for each row of `n_items`, which weighs the rows of `counts`.

    With m answers to an item, m[k] of them for label k, and n and n[k] their sums over the items:

        observed = sum over the items of (m² - sum of m[k]²) / (m - 1)
        alpha    = 1 - (n - 1) * observed / (n² - sum of n[k]²)
    """
    size = counts.sum(axis=1)
    disagreeing_pairs = size**2 - (counts**2).sum(axis=1)
    observed = n_items @ (disagreeing_pairs / (size - 1).clip(min=1))
    by_label = n_items @ counts
    total = by_label.sum(axis=1)
    expected = total**2 - (by_label**2).sum(axis=1)
    return 1 - _ratio((total - 1) * observed, expected)


def _ordinal_alpha(counts: Codes, n_items: Floats) -> Floats:
    """As for nominal labels, but two answers disagree by the squared difference of their ranks.

    A label's rank is the mean of those that its answers have when all answers are sorted.
    """
    size = counts.sum(axis=1)
    by_label = n_items @ counts
    total = by_label.sum(axis=1)
    rank = by_label.cumsum(axis=1) - by_label / 2
    # Over all pairs of m numbers, the squared differences add up to m * sum of x² - (sum of x)².
    within = size * (rank**2 @ counts.T) - (rank @ counts.T) ** 2
    observed = (n_items * within / (size - 1).clip(min=1)).sum(axis=1)
    expected = total * (by_label * rank**2).sum(axis=1) - (by_label * rank).sum(axis=1) ** 2
    return 1 - _ratio((total - 1) * observed, expected)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """The quotient, or NaN where the divisor is 0."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))
