import os
import subprocess
import sys
from io import StringIO

import pandas as pd
import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from aggregation.rules import METHODS
from annotation.errors import InputError
from annotation.tables import FORMATS, read_table
from labeljury import aggregate
from tests.support.programs import ROOT

UNTESTED = [method for method in METHODS if method != "trust-weighted"]


def frame(*rows):
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


@pytest.mark.parametrize("method", UNTESTED)
@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([("i", "a", "x")], ["x"]),
        ([("i", "a", "x"), ("i", "b", "y"), ("i", "c", "x")], ["x"]),
        ([("i", "a", "x"), ("j", "a", "y"), ("k", "a", "x")], ["x", "y", "x"]),
        ([("i", "a", "x"), ("i", "b", "x"), ("j", "b", "x")], ["x", "x"]),
        ([(10, 1, 10), (9, 1, -1)], [-1, 10]),
        ([("i", "a", True), ("j", "a", False)], [True, False]),
        ([("i", "a", "No mention")], ["no_mention"]),
        ([("i", "a", "explicit")], ["explicit"]),
    ],
    ids=["vote", "item", "annotator", "class", "integers", "booleans", "no", "explicit"],
)
def test_smallest_cases_get_the_plain_answer(method, rows, labels):
    result = aggregate(frame(*rows), method)
    assert result["label"].tolist() == labels
    assert result["label"].dtype == pd.Series(labels).dtype
    assert set(result["item"]) == {row[0] for row in rows}
    assert result["confidence"].between(0.5, 1).all()
    assert not result["tie"].any()


@pytest.mark.parametrize("method", UNTESTED)
def test_even_split_is_marked_as_a_tie(method):
    rows = [(item, f"{item}{label}", label) for item in "ijk" for label in "xy"]
    result = aggregate(frame(*rows), method)
    assert result["tie"].all()
    assert result["confidence"].tolist() == pytest.approx([0.5] * 3)


@pytest.mark.parametrize("method", METHODS)
def test_our_labels_take_two_steps_where_a_plurality_would_say_no_mention(method):
    labels = ["Explicit"] * 2 + ["Agree (Implicit)"] * 3 + ["No Mention"] * 4
    rows = [("pair", number, label) for number, label in enumerate(labels)]
    votes = frame(*rows, ("test", "tester", "explicit"), ("test2", "tester", "no_mention"))
    votes["gold"] = votes["label"].where(votes["annotator"] == "tester")
    assert aggregate(votes, method)["label"][0] == "implicit"


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=10)
@given(st.sampled_from([("x", "y", "z"), ("explicit", "implicit", "no_mention")]), st.data())
def test_order_of_rows_does_not_matter(method, labels, data):
    places = st.tuples(st.sampled_from(["7", "007", "i10", "i9"]), st.sampled_from("abcd"))
    cast = data.draw(st.dictionaries(places, st.sampled_from(labels), min_size=1))
    votes = frame(("test", "a", labels[0]), *((*place, label) for place, label in cast.items()))
    votes.loc[0, "gold"] = labels[0]
    shuffled = votes.loc[data.draw(st.permutations(votes.index.tolist()))]
    results = [aggregate(each, method, tolerance=0) for each in (votes, shuffled)]
    pd.testing.assert_frame_equal(*results, check_exact=True)
    assert results[0].notna().all(axis=None)


def test_gold_scores_and_never_feeds_the_fit():
    votes = frame(("i", "a", "x"), ("j", "a", "y"), ("k", "a", "y"))
    gold = pd.DataFrame({"item": ["i", "j", "gone"], "label": "y"})
    with pytest.warns(UserWarning, match='left 1 item with no votes out of the score: "gone"'):
        result = aggregate(votes, gold=gold)
    assert result.attrs == {"right": 1, "scored": 2, "accuracy": 0.5, "method": "auto"}
    pd.testing.assert_frame_equal(result, aggregate(votes), check_exact=True)
    with pytest.raises(InputError, match="needs tests"):
        aggregate(votes, "trust-weighted", gold=gold[:2])


def test_score_warns_of_tests_and_of_labels_that_nobody_chose():
    votes, said = frame(("i", "a", "x"), ("j", "a", "y")).assign(gold=["x", None]), []
    aggregate(votes, gold=pd.DataFrame({"item": ["i", "j"], "label": ["x", "Y"]}), warn=said.append)
    assert 'count as missed: "Y"' in said[0]
    assert "scores 1 item whose answer the votes already give" in said[1]


@pytest.mark.parametrize(
    ("votes", "options", "message"),
    [
        (frame(), {}, "holds no votes"),
        (pd.DataFrame(), {}, "holds no votes"),
        ([("i", "a", "x")], {}, "Give a DataFrame or the path"),
        (frame((1, 1, 1)), {"method": "best"}, "Choose one of majority"),
        (frame((1, 1, 1)), {"tolerance": -1}, "cannot be negative"),
        (frame((1, 1, 1)), {"gold": frame((2, 1, 1))}, "none of its items has votes"),
    ],
)
def test_bad_call_is_explained(votes, options, message):
    with pytest.raises(InputError, match=message):
        aggregate(votes, **options)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    votes = frame(("=1+1", "a", "x"), ("é", "a", "x"), ("é", "a", "y"), ("é", "b", "y"))
    votes.to_csv("votes.csv", index=False)
    (tmp_path / "gold.csv").write_text("item,label\n=1+1,y\né,y\n", encoding="utf-8")

    def command(line):
        out, err = StringIO(), StringIO()
        call_command("aggregate", "votes.csv", *line.split(), stdout=out, stderr=err)
        return out.getvalue(), err.getvalue()

    return command


def test_standard_output_holds_only_the_csv(run):
    out, err = run("--method majority --gold gold.csv")
    assert out == "item,label,confidence,tie\né,y,1.0,false\n'=1+1,x,1.0,false\n"
    assert "Warning: votes.csv: dropped 1 repeated vote" in err
    assert "Accuracy: 50.00% (1 of 2)" in err


@pytest.mark.parametrize("ending", FORMATS)
def test_name_of_the_output_chooses_its_format(run, tmp_path, ending):
    assert "2 labels by auto" in run(f"-o out/labels.{ending}")[0]
    (path,) = (tmp_path / "out").iterdir()
    assert path.read_bytes()[:4] == {"csv": b"item", "jsonl": b'{"it', "parquet": b"PAR1"}[ending]
    assert read_table(path, columns=[]).frame["label"].tolist() == ["y", "x"]


def test_all_compares_the_rules_that_apply(run):
    out, err = run("--method all --gold gold.csv")
    header, *rows = map(str.split, out.splitlines())
    assert header == ["method", "accuracy", "changed", "ties"]
    assert rows == [[method, "50.00%", "0", "0"] for method in UNTESTED]
    assert "left out trust-weighted" in err
    assert "accuracy" not in run("--method all")[0]


def test_all_counts_the_labels_that_differ_from_majority():
    rows = [("test", name, label) for name, label in zip("abc", "xyy", strict=True)]
    votes = frame(*rows, *(("item", *row[1:]) for row in rows)).assign(gold=[*"xxx", *[None] * 3])
    changed = aggregate(votes, "all").set_index("method")["changed"]
    assert (changed["majority"], changed["trust-weighted"]) == (0, 2)


@pytest.mark.parametrize(
    ("output", "message"),
    [("votes.csv", "would be lost"), ("a.xls", "end the name"), ("gold.csv/a.csv", "Cannot write")],
)
def test_bad_output_is_refused_and_nothing_is_lost(run, tmp_path, output, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=message):
        run(f"-o {output}")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def python(*arguments):
    names = [name for name in os.environ if not name.startswith(("DJANGO_", "LABELJURY_"))]
    environment = {name: os.environ[name] for name in names}
    environment |= {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode()


def test_command_writes_utf_8_and_creates_no_data_folder(run, tmp_path):
    assert "é,y," in python("-m", "labeljury", "aggregate", "votes.csv")
    assert {path.name for path in tmp_path.iterdir()} == {"votes.csv", "gold.csv"}


def test_library_loads_pandas_only_when_used_and_django_never(run):
    script = (
        "import sys, labeljury; print('pandas' in sys.modules);"
        "print(len(labeljury.aggregate('votes.csv')), 'django' in sys.modules)"
    )
    assert python("-c", script).split() == ["False", "2", "False"]
