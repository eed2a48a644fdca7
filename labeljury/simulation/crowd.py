"""Draws a crowd of simulated annotators. Nothing here needs Django."""

import random
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import cycle, islice

import numpy as np

from labeljury.simulation.annotator import Annotator, Kind, Pace
from labeljury.simulation.perception import draw_perception, noise_for

RING_SIZE = 3
USUAL_CHEATS = (
    Kind.SPEEDER,
    Kind.CLICKER,
    Kind.CONSTANT,
    *[Kind.RING] * RING_SIZE,
    Kind.GAMER,
    Kind.TURNCOAT,
    Kind.GAMER,
    Kind.CLICKER,
)
# On two sides and on pairs of ordinary difficulty, while they try. With more labels to tell apart,
# each is as far from chance toward perfection.
ACCURACIES = {
    Kind.EXPERT: 0.93,
    Kind.SPEEDER: 0.6,
    Kind.RING: 0.7,
    Kind.GAMER: 0.9,
    Kind.TURNCOAT: 0.9,
    Kind.PICKER: 0.85,
}
# The ranges of words a minute and of seconds a claim.
ORDINARY_READERS = ((200, 300), (4, 7))
FAST_READERS = ((500, 700), (1, 2))
FAST_READER_EVERY = 5


def draw_crowd(
    *,
    size: int,
    bad_share: float,
    experts: int = 0,
    cheats: Sequence[Kind] = USUAL_CHEATS,
    seed: int,
) -> list[Annotator]:
    """The bad share is `cheats`, repeated and cut to length.

    Each is named for their kind, such as `sim-speeder-2`, to show who was caught.
    """
    n_bad = round(size * bad_share)
    skills = draw_perception(np.random.default_rng(seed), size - n_bad)
    others = [*islice(cycle(cheats), n_bad), *[Kind.EXPERT] * experts]
    noises = noise_for(np.array([ACCURACIES.get(kind, 0.5) for kind in others]))
    people = [
        *((Kind.HONEST, *skill) for skill in zip(skills.noise, skills.lean, strict=True)),
        *((kind, noise, 0) for kind, noise in zip(others, noises, strict=True)),
    ]
    chance = random.Random(f"{seed} paces")
    numbers: Counter[Kind] = Counter()
    crowd = []
    for place, (kind, noise, lean) in enumerate(people):
        ring = f"{seed} {numbers[kind] // RING_SIZE}" if kind == Kind.RING else ""
        numbers[kind] += 1
        is_fast = kind == Kind.HONEST and numbers[kind] % FAST_READER_EVERY == 0
        words, seconds = FAST_READERS if is_fast else ORDINARY_READERS
        pace = Pace(chance.uniform(*words), chance.uniform(*seconds))
        name = f"sim-{kind}-{numbers[kind]}"
        # A skipper does best by coming first.
        arrival = timedelta(0) if kind == Kind.SKIPPER else None
        crowd.append(Annotator(name, kind, float(noise), float(lean), place, pace, ring, arrival))
    return crowd


def reads_fast(annotator: Annotator) -> bool:
    (slowest, _), _ = FAST_READERS
    return annotator.pace.words_a_minute >= slowest
