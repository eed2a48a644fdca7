"""The alternative annotator test, on simulated people. `test_audit_models.py` has real ones."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from quality.stats.alt_test import alt_test
from quality.stats.alt_test_needs import Needs
from quality.stats.alt_test_words import verdict_sentence
from quality.stats.model_differences import differences
from quality.stats.scales import INTERVAL, NOMINAL, ORDINAL, Scale

COLUMNS = ["annotator", "item", "label"]
VALUES = (1.0, 2.0, 4.0, 8.0)


def answering(*items_of_each):
    """People who all give the same, varied answers."""
    rows = [(who, item, item % 3) for who, items in enumerate(items_of_each) for item in items]
    return pd.DataFrame(rows, columns=COLUMNS, dtype=np.intp)


def simulated(seed, accuracy):
    random = np.random.default_rng(seed)
    truth = random.integers(4, size=150)

    def answers(right, share):
        label = np.where(random.random(150) < right, truth, random.integers(4, size=150))
        return pd.DataFrame({"item": range(150), "label": label})[random.random(150) < share]

    shares = [0.9, 0.8, 0.7, 0.6, 0.5, 0.1]
    people = [answers(0.4 + n / 10, share).assign(annotator=n) for n, share in enumerate(shares)]
    return pd.concat(people), answers(accuracy, 0.9)


def step_by_step(people, model, score, epsilon):
    given = {
        item: dict(rows[["annotator", "label"]].values) for item, rows in people.groupby("item")
    }
    p_values, advantages = [], []
    for person in people["annotator"].unique():
        wins = []
        for item, label in model.values:
            others = dict(given.get(item, {}))
            own = others.pop(person, None)
            if own is not None and others:
                mine, its = (score(one, list(others.values())) for one in (own, label))
                wins.append((mine >= its, its >= mine))
        if len(wins) >= 30:
            of_person, of_model = np.array(wins, float).T
            test = stats.ttest_1samp(of_person - of_model, epsilon, alternative="less")
            p_values.append(test.pvalue)
            advantages.append(of_model.mean())
    return np.mean(stats.false_discovery_control(p_values, method="by") <= 0.05), np.mean(
        advantages
    )


@pytest.mark.parametrize("kind", [NOMINAL, ORDINAL, INTERVAL])
@pytest.mark.parametrize(("seed", "accuracy"), [(0, 0.3), (1, 0.6), (2, 0.7), (3, 0.95)])
def test_figures_are_those_of_the_method_followed_step_by_step(kind, seed, accuracy):
    people, model = simulated(seed, accuracy)
    place = np.array(VALUES)
    if kind == ORDINAL:
        place = people["label"].rank().groupby(people["label"].to_numpy()).first().to_numpy()

    def score(label, others):
        if kind == NOMINAL:
            return np.mean(np.equal(label, others))
        return -np.sqrt(np.mean((place[label] - place[others]) ** 2))

    found = alt_test(people, model, scale=Scale(kind, VALUES), epsilon=0.15)

    rate, advantage = step_by_step(people, model, score, 0.15)
    assert (found.winning_rate, found.advantage) == pytest.approx((rate, advantage))
    assert (found.passes, found.people_tested) == (rate >= 0.5, 5)
    both = people.merge(model, on="item")
    assert found.kappa == pytest.approx(cohen_kappa_score(both["label_x"], both["label_y"]))
    if kind == ORDINAL:
        weighted = cohen_kappa_score(both["label_x"], both["label_y"], weights="quadratic")
        assert found.weighted_kappa == pytest.approx(weighted)
    assert found.answers == both["item"].nunique()


@pytest.mark.parametrize(("epsilon", "passes"), [(0.1, True), (0, False)])
def test_a_model_that_always_ties_passes_with_any_margin(epsilon, passes):
    people = answering(*[range(30)] * 3)
    found = alt_test(people, answering(range(30)), scale=Scale(), epsilon=epsilon)
    assert (found.passes, found.advantage, found.kappa) == (passes, 1, 1)


@pytest.mark.parametrize("kind", [NOMINAL, ORDINAL, INTERVAL])
def test_a_label_that_no_person_chose_is_a_wrong_answer(kind):
    model = answering(range(30)).assign(label=3)
    found = alt_test(answering(*[range(30)] * 3), model, scale=Scale(kind, (1, 2, 3, np.nan)))
    assert (found.answers, found.passes, found.advantage) == (30, False, 0)
    assert verdict_sentence("m", found).startswith("m should not replace these people")


def test_equal_distances_tie_despite_rounding():
    people = answering(*[range(30)] * 2).assign(label=[0] * 30 + [1] * 30)
    model = answering(range(30)).assign(label=2)
    assert alt_test(people, model, scale=Scale(INTERVAL, (0.3, 0.2, 0.1))).advantage == 0.5


def test_a_verdict_from_two_people_is_called_weak():
    found = alt_test(answering(range(30), range(30)), answering(range(30)), scale=Scale())
    assert verdict_sentence("m", found) == (
        "m may replace these people: it does as well as 2 of the 2 people tested, with a margin "
        "of 0.1, though a verdict from only two people is weak."
    )


def test_passing_by_always_giving_the_usual_label_is_pointed_out():
    people = answering(*[range(100)] * 3)
    people["label"] = (people["item"] == people["annotator"]).astype(int)
    found = alt_test(people, answering(range(100)).assign(label=0), scale=Scale())
    assert found.passes
    assert "little more than chance" in verdict_sentence("m", found)


@pytest.mark.parametrize(
    ("people", "model", "needs", "more_people", "more_model"),
    [
        ([], [], Needs(60, 30), [range(30)] * 2, range(30)),
        ([range(50)], range(50), Needs(30, 0), [range(50), range(30)], range(50)),
        ([range(25)] * 3, range(50), Needs(10, 0), [range(30), range(30), range(25)], range(50)),
        ([range(50)] * 3, range(18), Needs(0, 12), [range(50)] * 3, range(30)),
        ([range(20)] * 2, range(20), Needs(20, 10), [range(30)] * 2, range(30)),
        (
            [range(40), range(20), range(20, 40)],
            range(40),
            Needs(10, 0),
            [range(40), range(30), range(20, 40)],
            range(40),
        ),
    ],
)
def test_what_is_said_to_be_lacking_is_enough(people, model, needs, more_people, more_model):
    before = alt_test(answering(*people), answering(model), scale=Scale())
    after = alt_test(answering(*more_people), answering(more_model), scale=Scale())

    assert (before.passes, before.needs) == (None, needs)
    assert len(answering(*more_people)) - len(answering(*people)) == needs.from_people
    assert len(more_model) - len(model) == needs.from_model
    assert (after.passes, after.needs) == (True, None)
    sentence = verdict_sentence("m", before, item="pair")
    assert (f"{needs.from_people} more judgments" in sentence) == bool(needs.from_people)
    assert (f"{needs.from_model} more answers from the model" in sentence) == bool(needs.from_model)


def test_models_answers_that_are_said_to_be_lacking_are_enough_when_drawn_at_random():
    rng = np.random.default_rng(0)
    people = answering(*(rng.choice(1000, 100, replace=False) for _ in range(40)))
    shared = people.loc[people.duplicated("item"), "item"].unique()
    verdicts = []
    for _ in range(20):
        order = rng.permutation(shared)
        more = alt_test(people, answering(order[:20]), scale=Scale()).needs.from_model
        assert more < 400
        verdicts.append(
            alt_test(people, answering(order[: 20 + more]), scale=Scale()).needs is None
        )
    assert sum(verdicts) >= 18


def by_item(labels):
    rows = [(who, item, one) for item, given in labels.items() for who, one in enumerate(given)]
    return pd.DataFrame(rows, columns=COLUMNS, dtype=np.intp)


def test_many_people_against_the_models_come_before_one():
    people = by_item({1: [0], 2: [0] * 6 + [1], 3: [0, 1], 4: [1, 1], 5: [0, 0]})
    found = differences(people, by_item({n: [1, 1] for n in (1, 2, 3, 4, 6)}), scale=Scale())
    assert found["item"].tolist() == [2, 1]
    assert found.iloc[0].to_dict() == pytest.approx(
        {"item": 2, "difference": 6 / 7, "people": 7, "people_label": 0, "people_agreeing": 6}
        | {"models": 2, "models_label": 1, "models_agreeing": 2}
    )


def test_on_an_ordered_scale_a_near_miss_differs_less():
    people, models = by_item({1: [0], 2: [0], 3: [3]}), by_item({1: [1], 2: [3], 3: [3]})
    found = differences(people, models, scale=Scale(INTERVAL, VALUES))
    assert found[["item", "difference"]].to_numpy() == pytest.approx(np.array([[2, 1], [1, 1 / 7]]))


@pytest.mark.parametrize("kind", [NOMINAL, ORDINAL])
def test_no_answers_differ_nowhere(kind):
    some, none, scale = by_item({1: [0]}), by_item({}), Scale(kind, VALUES)
    assert differences(some, none, scale=scale).empty
    assert differences(none, some, scale=scale).empty
    assert alt_test(none, some, scale=scale).passes is None
