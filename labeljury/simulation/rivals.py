"""How pairs look to simulated annotators where no label is positive.

Each wrong label fits a pair worse than the true one, by a gap of its own. An annotator adds noise
to every label's fit and takes the best, as in Thurstone's model of choice. So honest people err
together, on the hard pairs and toward the same rival. On an ordinal scale the gaps add up from the
true label outwards, and so most errors fall on its neighbours.
"""

import math
import random
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from annotation.task.definition import ORDINAL, Task
from labeljury.simulation.perception import (
    CLARITY_OF_TESTS,
    NOISES,
    Guessing,
    accuracy_at,
    draw_clarity,
)

# A guess is drawn by the labels' true shares, raised to this power.
POWER_OF_SHARES = {Guessing.EVEN: 0, Guessing.LIKE_THE_TRUTH: 1, Guessing.SAFE: 2}
PAIRS_TO_CALIBRATE = 5000


@dataclass(frozen=True)
class Rivals:
    task: Task

    @cached_property
    def _shares(self) -> list[float]:
        """In proportion. A scale is used most in its middle, and other labels follow Zipf's law."""
        size = len(self.task.keys)
        if self.task.scale == ORDINAL:
            return [min(place + 1, size - place) for place in range(size)]
        return [1 / (place + 1) for place in range(size)]

    @property
    def commonest(self) -> str:
        return self.task.keys[self._shares.index(max(self._shares))]

    def draw(self, chance: random.Random, label: str | None, *, is_test: bool) -> "Gaps":
        keys = self.task.keys
        true = keys.index(label or self.guess(Guessing.LIKE_THE_TRUTH, chance))

        def outwards(n_labels: int) -> list[float]:
            gaps = [draw_clarity(chance) for _ in range(n_labels)]
            extra = CLARITY_OF_TESTS if is_test else 0
            return [gap + extra for gap in (accumulate(gaps) if is_ordinal else gaps)]

        is_ordinal = self.task.scale == ORDINAL
        return Gaps(self, (*reversed(outwards(true)), 0, *outwards(len(keys) - true - 1)))

    def guess(self, guessing: Guessing, chance: random.Random) -> str:
        weights = [share ** POWER_OF_SHARES[guessing] for share in self._shares]
        return chance.choices(self.task.keys, weights)[0]

    def spread_for(self, noise: float) -> float:
        """The noise on each label that leaves someone as far above chance as on two sides."""
        return float(np.interp(noise, NOISES[::-1], self._spreads[::-1]))

    @cached_property
    def _spreads(self) -> NDArray[np.float64]:
        """For each of `NOISES`, by trial on a fixed sample of pairs."""
        chance = random.Random(0)
        pairs = (self.draw(chance, None, is_test=False) for _ in range(PAIRS_TO_CALIBRATE))
        gaps = np.array([pair.gaps for pair in pairs])
        errors = np.random.default_rng(0).normal(size=gaps.shape)
        spreads, true = NOISES / math.sqrt(2), gaps.argmin(axis=1)
        accuracies = [
            ((spread * errors - gaps).argmax(axis=1) == true).mean() for spread in spreads
        ]
        by_chance = 1 / len(self.task.keys)
        skills = 2 * accuracy_at(NOISES) - 1
        return np.interp(by_chance + (1 - by_chance) * skills, accuracies, spreads)


@dataclass(frozen=True)
class Gaps:
    model: Rivals
    gaps: tuple[float, ...]  # For each label, how much worse it fits than the true one.

    @property
    def label(self) -> str:
        return self.model.task.keys[self.gaps.index(0)]

    def seen_as(self, noise: float, lean: float, chance: random.Random) -> str:
        """A lean above zero favours the later labels."""
        spread = self.model.spread_for(noise)
        fits = [chance.gauss(lean * place, 1) * spread - gap for place, gap in enumerate(self.gaps)]
        return self.model.task.keys[fits.index(max(fits))]
