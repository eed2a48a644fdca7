"""How pairs look to simulated annotators where some labels are positive.

A pair lies on a line: above zero if it is positive, and the nearer to zero the harder. Each side's
labels divide its half of the line among them, so a slip is mostly to the next label.
"""

import random
from dataclasses import dataclass
from functools import cached_property

from annotation.task.definition import Task
from labeljury.simulation.perception import (
    CLARITY_OF_TESTS,
    POSITIVE_SHARE,
    Guessing,
    draw_clarity,
)

# A side's labels have equal parts of this much of the line, and its last label all the rest.
SPAN = 2.4
# How far the label that a pair is given can move it from zero, likewise in equal parts.
SHIFT = 2
POSITIVE_GUESSES = {Guessing.EVEN: 0.5, Guessing.LIKE_THE_TRUTH: POSITIVE_SHARE, Guessing.SAFE: 0.1}


@dataclass(frozen=True)
class Sides:
    task: Task

    @cached_property
    def _positive(self) -> list[str]:
        return self._outwards(self.task.positive_keys, self.task.negative_keys)

    @cached_property
    def _negative(self) -> list[str]:
        return self._outwards(self.task.negative_keys, self.task.positive_keys)

    def _outwards(self, side: tuple[str, ...], other_side: tuple[str, ...]) -> list[str]:
        """First the label that is listed nearest to the other side."""
        place = self.task.keys.index
        return sorted(side, key=lambda key: min(abs(place(key) - place(of)) for of in other_side))

    @property
    def commonest(self) -> str:
        return self._negative[0]

    def draw(self, chance: random.Random, label: str | None, *, is_test: bool) -> "Position":
        clarity = draw_clarity(chance)
        if label is None:
            return Position(self, clarity if chance.random() < POSITIVE_SHARE else -clarity)
        is_positive = self.task.is_positive(label)
        side = self._positive if is_positive else self._negative
        clarity += CLARITY_OF_TESTS if is_test else SHIFT * side.index(label) / len(side)
        return Position(self, clarity if is_positive else -clarity)

    def label_at(self, position: float) -> str:
        side = self._positive if position > 0 else self._negative
        return side[min(int(abs(position) * len(side) / SPAN), len(side) - 1)]

    def guess(self, guessing: Guessing, chance: random.Random) -> str:
        is_positive = chance.random() < POSITIVE_GUESSES[guessing]
        side = self.task.positive_keys if is_positive else self.task.negative_keys
        return chance.choice(side) if len(side) > 1 else side[0]


@dataclass(frozen=True)
class Position:
    model: Sides
    value: float

    @property
    def label(self) -> str:
        return self.model.label_at(self.value)

    def seen_as(self, noise: float, lean: float, chance: random.Random) -> str:
        return self.model.label_at(self.value + chance.gauss(lean, 1) * noise)
