"""The statistics take shortcuts by the size and form of their input. No result may show it."""

from dataclasses import astuple, replace
from itertools import combinations

import numpy as np
import pytest

from quality.stats.group_figures import group_figures
from quality.stats.kappa import PairwiseKappas, joined
from quality.stats.levels import Concern
from tests.quality.stats.crowds import Crowd, judge


@pytest.fixture
def work():
    crowd = Crowd(items=400)
    crowd.add(crowd.copy(crowd.answers[0]))
    crowd.add(np.concatenate([crowd.work(0.95)[:250], crowd.clicks()[250:]]))
    work = crowd.group_work()
    concerns = {reason.concern for finding in judge(work).values() for reason in finding.reasons}
    assert {Concern.COPYING, Concern.GUESSING_LATELY} <= concerns
    return work


def with_items(findings, change):
    def changed(reason):
        return replace(reason, items=change(reason.items))

    return {
        annotator: replace(
            found,
            reasons=list(map(changed, found.reasons)),
            alike={other: changed(why) for other, why in found.alike.items()},
        )
        for annotator, found in findings.items()
    }


@pytest.mark.parametrize("block_cells", [1, 150, 1_000_000])
@pytest.mark.parametrize("is_dense", [False, True])
def test_kappas_follow_cohens_formula_in_blocks_of_any_size(block_cells, is_dense, monkeypatch):
    monkeypatch.setattr("quality.stats.overlaps.BLOCK_CELLS", block_cells)
    monkeypatch.setattr("quality.stats.overlaps._dense_is_quicker", lambda *_: is_dense)
    work = Crowd(items=60, n_labels=3).group_work()
    work = replace(work, answers=work.answers.sample(frac=0.6, random_state=0))
    table = work.answers.pivot(index="item", columns="annotator", values="label")
    expected = {}
    for one, other in combinations(table.columns, 2):
        both = table[[one, other]].dropna()
        if len(both) > 20:
            shares = [both[person].value_counts(normalize=True) for person in (one, other)]
            chance = (shares[0] * shares[1]).sum()
            expected[one, other] = ((both[one] == both[other]).mean() - chance) / (1 - chance)

    kappas = joined(PairwiseKappas(work.coded, overlap=20))
    assert 0 < len(expected) < 21
    assert list(zip(kappas.one, kappas.other, strict=True)) == list(expected)
    np.testing.assert_allclose(kappas.kappa, list(expected.values()))


def test_narrow_integers_give_the_same_findings(work):
    types = {"annotator": "int8", "item": "int16", "label": "int8", "unit": "int32"}
    assert judge(replace(work, answers=work.answers.astype(types))) == judge(work)


def test_item_ids_that_lie_far_apart_give_the_same_findings(work):
    spread_out = work.answers.assign(item=(work.answers["item"] - 100) * 10**12)
    found = judge(replace(work, answers=spread_out))
    assert with_items(found, lambda items: tuple(i // 10**12 + 100 for i in items)) == judge(work)


def test_small_batches_give_the_same_findings(work, monkeypatch):
    expected = judge(work)
    monkeypatch.setattr("quality.stats.comparison.BATCH_CELLS", 70)
    monkeypatch.setattr("quality.stats.copying.BATCH_CELLS", 70)
    monkeypatch.setattr("quality.stats.overlaps.BLOCK_CELLS", 10)
    monkeypatch.setattr("quality.stats.kappa.MOST_KEPT", 3)
    assert judge(work) == expected


@pytest.mark.parametrize("dense_share", [0, 2])
def test_small_blocks_give_the_same_intervals(work, dense_share, monkeypatch):
    def intervals():
        found = group_figures(work, min_peers=5, overlap=20)
        return [*astuple(found.kappa), *astuple(found.alpha), *astuple(found.positive)]

    expected = intervals()
    monkeypatch.setattr("quality.stats.overlaps.BLOCK_CELLS", 20)
    monkeypatch.setattr("quality.stats.bootstrap.BLOCK_CELLS", 70)
    monkeypatch.setattr("quality.stats.group_figures.PEOPLE_AT_ONCE", 4)
    monkeypatch.setattr("quality.stats.group_figures.DENSE_SHARE", dense_share)
    assert intervals() == pytest.approx(expected)


def test_units_whose_items_are_interleaved_give_the_same_findings(work):
    item = work.answers["item"]
    interleaved = work.answers.assign(item=item % 20 * 20 + item // 20)
    # Among items that are equally telling, a reason names those with the lowest ids.
    found = judge(replace(work, answers=interleaved))
    assert with_items(found, len) == with_items(judge(work), len)
