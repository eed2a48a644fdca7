"""Cohen's kappa between every two people, on the items that both answered.

    kappa = (observed agreement - chance agreement) / (1 - chance agreement)

Chance agreement is the sum, over the labels, of the product of the two people's shares of that
label. The measure is from J. Cohen (1960), "A Coefficient of Agreement for Nominal Scales". Its
mean over an annotator's peers is from Lavee et al. (2019), section 4.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np

from quality.stats.arrays import Codes, Flags, Floats
from quality.stats.coded_answers import CodedAnswers
from quality.stats.overlaps import Overlaps, overlaps

MIN_PEERS, PEER_OVERLAP = 5, 20  # These are the paper's.
MOST_KEPT = 250_000  # With more pairs than this, the kappas are worked out anew for each use.


@dataclass(frozen=True)
class Kappas:
    """An entry for every two people who have a kappa, with `one < other`, in ascending order."""

    one: Codes
    other: Codes
    shared: Codes  # How many items both answered.
    agreed: Codes  # On how many of those they gave the same answer.
    kappa: Floats

    def __len__(self) -> int:
        return len(self.kappa)

    def __getitem__(self, chosen: Flags | Codes) -> "Kappas":
        if chosen.dtype == bool and chosen.all():
            return self
        return Kappas(
            self.one[chosen],
            self.other[chosen],
            self.shared[chosen],
            self.agreed[chosen],
            self.kappa[chosen],
        )

    def count_by_person(self, size: int) -> Codes:
        """How many entries each person is in."""
        return np.bincount(self.one, minlength=size) + np.bincount(self.other, minlength=size)

    def sum_by_person(self, values: Floats, size: int) -> Floats:
        """Add up a value of each entry, for both of its people."""
        sums = np.bincount(self.one, values, size) + np.bincount(self.other, values, size)
        return sums.astype(np.float64)


_NOBODY = np.empty(0, np.intp)
NO_KAPPAS = Kappas(_NOBODY, _NOBODY, _NOBODY, _NOBODY, np.empty(0))


def joined(blocks: Iterable[Kappas]) -> Kappas:
    parts = [NO_KAPPAS, *blocks]
    names = (field.name for field in fields(Kappas))
    return Kappas(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


class PairwiseKappas:
    """The kappa of every two people who share more than `overlap` items, in blocks.

    A survey of 8,000 people has 32 million pairs, so whoever reads them keeps only what it needs
    of each block. Two who gave one and the same answer throughout have no kappa.
    """

    def __init__(self, answers: CodedAnswers, *, overlap: int) -> None:
        self._answers, self._overlap = answers, overlap
        self._kept: list[Kappas] | None = None

    def __iter__(self) -> Iterator[Kappas]:
        if self._kept is not None:
            yield from self._kept
            return
        kept, n_pairs = [], 0
        for block in self._worked_out(np.ones(self._answers.n_people, bool)):
            n_pairs += len(block)
            kept.append(block)
            if n_pairs > MOST_KEPT:
                kept.clear()
            yield block
        if n_pairs <= MOST_KEPT:
            self._kept = kept

    def among(self, people: Codes) -> Iterator[Kappas]:
        """The entries for two of these people."""
        is_chosen = np.isin(np.arange(self._answers.n_people), people)
        if self._kept is not None:
            return (block[is_chosen[block.one] & is_chosen[block.other]] for block in self._kept)
        return self._worked_out(is_chosen)

    def of_peers(self, overlap: int) -> Iterator[Kappas]:
        """The entries for two annotators who share more than `overlap` items."""
        for block in self:
            yield block[(block.shared > overlap) & (block.other < self._answers.n_annotators)]

    def _worked_out(self, is_chosen: Flags) -> Iterator[Kappas]:
        has_enough = self._answers.answers_of_person > self._overlap
        for pairs in overlaps(self._answers, is_chosen & has_enough):
            yield _kappas(pairs, self._overlap)


def _kappas(pairs: Overlaps, overlap: int) -> Kappas:
    # Both parts of the fraction are multiplied by shared². They are then whole numbers until the
    # one division, so a kappa of exactly 0.9 is not found to be above 0.9.
    above_chance = pairs.shared * pairs.agreed - pairs.by_chance
    possible = pairs.shared * pairs.shared - pairs.by_chance
    kappa = above_chance / possible.clip(min=1)
    kappas = Kappas(pairs.one, pairs.other, pairs.shared, pairs.agreed, kappa)
    return kappas[(pairs.shared > overlap) & (possible > 0)]
