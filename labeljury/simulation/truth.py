"""What is true of each claim in a simulated campaign, and how plain it is to see."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.labels import EXPLICIT, NO_MENTION
from labeljury.simulation.perception import CLARITY_SHAPE, POSITIVE_SHARE

# Admins pick clear cases for tests, but not so clear that nobody honest ever fails one.
CLARITY_OF_TESTS = 0.3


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
    # (speech id, claim id) -> label. With it, the claims that it leaves out are not mentioned.
    labels: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def signal(self, claim: Claim) -> float:
        """Positive if the claim is mentioned, and the nearer to zero the harder that is to tell."""
        chance = random.Random(f"{self.seed} {claim.speech_id} {claim.claim_id}")
        clarity = chance.gammavariate(CLARITY_SHAPE, 1 / CLARITY_SHAPE)
        if claim.known:
            return (clarity + CLARITY_OF_TESTS) * (-1 if claim.known == NO_MENTION else 1)
        if not self.labels:
            return clarity if chance.random() < POSITIVE_SHARE else -clarity
        label = self.labels.get((claim.speech_id, claim.claim_id), NO_MENTION)
        return -clarity if label == NO_MENTION else clarity + (label == EXPLICIT)
