"""The table of pairwise kappas that a paper reports, with the counts behind each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from quality.stats.arrays import Codes, Floats, ratio
from quality.stats.coded_answers import CodedAnswers
from quality.stats.kappa import NO_KAPPAS, Kappas, PairwiseKappas, joined

MOST_ANNOTATORS, MOST_PAIRS = 2_000, 100_000
LEAST_SHARED = 2
PEOPLE_AT_ONCE = 100


def kappa_table(answers: CodedAnswers, *, most: int = MOST_PAIRS) -> tuple[pd.DataFrame, bool]:
    """`annotator` and `other` as ids, `items`, `agreed` and `kappa`; and whether that is all.

    It covers the most active annotators. Those who share the most items come first, and among
    equals the order is such that a table cut short is complete for the first annotators.
    """
    n_answers = answers.answers_of_person[: answers.n_annotators]
    active = np.argsort(-n_answers, kind="stable")[:MOST_ANNOTATORS]
    is_complete = (n_answers >= LEAST_SHARED).sum() <= MOST_ANNOTATORS
    pairs = NO_KAPPAS
    for block in PairwiseKappas(answers, overlap=LEAST_SHARED - 1).among(active):
        pairs = joined([pairs, block])
        is_complete &= len(pairs) <= most
        pairs = pairs[_in_order(pairs)[:most]]
    table = pd.DataFrame(
        {
            "annotator": answers.ids[pairs.one],
            "other": answers.ids[pairs.other],
            "items": pairs.shared,
            "agreed": pairs.agreed,
            "kappa": pairs.kappa,
        }
    )
    return table, bool(is_complete)


def _in_order(pairs: Kappas) -> Codes:
    return np.lexsort((pairs.one, pairs.other, -pairs.shared))


def weighted_kappas(table: pd.DataFrame, answers: CodedAnswers, places: Sequence[float]) -> Floats:
    """Cohen's (1968) kappa with quadratic weights, for each row of a `kappa_table`.

    `places` says where each label lies. With x and y the two people's answers to n items:

        kappa = 2 * (n * sum(xy) - sum(x) * sum(y)) / (n * sum(x² + y²) - 2 * sum(x) * sum(y))
    """
    ids = pd.Index(answers.ids)
    people, place_in = np.unique(table[["annotator", "other"]].to_numpy(), return_inverse=True)
    one, other = place_in.reshape(-1, 2).T
    # Someone may have no answer that has a place, and then gets the empty last row.
    rows = ids.get_indexer(pd.Index(people))
    shape = (answers.n_people + 1, answers.n_items)
    value = (np.array(places) - np.median(places))[answers.label]
    ones, values, squares = (
        sparse.csr_array((value**power, (answers.person, answers.item)), shape=shape)[rows]
        for power in range(3)
    )

    def over_shared(
        of_one: "sparse.csr_array[np.float64]", of_other: "sparse.csr_array[np.float64]"
    ) -> Floats:
        sums, by_item = np.empty(len(table)), of_other.T.tocsr()
        for start in range(0, len(people), PEOPLE_AT_ONCE):
            products = (of_one[start : start + PEOPLE_AT_ONCE] @ by_item).toarray()
            here = (one >= start) & (one < start + PEOPLE_AT_ONCE)
            sums[here] = products[one[here] - start, other[here]]
        return sums

    n, x_by_y = over_shared(ones, ones), over_shared(values, ones) * over_shared(ones, values)
    spread = n * (over_shared(squares, ones) + over_shared(ones, squares)) - 2 * x_by_y
    return ratio(2 * (n * over_shared(values, values) - x_by_y), spread)
