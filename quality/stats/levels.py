"""The levels of an annotator (Lavee et al., 2019, section 4.3), and the reasons for them."""

import math
from dataclasses import dataclass
from enum import StrEnum

from quality.stats.measures import Measures


class Level(StrEnum):
    PENDING = "pending"
    RELIABLE = "reliable"
    LOW_QUALITY = "low_quality"
    UNRELIABLE = "unreliable"


class Concern(StrEnum):
    LOW_ACCEPT_RATE = "low_accept_rate"
    HIGH_ACCEPT_RATE = "high_accept_rate"
    HIGH_MAX_KAPPA = "high_max_kappa"
    TOO_FAST = "too_fast"
    SHARED_IP = "shared_ip"
    LOW_KAPPA = "low_kappa"
    FAILED_TESTS = "failed_tests"
    # These are the calibrated policy's own.
    COPYING = "copying"
    PASTING = "pasting"
    RARELY_ACCEPTS = "rarely_accepts"
    RARELY_REJECTS = "rarely_rejects"
    RUSHING = "rushing"
    GUESSING = "guessing"
    GUESSING_LATELY = "guessing_lately"
    GUESSING_ON_TESTS = "guessing_on_tests"
    EVEN_SPREAD = "even_spread"
    FAILING_TESTS = "failing_tests"
    # These are remarks, which convict no one.
    FEW_UNITS = "few_units"
    WITHIN_THRESHOLDS = "within_thresholds"
    AGREES = "agrees"
    IN_DOUBT = "in_doubt"
    NOT_COMPARED = "not_compared"
    NOT_A_PERSON = "not_a_person"
    TEST_RECORD = "test_record"
    SAME_ADDRESS = "same_address"
    SAME_PAYEE = "same_payee"
    COPIED = "copied"
    SUSPECTED_COPYING = "suspected_copying"
    SUSPECTED_PASTING = "suspected_pasting"


# These make an annotator low quality. Any other charge makes them unreliable.
QUALITY_CONCERNS = {
    Concern.LOW_KAPPA,
    Concern.FAILED_TESTS,
    Concern.GUESSING,
    Concern.GUESSING_LATELY,
    Concern.GUESSING_ON_TESTS,
    Concern.EVEN_SPREAD,
    Concern.FAILING_TESTS,
}
COPYING_CHARGES = {Concern.COPYING, Concern.PASTING}
SUSPICIONS = {Concern.SUSPECTED_COPYING, Concern.SUSPECTED_PASTING}


MOST_ITEMS = 12  # A reason names at most this many items.
LONGEST_ODDS = 1_000_000  # No model of people is good enough to state longer odds than these.


@dataclass(frozen=True)
class Thresholds:
    """The defaults are the paper's, which has no pending level."""

    min_units: int = 0
    min_seconds: float = 60
    min_accept_rate: float = 0.05
    max_accept_rate: float = 0.95
    min_kappa: float = 0.1
    max_kappa: float = 0.9
    max_test_failure: float = 0.5


@dataclass(frozen=True)
class Reason:
    """A reason is kept as figures and ids, so that it can be worded with names or pseudonyms."""

    concern: str
    value: float = 0
    threshold: float = 0
    others: tuple[int, ...] = ()
    count: int = 0
    total: int = 0
    expected: float = 0
    # The caller's ids of the items that an admin should look at, the most telling first.
    items: tuple[int, ...] = ()
    odds: int = 0  # The odds, to 1, on which the reason rests.
    usual: float = 0  # For comparison, the kappa or the failed tests of those who work.
    # For a match: how many items the two share, and on how many they gave the same answer.
    shared: int = 0
    identical: int = 0


def stated_odds(log_odds: float) -> int:
    """The odds, rounded down to one significant figure."""
    if log_odds >= math.log(LONGEST_ODDS):
        return LONGEST_ODDS
    odds = max(int(math.exp(log_odds)), 1)
    step: int = 10 ** (len(str(odds)) - 1)
    return odds // step * step


def level_for(charges: list[Reason], measures: Measures, thresholds: Thresholds) -> Level:
    if measures.units < thresholds.min_units:
        return Level.PENDING
    if any(charge.concern not in QUALITY_CONCERNS for charge in charges):
        return Level.UNRELIABLE
    return Level.LOW_QUALITY if charges else Level.RELIABLE
