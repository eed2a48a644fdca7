import json
from dataclasses import asdict, replace

import krippendorff
import numpy as np
import pytest

from quality.stats.bootstrap import Estimate
from quality.stats.group_figures import group_figures
from quality.stats.heat_map import heat_map
from quality.stats.heat_map_layout import lay_out
from tests.quality.stats.crowds import Crowd


def figures(work):
    return group_figures(work, min_peers=5, overlap=20)


def of_sheets(*sheets):
    crowd = Crowd(honest=0)
    for sheet in sheets:
        crowd.add([int(answer) for answer in sheet])
    return crowd.group_work()


@pytest.mark.parametrize("n_labels", [2, 3, 7])
@pytest.mark.parametrize("kept", [1, 0.3])
@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
def test_alpha_agrees_with_the_krippendorff_package(n_labels, kept, scale):
    work = Crowd(honest=5, n_labels=n_labels).group_work()
    answers = work.answers.sample(frac=kept, random_state=0)
    table = answers.pivot(index="annotator", columns="item", values="label")
    expected = krippendorff.alpha(table.to_numpy(float), level_of_measurement=scale)
    work = replace(work, answers=answers, is_ordinal=scale == "ordinal")
    assert figures(work).alpha.value == pytest.approx(expected)


def test_shares_of_items_worked_by_hand():
    # The items have 5, 4, 3, 2 and 0 mentions out of 5, and the last has a single answer.
    found = figures(of_sheets("111101", "11110", "11100", "11000", "10000"))
    assert (found.annotators, found.items, found.answers) == (5, 6, 26)
    assert (found.high_agreement.value, found.low_agreement.value) == (3 / 5, 2 / 5)
    assert found.positive.value == 4 / 6


def test_tied_item_is_positive():
    assert figures(of_sheets("10", "00")).positive.value == 0.5


def test_interval_of_a_share_is_as_wide_as_the_binomial_one():
    share = figures(Crowd(items=1_000).group_work()).positive
    margin = 1.96 * np.sqrt(share.value * (1 - share.value) / 1_000)
    assert [share.value - share.low, share.high - share.value] == pytest.approx([margin] * 2, 0.2)


def test_interval_of_alpha_usually_holds_the_true_value():
    # Two who are right 80% of the time on even classes agree 68% of the time.
    crowds = (Crowd(honest=4, accuracy=0.8, positive=0.5, items=100, seed=n) for n in range(60))
    alphas = [figures(crowd.group_work()).alpha for crowd in crowds]
    assert 52 <= sum(alpha.low < 0.36 < alpha.high for alpha in alphas) < 60


def test_interval_of_kappa_widens_when_annotators_differ():
    alike, mixed = Crowd(honest=12), Crowd(honest=8)
    for _ in range(4):
        mixed.add(mixed.clicks())
    narrow, wide = (figures(crowd.group_work()).kappa for crowd in (alike, mixed))
    assert narrow.low < narrow.value < narrow.high
    assert wide.high - wide.low > 2 * (narrow.high - narrow.low)


def test_row_order_changes_neither_figures_nor_heat_map():
    work = Crowd().group_work()
    shuffled = replace(work, answers=work.answers.sample(frac=1, random_state=0))
    assert figures(shuffled) == figures(work)
    assert heat_map(shuffled, overlap=20) == heat_map(work, overlap=20)


@pytest.mark.parametrize(
    ("sheets", "alpha"),
    [(["0" * 30] * 2, None), (["01" * 15] * 3, 1), (["1"], None), ([], None)],
    ids=["constant twins", "team of three", "one answer", "nothing"],
)
def test_smallest_groups_have_no_kappa_and_give_valid_json(sheets, alpha):
    work = of_sheets(*sheets)
    found = figures(work)
    assert (found.kappa, found.alpha.value) == (Estimate(), alpha)
    assert json.dumps([asdict(found), asdict(heat_map(work, overlap=20))], allow_nan=False)


def test_heat_map_keeps_a_place_for_a_ring_and_boxes_it():
    crowd = Crowd(honest=10)
    ring = [crowd.add(crowd.truth[:50]), crowd.add(crowd.truth[:50])]
    chart = heat_map(crowd.group_work(), overlap=20, rings=dict.fromkeys(ring, 1), most=6)
    assert (sorted(chart.annotators[:2]), chart.kappas[0][:2], chart.left_out) == (
        ring,
        [None, 1],
        6,
    )
    layout = lay_out(chart, {number: f"annotator {number}" for number in range(12)})
    assert (layout.ring_boxes, len(layout.cells)) == ([(1, 0, 2 * layout.step)], 6 * 5)
