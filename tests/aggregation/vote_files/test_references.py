import pandas as pd
import pytest

from aggregation.vote_files import read_gold, read_references, read_votes
from annotation.errors import InputError
from tests.aggregation.vote_files.helpers import save

ONE = pd.DataFrame({"item": [1, 2], "label": [4.0, 5.0]})


def labels(references, **columns):
    models = read_references(references, columns=columns)
    return {name: answers.labels.to_dict() for name, answers in models.items()}


def test_source_without_a_model_column_is_named_by_its_key_its_file_or_its_place(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
    a, b = (save(tmp_path / folder, ONE, "out.csv") for folder in "ab")
    assert labels(ONE) == {"model": {"1": "4", "2": "5"}}
    assert labels({"small": a}) == {"small": {"1": "4", "2": "5"}}
    assert list(labels(str(a))) == ["out.csv"]
    assert list(labels([a, ONE])) == ["out.csv", "model 2"]
    assert list(labels([a, b])) == [str(a), str(b)]
    assert labels(None) == {}


def test_model_column_holds_several_and_the_files_warnings_come_once(tmp_path):
    rows = "Answers\n\nitem,model,label\n1,m10,4.0\n1,m9,4\n2,m9,NA\n2,m10,3.5\n1,m9,4\n1,mute,\n"
    path = save(tmp_path, rows, "models.csv")
    assert list(labels(path).items()) == [("m9", {"1": "4"}), ("m10", {"1": "4", "2": "3.5"})]
    assert [w for model in read_references(path).values() for w in model.warnings] == [
        "models.csv: took row 3 as the header, and skipped what is above",
        'models.csv: took "NA" for no answer, in 1 row',
        'models.csv: left out "mute", which gave no answer',
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,x\n1,b,x\n1,b,y", 'models.csv, row 4: item "1" has another label from "b"'),
        ("1,a,x\n2,,x", 'models.csv, row 3: "model" is empty'),
        ("1,a,x\n,a,x", 'models.csv, row 3: "item" is empty'),
        ("1,a,", "holds no answers"),
        ("", "holds no answers"),
    ],
)
def test_bad_rows_are_named(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_references(save(tmp_path, f"item,model,label\n{rows}", "models.csv"))


def test_two_sources_may_not_name_one_model(tmp_path):
    path = save(tmp_path, ONE.assign(model="big"), "models.csv")
    with pytest.raises(InputError, match=r'models.csv and DataFrame both hold answers of "big"'):
        read_references({"all": path, "big": ONE})


def test_json_objects_are_keyed_by_item_or_by_model_and_then_item(tmp_path):
    assert labels(save(tmp_path, {"i1": "x", "i2": "y"})) == {"votes.json": {"i1": "x", "i2": "y"}}
    both = save(tmp_path, {"a": {"i1": "x"}, "b": {"i1": "y"}})
    assert labels(both) == {"a": {"i1": "x"}, "b": {"i1": "y"}}


@pytest.mark.parametrize(
    ("ids", "who", "columns"),
    [
        ({"doc": [7, 7], "line": [1, 2]}, "annotator", {"item": "doc+line"}),
        ({"meta": [{"id": "a"}, {"id": "b"}], "x": 1}, "annotator", {"item": "meta.id"}),
        ({"task": "search", "pair_id": [1, 2]}, "annotator", {"item": "pair_id"}),
        ({"text": ["One.", "Two."], "comment_id": [1, 2]}, "rater", {}),
        ({"INPUT:b": ["x", "y"], "INPUT:a": "z"}, "ASSIGNMENT:worker_id", {"label": "label"}),
        ({"HITId": ["h1", "h2"], "Input.id": [1, 2]}, "WorkerId", {"label": "label"}),
    ],
)
def test_items_get_their_ids_as_the_votes_do(ids, who, columns):
    answers = pd.DataFrame({**ids, "label": ["a", "b"]})
    votes = pd.concat([answers.assign(**{who: person}) for person in ("w1", "w2")])
    items = read_votes(votes, columns=columns).frame["item"][:2]
    expected = dict(zip(items, "ab", strict=True))
    assert read_gold(answers, columns=columns).labels.to_dict() == expected
    models = pd.concat([answers.assign(model=name) for name in ("m1", "m2")])
    assert labels(models, **columns) == {"m1": expected, "m2": expected}


def test_model_that_is_part_of_the_item_is_no_judge():
    scores = pd.DataFrame({"doc": 1, "model": ["a", "b"], "label": [4, 5]})
    assert labels(scores, item="doc+model") == {"model": {"1+a": "4", "1+b": "5"}}


@pytest.mark.parametrize("answer", ["prediction", "predicted_label", "output", "response"])
@pytest.mark.parametrize("truth", ["gold", "true_label", "correct_answer"])
def test_model_is_never_scored_on_the_right_answers_beside_its_own(answer, truth):
    rows = pd.DataFrame({"item": [1], truth: "right", answer: "own"})
    for columns in ({}, {"label": "tone"}, {"label": truth}):
        [model] = read_references(rows, columns=columns).values()
        assert model.labels.to_dict() == {"1": "own"}
        assert model.warnings == (f'DataFrame: took the model\'s answers from "{answer}"',)


def test_prediction_beside_a_label_is_pointed_out():
    [model] = read_references(ONE.assign(prediction=3)).values()
    assert 'from "label", not from "prediction"' in model.warnings[0]


@pytest.mark.parametrize("columns", [["gold"], ["small", "large"], ["answer", "output"]])
def test_file_without_one_column_of_answers_is_told_how_to_get_one(columns):
    with pytest.raises(InputError, match=r"Rename the column.*under item, model and label"):
        read_references(pd.DataFrame({"item": [1], **dict.fromkeys(columns, "x")}))


@pytest.mark.parametrize("index", [[0, 1, 2], [7, 3, 5]])
def test_frames_without_ids_are_keyed_by_their_index(index):
    wide = pd.DataFrame({"rater1": [*"aab"], "rater2": [*"aab"]}, index)
    expected = dict(zip(map(str, index), "aab", strict=True))
    file = read_votes(wide)
    assert dict(zip(file.frame["item"], file.frame["label"], strict=True)) == expected
    assert file.as_given("item", file.frame["item"]).unique().tolist() == index
    assert labels(wide["rater1"].to_frame("label")) == {"model": expected}
