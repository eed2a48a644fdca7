from dataclasses import replace

import numpy as np
import pytest

from quality.stats.group import judge_group
from quality.stats.levels import Thresholds
from tests.quality.stats.crowds import Crowd, concerns, judge, reasons

DEFAULTS = Thresholds()


def loner(*, failed, passed, limits=DEFAULTS, others_fail=2):
    """The finding on someone whose answers nobody else has judged. The others took 20 tests."""
    crowd = Crowd(honest=0)
    for _ in range(4):
        crowd.add(crowd.work(0.85), failed=others_fail, passed=20 - others_fail)
    annotator = crowd.add(crowd.clicks(), failed=failed, passed=passed)
    work = crowd.group_work()
    work.answers.loc[work.answers["annotator"] == annotator, "item"] += 1_000
    return judge_group(work, limits, min_peers=5, overlap=20)[annotator]


def test_failing_half_of_many_tests_convicts_someone_who_cannot_be_compared():
    found = loner(failed=15, passed=15)
    assert (found.level, found.level_without_tests) == ("low_quality", "pending")
    assert reasons(found) == [
        "failed 15 of 30 tests, where guessing would fail about 15 and honest work about 3; with "
        "these, the odds of guessing are at least 70 to 1"
    ]


def test_guesser_is_stopped_in_about_twelve_units_and_a_weak_worker_hardly_ever():
    # For each number of units, this is the fewest failures that convict.
    fewest, failed = [], 0
    for units in range(1, 41):
        while failed <= 2 * units:
            if loner(failed=failed, passed=2 * units - failed).level == "low_quality":
                break
            failed += 1
        fewest.append(failed)

    def stopped_by_each_unit(failure):
        failures = np.random.default_rng(0).binomial(2, failure, (20_000, 40)).cumsum(axis=1)
        return np.logical_or.accumulate(failures >= fewest, axis=1).mean(axis=0)

    assert stopped_by_each_unit(0.5)[11] >= 0.5
    assert stopped_by_each_unit(0.25)[-1] < 0.015


def test_tests_that_the_others_fail_nearly_as_often_convict_no_one():
    assert loner(failed=15, passed=15, others_fail=9).level == "pending"


@pytest.mark.parametrize("limits", [Thresholds(max_test_failure=0.7), Thresholds(min_kappa=-1)])
def test_project_that_allows_it_convicts_no_one_on_tests_alone(limits):
    assert loner(failed=15, passed=15, limits=limits).level == "pending"


def test_good_agreement_outweighs_failing_half_of_the_tests():
    crowd = Crowd()
    annotator = crowd.add(crowd.work(0.85), failed=15, passed=15)
    assert crowd.judge()[annotator].level == "reliable"


def test_passed_tests_never_add_to_the_odds_of_guessing():
    def odds(passed):
        crowd = Crowd()
        clicker = crowd.add(crowd.clicks()[:100], passed=passed)
        return crowd.judge()[clicker].reasons[0].odds

    assert 0 < odds(20) < odds(0)


def test_tests_that_tip_a_conviction_are_named_unless_they_are_among_the_answers():
    crowd = Crowd()
    clicker = crowd.add(crowd.clicks()[:45], failed=8, passed=4)
    work = crowd.group_work()
    found = judge(work)[clicker]
    assert (found.level, found.level_without_tests) == ("low_quality", "pending")
    assert concerns(found)[:2] == ["guessing", "guessing_on_tests"]

    assert judge(replace(work, tests=work.tests.assign(is_vote=False)))[clicker] == found
    as_votes = judge(replace(work, tests=work.tests.assign(is_vote=True)))[clicker]
    assert (as_votes.level, as_votes.measures.tests_failed) == ("pending", 8)
