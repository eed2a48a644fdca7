"""The statistics that a paper reports, beside those of `krippendorff` and scikit-learn."""

import json
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.errors import InputError
from labeljury import audit
from tests.labeljury.standalone.test_audit import frame, run

SCALES = ["nominal", "ordinal", "interval"]
# As text they sort otherwise, and their steps are uneven.
VALUES = np.array([-2, 0.5, 3, 10, 25])


def ratings(people=4, items=60):
    random = np.random.default_rng(0)
    truth = random.integers(5, size=items)
    rows = [
        (item, f"a{who}", VALUES[np.clip(truth[item] + random.integers(-1, 2), 0, 4)])
        for who in range(people)
        for item in range(items)
    ]
    return frame(*rows).sample(frac=0.8, random_state=0)


def by_annotator(votes):
    return votes.pivot(index="annotator", columns="item", values="label")


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("positive", [None, [10, 25]])
def test_alpha_follows_the_scale(scale, positive, recwarn):
    table = by_annotator(votes := ratings())
    expected = {of: krippendorff.alpha(table, level_of_measurement=of) for of in SCALES}
    summary = audit(votes, scale=scale, positive=positive).summary
    assert summary["alphas"] == pytest.approx(expected)
    if positive and scale == "nominal":
        classes = (table >= 10).astype(float).where(table.notna())
        expected[scale] = krippendorff.alpha(classes, level_of_measurement=scale)
    low, high = summary["intervals"]["alpha"]
    assert low < summary["alpha"] < high
    assert (summary["alpha"], summary["scale"]) == (pytest.approx(expected[scale]), scale)
    assert (summary["scale_note"], len(recwarn)) == (None, 0)


def test_numbers_without_a_scale_are_pointed_out_with_each_alpha(tmp_path):
    with pytest.warns(UserWarning, match=r"no scale was given.* nominal, .* ordinal, .* interval"):
        summary = audit(ratings()).summary
    assert summary["alpha"] == summary["alphas"]["nominal"]
    ratings().to_csv(tmp_path / "votes.csv", index=False)
    printed = run(tmp_path / "votes.csv", "-o", tmp_path)
    written = json.loads((tmp_path / "summary.json").read_text())
    page = (tmp_path / "report.html").read_text()
    assert f"{summary['alphas']['interval']:.4f} interval" in printed
    assert "no scale was given" in written["scale_note"]
    assert "no scale was given" in page
    assert "alpha, ordinal" in page
    assert printed.startswith(written["understood"])
    assert "4 annotators" in written["understood"]


@pytest.mark.parametrize(
    ("scale", "message"),
    [("ordinal", 'numbers.*"high"'), ("interval", 'numbers.*"high"'), ("ratio", "not a scale")],
)
def test_a_scale_that_the_labels_do_not_have_is_refused(scale, message):
    with pytest.raises(InputError, match=message):
        audit(frame(("i", "a", "1"), ("i", "b", "high")), scale=scale)


@pytest.mark.parametrize(("people", "items"), [(2, 12), (3, 60), (7, 30)])
def test_kappas_are_those_of_scikit_learn(people, items, monkeypatch):
    monkeypatch.setattr("quality.stats.kappa_table.PEOPLE_AT_ONCE", 2)
    table = by_annotator(votes := ratings(people, items))
    result = audit(votes, scale="ordinal")
    kappas = result.kappas.set_index(["annotator", "other"])
    assert sorted(kappas.index) == list(combinations(table.index, 2))
    assert kappas["items"].is_monotonic_decreasing
    used = np.unique(votes["label"])
    for two, row in kappas.iterrows():
        one, other = used.searchsorted(table.loc[list(two)].dropna(axis=1))
        weighted = cohen_kappa_score(one, other, weights="quadratic", labels=range(len(used)))
        assert row.tolist() == pytest.approx(
            [len(one), (one == other).sum(), cohen_kappa_score(one, other), weighted, True]
        )
    assert "Weighted kappa" in result.report()


def test_kappas_of_a_large_crowd_stop_at_the_most_active_and_say_so(monkeypatch):
    monkeypatch.setattr("quality.stats.kappa_table.MOST_ANNOTATORS", 3)
    result = audit(votes := ratings(people=6), scale="interval")
    active = votes["annotator"].value_counts().sort_index().nlargest(3).index
    assert {*result.kappas["annotator"], *result.kappas["other"]} == set(active)
    assert not result.summary["kappas_complete"]
    assert "kappas.csv stops at" in result.report()
