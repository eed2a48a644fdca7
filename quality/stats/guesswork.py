"""Decides who is guessing and who is shown to work, and gives the figures that say so.

The odds come from `guessing.py` and `lapses.py`. They convict only if the figures that an admin
can check, the agreement or the failed tests, look like guessing too. The rules are this project's
own.
"""

import math
from dataclasses import dataclass, field, replace
from statistics import median

import numpy as np
import pandas as pd
from scipy.special import bdtr

from quality.stats.comparison import Agreement, Comparison
from quality.stats.guessing import Skills, failure_by_guessing, guessing_evidence, skill_likelihoods
from quality.stats.lapses import Lapse, find_lapse
from quality.stats.levels import Concern, Reason, Thresholds, stated_odds

# Guessing is judged by a sequential probability ratio test with a converging boundary. Early on, a
# run of bad luck is likely and waiting is cheap, so it takes long odds to convict. They fall
# geometrically from the first figure to the second as the answers mount up to the third.
FIRST_ODDS, FINAL_ODDS, ENOUGH_ANSWERS = 1_000, 3, 100
# These odds are enough to bear out another sign, or to show that an annotator works.
STRONG_ODDS = 10
# A person's habits are fitted to the same answers, so the odds from a handful mean little.
MIN_ANSWERS = 10
# Of two who disagree, nothing says which one is guessing.
MIN_ANNOTATORS = 3
# Tests alone convict by Wald's test of a guesser against a weak worker, who fails half as often.
ODDS_ON_TESTS_ALONE = 50
# The figures that a reason states must differ this significantly from those of honest work.
SIGNIFICANCE = 0.01


@dataclass(frozen=True)
class Guesswork:
    """What one annotator's answers and tests say. The default is for one who has neither."""

    agreement: Agreement = field(default_factory=Agreement)
    log_odds: float = 0  # Of guessing against working.
    others_work: bool = False  # Whether any of the others is shown to be working.
    reasons: tuple[Reason, ...] = ()  # Empty unless they are convicted.

    @property
    def shows_work(self) -> bool:
        return self.agreement.total >= MIN_ANSWERS and self.log_odds <= -math.log(STRONG_ODDS)

    @property
    def points_to_guessing(self) -> bool:
        return self.log_odds >= math.log(STRONG_ODDS)


@dataclass(frozen=True)
class _Record:
    """The evidence on one annotator. The figures in logs are of guessing against working."""

    units: slice
    agreement: Agreement
    lapse: Lapse | None
    log_odds_by_answers: float
    log_odds: float  # By answers and tests together.
    log_ratio_of_spread: float
    tests: int
    tests_failed: int

    @property
    def without_tests(self) -> "_Record":
        return replace(self, log_odds=self.log_odds_by_answers, tests=0, tests_failed=0)


@dataclass(frozen=True)
class _Standard:
    """What one annotator is held to."""

    limits: Thresholds
    others_work: bool
    usual_kappa: float  # The median kappa with the consensus, among those who are shown to work.
    usual_failure: float | None  # The share of tests that the others fail.


def judge_guesswork(
    comparison: Comparison, tests: pd.DataFrame, limits: Thresholds
) -> tuple[dict[int, Guesswork], dict[int, Guesswork]]:
    """By each annotator's id: the judgment with their tests, and the one without."""
    records = _records(comparison, tests, limits)
    workers = {
        annotator: record
        for annotator, record in records.items()
        if Guesswork(record.agreement, record.log_odds_by_answers).shows_work
    }
    usual_kappa = median([record.agreement.kappa or 0 for record in workers.values()] or [0])
    # Tests are as hard as those who work find them, or failing that, as everyone else does.
    usual_failures = _failure_of_others(records, records) | _failure_of_others(records, workers)
    are_enough = comparison.answers.n_annotators >= MIN_ANNOTATORS
    with_tests, without_tests = {}, {}
    for annotator, record in records.items():
        others_work = are_enough and len(workers) > (1 if annotator in workers else 0)
        standard = _Standard(limits, others_work, usual_kappa, usual_failures.get(annotator))
        with_tests[annotator] = _judge(record, comparison, standard)
        without_tests[annotator] = with_tests[annotator]
        if record.tests:
            without_tests[annotator] = _judge(record.without_tests, comparison, standard)
    return with_tests, without_tests


def agreement_reason(concern: Concern, agreement: Agreement) -> Reason:
    expected = round(agreement.by_chance, 1)
    return Reason(concern, count=agreement.agreed, total=agreement.total, expected=expected)


def _records(comparison: Comparison, tests: pd.DataFrame, limits: Thresholds) -> dict[int, _Record]:
    answers = comparison.answers
    if "is_vote" in tests:
        tests = tests[~tests["is_vote"].astype(bool)]  # Those are weighed among the answers.
    marks = tests.groupby("annotator")["failed"].agg(["size", "sum"])
    taken, failed = marks.reindex(answers.ids, fill_value=0).to_numpy(np.float64).T
    likelihoods = skill_likelihoods(comparison, Skills.around(limits.min_kappa))
    evidence = guessing_evidence(
        comparison,
        likelihoods,
        n_annotators=answers.n_annotators,
        passed=taken - failed,
        failed=failed,
    )
    # Someone who has answered nothing but tests has no other evidence.
    records = {
        annotator: _Record(slice(0), Agreement(), None, 0, 0, 0, int(n_taken), int(n_failed))
        for annotator, n_taken, n_failed in marks.itertuples()
    }
    for person, annotator in enumerate(answers.ids[: answers.n_annotators].tolist()):
        units = comparison.units_of(person)
        records[annotator] = _Record(
            units=units,
            agreement=comparison.agreement(units),
            lapse=find_lapse(comparison, likelihoods, person),
            log_odds_by_answers=float(evidence.without_tests[person]),
            log_odds=float(evidence.with_tests[person]),
            log_ratio_of_spread=float(evidence.from_spread[person]),
            tests=int(taken[person]),
            tests_failed=int(failed[person]),
        )
    return records


def _failure_of_others(records: dict[int, _Record], pool: dict[int, _Record]) -> dict[int, float]:
    """For each annotator, the share of tests that the rest of the pool failed, if it had any."""
    all_taken = sum(record.tests for record in pool.values())
    all_failed = sum(record.tests_failed for record in pool.values())
    shares = {}
    for annotator, record in records.items():
        taken, failed = all_taken, all_failed
        if annotator in pool:
            taken, failed = taken - record.tests, failed - record.tests_failed
        if taken:
            shares[annotator] = failed / taken
    return shares


def _judge(record: _Record, comparison: Comparison, standard: _Standard) -> Guesswork:
    reasons = []
    if standard.limits.min_kappa >= 0:  # A negative one turns the check off.
        reasons = (
            _by_all_the_work(record, comparison, standard)
            or _by_lapse(record.lapse, comparison, standard)
            or _by_tests_alone(record, comparison.answers.n_labels, standard)
        )
    return Guesswork(record.agreement, record.log_odds, standard.others_work, tuple(reasons))


def _by_all_the_work(record: _Record, comparison: Comparison, standard: _Standard) -> list[Reason]:
    early = max(1 - record.agreement.total / ENOUGH_ANSWERS, 0)
    needed = early * math.log(FIRST_ODDS) + (1 - early) * math.log(FINAL_ODDS)
    log_odds = record.log_odds
    if record.agreement.total < MIN_ANSWERS or log_odds < needed:
        return []
    reasons = _poor_agreement(Concern.GUESSING, comparison, record.units, log_odds, standard)
    if not reasons:
        return []
    # Whatever the conviction would not stand without is given too.
    if record.log_odds_by_answers < needed:
        reasons.append(_failed_tests(record, comparison.answers.n_labels, log_odds, standard))
    if log_odds - record.log_ratio_of_spread < needed:
        reasons += _even_spread(comparison, record.units)
    return reasons


def _by_lapse(lapse: Lapse | None, comparison: Comparison, standard: _Standard) -> list[Reason]:
    if lapse is None:
        return []
    concern = Concern.GUESSING_LATELY
    return _poor_agreement(concern, comparison, lapse.units, lapse.log_ratio, standard)


def _by_tests_alone(record: _Record, n_labels: int, standard: _Standard) -> list[Reason]:
    if_guessing = failure_by_guessing(n_labels)
    # Tests that the others often fail too are hard, and say that much less.
    if_working = max(if_guessing / 2, standard.usual_failure or 0)
    if if_working >= if_guessing or standard.limits.max_test_failure > if_guessing:
        return []
    passed = record.tests - record.tests_failed
    log_odds = record.tests_failed * math.log(if_guessing / if_working)
    log_odds += passed * math.log((1 - if_guessing) / (1 - if_working))
    if record.agreement.total:
        log_odds += min(record.log_odds_by_answers, 0)  # Good agreement is a defence.
    if log_odds < math.log(ODDS_ON_TESTS_ALONE):
        return []
    return [_failed_tests(record, n_labels, log_odds, standard)]


def _poor_agreement(
    concern: Concern, comparison: Comparison, units: slice, log_odds: float, standard: _Standard
) -> list[Reason]:
    """The reason, if the agreement in these units looks like guessing by itself.

    Its kappa must be nearer to a guesser's than to the usual one, and the answers that agree must
    be too few for the usual kappa, by an exact one-sided binomial test.
    """
    agreement, usual = comparison.agreement(units), standard.usual_kappa
    enough = max(usual / 2, standard.limits.min_kappa)
    if not standard.others_work or agreement.kappa is None or agreement.kappa >= enough:
        return []
    share_if_usual = usual + (1 - usual) * agreement.by_chance / agreement.total
    if bdtr(agreement.agreed, agreement.total, share_if_usual) >= SIGNIFICANCE:
        return []
    reason = replace(
        agreement_reason(concern, agreement),
        value=round(agreement.kappa, 2),
        usual=round(usual, 2),
        odds=stated_odds(log_odds),
        items=comparison.plainest_misses(units),
    )
    return [reason]


def _failed_tests(record: _Record, n_labels: int, log_odds: float, standard: _Standard) -> Reason:
    if_guessing = failure_by_guessing(n_labels)
    if_honest = if_guessing / 2 if standard.usual_failure is None else standard.usual_failure
    return Reason(
        Concern.GUESSING_ON_TESTS,
        count=record.tests_failed,
        total=record.tests,
        expected=round(record.tests * if_guessing, 1),
        usual=round(record.tests * if_honest, 1),
        odds=stated_odds(log_odds),
    )


def _even_spread(comparison: Comparison, units: slice) -> list[Reason]:
    """The reason, if they gave the group's commonest label clearly less often than the group."""
    pooled, own = comparison.answered.sum(axis=0), comparison.answered[units].sum(axis=0)
    count, total = int(own[pooled.argmax()]), int(own.sum())
    rate = float(pooled.max() / pooled.sum())
    if bdtr(count, total, rate) >= SIGNIFICANCE:
        return []
    return [Reason(Concern.EVEN_SPREAD, count=count, total=total, expected=round(total * rate, 1))]
