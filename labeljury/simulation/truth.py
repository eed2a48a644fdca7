"""What is true of each claim in a simulated campaign, and how plain it is to see."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from annotation.task.definition import Task
from labeljury.simulation.rivals import Gaps, Rivals
from labeljury.simulation.sides import Position, Sides

# A pair as it is: its true `label`, and what it is `seen_as` through someone's noise.
Signal = Position | Gaps


@dataclass(frozen=True)
class Claim:
    speech_id: str
    claim_id: str
    known: str | None = None  # Its answer, where the project has one.
    is_opposing: bool = False  # It is a test only because it argues the other side.


@dataclass(frozen=True)
class Truth:
    """A function of the seed and the ids, so that it is the same in every batch and every run."""

    seed: int
    # (speech id, claim id) -> label. With it, the claims that it leaves out have the commonest.
    labels: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def signal(self, task: Task, claim: Claim) -> Signal:
        model = _model_of(task)
        chance = random.Random(f"{self.seed} {claim.speech_id} {claim.claim_id}")
        label = claim.known
        if self.labels and not label:
            label = self.labels.get((claim.speech_id, claim.claim_id), model.commonest)
        return model.draw(chance, label, is_test=bool(claim.known))


@cache
def _model_of(task: Task) -> Sides | Rivals:
    return Sides(task) if task.has_positive else Rivals(task)
