"""The calibrated policy: the paper's concerns, judged by the weight of the evidence.

It is this project's own. A rate convicts only if an exact one-sided binomial test puts it past its
threshold. Guessing and copying convict by their odds, in `guesswork.py` and `matches.py`.
"""

import math
from dataclasses import dataclass

from scipy.special import bdtr, bdtrc

from quality.stats.guesswork import Guesswork, agreement_reason
from quality.stats.levels import (
    COPYING_CHARGES,
    SUSPICIONS,
    Concern,
    Level,
    Reason,
    Thresholds,
    level_for,
)
from quality.stats.measures import Measures

SIGNIFICANCE = 0.05
# This is two standard deviations of the logarithm of an honest annotator's time for a unit.
TIME_SPREAD = 0.7


@dataclass(frozen=True)
class Case:
    """All that is known of one annotator."""

    measures: Measures
    guesswork: Guesswork
    copying: list[Reason]  # From their matches, of either strength.
    same_payee: tuple[int, ...]
    fast_units: int
    least_seconds: float  # The median of their units' least times.


def charges(case: Case, limits: Thresholds) -> list[Reason]:
    """Every concern that the evidence supports."""
    return [
        *(reason for reason in case.copying if reason.concern in COPYING_CHARGES),
        *_accept_rate(case, limits),
        *_time(case),
        *case.guesswork.reasons,
        *_tests(case.measures, limits),
    ]


def level(case: Case, charged: list[Reason], limits: Thresholds) -> Level:
    """It takes evidence to be reliable, as it does to be set aside."""
    if not charged and not case.guesswork.shows_work:
        return Level.PENDING
    return level_for(charged, case.measures, limits)


def is_suspected(case: Case) -> bool:
    """Whether there are signs of copying, and no conviction for it."""
    concerns = {reason.concern for reason in case.copying}
    return bool(concerns & SUSPICIONS) and not concerns & COPYING_CHARGES


def remarks(case: Case, charged: list[Reason]) -> list[Reason]:
    """What else an admin should know. For an annotator who is not charged, it says why not."""
    measures = case.measures
    found = [] if charged else [_why_not_charged(case.guesswork)]
    found += [reason for reason in case.copying if reason.concern == Concern.COPIED]
    found += suspicions(case)
    about_tests = (Concern.FAILING_TESTS, Concern.GUESSING_ON_TESTS)
    if measures.tests and not any(reason.concern in about_tests for reason in charged):
        found.append(Reason(Concern.TEST_RECORD, count=measures.tests_failed, total=measures.tests))
    if measures.shares_address_with:
        found.append(Reason(Concern.SAME_ADDRESS, others=tuple(measures.shares_address_with)))
    if case.same_payee:
        found.append(Reason(Concern.SAME_PAYEE, others=case.same_payee))
    return found


def suspicions(case: Case) -> list[Reason]:
    return [why for why in case.copying if why.concern in SUSPICIONS] if is_suspected(case) else []


def _why_not_charged(guesswork: Guesswork) -> Reason:
    if guesswork.agreement.total == 0:
        return Reason(Concern.NOT_COMPARED)
    concern = Concern.AGREES if guesswork.shows_work else Concern.IN_DOUBT
    return agreement_reason(concern, guesswork.agreement)


def _accept_rate(case: Case, limits: Thresholds) -> list[Reason]:
    rate, total, guesswork = case.measures.accept_rate, case.measures.answers, case.guesswork
    if rate is None or guesswork.shows_work:
        return []
    # Where positives really are rare, or nearly universal, good work has an extreme rate too.
    if guesswork.others_work and not guesswork.points_to_guessing:
        return []
    count = round(rate * total)
    if _significantly_under(count, total, limits.min_accept_rate):
        return [
            Reason(Concern.RARELY_ACCEPTS, rate, limits.min_accept_rate, count=count, total=total)
        ]
    if _significantly_over(count, total, limits.max_accept_rate):
        return [
            Reason(Concern.RARELY_REJECTS, rate, limits.max_accept_rate, count=count, total=total)
        ]
    return []


def _time(case: Case) -> list[Reason]:
    median, timed = case.measures.median_seconds, case.measures.timed_units
    if median is None or median >= case.least_seconds:
        return []
    # Either the median's interval lies under the minimum, or a sign test finds most units fast.
    upper_bound = median * math.exp(TIME_SPREAD / math.sqrt(timed))
    if upper_bound < case.least_seconds or _significantly_over(case.fast_units, timed, 0.5):
        return [
            Reason(Concern.RUSHING, median, case.least_seconds, count=case.fast_units, total=timed)
        ]
    return []


def _tests(measures: Measures, limits: Thresholds) -> list[Reason]:
    failed, total, most = measures.tests_failed, measures.tests, limits.max_test_failure
    if _significantly_over(failed, total, most):
        return [Reason(Concern.FAILING_TESTS, failed / total, most, count=failed, total=total)]
    return []


def _significantly_under(count: int, total: int, rate: float) -> bool:
    """An exact one-sided binomial test: is `count` in `total` too few for this rate?"""
    return bool(bdtr(count, total, rate) < SIGNIFICANCE)


def _significantly_over(count: int, total: int, rate: float) -> bool:
    """An exact one-sided binomial test: is `count` in `total` too many for this rate?"""
    return count > 0 and bool(bdtrc(count - 1, total, rate) < SIGNIFICANCE)
