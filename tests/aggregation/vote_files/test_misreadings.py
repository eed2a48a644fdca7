"""Model-written files that resemble one shape and have another."""

import json

import numpy as np
import pandas as pd
import pytest

from aggregation.vote_files import read_votes
from annotation.errors import InputError
from tests.aggregation.vote_files.helpers import (
    BY_ITEM,
    OPTIONS,
    PEOPLE,
    TRIPLES,
    VOTES,
    by_item,
    by_person,
    each_item,
    each_vote,
    refused,
    save,
    triples,
)


@pytest.mark.parametrize(
    "part",
    [
        lambda doc, n: {"system": "AB"[n]},
        lambda doc, n: {"arm": n},
        lambda doc, n: {"summary": f"Text {n} on {doc}."},
    ],
    ids=["by its name", "by its even parts", "by its own texts"],
)
def test_items_that_share_an_id_and_no_annotator_are_not_merged(part):
    rows = [
        {"doc_id": doc, **part(doc, n), "worker_id": (3 * (doc + n) + k) % 6, "label": label}
        for doc, labels in enumerate(VOTES.values())
        for n in (0, 1)
        for k, label in enumerate(labels)
    ]
    _, [apart, together] = refused(pd.DataFrame(rows))
    assert by_item(apart) == sorted(BY_ITEM * 2)
    assert together.frame["item"].nunique() == 4


def test_second_question_does_not_divide_an_item():
    rows = each_vote(lambda i, w, a: {"id": i, "rater": w, "label": a, "sure": a == "no"})
    assert triples(read_votes(pd.DataFrame(rows))) == TRIPLES


def test_worker_id_keeps_its_name_and_makes_no_turk_export(tmp_path):
    rows = each_vote(lambda i, w, a: {"hit_id": w, "item": i, "worker_id": w, "label": a})
    file = read_votes(save(tmp_path, rows, "votes.csv"))
    assert (file.platform, file.origins["annotator"]) == ("plain", '"worker_id"')
    assert triples(file) == TRIPLES


def prodigy(view, **fields):
    return {"_task_hash": "p0", "_annotator_id": "w9", "_view_id": view} | fields


def test_prodigys_votes_are_its_choices_and_an_ignored_task_has_none():
    rows = each_vote(
        lambda i, w, a: prodigy(
            "choice", _task_hash=i, _annotator_id=w, accept=[a], answer="accept"
        )
    )
    file = read_votes(pd.DataFrame([*rows, prodigy("choice", accept=["no"], answer="ignore")]))
    assert triples(file) == TRIPLES
    assert "skipped 1 row" in file.warnings[0]


def test_prodigys_answer_is_a_vote_only_where_it_is_the_decision():
    binary = pd.DataFrame([prodigy("classification", label="RUDE", answer="reject")])
    assert triples(read_votes(binary)) == [("p0", "w9", "reject")]
    with pytest.raises(InputError, match="neither choices nor decisions"):
        read_votes(binary.assign(_view_id="ner_manual"))


def test_zooniverses_tasks_are_questions():
    rows = each_vote(
        lambda i, w, a: (
            {"classification_id": i + w, "user_name": w, "subject_ids": i, "workflow_id": 1}
            | {"annotations": [{"task": "T0", "value": a}, {"task": "T1", "value": "x"}]}
        )
    )
    _, [first] = refused(pd.DataFrame(rows))
    assert triples(first) == TRIPLES
    with pytest.raises(InputError, match="several workflows"):
        read_votes(pd.DataFrame(rows).assign(workflow_id=range(12)))


@pytest.mark.parametrize("more", [{}, {"numResponses": [9, 10] * 4}])
def test_counts_are_known_in_few_rows_and_with_uneven_sums(more):
    counts = pd.DataFrame({"A": [9, 0, 1, 0] * 2, "N": [0, 8, 8, 1] * 2, "S": [0, 2, 0, 9] * 2})
    _, [file] = refused(counts.assign(**more))
    assert file.frame["label"].value_counts().to_dict() == counts.sum().to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{w}\t{i}\t{a}\n" for i, w, a in TRIPLES),
        "2,2,3\n2,2,2\n1,,1\n",
        "0,,1,0\n2,1,,\n,2,2,1\n",
        "cat.png,cat,cat,dog\ndog.png,dog,dog,dog\ntom.png,cat,cat,cat\n",
    ],
)
def test_file_without_a_header_is_told_which_to_add(tmp_path, text):
    with pytest.raises(InputError, match=r"no header.*item, annotator and label.*rater1"):
        read_votes(save(tmp_path, text, "votes.csv"), columns={"label": "*"})


def test_annotators_numbered_as_the_ratings_are_still_a_header(tmp_path):
    path = save(tmp_path, "1,2,3\n1,1,1\n2,2,3\n3,3,3\n", "votes.csv")
    assert len(read_votes(path, columns={"label": "*"}).frame) == 9


def test_columns_that_nothing_speaks_for_are_listed_and_not_suggested():
    numbers = np.random.default_rng(0).integers(1, 6, (40, 4))
    frame = pd.DataFrame(numbers, columns=[*"sdxy"])
    with pytest.raises(InputError, match=r'annotator=NAME.*columns are: "s", "d", "x", "y"'):
        read_votes(frame)
    assert "hardly agree" in read_votes(frame, columns={"label": "x,y"}).warnings[0]


def test_rows_that_name_no_annotator_are_read_on_request():
    _, [file] = refused(pd.DataFrame(each_vote(lambda i, w, a: {"id": i, "V": a, "A": a})))
    assert (by_item(file), file.is_anonymous) == (BY_ITEM, True)


def test_list_of_numbers_under_any_name_is_offered():
    rows = each_item(lambda i, a: {"id": i, "Reps": ", ".join(str(OPTIONS.index(x)) for x in a)})
    _, [file] = refused(pd.DataFrame(rows))
    assert by_item(file) == [[str(OPTIONS.index(x)) for x in labels] for labels in BY_ITEM]


def test_each_annotator_may_have_a_column_for_each_option():
    rows = each_item(
        lambda i, a: (
            {"id": i}
            | {
                f"rater{n}_fit.{option}": str(int(OPTIONS[option] == label))
                for n, label in enumerate(a)
                for option in range(3)
            }
        )
    )
    file = read_votes(pd.DataFrame([*rows, {"id": "unseen"}]))
    assert by_item(file) == [[str(OPTIONS.index(x)) for x in labels] for labels in BY_ITEM]


def test_numbered_labels_with_gaps_anywhere_are_peoples_own():
    rows = [{f"label_{(n + k) % 4}": "x" for k in (0, 2)} for n in range(8)]
    assert not read_votes(pd.DataFrame(rows)).is_anonymous


def test_models_column_is_not_taken_for_a_persons():
    file = read_votes(pd.DataFrame(dict.fromkeys(["Ann", "Claude", "gpt4"], OPTIONS * 7)))
    assert set(file.frame["annotator"]) == {"Ann", "Claude"}
    assert 'did not take "gpt4"' in file.warnings[0]


def test_qualtrics_extra_header_rows_are_no_votes(tmp_path):
    header = ["ResponseId", *VOTES]
    rows = [[f"About {name}" for name in header], [json.dumps({"ImportId": n}) for n in header]]
    rows += [[w, *(by_person(labels)[w] for labels in VOTES.values())] for w in PEOPLE]
    _, [file] = refused(save(tmp_path, pd.DataFrame(rows, columns=header), "survey.csv"))
    assert triples(file) == TRIPLES
