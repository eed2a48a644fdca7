import numpy as np
import pytest

from labeljury.simulation.perception import Perception, draw_signals, noise_for
from quality.stats.matches import Match
from quality.stats.shared_mistakes import SharedMistakes
from tests.quality.stats.crowds import Crowd, concerns, levels


def wrong_on(crowd, items):
    return crowd.truth ^ np.isin(np.arange(len(crowd.truth)), items)


def suspicion(finding):
    [reason] = [why for why in finding.reasons if why.concern == "suspected_copying"]
    return reason


@pytest.mark.parametrize(
    ("items", "ones", "others", "figures"),
    [(60, range(3), range(3), (3, 3)), (90, range(7), range(1, 8), (6, 7))],
    ids=["3 of 3", "6 of 7"],
)
def test_a_handful_of_shared_mistakes_is_suspicion(items, ones, others, figures):
    crowd = Crowd(accuracy=0.9, items=items)
    one, other = crowd.add(wrong_on(crowd, ones)), crowd.add(wrong_on(crowd, others))
    found = crowd.judge()
    assert {n: (*f.alike,) for n, f in found.items() if f.suspected} == {
        one: (other,),
        other: (one,),
    }
    assert (levels(found, found), levels(found, found, "ring")) == ({"reliable"}, {None})
    reason = suspicion(found[one])
    assert (reason.count, reason.total) == figures
    assert set(reason.items) == set(ones) & set(others)


def test_eleven_of_eleven_where_seven_are_expected_is_suspicion():
    # The three others are split on these items, so the pair may well be right.
    crowd = Crowd(honest=3, accuracy=0.9, seed=263)
    pair = [crowd.add(wrong_on(crowd, range(7))) for _ in range(2)]
    found = crowd.judge()
    reason = suspicion(found[pair[0]])
    assert (reason.count, reason.total, round(reason.expected)) == (11, 11, 7)
    assert (levels(found, pair), levels(found, pair, "suspected")) == ({"reliable"}, {True})


@pytest.mark.parametrize(
    ("repeated", "total", "expected", "convicts"),
    [
        (3, 3, 0.1, False),
        (6, 7, 0.3, False),
        (11, 11, 7, False),
        (19, 40, 18, False),
        (126, 131, 114, False),
        (30, 80, 20, False),
        (31, 33, 9, True),
    ],
)
def test_no_odds_convict_on_mistakes_that_would_not_persuade(repeated, total, expected, convicts):
    mistakes = SharedMistakes(total, repeated, expected, expected, items=())
    rows = np.arange(500)
    assert Match(0, 1, (rows, rows), log_odds=100, mistakes=mistakes).convicts == convicts


def test_suspicion_becomes_conviction_as_the_evidence_mounts():
    def judged(items):
        crowd = Crowd()
        copier = crowd.add(crowd.answers[0][:items])
        return crowd.judge()[copier]

    early, late = judged(40), judged(200)
    assert (early.suspected, (*early.alike,), early.ring) == (True, (0,), None)
    assert (late.suspected, (*late.alike,), late.level) == (False, (0,), "unreliable")


def test_signs_of_pasting_are_suspicion_with_nobody_to_keep_apart():
    crowd = Crowd(accuracy=0.9, items=60)
    model = wrong_on(crowd, range(5))
    paster = crowd.add(model)
    found = crowd.judge(references=[model])[paster]
    assert (found.level, found.suspected, found.alike) == ("reliable", True, {})
    assert concerns(found) == ["suspected_pasting", "agrees"]


def test_two_who_nearly_always_give_one_answer_are_never_convicted_of_copying():
    crowd = Crowd(positive=0.5, items=300)
    pair = [crowd.add((crowd.rng.random(300) < 0.02).astype(int)) for _ in range(2)]
    found = crowd.judge(has_positive=False)
    assert levels(found, pair) == {"low_quality"}
    assert (levels(found, pair, "suspected"), levels(found, pair, "ring")) == ({True}, {None})


def test_good_annotators_who_find_the_same_items_hard_are_seldom_kept_apart():
    def kept_apart(seed):
        crowd = Crowd(honest=0, seed=seed)
        signals = draw_signals(crowd.rng, 200)
        team = Perception(noise_for(crowd.rng.uniform(0.84, 0.98, 5)), lean=np.zeros(5))
        for member in range(5):
            crowd.add(team.says_positive(crowd.rng, np.full(len(signals), member), signals))
        return sum(bool(found.alike) for found in crowd.judge().values())

    assert sum(map(kept_apart, range(60))) <= 0.03 * 5 * 60
