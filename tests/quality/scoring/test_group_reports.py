"""The Agreement page and its API, for a team of three that rates from 1 to 5."""

from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from django.urls import reverse
from sklearn.metrics import cohen_kappa_score

from annotation.task.definition import TaskLabel
from annotation.task.shipped import RUBRIC
from labeljury.refresh.running import refresh
from quality.scoring.group_reports import label_values
from tests.support.api import Api
from tests.support.visitors import browser_of

SHEETS = {"ana": "1234512345", "ben": "2234411355", "chloe": "1335522444"}
RATINGS = np.array([list(sheet) for sheet in SHEETS.values()], int)
HIGH_IS_POSITIVE = tuple(replace(one, positive=one.key > "3") for one in RUBRIC.labels)


def rated(campaign, task):
    zoo = campaign(claims=10, task=task, policy="off", min_units=1)
    rows = [(name, n, label) for name, sheet in SHEETS.items() for n, label in enumerate(sheet, 1)]
    zoo.load(votes=[("s1", f"c{n}", name, label) for name, n, label in rows])
    refresh(zoo.project)
    return zoo


def page_for(member):
    return browser_of(member).get(reverse("report", args=[member.project.slug])).text


@pytest.mark.parametrize(
    "task",
    [RUBRIC, replace(RUBRIC, scale="nominal"), replace(RUBRIC, labels=HIGH_IS_POSITIVE)],
    ids=["in order", "numbers", "in order, with sides"],
)
def test_alpha_on_each_scale_and_the_kappa_of_each_two(campaign, task):
    boss = rated(campaign, task).member("boss", "admin")
    [report], page = Api.of(boss).rows("reports/"), page_for(boss)

    for scale in ("nominal", "ordinal", "interval"):
        alpha = krippendorff.alpha(RATINGS, level_of_measurement=scale)
        assert report["figures"]["alphas"][scale]["value"] == pytest.approx(alpha)
        assert f"alpha, {scale}" in page
    assert ("The labels are numbers" in page) == (task.scale == "nominal")
    sides = RATINGS > 3 if task.has_positive else RATINGS
    assert (len(report["kappas"]), report["kappas_complete"]) == (3, True)
    assert report["kappas"][0] == {
        "annotator": "ana",
        "other": "ben",
        "items": 10,
        "agreed": (sides[0] == sides[1]).sum(),
        "kappa": pytest.approx(cohen_kappa_score(*sides[:2]), abs=1e-6),
        "weighted_kappa": pytest.approx(cohen_kappa_score(*RATINGS[:2], weights="quadratic")),
    }
    assert "<td>ana</td><td>ben</td>" in page


def test_a_researcher_sees_pseudonyms_and_is_told_of_a_table_cut_short(campaign, monkeypatch):
    monkeypatch.setattr("quality.scoring.group_reports.MOST_PAIRS", 2)
    zoo = rated(campaign, RUBRIC)
    reader = zoo.member("reader", "researcher")
    [report], page = Api.of(reader).rows("reports/"), page_for(reader)
    assert (len(report["kappas"]), report["kappas_complete"]) == (2, False)
    assert report["kappas"][0]["annotator"] == zoo.member("ana").pseudonym
    assert "chloe" not in page
    assert "It stops at 2 rows" in page


@pytest.mark.parametrize(
    ("scale", "captions", "values"),
    [
        ("nominal", "red green blue", ()),
        ("nominal", "10 -1 0.5", (10, -1, 0.5)),
        ("ordinal", "low middle high", (0, 1, 2)),
        ("ordinal", "10 5 1", (10, 5, 1)),
        ("ordinal", "1 2 0", (0, 1, 2)),
        ("ordinal", "0 1", ()),
    ],
)
def test_values_are_the_labels_numbers_or_else_their_places(scale, captions, values):
    labels = tuple(TaskLabel(f"k{n}", caption) for n, caption in enumerate(captions.split()))
    assert label_values(replace(RUBRIC, scale=scale, labels=labels)) == values
