"""Krippendorff's alpha, on a nominal, an ordinal or an interval scale.

    alpha = 1 - observed disagreement / disagreement expected by chance

K. Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
"""

from collections.abc import Sequence

import numpy as np

from quality.stats.arrays import Floats, ratio
from quality.stats.bootstrap import Estimate, estimates
from quality.stats.coded_answers import CodedAnswers
from quality.stats.item_counts import ItemCounts, item_counts
from quality.stats.scales import INTERVAL, NOMINAL, SCALES, Scale


def alpha_on_each_scale(answers: CodedAnswers, values: Sequence[float]) -> dict[str, Estimate]:
    """`values` has a number for each label. Without them there is only the nominal alpha."""
    kinds = SCALES if values else (NOMINAL,)
    if answers.n_items == 0:
        return dict.fromkeys(kinds, Estimate())
    items, scales = item_counts(answers), [Scale(kind, tuple(values)) for kind in kinds]
    found = estimates(
        items.times_seen, lambda drawn: [alpha(items, drawn, scale) for scale in scales]
    )
    return dict(zip(kinds, found, strict=True))


def alpha(items: ItemCounts, drawn: Floats, scale: Scale) -> Floats:
    """Alpha for each row of `drawn`, which says how often each row of the counts is taken.

    With D the sum of the squared distances between every two of some answers, m the number of an
    item's answers, and n that of all the answers to items that have two or more:

        alpha = 1 - (n - 1) * (sum over the items of D / (m - 1)) / D of all n answers
    """
    pairable = np.where(items.size > 1, drawn, 0)
    by_label = np.asarray(pairable @ items.counts)
    total = by_label.sum(axis=1)
    if scale.kind == NOMINAL:
        within = items.size**2 - items.counts.power(2).sum(axis=1)
        expected = total**2 - (by_label**2).sum(axis=1)
    else:
        place = _places(by_label, scale)
        # Over all pairs of m numbers, the squared differences add up to m * sum(x²) - sum(x)².
        within = items.size * (place**2 @ items.counts.T) - (place @ items.counts.T) ** 2
        expected = total * (by_label * place**2).sum(axis=1) - (by_label * place).sum(axis=1) ** 2
    observed = (pairable * within / (items.size - 1).clip(min=1)).sum(axis=1)
    return 1 - ratio((total - 1) * observed, expected)


def _places(by_label: Floats, scale: Scale) -> Floats:
    """Where each label lies, for each row of the labels' totals.

    On an ordinal scale it is the mean rank of the label's answers, when all answers are sorted.
    """
    values = np.array(scale.values)
    if scale.kind == INTERVAL:
        # From the commonest label, so that large numbers lose no precision when they are squared.
        return np.asarray(values - values[by_label.argmax(axis=1), None])
    is_above = (np.sign(values - values[:, None]) + 1) / 2
    return np.asarray(by_label @ is_above)
