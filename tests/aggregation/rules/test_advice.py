"""Advice, on simulated crowds whose truth is known, and on the public sets."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import check_grad

from aggregation.adaptive.doubt import doubt
from aggregation.rules import METHODS, rule_named
from aggregation.rules.advice import advice_on, advised
from aggregation.rules.advice.forecast import _Regression, forecast, forecast_out_of_fold
from aggregation.rules.auto import auto
from aggregation.rules.votes import UNKNOWN, Votes
from benchmarks.advice import scores
from benchmarks.model_sets import read_sets
from tests.support.advised_crowd import answers
from tests.support.programs import require_data


def election(people, models, *, items=600, n_labels=3, seed=0):
    """The truth and the votes, from the accuracy of each person and model."""
    rng = np.random.default_rng(seed)
    truth, labels = rng.integers(n_labels, size=items), range(n_labels)
    return truth, Votes(
        item=np.tile(np.arange(items), len(people)),
        annotator=np.arange(len(people)).repeat(items),
        label=np.concatenate([answers(truth, right, rng, labels) for right in people]),
        item_ids=pd.RangeIndex(items),
        n_annotators=len(people),
        n_labels=n_labels,
        known=np.full(items, UNKNOWN),
        models=np.column_stack([answers(truth, right, rng, labels) for right in models]),
    )


def accuracy(rule, votes, truth):
    return (rule(votes).argmax(axis=1) == truth).mean()


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"trust-weighted"}))
def test_good_model_settles_the_splits_of_two_people_under_every_rule(method):
    truth, votes = election([0.75, 0.75], [0.9])
    rule = rule_named(method, tolerance=600)
    assert accuracy(advised(rule), votes, truth) > accuracy(rule, votes, truth) + 0.05


@pytest.mark.parametrize("seed", range(5))
def test_models_that_guess_or_always_say_the_same_change_nothing(seed):
    _, votes = election([0.7, 0.7], [1 / 3, 1 / 3], seed=seed)
    votes = replace(votes, models=np.column_stack([votes.models, np.zeros(votes.n_items, int)]))
    assert np.array_equal(advised(auto)(votes), auto(votes))


def test_model_that_guesses_takes_nothing_from_a_good_one():
    _, votes = election([0.7, 0.7], [0.9, 1 / 3])
    without = replace(votes, models=votes.models[:, :1])
    assert np.array_equal(advised(auto)(votes), advised(auto)(without))


def test_copies_of_one_poor_model_do_not_outvote_two_people():
    truth, votes = election([0.85, 0.85], [0.6])
    votes = replace(votes, models=votes.models.repeat(6, axis=1))
    assert accuracy(advised(auto), votes, truth) >= accuracy(auto, votes, truth)


def test_small_overlap_shows_that_experts_need_no_advice():
    truth, votes = election([0.98, 0.98], [0.88])
    votes = votes.only((votes.annotator == 0) | (votes.item < 60))
    worth = advice_on(votes, votes.models).worth
    assert (worth.heeded, worth.overlap) == ((0,), 60)
    assert worth.strength < 0.7
    assert accuracy(advised(auto), votes, truth) >= accuracy(auto, votes, truth)


def test_without_overlap_one_model_does_not_overrule_one_person():
    _, votes = election([0.98], [0.95], n_labels=2)
    assert np.array_equal(advised(auto)(votes).argmax(axis=1), votes.label)


def test_advice_never_overturns_two_people_who_agree_under_majority():
    _, votes = election([0.6, 0.6], [0.99] * 6)
    is_agreed = votes.counts.max(axis=1) == 2
    labels = advised(rule_named("majority"))(votes).argmax(axis=1)
    assert (labels == votes.counts.argmax(axis=1))[is_agreed].all()


def test_items_that_are_known_or_that_no_model_answered_keep_their_shares():
    truth, votes = election([0.75, 0.75], [0.9])
    item = np.arange(votes.n_items)
    votes = replace(
        votes,
        known=np.where(item < 50, truth, UNKNOWN),
        models=np.where(item[:, None] >= 500, UNKNOWN, votes.models),
    )
    is_same = (advised(auto)(votes) == auto(votes)).all(axis=1)
    assert np.array_equal(is_same, (item < 50) | (item >= 500))


def test_too_few_items_earn_a_model_no_weight():
    _, votes = election([1, 1], [1], items=29)
    assert advice_on(votes, votes.models).worth.heeded == ()


def test_forecast_learns_a_model_that_is_always_one_grade_too_high():
    grades = np.arange(1000) % 4
    shares = np.eye(5)[grades]
    assert np.array_equal(forecast(grades[:, None] + 1, shares).argmax(axis=1), grades)


def test_forecast_out_of_fold_ignores_the_items_own_votes():
    _, votes = election([0.8], [0.8], items=100)
    shares = votes.counts.astype(float)
    changed = np.vstack([np.roll(shares[0], 1), shares[1:]])
    before, after = (forecast_out_of_fold(votes.models, of) for of in (shares, changed))
    assert np.array_equal(before[0], after[0])
    assert not np.allclose(before[1], after[1])


def test_gradient_is_that_of_the_loss():
    _, votes = election([0.8], [0.8, 0.6], items=40)
    regression = _Regression(votes.models, votes.counts.astype(float))
    rng = np.random.default_rng(0)
    observed = rng.random((regression.pattern_of_item.max() + 1, 3))
    error = check_grad(
        lambda at: regression._loss_and_gradient(at, observed)[0],
        lambda at: regression._loss_and_gradient(at, observed)[1],
        rng.normal(size=3 + 4 + 18),
    )
    assert error < 1e-3


@pytest.mark.parametrize("n_labels", [2, 3])
def test_advice_lowers_doubt_and_never_raises_it(n_labels):
    _, votes = election([0.8, 0.8], [0.9], n_labels=n_labels)
    with_advice, without = doubt(votes), doubt(replace(votes, models=None))
    assert (with_advice <= without).all()
    assert with_advice.mean() < 0.9 * without.mean()


def test_advice_helps_one_real_person():
    votes, models = read_sets(require_data("people-and-models"))["restaurant-aspects"]
    alone, with_advice = scores(votes, models, people=1, seed=0)
    assert with_advice > alone + 1.5
