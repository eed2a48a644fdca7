"""The calibrated policy: the paper's concerns, judged by the weight of the evidence.

It is this project's own. A rate convicts only if an exact one-sided binomial test puts it past its
threshold. Guessing and copying convict by likelihood ratios, from `guessing.py` and `copying.py`.
"""

import math
from dataclasses import dataclass

from scipy.special import bdtr, bdtrc

from quality.stats.comparison import Agreement
from quality.stats.levels import Concern, Level, Reason, Thresholds, level_for
from quality.stats.measures import Measures

# Guessing is judged by a sequential probability ratio test with a converging boundary. Early on, a
# run of bad luck is likely and waiting is cheap, so it takes long odds to convict. They fall
# geometrically from the first figure to the second as the answers mount up to the third.
FIRST_ODDS, FINAL_ODDS, ENOUGH_ANSWERS = 300, 3, 100
# Where no label is singled out as positive, being right as often as most workers is a defence.
ODDS_IF_MOSTLY_RIGHT = 10_000
# These odds are enough to bear out another sign, or to clear an annotator of guessing.
STRONG_ODDS = 10
SIGNIFICANCE = 0.05
# This is two standard deviations of the logarithm of an honest annotator's time for a unit.
TIME_SPREAD = 0.7


@dataclass(frozen=True)
class Case:
    """All that is known of one annotator."""

    measures: Measures
    agreement: Agreement
    guessing: float  # The log likelihood ratio of guessing against working.
    lapse: Agreement | None
    copying: list[Reason]
    same_payee: tuple[int, ...]
    fast_units: int
    others_work: bool  # Whether any of the others is shown to be working.
    usual_agreement: float  # The median share of agreement among those who are.


def charges(case: Case, limits: Thresholds) -> list[Reason]:
    """Every concern that the evidence supports."""
    return [
        *(reason for reason in case.copying if reason.concern != Concern.COPIED),
        *_accept_rate(case, limits),
        *_time(case, limits),
        *_guessing(case, limits),
        *_tests(case.measures, limits),
    ]


def level(case: Case, charged: list[Reason], limits: Thresholds) -> Level:
    """It takes evidence to be reliable, as it does to be set aside."""
    if not charged and not is_working(case.guessing):
        return Level.PENDING
    return level_for(charged, case.measures, limits)


def remarks(case: Case, charged: list[Reason]) -> list[Reason]:
    """What else an admin should know. For an annotator who is not charged, it says why not."""
    measures = case.measures
    concerns = {reason.concern for reason in charged}
    found = [] if charged else [_why_not_charged(case)]
    found += [reason for reason in case.copying if reason.concern == Concern.COPIED]
    if measures.tests and Concern.FAILING_TESTS not in concerns:
        found.append(Reason(Concern.TEST_RECORD, count=measures.tests_failed, total=measures.tests))
    if measures.shares_address_with:
        found.append(Reason(Concern.SAME_ADDRESS, others=tuple(measures.shares_address_with)))
    if case.same_payee:
        found.append(Reason(Concern.SAME_PAYEE, others=case.same_payee))
    return found


def is_working(guessing: float) -> bool:
    """Whether this log likelihood ratio of guessing is strong evidence of work."""
    return guessing <= -math.log(STRONG_ODDS)


def _why_not_charged(case: Case) -> Reason:
    if case.agreement.total == 0:
        return Reason(Concern.NOT_COMPARED)
    concern = Concern.AGREES if is_working(case.guessing) else Concern.IN_DOUBT
    return _agreement_reason(concern, case.agreement)


def _accept_rate(case: Case, limits: Thresholds) -> list[Reason]:
    rate, total = case.measures.accept_rate, case.measures.answers
    # Where mentions really are rare, or nearly universal, good work has an extreme rate too.
    borne_out = case.guessing >= math.log(STRONG_ODDS)
    if rate is None or is_working(case.guessing) or (case.others_work and not borne_out):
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


def _time(case: Case, limits: Thresholds) -> list[Reason]:
    median, timed = case.measures.median_seconds, case.measures.timed_units
    if median is None or median >= limits.min_seconds:
        return []
    # Either the median's interval lies under the minimum, or a sign test finds most units fast.
    upper_bound = median * math.exp(TIME_SPREAD / math.sqrt(timed))
    if upper_bound < limits.min_seconds or _significantly_over(case.fast_units, timed, 0.5):
        return [
            Reason(Concern.RUSHING, median, limits.min_seconds, count=case.fast_units, total=timed)
        ]
    return []


def _guessing(case: Case, limits: Thresholds) -> list[Reason]:
    if limits.min_kappa < 0 or not case.others_work or not case.agreement.total:
        return []
    if case.guessing >= math.log(_odds_to_convict(case)):
        return [_agreement_reason(Concern.GUESSING, case.agreement)]
    return [_agreement_reason(Concern.GUESSING_LATELY, case.lapse)] if case.lapse else []


def _odds_to_convict(case: Case) -> float:
    if case.measures.accept_rate is None and case.agreement.share >= case.usual_agreement:
        return ODDS_IF_MOSTLY_RIGHT
    early = max(1 - case.agreement.total / ENOUGH_ANSWERS, 0)
    return math.pow(FIRST_ODDS, early) * math.pow(FINAL_ODDS, 1 - early)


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


def _agreement_reason(concern: Concern, agreement: Agreement) -> Reason:
    expected = round(agreement.by_chance, 1)
    return Reason(concern, count=agreement.agreed, total=agreement.total, expected=expected)
