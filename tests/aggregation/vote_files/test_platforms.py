import json

import pandas as pd
import pytest

from aggregation.vote_files import code_votes, read_votes
from annotation.errors import InputError
from tests.aggregation.vote_files.helpers import refused, triples
from tests.support.programs import require_data

RELATION = {"label": "verify_relationship"}


@pytest.mark.parametrize(
    ("name", "columns", "platform", "counts"),
    [
        ("figure-eight-relations.csv", RELATION, "Figure Eight", (1480, 75, 186, 597)),
        ("figure-eight-video.csv", {}, "Figure Eight", (1000, 50, 50, 0)),
        ("mturk-paraphrase.csv", {}, "Mechanical Turk", (450, 16, 150, 0)),
        ("toloka-brackets.tsv", {}, "Toloka", (750, 24, 130, 250)),
    ],
)
def test_real_exports_are_recognised_and_counted(name, columns, platform, counts):
    path = require_data(f"platform-exports/{name}")
    file = read_votes(path, columns=columns)
    votes = file.frame
    tests = sum(votes.get("is_test", []))
    assert (len(votes), votes["annotator"].nunique(), votes["item"].nunique(), tests) == counts
    assert file.platform == platform
    assert (votes.groupby("page")[["seconds", "annotator"]].nunique() == 1).all(axis=None)

    by_pandas = pd.read_csv(path, sep="\t" if platform == "Toloka" else ",", dtype=str)
    same = read_votes(by_pandas, columns=columns).frame
    pd.testing.assert_frame_equal(same, votes)


def test_real_export_with_two_questions_names_both():
    path = require_data("platform-exports/figure-eight-relations.csv")
    with pytest.raises(InputError, match=r'"verify_relationship", "worker_confidence".*label='):
        read_votes(path)
    votes = read_votes(path, columns=RELATION).frame
    assert votes["failed"].sum() == 151
    assert votes[votes.groupby("ip")["annotator"].transform("nunique") > 1].annotator.nunique() == 5


def figure_eight(**more):
    return pd.DataFrame(
        {
            "_unit_id": [1, 1, 2],
            "_worker_id": ["ann", "bo", "ann"],
            "_started_at": "8/26/2015 05:37:55",
            "_created_at": ["8/26/2015 05:38:55", "8/26/2015 05:38:00", "8/26/2015 05:38:56"],
            "tone": ["calm", "angry", "sad"],
            "text": ["One.", "One.", "Two."],
            **more,
        }
    )


def test_figure_eight_times_belong_to_the_page_and_the_answer_needs_no_gold_column():
    votes = read_votes(figure_eight()).frame
    assert votes["label"].tolist() == ["calm", "angry", "sad"]
    assert votes["seconds"].tolist() == [61, 5, 61]
    assert votes["page"][0] == votes["page"][2] != votes["page"][1]
    assert "is_test" not in votes


def test_any_accepted_answer_passes_and_none_of_them_is_taken_as_the_label():
    file = read_votes(figure_eight(tone_gold=["calm\nsad", "calm\nsad", ""]))
    assert file.frame["is_test"].tolist() == [True, True, False]
    assert file.frame["failed"].tolist() == [False, True, False]
    assert code_votes(file).votes.known.tolist() == [-1, -1]


def test_platforms_own_flags_outrank_the_gold():
    flags = {"_golden": ["true", "true", "false"], "_missed": ["true", "", ""]}
    votes = read_votes(figure_eight(tone_gold="calm", **flags)).frame
    assert votes["is_test"].tolist() == [True, True, False]
    assert votes["failed"].tolist() == [True, False, False]


def test_mechanical_turk_rows_may_be_short_and_labels_hold_commas(tmp_path):
    path = tmp_path / "batch.csv"
    path.write_text(
        "HITId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Answer.fit,Answer.note,Approve,Reject\n"
        'h1,w1,Approved,12,"yes, mostly",fine\nh1,w2,Rejected,3,no,\n'
    )
    with pytest.raises(InputError, match=r'"Answer.fit", "Answer.note".*--column label=fit'):
        read_votes(path)
    file = read_votes(path, columns={"label": "fit"})
    assert file.frame[["label", "seconds"]].values.tolist() == [["yes, mostly", 12], ["no", 3]]
    assert file.warnings == ("batch.csv: kept 1 vote that Mechanical Turk marks as rejected",)


def test_toloka_gold_of_false_is_gold_and_times_may_lack_fractions(tmp_path):
    path = tmp_path / "pool.tsv"
    own = "\t".join(
        f"ASSIGNMENT:{name}" for name in ("task_id", "worker_id", "started", "submitted")
    )
    path.write_text(
        f"OUTPUT:ok\tGOLDEN:ok\t{own}\n"
        "true\tfalse\tt1\tw\t2023-09-29T06:44:05\t2023-09-29T06:44:07.500\n"
        "true\t\tt2\tw\t2023-09-29T06:45:05.250\t2023-09-29T06:45:07\n"
    )
    votes = read_votes(path).frame[["seconds", "is_test", "failed"]]
    assert votes.values.tolist() == [[2.5, True, True], [1.75, False, False]]


def annotation(person, seconds=1, *, at="2024-01-01", cancelled=False, **answers):
    result = [
        {"type": "choices", "from_name": name, "value": {"choices": choices}}
        for name, choices in answers.items()
    ]
    return {
        "completed_by": person,
        "lead_time": seconds,
        "created_at": at,
        "was_cancelled": cancelled,
        "result": [{"type": "textarea", "from_name": "note", "value": {"text": ["Hm"]}}, *result],
    }


def label_studio(tmp_path, *tasks):
    path = tmp_path / "export.json"
    rows = [{"id": number, "annotations": task, "data": {}} for number, task in enumerate(tasks, 1)]
    path.write_text(json.dumps(rows, indent=1))
    return path


def test_label_studio_keeps_each_persons_latest_annotation_that_was_not_cancelled(tmp_path):
    first = [
        annotation({"id": 7, "email": "a@example.org"}, 4.5, at="2024-01-03", tone=["sad"]),
        annotation(7, at="2024-01-02", tone=["calm"]),
        annotation(8, cancelled=True, tone=["calm"]),
    ]
    file = read_votes(label_studio(tmp_path, first, [], [annotation(8, tone=["sad", "calm"])]))
    assert file.frame.drop(columns="page").values.tolist() == [
        ["1", "7", "sad", 4.5],
        ["3", "8", "calm|sad", 1],
    ]
    assert (file.platform, len(file.compact) + len(file.repeats), len(file.warnings)) == (
        "Label Studio",
        3,
        2,
    )


def test_label_studio_questions_are_named_and_chosen(tmp_path):
    path = label_studio(tmp_path, [annotation(1, tone=["sad"], topic=["cars"])])
    with pytest.raises(InputError, match=r"tone.*topic.*--column label=tone"):
        read_votes(path)
    assert read_votes(path, columns={"label": "topic"}).frame["label"].tolist() == ["cars"]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ([3], "row 1: its annotations are not as"),
        ([{"result": [{"type": "choices"}]}], "row 1: its annotations are not as"),
        ([annotation(1)], "no column holds answers"),
        ([annotation(None, tone=["sad"])], '"completed_by" is empty'),
        ([], "holds no votes"),
    ],
)
def test_unusable_label_studio_export_is_explained(tmp_path, task, message):
    with pytest.raises(InputError, match=message):
        read_votes(label_studio(tmp_path, task))


def results(person, *entries):
    return {
        "completed_by": person,
        "result": [
            {"id": f"{person}-{n}", "from_name": name, "to_name": "text", "value": value}
            for n, (name, value) in enumerate(entries)
        ],
    }


def test_label_studio_spans_are_matched_by_their_place_and_ratings_are_labels(tmp_path):
    def span(start, label):
        return "entity", {"start": start, "end": 9, "labels": [label]}

    task = [
        results(1, span(0, "PER"), span(5, "LOC"), ("stars", {"rating": 4})),
        results(2, span(5, "ORG"), ("stars", {"rating": 5})),
    ]
    path = label_studio(tmp_path, task)
    assert triples(read_votes(path)) == [("1", "1", "4"), ("1", "2", "5")]
    assert triples(read_votes(path, columns={"label": "entity"})) == [
        ("1+0-9", "1", "PER"),
        ("1+5-9", "1", "LOC"),
        ("1+5-9", "2", "ORG"),
    ]


def test_label_studio_numbered_questions_about_one_text_are_not_repeats(tmp_path):
    task = [results(1, ("q1", {"choices": ["a"]}), ("q2", {"choices": ["b"]}))]
    message, [first] = refused(label_studio(tmp_path, task))
    assert '"q1", "q2"' in message
    assert triples(first) == [("1", "1", "a")]


def test_label_studio_taxonomy_keeps_its_paths_where_branches_end_alike(tmp_path):
    task = [results(n, ("kind", {"taxonomy": [[top, "other"]]})) for n, top in enumerate("ab")]
    labels = read_votes(label_studio(tmp_path, task)).frame["label"]
    assert labels.tolist() == ["a \u203a other", "b \u203a other"]


def label_studio_table(*cells):
    rows = {"id": 1, "annotator": [1, 2], "annotation_id": [1, 2], "lead_time": 3, "q": cells}
    return pd.DataFrame(rows)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (['{"choices": ["sad", "calm"]}', "sad"], ["calm|sad", "sad"]),
        (['[{"rating": 4}]', '[{"rating": 5}]'], ["4", "5"]),
    ],
)
def test_label_studio_csv_holds_json_for_all_but_a_single_choice(cells, labels):
    assert read_votes(label_studio_table(*cells)).frame["label"].tolist() == labels


def test_label_studio_csv_does_not_say_which_region_a_choice_is_for():
    with pytest.raises(InputError, match=r"not which region. Export the project as JSON"):
        read_votes(label_studio_table('["yes", "no"]', '["no", "no"]'))
