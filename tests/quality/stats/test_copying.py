import re
from dataclasses import replace

import numpy as np
import pytest

from labeljury.simulation.perception import Perception, draw_signals, noise_for
from quality.stats.group_figures import group_figures
from tests.quality.stats.crowds import Crowd, judge, levels, reasons


@pytest.mark.parametrize("n_labels", [2, 4])
@pytest.mark.parametrize("rate", [1, 0.95, 0.85])
def test_copier_and_source_form_a_ring_and_nobody_else_is_touched(rate, n_labels):
    crowd = Crowd(n_labels=n_labels, items=400)
    copier = crowd.add(crowd.copy(crowd.answers[0], rate))
    found = crowd.judge()
    assert {n: f.ring for n, f in found.items() if f.ring} == {0: 1, copier: 1}
    assert levels(found, [0, copier]) == {"unreliable"}
    assert levels(found, crowd.honest[1:]) == {"reliable"}


def test_the_paper_misses_a_loose_copier():
    crowd = Crowd()
    copier = crowd.add(crowd.copy(crowd.answers[0], 0.8))
    found = crowd.judge()[copier]
    assert (found.level, found.paper_level) == ("unreliable", "reliable")


def test_reason_counts_the_mistakes_that_were_repeated():
    crowd = Crowd(accuracy=1)
    source, copy = crowd.truth.copy(), crowd.truth.copy()
    source[:33] ^= 1
    copy[:31] ^= 1
    source, copier = crowd.add(source), crowd.add(copy)
    [reason] = reasons(crowd.judge()[copier])
    words, expected, odds = re.fullmatch(
        r"(.*); independent work would share about (\d+) of those, and (.*)", reason
    ).groups()
    assert words == (
        f"gave the same answer as #{source} on 198 of 200 shared pairs, including 31 of the 31 "
        "where the more accurate of the two went against the consensus of the rest"
    )
    # Someone who errs on 33 of 200 would hit about 5 of any 31.
    assert 4 <= int(expected) <= 7
    assert odds == "the odds of copying are at least 1,000,000 to 1"


@pytest.mark.parametrize("accuracy", [0.98, 1])
@pytest.mark.parametrize("others", [0, 7])
def test_excellent_annotators_are_not_taken_for_copiers(accuracy, others):
    crowd = Crowd(honest=others)
    best = [crowd.add(crowd.work(accuracy)) for _ in range(4)]
    found = crowd.judge()
    assert levels(found, best) == {"reliable"}
    assert "unreliable" in levels(found, best, "paper_level")


def test_two_perfect_annotators_in_a_weak_crowd_are_not_a_ring():
    for seed in range(5):
        crowd = Crowd(honest=6, accuracy=0.7, items=400, seed=seed)
        best = [crowd.add(crowd.truth), crowd.add(crowd.truth)]
        assert levels(crowd.judge(), best) == {"reliable"}


@pytest.mark.parametrize("n_clickers", [1, 4])
@pytest.mark.parametrize("accuracy", [0.98, 1])
def test_on_an_easy_task_clickers_do_not_become_the_consensus(accuracy, n_clickers):
    crowd = Crowd(accuracy=accuracy)
    clickers = [crowd.add(crowd.clicks()) for _ in range(n_clickers)]
    found = crowd.judge()
    assert (levels(found, crowd.honest), levels(found, clickers)) == ({"reliable"}, {"low_quality"})


def test_erring_together_on_hard_items_is_not_copying():
    crowd = Crowd(honest=0)
    hard = np.arange(len(crowd.truth)) < 30
    team = [crowd.add(np.where(hard, crowd.work(0.35), crowd.work(0.97))) for _ in range(8)]
    assert levels(crowd.judge(), team) == {"reliable"}


def test_small_teams_of_good_annotators_seldom_hold_a_false_ring():
    def holds_a_ring(seed):
        crowd = Crowd(honest=0, seed=seed)
        signals = draw_signals(crowd.rng, 160)
        team = Perception(noise_for(crowd.rng.uniform(0.84, 0.94, 6)), lean=np.zeros(6))
        for member in range(6):
            crowd.add(team.says_positive(crowd.rng, np.full(len(signals), member), signals))
        return any(found.ring for found in crowd.judge().values())

    assert sum(map(holds_a_ring, range(100))) <= 1


def test_rings_are_told_apart_and_cannot_outvote_the_honest():
    crowd = Crowd(honest=5, accuracy=0.88)
    sheets = [crowd.work(0.7), crowd.work(0.7)]
    large = [crowd.add(crowd.copy(sheets[0])) for _ in range(10)]
    small = [crowd.add(crowd.copy(sheets[1])) for _ in range(2)]
    found = crowd.judge()
    assert [levels(found, group, "ring") for group in (crowd.honest, large, small)] == [
        {None},
        {1},
        {2},
    ]
    assert levels(found, crowd.honest) == {"reliable"}
    assert levels(found, large + small) == {"unreliable"}


def test_source_whose_work_is_mostly_their_own_is_spared():
    crowd = Crowd(items=600)
    copier = crowd.add(crowd.answers[0][:120])
    found = crowd.judge()
    assert (found[0].level, found[copier].level) == ("reliable", "unreliable")
    assert found[0].ring == found[copier].ring == 1
    assert reasons(found[0])[1].startswith(f"seems to have been copied by #{copier}")


def test_a_few_identical_answers_convict_no_one():
    crowd = Crowd(accuracy=0.95, n_labels=4)
    wrong = (crowd.truth[:12] + 1) % 4
    pair = [crowd.add(wrong), crowd.add(wrong)]
    assert levels(crowd.judge(), pair, "ring") == {None}


@pytest.mark.parametrize("own_work", [40, 300])
def test_one_matching_page_raises_suspicion_and_convicts_no_one(own_work):
    crowd = Crowd(accuracy=0.95, n_labels=4, items=18 + 2 * 500)
    pair = [crowd.add(np.append((crowd.truth[:18] + 1) % 4, crowd.work(0.9)[18:])) for _ in "ab"]
    work = crowd.group_work()
    annotator, item = work.answers["annotator"], work.answers["item"]
    own = (item % 2 == annotator % 2) & (item < 4 * own_work)
    found = judge(replace(work, answers=work.answers[~annotator.isin(pair) | (item < 18) | own]))
    assert (levels(found, pair, "ring"), levels(found, pair, "suspected")) == ({None}, {True})


def test_two_who_agree_against_a_single_other_are_not_a_ring():
    crowd = Crowd(honest=2, accuracy=0.75)
    crowd.add(crowd.answers[0])
    assert [found.alike for found in crowd.judge().values()] == [{}] * 3


def test_shared_address_alone_convicts_no_one():
    found = Crowd().judge(sharers={0: [1], 1: [0]})[0]
    assert (found.level, found.paper_level) == ("reliable", "unreliable")
    assert reasons(found)[-1] == "shared IP address with #1, which alone convicts no one"


def test_shared_payee_is_remarked_on_and_is_no_shared_address():
    found = Crowd().judge(payees={0: [1], 1: [0]})[0]
    assert (found.level, found.paper_level, found.suspected) == ("reliable", "reliable", False)
    assert found.measures.shared_ip is None
    assert reasons(found)[-1] == "gave the same PayPal address as #1, which alone convicts no one"


def test_shared_address_or_payee_lowers_the_evidence_needed():
    apart = at_one_address = with_one_payee = 0
    for seed in range(12):
        crowd = Crowd(honest=15, items=40, seed=seed)
        copier = crowd.add(crowd.copy(crowd.answers[0], 0.9))
        each_other = {0: [copier], copier: [0]}
        apart += 0 in crowd.judge()[copier].alike
        at_one_address += 0 in crowd.judge(sharers=each_other)[copier].alike
        with_one_payee += 0 in crowd.judge(payees=each_other)[copier].alike
    assert with_one_payee == at_one_address > apart


@pytest.mark.parametrize("n_pasters", [1, 6])
def test_pasting_from_a_reference_is_caught(n_pasters):
    crowd = Crowd()
    model = crowd.work(0.8)
    pasters = [crowd.add(crowd.copy(model)) for _ in range(n_pasters)]
    found = crowd.judge(references=[model])
    assert set(found) == {*crowd.honest, *pasters}
    assert (levels(found, pasters), levels(found, crowd.honest)) == ({"unreliable"}, {"reliable"})
    for paster in pasters:
        assert any("as the language model #-1" in reason for reason in reasons(found[paster]))


def test_reference_neither_votes_nor_enters_agreement():
    crowd = Crowd()
    plain, with_models = crowd.group_work(), crowd.group_work(references=[1 - crowd.truth] * 5)
    assert judge(with_models) == judge(plain)
    figures = [group_figures(work, min_peers=5, overlap=20) for work in (plain, with_models)]
    assert figures[0] == figures[1]


def test_agreeing_with_a_model_that_is_right_is_not_pasting():
    crowd = Crowd()
    careful = crowd.add(crowd.work(0.99))
    assert crowd.judge(references=[crowd.work(0.99)])[careful].level == "reliable"


def test_row_order_changes_nothing():
    crowd = Crowd()
    crowd.add(crowd.copy(crowd.answers[0]))
    crowd.add(crowd.clicks(), failed=5, passed=4, seconds=[10.1, 70.7, 33.3])
    work = crowd.group_work(references=[crowd.answers[3]])
    frames = ("judgments", "answers", "tests", "references")
    shuffled = {name: getattr(work, name).sample(frac=1, random_state=0) for name in frames}
    assert judge(replace(work, **shuffled)) == judge(work)
