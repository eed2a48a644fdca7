"""The replay from which the docs take the cost of adaptive quotas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from aggregation.rules.auto import auto
from aggregation.rules.majority import majority
from benchmarks.adaptive_speeches import (
    Replay,
    adaptive_replay,
    read_pairs,
    shuffled,
    with_new_annotators_for_each_speech,
)
from tests.support.programs import require_data


def shuffle_of(*speeches):
    """Each speech lists how many of ten people found each of its claims mentioned."""
    rows = [(number, count) for number, counts in enumerate(speeches) for count in counts]
    return shuffled(pd.DataFrame(rows, columns=["speech_id", "mentioned"]), seed=0)


def test_speech_is_left_out_if_any_of_its_pairs_lacks_ten_votes(tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text(
        "speech_id,explicit,implicit,no_mention\nshort,5,5,0\nshort,1,2,4\nfull,3,5,2\nfull,0,0,10\n"
    )
    assert read_pairs(path).to_numpy().tolist() == [["full", 8], ["full", 0]]


def test_shuffle_keeps_the_votes_of_each_pair_and_orders_each_pair_anew():
    assert shuffle_of([0, 3], [10]).answers.sum(axis=1).tolist() == [0, 3, 10]
    assert len(np.unique(shuffle_of([5] * 10).answers, axis=0)) > 1


def test_fixed_quota_pays_for_whole_units():
    replay = Replay(shuffle_of([0], [0] * 18, [0] * 19), quota=5)
    assert replay.paid_units.tolist() == [5, 5, 10]
    assert replay.cost() == pytest.approx(5 / 7)


def test_label_is_scored_against_the_last_three_votes_and_a_tie_is_half_right():
    rows = ["1111000" + "110", "1111000" + "100", "1000000" + "001"]
    answers = np.array([[int(vote) for vote in row] for row in rows])
    shuffle = replace(shuffle_of([6, 5, 2]), answers=answers)
    assert Replay(shuffle, quota=7).agreement(majority) == pytest.approx(2 / 3)
    assert Replay(shuffle, quota=2).agreement(majority) == pytest.approx(1.5 / 3)
    with pytest.raises(ValueError, match="Held-out"):
        Replay(shuffle, quota=8).agreement(majority)


def test_clear_speech_stops_at_two_judgments_and_a_contested_one_at_the_cap():
    replay = adaptive_replay(shuffle_of([0, 10] * 8, [5] * 16), most_judgments=7)
    assert replay.paid_units.tolist() == [2, 7]
    assert replay.n_votes.tolist() == [2] * 16 + [7] * 16


def test_long_speech_pays_for_one_unit_a_round_if_its_doubtful_pairs_fit_in_one():
    replay = adaptive_replay(shuffle_of([0, 10] * 8, [0, 10] * 5 + [5] * 12), most_judgments=3)
    assert replay.paid_units.tolist() == [2, 2 * 2 + 1]
    is_split = replay.shuffle.answers[:, 0] != replay.shuffle.answers[:, 1]
    assert set(replay.n_votes[is_split]) == {3}
    assert (replay.n_votes == 3).sum() == 18


def test_held_out_votes_change_nothing_that_is_bought():
    shuffle = shuffle_of([0, 10, 9, 1] * 4, range(11), [2, 8] * 10)
    answers = shuffle.answers.copy()
    answers[:, 7:] = 1 - answers[:, 7:]
    replay = adaptive_replay(shuffle, most_judgments=7)
    flipped = adaptive_replay(replace(shuffle, answers=answers), most_judgments=7)
    assert flipped.n_votes.tolist() == replay.n_votes.tolist()
    assert flipped.agreement(auto) == pytest.approx(1 - replay.agreement(auto))


def test_speeches_share_their_annotators_unless_each_is_given_new_ones():
    shuffle = shuffle_of([0, 10], [5], [5])
    assert Replay(shuffle, quota=2).votes().n_annotators == 2
    assert Replay(with_new_annotators_for_each_speech(shuffle), quota=2).votes().n_annotators == 6


def test_real_speeches_match_a_majority_of_seven_for_about_four_fifths_of_the_cost():
    shuffle = shuffled(read_pairs(require_data("debates/votes.csv")), seed=0)
    fixed, adaptive = Replay(shuffle, quota=7), adaptive_replay(shuffle, most_judgments=7)
    assert len(shuffle.speeches) == 175
    assert adaptive.agreement(auto) == pytest.approx(fixed.agreement(majority), abs=0.005)
    assert adaptive.cost() == pytest.approx(0.82, abs=0.02)
