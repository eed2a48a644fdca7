"""`audit` with language models' answers: whether they may replace the people."""

import json

import numpy as np
import pandas as pd
import pytest

from annotation.errors import InputError
from labeljury import audit
from tests.labeljury.standalone.test_audit import WORDS, run, votes_of
from tests.quality.stats.crowds import Crowd
from tests.support.programs import require_data

FIGURES = ["answers", "kappa", "winning_rate", "advantage", "passes"]


def answers_of(labels):
    items = [f"i{item}" for item in range(len(labels))]
    return pd.DataFrame({"item": items, "label": [WORDS[label] for label in labels]})


@pytest.mark.parametrize(
    ("name", "scale", "epsilon", "published"),
    [
        ("framing", "nominal", 0.15, [[1.00, 0.92], [1.00, 0.91], [0.25, 0.80]]),
        ("restaurant-aspects", "nominal", 0.1, [[0.90, 0.93], [0.90, 0.94], [0.10, 0.81]]),
        ("word-associations", "nominal", 0.1, [[0.50, 0.73], [0.50, 0.74], [0.00, 0.50]]),
        ("summeval", "interval", 0.2, [[0.00, 0.48], [0.00, 0.44], [0.00, 0.62]]),
    ],
)
def test_published_figures_of_real_people_and_models(name, scale, epsilon, published, tmp_path):
    votes, models = (
        require_data(f"people-and-models/{name}/{of}.csv") for of in ("labels", "models")
    )
    run(votes, "-o", tmp_path, "--reference", models, "--scale", scale, "--epsilon", epsilon)

    table = pd.read_csv(tmp_path / "models.csv", index_col="model")
    assert list(table) == [*FIGURES, *(f"counted_{figure}" for figure in FIGURES)]
    table = table.loc[["gpt-4o", "gemini_pro", "mistral-v03"]]
    assert table[["winning_rate", "advantage"]].round(2).to_numpy().tolist() == published
    assert table["passes"].tolist() == [rate >= 0.5 for rate, _ in published]
    # These people did their own work, though the good ones share mistakes with the models.
    annotators = pd.read_csv(tmp_path / "annotators.csv")
    assert set(annotators["level"]) == {"reliable"}
    assert not annotators["reasons"].str.contains("language model").any()
    if name == "summeval":
        summary = json.loads((tmp_path / "summary.json").read_text())
        alphas = {"nominal": 0.3698, "ordinal": 0.6953, "interval": 0.7187}
        assert summary["alphas"] == pytest.approx(alphas, abs=5e-5)
        assert summary["alpha"] == summary["alphas"]["interval"]


def test_people_who_paste_from_a_model_do_not_get_it_through():
    crowd = Crowd(honest=6, accuracy=0.92, items=300)
    poor = crowd.work(0.7)
    for _ in range(6):
        crowd.add(poor)
    result = audit(votes_of(crowd), references={"poor": answers_of(poor)})
    [row] = result.models.to_dict("records")
    assert (row["passes"], row["counted_passes"]) == (True, False)
    assert result.summary["models_answer"].startswith("poor should not replace these people")
    assert result.summary["models_answer"].endswith("set aside, it would pass.")
    assert "Against all answers" in result.report()


def test_terminal_and_report_say_what_is_lacking_for_a_verdict(tmp_path):
    crowd = Crowd(honest=3, items=40)
    votes_of(crowd).to_csv(tmp_path / "votes.csv", index=False)
    answers_of(crowd.truth[:22]).to_csv(tmp_path / "few.csv", index=False)
    printed = run(tmp_path / "votes.csv", "-o", tmp_path, "--reference", tmp_path / "few.csv")
    for text in (printed, (tmp_path / "report.html").read_text()):
        assert "yet: it would take about 8 more answers from the model" in text
    assert pd.read_csv(tmp_path / "models.csv")[FIGURES[2:]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("positive", "labels"), [(None, WORDS), ("yes", ["not positive", "positive"])]
)
def test_report_lists_the_items_on_which_models_and_people_differ(positive, labels):
    crowd, markup = Crowd(accuracy=1, honest=3, items=40), "<i>model</i>"
    model = answers_of(crowd.truth ^ (np.arange(40) == 7))
    result = audit(votes_of(crowd), references={markup: model, "twin": model}, positive=positive)
    [row] = result.differences.to_dict("records")
    assert (row["item"], row["people_label"]) == ("i7", labels[crowd.truth[7]])
    assert result.summary["models_answer"].startswith("2 of the 2 models tested may replace")
    assert ">i7</th>" in result.report()
    assert markup not in result.report()


def test_a_run_without_references_removes_earlier_verdicts_and_nobodys_answers(tmp_path):
    votes, model = votes_of(crowd := Crowd(items=40)), answers_of(crowd.truth)
    audit(votes, references=model).save(tmp_path)
    assert (tmp_path / "models.csv").exists()
    (without := audit(votes)).save(tmp_path)
    assert (without.models, (tmp_path / "models.csv").exists()) == (None, False)

    model.to_csv(tmp_path / "models.csv", index=False)
    votes.to_csv(tmp_path / "votes.csv", index=False)
    without.save(tmp_path)
    with pytest.raises(InputError, match="is being read"):
        run(tmp_path / "votes.csv", "-o", tmp_path, "--reference", tmp_path / "models.csv")
    assert pd.read_csv(tmp_path / "models.csv").equals(model)


@pytest.mark.parametrize("epsilon", [-0.1, 1, float("nan")])
def test_a_margin_that_means_nothing_is_refused(epsilon):
    with pytest.raises(InputError, match="--epsilon must be 0 or more, and under 1"):
        audit(votes_of(Crowd(items=5)), epsilon=epsilon)
