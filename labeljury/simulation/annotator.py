"""The kinds of simulated annotator: what each answers, skips and how long they take.

Nothing here needs Django.
"""

import random
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from labeljury.simulation.perception import Guessing
from labeljury.simulation.truth import Claim, Signal


class Kind(StrEnum):
    HONEST = "honest"
    EXPERT = "expert"
    SPEEDER = "speeder"
    CONSTANT = "constant"
    CLICKER = "clicker"
    RING = "ring"
    GAMER = "gamer"
    TURNCOAT = "turncoat"
    SCRIPT = "script"
    SKIPPER = "skipper"
    PICKER = "picker"
    SHIRKER = "shirker"  # A picker who guesses on the short units too.
    SPOTTER = "spotter"
    RETAKER = "retaker"
    HIDER = "hider"  # A retaker who gives no PayPal address until they are done with an account.


RETAKERS = (Kind.RETAKER, Kind.HIDER)
# They know the rules, so they guess as quickly as the rules let pass.
INFORMED = (Kind.SKIPPER, Kind.PICKER, Kind.SHIRKER, Kind.SPOTTER, *RETAKERS)
NEVER_TRY = {Kind.CONSTANT, Kind.CLICKER, Kind.SCRIPT, *INFORMED} - {Kind.PICKER}

MOST_ACCOUNTS = 4
COPY_SHARE = 0.95

HONEST_SKIP_RATE = 0.03
SHORT_UNIT = 12  # Claims.
LEAD = 10  # How many units a skipper wants between them and the crowd.

# Medians on the paper's speeches. Those who do not try let time pass, since it is measured.
IDLING_SECONDS, SPEEDING_SECONDS, SCRIPT_SECONDS = 150, 25, 0.03
SHARE_OF_TIME_ONCE_READ = 0.45
# On much shorter or longer units they keep within these multiples of an ordinary reader's time.
LEAST_IDLING, MOST_IDLING, MOST_SPEEDING = 0.4, 2, 0.15
FASTEST_PLAYBACK = 2  # What the player offers.
SPREAD_OF_TIMES = 0.35  # The standard deviation of their logarithm, from unit to unit.


@dataclass(frozen=True)
class Setting:
    """What an annotator can tell about the unit before them. Cheats can tell more than most."""

    is_test_question: bool = False
    is_in_channel: bool = False
    has_read_speech: bool = False
    claims: int = 20
    words_to_read: float = 0
    seconds_to_hear: float = 0  # Of a recording that has no text.
    unremarkable_seconds: float = 0  # The least time to which no rule objects.
    lead: int = 0  # How many units ahead of the crowd this one lies.


@dataclass(frozen=True)
class Pace:
    words_a_minute: float = 250
    seconds_a_claim: float = 5

    def seconds_for(self, setting: Setting) -> float:
        """The faster someone reads, the faster they play a recording."""
        playback = min(max(self.words_a_minute / Pace.words_a_minute, 1), FASTEST_PLAYBACK)
        reading = 60 * setting.words_to_read / self.words_a_minute
        return reading + setting.seconds_to_hear / playback + setting.claims * self.seconds_a_claim


@dataclass(frozen=True)
class Annotator:
    name: str
    kind: Kind
    noise: float
    lean: float
    place: int  # In the crowd.
    pace: Pace = Pace()
    ring: str = ""  # Shared by those who answer alike.
    arrives_after: timedelta | None = None  # From the start. By default chance decides.

    @property
    def accounts(self) -> list[str]:
        """The name of each account that they are ready to open."""
        most = MOST_ACCOUNTS if self.kind in RETAKERS else 1
        return [self.name, *(f"{self.name}-{number}" for number in range(2, most + 1))]

    def address_of(self, account: str) -> str:
        """Each account has a network of its own, in the range that is kept for documentation."""
        return f"2001:db8:{self.place:x}:{self.accounts.index(account)}::1"

    def tries(self, setting: Setting) -> bool:
        if self.kind == Kind.GAMER:
            return setting.is_test_question
        if self.kind == Kind.TURNCOAT:
            return not setting.is_in_channel
        if self.kind == Kind.PICKER:
            return setting.claims <= SHORT_UNIT
        return self.kind not in NEVER_TRY

    def would_skip(self, setting: Setting, chance: random.Random) -> bool:
        if self.kind == Kind.SKIPPER:
            return setting.lead < LEAD and not setting.is_test_question
        if self.kind in (Kind.PICKER, Kind.SHIRKER):
            return setting.claims > SHORT_UNIT
        return self.kind == Kind.HONEST and chance.random() < HONEST_SKIP_RATE

    def answer(self, claim: Claim, signal: Signal, setting: Setting, chance: random.Random) -> str:
        if self.kind == Kind.CONSTANT or (self.kind == Kind.SPOTTER and claim.is_opposing):
            return signal.model.commonest
        if not self.tries(setting):
            return signal.model.guess(self._guessing(setting), chance)
        if self.ring and chance.random() < COPY_SHARE:
            chance = random.Random(f"{self.ring} {claim.speech_id} {claim.claim_id}")
        return signal.seen_as(self.noise, self.lean, chance)

    def _guessing(self, setting: Setting) -> Guessing:
        """The informed guess in the way that lasted longest of those tried."""
        # A quiz has each answer equally often, so even guesses have the best chance to pass it.
        if self.kind not in INFORMED or setting.is_test_question:
            return Guessing.EVEN
        return Guessing.SAFE if self.kind == Kind.PICKER else Guessing.LIKE_THE_TRUTH

    def seconds(self, setting: Setting, chance: random.Random) -> float:
        if self.kind in INFORMED and not self.tries(setting):
            return setting.unremarkable_seconds * chance.uniform(1.05, 1.3)
        return self._usual_seconds(setting) * chance.lognormvariate(0, SPREAD_OF_TIMES)

    def _usual_seconds(self, setting: Setting) -> float:
        if self.kind == Kind.SCRIPT:
            return SCRIPT_SECONDS
        if self.tries(setting) and self.kind != Kind.SPEEDER:
            return self.pace.seconds_for(setting)
        ordinary = Pace().seconds_for(setting)
        share = SHARE_OF_TIME_ONCE_READ if setting.has_read_speech else 1
        if self.kind == Kind.SPEEDER:
            return min(SPEEDING_SECONDS * share, MOST_SPEEDING * ordinary)
        return min(max(IDLING_SECONDS * share, LEAST_IDLING * ordinary), MOST_IDLING * ordinary)
