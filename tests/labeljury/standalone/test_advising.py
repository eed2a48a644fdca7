"""`aggregate --reference`."""

from io import StringIO

import pandas as pd
import pytest
from django.core.management import call_command

from annotation.errors import InputError
from labeljury import aggregate, audit
from tests.support.advised_crowd import crowd

TWO = {"ana": 0.75, "ben": 0.75}


@pytest.fixture(scope="module")
def work():
    return crowd(items=300, people=TWO, models={"sharp": 0.92, "coin": 0.5}, labels=("no", "yes"))


def test_advised_label_stands_beside_the_one_that_people_give_alone(work):
    truth, votes, models = work
    gold, notes = truth.rename_axis("item").reset_index(name="label"), []
    advised = aggregate(votes, references=models, gold=gold, note=notes.append)
    plain = aggregate(votes, gold=gold)
    assert list(advised) == [*plain, "people_label"]
    assert advised["people_label"].equals(plain["label"])
    assert advised.attrs["people_accuracy"] == plain.attrs["accuracy"]
    assert advised.attrs["accuracy"] > plain.attrs["accuracy"] + 0.05
    changed = (advised["label"] != plain["label"]).sum()
    assert notes[1].startswith(f"Advice changed {changed} of 300 labels. The answers of sharp w")
    assert "The answers of coin have no weight" in notes[1]


def test_item_that_no_person_judged_gets_no_label(work):
    _, votes, models = work
    labels = aggregate(votes[votes["item"] != "c7"], references=models)
    assert set(labels["item"]) == set(models["item"]) - {"c7"}


def test_order_of_rows_makes_no_difference(work):
    _, votes, models = work
    shuffled = [frame.sample(frac=1, random_state=1) for frame in (votes, models)]
    pd.testing.assert_frame_equal(
        aggregate(shuffled[0], references=shuffled[1]), aggregate(votes, references=models)
    )


def test_weight_that_no_overlap_has_measured_is_called_assumed(work):
    _, votes, models = work
    notes = []
    aggregate(votes[votes["annotator"] == "ana"], references=models, note=notes.append)
    assert "partly assumed, since 0 items had votes by two people" in notes[1]


def test_numbers_come_back_as_numbers_in_both_columns():
    _, votes, models = crowd(items=80, people=TWO, models={"m": 0.9}, labels=(1, 2, 3))
    labels = aggregate(votes, references=models.astype({"label": float}))
    assert labels[["label", "people_label"]].dtypes.eq("int64").all()
    assert (labels["label"] != labels["people_label"]).any()


def test_our_labels_take_advice_in_both_steps():
    ours = ("explicit", "implicit", "no_mention")
    truth, votes, models = crowd(items=400, people=TWO, models={"m": 0.95}, labels=ours)
    labels = aggregate(votes, "majority", references=models).set_index("item")
    mended = labels[(labels["label"] == truth[labels.index]) & ~labels["people_label"].eq(truth)]
    changes = set(zip(mended["people_label"], mended["label"], strict=True))
    assert {("implicit", "explicit"), ("implicit", "no_mention")} <= changes


def test_answers_that_fit_no_vote_are_refused_and_strange_labels_named(work):
    _, votes, models = work
    with pytest.raises(InputError, match="none of its answers fits the votes"):
        aggregate(votes, references=models.assign(item="other-" + models["item"]))
    strange = models.assign(label=models["label"].mask(models["item"] == "c1", "perhaps"))
    with pytest.warns(
        UserWarning, match='left out 2 answers with a label that no person chose: "p'
    ):
        aggregate(votes, references=strange)


def test_command_takes_a_file_for_each_model_and_never_writes_over_one(work, tmp_path):
    _, votes, models = work
    votes.to_csv(tmp_path / "votes.csv", index=False)
    arguments = ["aggregate", str(tmp_path / "votes.csv")]
    for name, own in models.groupby("model"):
        own[["item", "label"]].to_csv(tmp_path / f"{name}.csv", index=False)
        arguments += ["--reference", str(tmp_path / f"{name}.csv")]
    call_command(*arguments, stdout=(output := StringIO()), stderr=(notes := StringIO()))
    printed = pd.read_csv(StringIO(output.getvalue()))
    assert printed["label"].tolist() == aggregate(votes, references=models)["label"].tolist()
    assert "300 items" in notes.getvalue()
    assert "The answers of sharp.csv weigh" in notes.getvalue()
    with pytest.raises(InputError, match="is being read"):
        call_command(*arguments, "-o", arguments[-1])


def test_comparison_counts_changes_against_peoples_majority(work):
    _, votes, models = work
    table = aggregate(votes, "all", references=models, warn=print).set_index("method")
    advised = aggregate(votes, "majority", references=models)
    assert table.loc["majority", "changed"] == (advised["label"] != advised["people_label"]).sum()


def test_models_spelling_of_a_label_is_the_peoples_in_advice_and_in_the_verdict(work):
    _, votes, models = work
    shouted = models.assign(label=models["label"].str.upper() + ".")
    assert aggregate(votes, references=shouted).equals(aggregate(votes, references=models))
    assert audit(votes, references=shouted).models.equals(audit(votes, references=models).models)
