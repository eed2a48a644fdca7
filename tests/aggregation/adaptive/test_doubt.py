import pytest

from aggregation.adaptive.doubt import doubt
from aggregation.adaptive.rounds import DEFAULT_THRESHOLD
from aggregation.rules.auto import auto
from aggregation.rules.majority import majority
from aggregation.rules.votes import leaders
from benchmarks.adaptive_campaigns import adaptive_campaign, fixed_campaign, simulated_crowd
from tests.aggregation.rules.elections import election


def test_doubt_falls_as_votes_agree():
    split, one, two, four = doubt(election("1..01", "0..01", ".0001", "..001"))[:4]
    assert split > one > two > four > 0


def test_first_unit_of_a_project_already_tells_agreement_from_a_split():
    doubts = doubt(election("0000000000011101", "0000000000011110"))
    assert doubts[:14].max() < DEFAULT_THRESHOLD < 0.3 < doubts[14:].min()


def test_known_answer_has_no_doubt_and_an_item_without_votes_is_a_toss_up():
    assert doubt(election("0..", "0..", known="10.")).tolist() == [0, 0, 0.5]
    assert doubt(election("..", known="1.")).tolist() == [0, 0.5]
    assert doubt(election("")).tolist() == []


def test_agreement_between_annotators_who_fail_tests_settles_less():
    right = "1100" * 5
    careful, careless = [f"{right}0."] * 2, ["1010" * 5 + ".0", "0101" * 5 + ".0"]
    by_careful, by_careless = doubt(election(*careful, *careless, known=f"{right}.."))[-2:]
    assert by_careful < DEFAULT_THRESHOLD < by_careless


def test_doubt_among_several_labels_falls_as_votes_agree():
    agreed = "01234" * 4
    votes = election(f"{agreed}01.", f"{agreed}11.", f"{agreed}22.", n_labels=5)
    *unanimous, scattered, two_of_three, unasked = doubt(votes)
    assert max(unanimous) < DEFAULT_THRESHOLD < two_of_three < scattered < unasked == 0.8


@pytest.mark.parametrize(("n_speeches", "quota"), [(5, 2), (100, 2), (100, 5)])
def test_doubts_add_up_to_about_the_number_of_wrong_labels(n_speeches, quota):
    expected = wrong = 0
    for seed in range(100 // n_speeches):
        crowd = simulated_crowd(seed=seed, n_speeches=n_speeches, n_claims=16)
        votes, number = fixed_campaign(crowd, quota).votes()
        expected += doubt(votes)[number].sum()
        wrong += (leaders(auto(votes))[number, 1] != crowd.truth[:, :16]).sum()
    assert expected == pytest.approx(wrong, rel=0.3)


def test_small_simulated_campaign_matches_seven_judgments_for_much_less():
    crowd = simulated_crowd(seed=0, n_speeches=40, n_claims=66)
    fixed, adaptive = fixed_campaign(crowd, 7), adaptive_campaign(crowd, DEFAULT_THRESHOLD)
    assert adaptive.accuracy(auto) >= fixed.accuracy(majority)
    assert adaptive.paid_units < 0.6 * fixed.paid_units
