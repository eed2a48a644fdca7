import numpy as np
import pytest

from quality.stats.explanations import WORDINGS
from quality.stats.group import judge_group
from quality.stats.levels import Concern, Thresholds
from tests.quality.stats.crowds import Crowd, concerns, levels, reasons


@pytest.mark.parametrize("n_labels", [2, 5])
def test_clicker_is_low_quality_and_the_honest_are_proven(n_labels):
    crowd = Crowd(n_labels=n_labels)
    clicker = crowd.add(crowd.clicks())
    found = crowd.judge()
    assert (found[clicker].level, concerns(found[clicker])) == ("low_quality", ["guessing"])
    assert levels(found, crowd.honest, "proven") == {True}


def test_reason_gives_agreement_beside_what_guessing_would():
    crowd = Crowd(accuracy=1)
    # Right on exactly half of each class.
    answers = np.zeros_like(crowd.truth)
    answers[np.argsort(crowd.truth)[::2]] = 1
    guesser, agreed = crowd.add(answers), (answers == crowd.truth).sum()
    found = crowd.judge()[guesser]
    assert reasons(found) == [
        f"agreed with the consensus on only {agreed} of 200 pairs; guessing would give about 100; "
        "that is a kappa of -0.01, where those who work have 1.00, and the odds of guessing are at "
        "least 100,000 to 1"
    ]


def test_good_annotators_among_spammers_keep_their_level():
    crowd = Crowd(honest=3, accuracy=0.88, items=300)
    spammers = [crowd.add(crowd.clicks()) for _ in range(20)]
    found = crowd.judge()
    assert levels(found, crowd.honest) == {"reliable"}
    assert levels(found, crowd.honest, "paper_level") == {"low_quality"}
    assert levels(found, spammers) == {"low_quality"}


def test_too_little_overlap_for_a_kappa_is_judged_against_the_consensus():
    crowd = Crowd(honest=3, accuracy=0.88)
    clicker = crowd.add(crowd.clicks())
    found = crowd.judge()
    assert found[clicker].measures.kappa is None
    assert (found[clicker].level, found[clicker].paper_level) == ("low_quality", "reliable")
    assert found[clicker].measures.consensus_kappa < 0.15 < 0.5 < found[0].measures.consensus_kappa


def test_a_few_poor_answers_are_not_enough():
    crowd = Crowd()
    unlucky = crowd.add(np.append(crowd.truth[:4], 1 - crowd.truth[4:8]))
    assert concerns(crowd.judge()[unlucky]) == ["few_units", "in_doubt"]


def test_of_two_who_disagree_neither_is_blamed():
    crowd = Crowd(honest=1)
    crowd.add(crowd.clicks())
    assert levels(crowd.judge(), [0, 1]) == {"pending"}


@pytest.mark.parametrize(("answer", "concern"), [(0, "rarely_accepts"), (1, "rarely_rejects")])
def test_constant_answers_are_unreliable_where_a_label_is_positive(answer, concern):
    crowd = Crowd()
    constant = crowd.add([answer] * 200)
    found = crowd.judge()[constant]
    assert (found.level, concerns(found)) == ("unreliable", [concern, "guessing"])
    assert crowd.judge(has_positive=False)[constant].level == "low_quality"


def test_low_accept_rate_is_no_fault_where_mentions_are_rare():
    crowd = Crowd(accuracy=0.997, positive=0.02, items=600)
    found = crowd.judge()
    assert levels(found, crowd.honest) == {"reliable"}
    assert levels(found, crowd.honest, "paper_level") == {"unreliable"}


@pytest.mark.parametrize(
    ("seconds", "level", "by_paper"),
    [
        ([10] * 9 + [3_600], "unreliable", "reliable"),
        ([50, 55, 65, 70, 52], "reliable", "unreliable"),
        ([50], "unreliable", "unreliable"),
        ([np.nan], "reliable", "reliable"),
    ],
    ids=["an idle hour", "near the limit", "always under", "untimed"],
)
def test_time_goes_by_the_median_and_needs_support(seconds, level, by_paper):
    crowd = Crowd()
    annotator = crowd.add(crowd.work(0.85), seconds=seconds)
    found = crowd.judge()[annotator]
    assert (found.level, found.paper_level) == (level, by_paper)


@pytest.mark.parametrize(
    ("failed", "passed", "level"), [(2, 1, "reliable"), (16, 4, "low_quality")]
)
def test_failed_tests_convict_only_in_numbers(failed, passed, level):
    crowd = Crowd()
    annotator = crowd.add(crowd.work(0.85), failed=failed, passed=passed)
    found = crowd.judge()[annotator]
    assert (found.level, found.paper_level) == (level, "low_quality")
    assert found.level_without_tests == found.paper_level_without_tests == "reliable"
    assert any(f"failed {failed} of {failed + passed} tests" in text for text in reasons(found))


def test_passing_tests_does_not_excuse_guessing():
    crowd = Crowd()
    gamer = crowd.add(crowd.clicks(), passed=30)
    assert crowd.judge()[gamer].level == "low_quality"


def test_turning_bad_shows_before_the_totals_do():
    crowd = Crowd(items=600)
    turned = crowd.add(np.append(crowd.work(0.9)[:500], crowd.clicks()[500:]))
    found = crowd.judge()[turned]
    assert (found.level, found.paper_level) == ("low_quality", "reliable")
    assert concerns(found) == ["guessing_lately"]


def test_pending_until_enough_units_with_the_evidence_shown():
    crowd = Crowd()
    speeder = crowd.add(crowd.work(0.85)[:40], seconds=5)
    found = crowd.judge()[speeder]
    assert (found.level, concerns(found)) == ("pending", ["few_units", "rushing"])


def test_single_judgment_has_nothing_to_be_compared_with():
    found = Crowd(honest=1, items=5).judge()[0]
    assert (found.level, concerns(found)) == ("pending", ["few_units", "not_compared"])


@pytest.mark.parametrize(("answers", "level"), [(9, "pending"), (20, "reliable")])
def test_reliable_needs_enough_answers_however_good_they_are(answers, level):
    crowd = Crowd(n_labels=5, positive=0.8)
    newcomer = crowd.add(crowd.truth[:answers])
    found = judge_group(crowd.group_work(), Thresholds(), min_peers=5, overlap=20)[newcomer]
    assert (found.level, found.proven) == (level, level == "reliable")
    assert found.paper_level != "pending"


def test_work_that_nobody_else_has_judged_stays_pending_whatever_the_tests():
    crowd = Crowd(honest=0)
    loner = crowd.add(crowd.truth, passed=40)
    found = crowd.judge()[loner]
    assert (found.level, concerns(found)) == ("pending", ["not_compared", "test_record"])


def test_every_concern_has_its_words():
    assert set(WORDINGS) == set(Concern)
