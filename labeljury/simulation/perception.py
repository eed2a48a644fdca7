"""How simulated honest annotators judge pairs of varied difficulty. Nothing here needs Django.

A pair gives off a signal: above zero if it is positive, and the nearer to zero the harder it is.
An annotator answers by the sign of that signal plus noise of their own. The constants are tuned to
the channel in the paper's Table 1: kappa about 0.45, 25% positive and 68% high-agreement pairs.
`sides.py` and `rivals.py` turn this into the labels of a task.
"""

import random
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray
from scipy import stats

POSITIVE_SHARE = 0.25
CLARITY_SHAPE = 2
WORST_ACCURACY, BEST_ACCURACY = 0.69, 0.94
SPREAD_OF_LEANS = 0.15
# Admins pick clear cases for tests, but not so clear that nobody honest ever fails one.
CLARITY_OF_TESTS = 0.3
NOISES = np.geomspace(5, 0.05, 200)


class Guessing(Enum):
    """How someone who does not read spreads their answers."""

    EVEN = auto()
    LIKE_THE_TRUTH = auto()
    SAFE = auto()  # They give the commonest answer more often than the truth does.


def draw_clarity(chance: random.Random) -> float:
    return chance.gammavariate(CLARITY_SHAPE, 1 / CLARITY_SHAPE)


def draw_signals(rng: np.random.Generator, n_pairs: int) -> NDArray[np.float64]:
    sign = np.where(rng.random(n_pairs) < POSITIVE_SHARE, 1, -1)
    return np.multiply(sign, rng.gamma(CLARITY_SHAPE, 1 / CLARITY_SHAPE, n_pairs))


@dataclass(frozen=True)
class Perception:
    """An entry for each annotator."""

    noise: NDArray[np.float64]
    lean: NDArray[np.float64]

    def says_positive(
        self, rng: np.random.Generator, annotators: NDArray[np.intp], signals: NDArray[np.float64]
    ) -> NDArray[np.bool_]:
        """One answer for each annotator and signal, taken side by side."""
        error = rng.normal(self.lean[annotators]) * self.noise[annotators]
        return np.greater(signals + error, 0)


def draw_perception(rng: np.random.Generator, n_annotators: int) -> Perception:
    """Accuracies span the whole range, with more good annotators than poor ones."""
    place = stats.beta.ppf(rng.permutation(np.linspace(0, 1, n_annotators)), 2, 1.3)
    accuracy = WORST_ACCURACY + (BEST_ACCURACY - WORST_ACCURACY) * place
    return Perception(noise_for(accuracy), rng.normal(0, SPREAD_OF_LEANS, n_annotators))


def noise_for(accuracy: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.interp(accuracy, accuracy_at(NOISES), NOISES)


def accuracy_at(noises: NDArray[np.float64]) -> NDArray[np.float64]:
    clarity = stats.gamma.ppf(np.arange(0.5, 500) / 500, CLARITY_SHAPE, scale=1 / CLARITY_SHAPE)
    return np.asarray(stats.norm.cdf(clarity[:, None] / noises).mean(axis=0))
