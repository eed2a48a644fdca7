import random
from itertools import combinations
from statistics import mean

import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.task.shipped import CLAIMS as PAPER
from labeljury.simulation.annotator import Kind, Setting
from labeljury.simulation.crowd import draw_crowd
from labeljury.simulation.truth import Claim, Truth

CLAIMS = [Claim("s1", f"c{number}") for number in range(1500)]
SIGNALS = [Truth(seed=1).signal(PAPER, claim) for claim in CLAIMS]
WORK = Setting(is_test_question=False, is_in_channel=False, has_read_speech=False)


def answers(annotator, setting=WORK):
    chance = random.Random(annotator.name)
    return [
        annotator.answer(claim, signal, setting, chance) != "no_mention"
        for claim, signal in zip(CLAIMS, SIGNALS, strict=True)
    ]


def agreement(one, other):
    return mean(a == b for a, b in zip(one, other, strict=True))


def cheats(kind):
    return [one for one in draw_crowd(size=10, bad_share=1, seed=1) if one.kind == kind]


def test_honest_crowd_resembles_the_papers_channel():
    crowd = [answers(annotator) for annotator in draw_crowd(size=12, bad_share=0, seed=1)]
    kappas = [cohen_kappa_score(*pair) for pair in combinations(crowd, 2)]
    assert mean(kappas) == pytest.approx(0.45, abs=0.05)
    assert mean(signal.value > 0 for signal in SIGNALS) == pytest.approx(0.25, abs=0.03)


@pytest.mark.parametrize(
    ("kind", "trying", "not_trying"),
    [
        (Kind.GAMER, Setting(True, False, False), WORK),
        (Kind.TURNCOAT, WORK, Setting(False, True, False)),
    ],
)
def test_some_cheats_try_only_when_it_pays(kind, trying, not_trying):
    truth, cheat = [signal.value > 0 for signal in SIGNALS], cheats(kind)[0]
    assert agreement(answers(cheat, trying), truth) > 0.85
    assert agreement(answers(cheat, not_trying), truth) < 0.55


def test_ring_agrees_with_itself_more_than_with_the_truth():
    first, second, _ = map(answers, cheats(Kind.RING))
    assert agreement(first, second) > 0.9
    assert agreement(first, [signal.value > 0 for signal in SIGNALS]) < 0.75
