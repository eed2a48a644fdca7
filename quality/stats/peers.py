"""Each annotator's kappas with their peers, summed up as in Lavee et al. (2019), section 4."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from quality.stats.arrays import Codes, Floats
from quality.stats.kappa import Kappas


@dataclass(frozen=True)
class Peers:
    """Each has an entry for each person. The last two mean nothing for one who has no peer."""

    count: Codes
    sum_of_kappas: Floats
    highest: Floats
    closest: Codes  # The first of the peers with the highest kappa.

    def mean_kappas(self, min_peers: int) -> Floats:
        """It is NaN for one who has too few peers."""
        means = self.sum_of_kappas / self.count.clip(min=1)
        # Rounding keeps the error of a sum from moving a mean across a threshold.
        return np.where(self.count >= max(min_peers, 1), means.round(12), np.nan)


def sum_up_peers(blocks: Iterable[Kappas], size: int) -> Peers:
    """`size` is the number of people."""
    count, sums = np.zeros(size, np.intp), np.zeros(size)
    highest, closest = np.full(size, -np.inf), np.full(size, size)
    for pairs in blocks:
        count += pairs.count_by_person(size)
        sums += pairs.sum_by_person(pairs.kappa, size)
        sides, before = ((pairs.one, pairs.other), (pairs.other, pairs.one)), highest.copy()
        for person, _ in sides:
            np.maximum.at(highest, person, pairs.kappa)
        closest[highest > before] = size
        for person, peer in sides:
            best = pairs.kappa == highest[person]
            np.minimum.at(closest, person[best], peer[best])
    return Peers(count, sums, highest, closest)
