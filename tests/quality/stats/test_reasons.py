"""A reason must persuade the person who acts on it."""

import json
from collections import Counter
from dataclasses import asdict

import numpy as np
import pytest
from scipy.stats import binom

from quality.stats.explanations import explain
from quality.stats.levels import Reason
from tests.quality.stats.crowds import Crowd

WITH_ITEMS = ("copying", "pasting", "guessing", "guessing_lately")


def crowd_with_cheats(seed):
    """It varies in size and skill, so that some convictions are close calls."""
    rng = np.random.default_rng(seed)
    items = int(rng.choice([60, 100, 160, 400]))
    crowd = Crowd(accuracy=rng.uniform(0.78, 0.92), items=items, n_labels=2 + seed % 2, seed=seed)
    crowd.add(crowd.work(0.85), failed=2, passed=18)
    model = crowd.work(0.75)
    crowd.add(crowd.copy(crowd.answers[0], rng.uniform(0.75, 1)))
    crowd.add(crowd.copy(model))
    crowd.add(crowd.clicks())
    crowd.add(crowd.clicks()[:42], failed=9, passed=5)
    crowd.add(np.append(crowd.work(0.95)[: items * 2 // 3], crowd.clicks()[items * 2 // 3 :]))
    return crowd, model


@pytest.fixture(scope="module")
def stated():
    """Each reason of each annotator who is set aside, with their crowd and their answers."""
    found = []
    for seed in range(40):
        crowd, model = crowd_with_cheats(seed)
        for annotator, finding in crowd.judge(references=[model]).items():
            if finding.level in ("low_quality", "unreliable"):
                found += [(why, crowd, crowd.answers[annotator]) for why in finding.reasons]
    return found


def test_the_figures_of_every_conviction_are_far_from_those_of_honest_work(stated):
    for why, _, _ in stated:
        if why.concern in ("copying", "pasting"):
            assert why.count >= max(why.expected + 10, 1.5 * why.expected) - 0.1
            assert binom.sf(why.count - 1, why.total, why.expected / why.total) < 0.002
            assert why.identical >= 0.75 * why.shared
            assert why.odds >= 10_000
        elif why.concern in ("guessing", "guessing_lately"):
            assert why.value <= why.usual / 2
            if_working = why.expected + why.usual * (why.total - why.expected)
            assert binom.cdf(why.count, why.total, if_working / why.total) < 0.02
        elif why.concern == "guessing_on_tests":
            assert why.count >= 2 * why.usual
        elif why.concern == "even_spread":
            assert binom.cdf(why.count, why.total, why.expected / why.total) < 0.02
    seen = Counter(why.concern for why, _, _ in stated)
    for concern in (*WITH_ITEMS, "guessing_on_tests", "even_spread"):
        assert seen[concern] >= 3, concern


def test_the_items_of_a_reason_are_mostly_true_mistakes_and_the_first_most_surely(stated):
    first, every = [], []
    for why, crowd, answers in stated:
        if why.concern in WITH_ITEMS:
            assert 0 < len(why.items) == len(set(why.items)) <= 12
            are_wrong = [answers[item] != crowd.truth[item] for item in why.items]
            first.append(are_wrong[0])
            every += are_wrong
    assert np.mean(first) >= np.mean(every) > 0.95


def test_the_items_of_a_lapse_are_from_the_latest_units(stated):
    lapses = [(why, answers) for why, _, answers in stated if why.concern == "guessing_lately"]
    assert lapses
    assert all(min(why.items) >= len(answers) - why.total for why, answers in lapses)


def test_reason_reads_the_same_after_it_is_stored(stated):
    names = {number: f"#{number}" for number in range(-1, 20)}
    for why, _, _ in stated:
        stored = json.loads(json.dumps(asdict(why), allow_nan=False))
        assert explain(Reason(**stored), names) == explain(why, names)


@pytest.mark.parametrize(
    ("concern", "words"),
    [
        ("copying", "gave the same answer as ana on 31 of the 33 pairs where ana went against"),
        ("pasting", "gave the same answer as the language model ana on 31 of the 33 pairs where"),
        ("copied", "seems to have been copied by ana, who repeated 31 of their 33 answers"),
        ("guessing", "agreed with the consensus on only 31 of 33 pairs"),
        ("guessing_lately", "in the latest units, agreed with the consensus on only 31 of 33"),
    ],
)
def test_reason_from_an_earlier_release_states_only_the_figures_that_it_has(concern, words):
    stored = {"concern": concern, "others": [1], "count": 31, "total": 33, "expected": 9.0}
    worded = explain(Reason(value=0, threshold=0, **stored), {1: "ana"})
    assert worded.startswith(words)
    assert "0" not in worded
