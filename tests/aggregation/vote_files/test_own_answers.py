"""The `answers` file of a real export, read with no option."""

import pandas as pd
import pytest

from aggregation.vote_files import read_gold, read_references, read_votes
from annotation.corrections.withdrawing import withdraw
from annotation.planning.batches import change_batch
from labeljury import aggregate, audit
from labeljury.exports import ExportRequest, export
from tests.aggregation.vote_files.helpers import advice_in, triples
from tests.support.campaign import rightly, wrongly
from tests.support.other_tasks import NINE_LABELS, worked_project
from tests.support.sentences import CAGES, CLAIMS, judge_sentences, zoo_with_sentences


def exported(project, folder, file_format="csv"):
    request = ExportRequest(identify=True, file_format=file_format)
    export(project=project, folder=folder / file_format, request=request)
    return folder / file_format / f"answers.{file_format}"


def test_votes_are_those_that_the_project_counts_in_every_format(campaign, tmp_path):
    zoo = campaign(claims=3, tests=1, min_units=1)
    zoo.load(claims=[("s1", "=c4", "Claim 4.")])
    zoo.open(quota=5)
    zoo.amend(zoo.judge("ana", wrongly).assignment, rightly)
    zoo.judge("bo", rightly)
    for cheat in ("cy", "di", "ed"):
        zoo.judge(cheat, wrongly, address="203.0.113.9")
    withdraw(target=zoo.pair("s1", "c3"))

    paths = [exported(zoo.project, tmp_path, each) for each in ("csv", "jsonl", "parquet")]
    file, *others = map(read_votes, [*paths, pd.read_parquet(paths[2])])
    assert [triples(other) for other in others] == [triples(file)] * 3
    votes = file.frame[~file.frame["is_test"]]
    assert set(votes["annotator"]) == {"ana", "bo"}
    assert sorted(votes["item"]) == sorted(["s1+c1", "s1+c2", "s1+=c4"] * 2)
    assert file.frame.groupby("page")["seconds"].nunique().tolist() == [1, 1]
    assert "superseded" in file.warnings[0]
    assert "withdrawn" in file.warnings[0]

    labels = paths[0].with_name("labels.csv")
    result = aggregate(paths[0], "majority", gold=labels, warn=lambda _: None)
    assert result.attrs["accuracy"] == 1
    assert set(votes["item"]) <= set(read_gold(labels).labels.index)

    everyone = read_votes(paths[0], with_set_aside=True).frame
    failed = everyone[everyone["is_test"]].groupby("annotator")["failed"].sum()
    assert failed.drop("ana").to_dict() == {"bo": 0, "cy": 2, "di": 2, "ed": 2}
    assert "s1+c3" not in set(everyone["item"])
    assert len(audit(paths[0], warn=lambda _: None).annotators) == 5


def test_void_batch_is_left_out_even_with_the_work_set_aside(campaign, tmp_path):
    zoo = campaign(claims=1)
    first = zoo.open(quota=1)
    zoo.judge("ana", "explicit")
    change_batch(batch=first, state="void")
    zoo.open("second", quota=1)
    zoo.judge("bo", "implicit")
    file = read_votes(exported(zoo.project, tmp_path), with_set_aside=True)
    assert triples(file) == [("s1+c1", "bo", "implicit")]
    assert "(1 void)" in file.warnings[0]


def test_sentences_are_items_unless_whole_speeches_were_judged_too(campaign, tmp_path):
    zoo = zoo_with_sentences(campaign, claims={"small": CLAIMS["small"]})
    zoo.open(scheme="sentence", quota=1)
    judge_sentences(zoo, "ana", yes=[(CLAIMS["small"], CAGES)])
    alone = read_votes(exported(zoo.project, tmp_path))
    assert ("s1+small+20", "ana", "mentioned") in triples(alone)

    zoo.open("whole", quota=1)
    zoo.judge("bo", "explicit")
    both = read_votes(path := exported(zoo.project, tmp_path))
    assert triples(both) == [("s1+small", "bo", "explicit")]
    [advice] = advice_in(both.warnings[0])
    assert triples(read_votes(path, columns=advice)) == triples(alone)


@pytest.mark.django_db
def test_any_task_gives_the_counts_of_its_labels_file(tmp_path):
    path = exported(worked_project("nine", NINE_LABELS), tmp_path)
    votes = read_votes(path).frame
    labels = pd.read_csv(path.with_name("labels.csv")).query("source == 'votes'")
    ids = labels["speech_id"] + "+" + labels["claim_id"]
    counts = pd.crosstab(votes["item"], votes["label"]).loc[ids]
    assert len(ids) > 5
    for key in counts:
        assert counts[key].tolist() == labels[f"n_{key}"].tolist()
    models = read_references(labels[["speech_id", "claim_id", "label"]].assign(model="m"))
    assert list(models["m"].labels.index) == list(ids)


def test_answer_to_a_test_never_votes_on_the_same_pair():
    answers = pd.DataFrame(
        {"judgment": [1, 2, 3], "speech_id": "s", "claim_id": "c", "annotator": [*"abc"]}
        | {"label": ["NA", "no", "no"], "is_test": [False, True, True], "counted": True}
        | {"reason": None, "known_answer": [None, "no", None]}
    )
    assert triples(read_votes(answers)) == [("s+c", "a", "NA"), ("s+c+test", "b", "no")]
