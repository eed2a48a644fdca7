from collections import Counter

import pytest
from django.utils import timezone
from scipy.stats import binomtest, hypergeom

from aggregation.adjudication import spot_checks
from aggregation.adjudication.accuracy import Accuracy, on_exact_labels
from aggregation.adjudication.queue import queue_of
from annotation import world
from annotation.errors import ConflictError, InputError
from annotation.task.shipped import CLAIMS


def draw(bench, size=4):
    return spot_checks.draw_spot_check(project=bench.project, size=size, actor=bench.admin)


def answer_next(bench, answers):
    sampled = spot_checks.next_sampled(project=bench.project, account=bench.eve)
    answer = answers[sampled.pair.claim_key]
    spot_checks.answer_sampled(sampled=sampled, answer=answer, author=bench.eve)
    return sampled


ANSWERS = {"c1": "explicit", "c2": "no_mention", "c3": "no_mention", "c4": "implicit"}


@pytest.mark.parametrize(("right", "judged"), [(0, 1), (1, 1), (3, 4), (90, 100), (400, 400)])
def test_interval_equals_scipys(right, judged):
    ours, theirs = Accuracy(right, judged), binomtest(right, judged).proportion_ci()
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs))


@pytest.mark.parametrize("truth", [0.6, 0.9, 0.99])
def test_interval_covers_the_truth_in_95_of_100_samples(truth):
    chance = hypergeom(3000, round(3000 * truth), 50).pmf
    covering = [n for n in range(51) if Accuracy(n, 50).low <= truth <= Accuracy(n, 50).high]
    assert chance(covering).sum() >= 0.95


def test_binary_labels_give_no_three_label_accuracy():
    assert (
        on_exact_labels(CLAIMS, [("no_mention", "no_mention"), ("mentioned", "explicit")]) is None
    )


def test_spot_check_worked_by_hand_changes_no_label(bench):
    spot_check = draw(bench)
    for _ in ANSWERS:
        answer_next(bench, ANSWERS)
    result = spot_checks.result_of(spot_check)
    assert (result.side, result.exact) == (Accuracy(3, 4), Accuracy(2, 4))
    assert bench.label("c3") == ("implicit", "votes")

    # Mending the errors that the sample happened to hold must not flatter the rest.
    bench.rule("c3", "no_mention")
    assert bench.label("c3") == ("no_mention", "ruling")
    assert spot_checks.result_of(spot_check).side == Accuracy(3, 4)


def test_every_label_is_as_likely_to_come_first(bench):
    first = Counter()
    with world.simulated(clock=timezone.now, seed=1):
        for _ in range(80):
            spot_check = draw(bench, 2)
            first[spot_checks.awaiting_spot_check(bench.project).first().pair_id] += 1
            spot_check.delete()
    assert len(first) == 4
    assert min(first.values()) >= 10


def test_sampled_pairs_stay_out_of_the_queue_until_the_spot_check_ends(bench):
    spot_check = draw(bench)
    assert not queue_of(bench.project).exists()
    answer_next(bench, ANSWERS)
    spot_checks.end_spot_check(spot_check=spot_check, actor=bench.admin)
    result = spot_checks.result_of(spot_check)
    assert (queue_of(bench.project).count(), result.size, result.side.judged) == (3, 1, 1)


def test_first_answer_stands(bench):
    draw(bench)
    sampled = answer_next(bench, dict.fromkeys(ANSWERS, "explicit"))
    spot_checks.answer_sampled(sampled=sampled, answer="explicit", author=bench.eve)
    with pytest.raises(ConflictError, match="has its answer already"):
        spot_checks.answer_sampled(sampled=sampled, answer="implicit", author=bench.eve)


def test_draw_is_refused_with_its_reason(bench):
    for size, why in ((0, "from 1 to 5,000"), (5, "has 4 labels so far")):
        with pytest.raises(InputError, match=why):
            draw(bench, size)
    draw(bench)
    with pytest.raises(ConflictError, match="under way"):
        draw(bench)
