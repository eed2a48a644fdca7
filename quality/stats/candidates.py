"""Picks the pairs of people who answer so much alike that the copy test is worth running."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Flags, Floats, normalise
from quality.stats.coded_answers import CodedAnswers
from quality.stats.kappa import NO_KAPPAS, Kappas, PairwiseKappas, joined

MIN_SHARED = 10
# One who copies three answers in four has a kappa of about 0.75 with the source. Well under
# that, shared mistakes are more likely a shared reading of the guidelines.
MIN_KAPPA = 0.65
VERY_ALIKE_KAPPA = 0.7
CANDIDATES_EACH = 8
NOT_ANSWERED = -1


@dataclass(frozen=True)
class Candidates:
    """Pairs of people to test, with each one's rows for the items that they share."""

    pairs: Kappas
    rows: list[tuple[Codes, Codes]]
    overlaps: Floats  # For each person, the sum over everyone else of the items that they share.

    @property
    def very_alike(self) -> Flags:
        """The pairs who should not bear each other out until the copy test has cleared them."""
        return _lower_bound(self.pairs.kappa, self.pairs) >= VERY_ALIKE_KAPPA


def find_candidates(answers: CodedAnswers, kappas: PairwiseKappas) -> Candidates:
    """Each annotator's closest few, and every reference that an annotator is close to.

    The closest few are enough to join up a ring of any size.
    """
    by_chance = _pooled_chance(answers)
    closest, overlaps = NO_KAPPAS, np.zeros(answers.n_people)
    for block in kappas:
        overlaps += block.sum_by_person(block.shared.astype(np.float64), answers.n_people)
        is_alike = (_likeness(block, by_chance) >= MIN_KAPPA) & (block.shared >= MIN_SHARED)
        alike = joined([closest, block[is_alike & (block.one < answers.n_annotators)]])
        is_chosen = alike.other >= answers.n_annotators
        closeness = _lower_bound(_likeness(alike, by_chance), alike)
        is_chosen[_closest_of_each_person(alike, closeness)] = True
        closest = alike[is_chosen]
    return Candidates(closest, list(_shared_rows(answers, closest)), overlaps)


def _pooled_chance(answers: CodedAnswers) -> float:
    """Chance agreement by the whole group's shares of the labels."""
    counts = answers.label_counts[: answers.n_annotators].sum(axis=0)
    return float((normalise(counts + 1.0, axis=0) ** 2).sum())


def _likeness(pairs: Kappas, by_chance: float) -> Floats:
    """Cohen's kappa, or if it is higher, kappa with the group's chance agreement.

    Cohen's kappa is near 0 with someone who nearly always gives one answer, even for a copy.
    """
    pooled = (pairs.agreed / pairs.shared - by_chance) / max(1 - by_chance, 1e-9)
    return np.asarray(np.maximum(pairs.kappa, pooled))


def _closest_of_each_person(pairs: Kappas, closeness: Floats) -> Codes:
    """The places of the pairs that are among the closest few of either of their people."""
    # Each pair is listed twice, once for each of its people.
    pair = np.tile(np.arange(len(pairs.one)), 2)
    person = np.concatenate([pairs.one, pairs.other])
    order = np.lexsort((-closeness[pair], person))
    first_of_person = np.searchsorted(person[order], person[order])
    rank = np.arange(len(order)) - first_of_person
    return pair[order[rank < CANDIDATES_EACH]]


def _lower_bound(kappa: Floats, pairs: Kappas) -> Floats:
    """Kappa less about one standard error."""
    return kappa - 1 / np.sqrt(pairs.shared)


def _shared_rows(answers: CodedAnswers, pairs: Kappas) -> Iterator[tuple[Codes, Codes]]:
    """For each pair, the rows of both people for the items that both answered."""
    starts = answers.starts
    row_of_item = np.full(answers.n_items, NOT_ANSWERED)
    for one in np.unique(pairs.one):
        own_rows = np.arange(starts[one], starts[one + 1])
        row_of_item[answers.item[own_rows]] = own_rows
        for other in pairs.other[pairs.one == one]:
            matching_rows = row_of_item[answers.item[starts[other] : starts[other + 1]]]
            shared = np.flatnonzero(matching_rows != NOT_ANSWERED)
            yield matching_rows[shared], starts[other] + shared
        row_of_item[answers.item[own_rows]] = NOT_ANSWERED
