"""The same votes in every shape. The layouts follow public datasets; the content is our own."""

import json
from collections import Counter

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
    advice_in,
    by_item,
    by_person,
    each_item,
    each_vote,
    refused,
    save,
    triples,
)


def responses(labels, person="worker_id", answer="label", **more):
    return [{person: who, answer: label, **more} for who, label in by_person(labels).items()]


def numbered(pattern, values):
    return {pattern.format(number): value for number, value in enumerate(values, 1)}


def answers_of(person):
    return {item: by_person(labels)[person] for item, labels in VOTES.items()}


WITH_IDS = {
    "other names": each_vote(
        lambda i, w, a: {"text": f"On {i}.", "id": i, "link_id": "x", "rater_id": w, "fits": a}
    ),
    "vote ids and demographics": [
        {"id": n, "comment_id": i, "annotatorID": w, "annotator_age": w * 2, "sex": w, "fits": a}
        for n, (i, w, a) in enumerate(TRIPLES)
    ],
    "a text for an id": each_vote(lambda i, w, a: {"photo": i, "user": w, "rating": a}),
    "one-hot": each_vote(
        lambda i, w, a: {"item": i, "worker": w, **{f"is_{o}": int(o == a) for o in OPTIONS}}
    ),
    "an object in the label": each_vote(
        lambda i, w, a: {"item": i, "annotator": w, "label": {"fits": a}}
    ),
    "one ticked box": each_vote(lambda i, w, a: {"item": i, "annotator": w, "label": [a]}),
    "parallel lists": each_item(
        lambda i, a: {"uid": i, "label": a[0], "annotator_ids": PEOPLE, "annotations": a}
    ),
    "parallel lists in an object": each_item(
        lambda i, a: {"id": i, "annotators": {"label": a, "annotator_id": PEOPLE, "seen": PEOPLE}}
    ),
    "lists without brackets": each_item(
        lambda i, a: {
            "id": i,
            "number of annotators": 3,
            "annotators": ", ".join(PEOPLE),
            "annotations": ", ".join(a),
            "soft_label": {o: a.count(o) / 3 for o in OPTIONS},
        }
    ),
    "labels by annotator": each_item(
        lambda i, a: {"id": i, "annotators": ",".join(PEOPLE), "annotations": by_person(a)}
    ),
    "responses": each_item(
        lambda i, a: {"post_id": i, "annotators": responses(a, target=["x"]), "tokens": ["a", i]}
    ),
    "annotators by label": each_item(
        lambda i, a: {
            "text_id": i,
            "label_distribution": {o: [w for w in PEOPLE if by_person(a)[w] == o] for o in OPTIONS},
        }
    ),
    "pairs": each_item(lambda i, a: {"id": i, "votes": list(map(list, by_person(a).items()))}),
    "a conversation beside the vote": each_vote(
        lambda i, w, a: (
            {"question": i, "judge": w, "winner": a}
            | {"conversation": [{"role": "user"}, {"role": "assistant"}]}
        )
    ),
    "an answer alone in a list": each_vote(
        lambda i, w, a: (
            {"user_name": f"{w}.", "user_id": w, "subject_ids": i}
            | {"annotations": [{"task": "T0", "task_label": "Fits?", "value": a}]}
        )
    ),
    "Mechanical Turk's, renamed": each_vote(lambda i, w, a: {"HITId": i, "WorkerId": w, "fits": a}),
    "responses by question": each_item(
        lambda i, a: {"id": i, "responses": {"fits": responses(a, "user_id", "value")}}
    ),
    "items inside a person's row": [
        {"worker": w, "answers": [{"item_id": i, "label": a} for i, a in answers_of(w).items()]}
        for w in PEOPLE
    ],
    "a person's lists of items and labels": [
        {"worker": w, "item": list(VOTES), "label": list(answers_of(w).values())} for w in PEOPLE
    ],
    "numbered pairs of columns": each_item(
        lambda i, a: {"id": i, **numbered("worker{}", PEOPLE), **numbered("answer{}", a)}
    ),
    "Potato": each_vote(
        lambda i, w, a: {"user_id": w, "instance_id": i, "labels": {"fits": {a: a}}}
    ),
    "Potato with dots": each_vote(
        lambda i, w, a: {"user": w, "instance_id": i, "text": i, f"fits.{a}": "true"}
    ),
    "Mechanical Turk's radio buttons": each_vote(
        lambda i, w, a: {"HITId": i, "WorkerId": w, **{f"Answer.{o}.on": o == a for o in OPTIONS}}
    ),
    "Mechanical Turk's JSON with True": each_vote(
        lambda i, w, a: {
            "HITId": i,
            "WorkerId": w,
            "Answer.taskAnswers": f'[{{"fits": {{"{a}": True, "True or not": False}}}}]',
        }
    ),
    "Label Studio's JSON-MIN": [
        {"id": i, "annotator": w, "annotation_id": n, "lead_time": n, "text": i}
        | {"kind": [{"taxonomy": [["Fit", a]]}]}
        for n, (i, w, a) in enumerate(TRIPLES)
    ],
}
WITHOUT_IDS = {
    "a list of labels": each_item(
        lambda i, a: {"pairID": i, "captionID": "c", "gold_label": a[0], "annotator_labels": a}
    ),
    "counts": each_item(
        lambda i, a: {
            "uid": i,
            "label_counter": dict(Counter(a)),
            "label_count": [a.count(o) for o in OPTIONS],
            "example": {"uid": i, "source": "x"},
        }
    ),
    "responses": each_item(
        lambda i, a: {"id": i[:1], "model_id": i, "annotations": [{"fits": each} for each in a]}
    ),
    "numbered labels": each_item(
        lambda i, a: {"gold_label": a[0], "sentence1": i, "sentence2": "x"} | numbered("label{}", a)
    ),
    "hashes": each_item(lambda i, a: {"id": i, "judgements": "#".join(a)}),
    "no id for the item": each_item(lambda i, a: {"labels": a, "topic": "x"}),
}
RATERS = {
    "rater_{}": PEOPLE,
    "A{}": PEOPLE,
    "annotator{}_label": PEOPLE,
    "Coder {}": "ABC",
    "rater_{}_x": ["ann", "bo", "cy"],
}


@pytest.fixture(params=["csv", "jsonl", "parquet", "frame", "frame of arrays"])
def source(request, tmp_path):
    def make(rows):
        if request.param == "frame":
            return pd.DataFrame(rows)
        if request.param == "frame of arrays":
            return pd.read_parquet(save(tmp_path, rows, "votes.parquet"))
        return save(tmp_path, rows, f"votes.{request.param}")

    return make


@pytest.mark.parametrize("shape", WITH_IDS)
def test_every_shape_gives_the_same_votes_with_no_option(source, shape):
    file = read_votes(source(WITH_IDS[shape]))
    assert triples(file) == TRIPLES
    assert file.warnings == ()


@pytest.mark.parametrize("shape", WITHOUT_IDS)
def test_annotators_that_are_only_places_are_said_to_be(source, shape):
    file = read_votes(source(WITHOUT_IDS[shape]))
    assert by_item(file) == BY_ITEM
    [warning] = file.warnings
    assert "does not say who gave each vote" in warning


@pytest.mark.parametrize("pattern", RATERS)
def test_a_column_for_each_annotator(pattern):
    slots = "123" if RATERS[pattern] is PEOPLE else RATERS[pattern]
    columns = [pattern.format(slot) for slot in slots]
    frame = pd.DataFrame.from_dict(VOTES, orient="index", columns=columns).assign(majority="no")
    file = read_votes(frame)
    assert triples(file) == [(i, columns[PEOPLE.index(w)], a) for i, w, a in TRIPLES]
    assert file.warnings == ()


def test_columns_named_after_people_are_read_where_they_agree_as_people_do():
    agreeing = [[label, label, OPTIONS[n % 3]] for n, label in enumerate(OPTIONS * 7)]
    frame = pd.DataFrame(agreeing, columns=["Ann", "Bo", "Cy"]).assign(final="no")
    assert set(read_votes(frame).frame["annotator"]) == {"Ann", "Bo", "Cy"}
    with pytest.raises(InputError, match="Say which it is"):
        read_votes(frame.assign(Bo=np.roll(frame["Bo"], 1), Cy=np.roll(frame["Cy"], 2)))


def test_sparse_table_with_a_column_for_each_workers_id():
    rows = [{"item": n, f"A{n % 12}X{n % 12}": 1, f"B{n % 9}Y{n % 9}": n % 2} for n in range(36)]
    votes = read_votes(pd.DataFrame(rows)).frame
    assert (len(votes), votes["annotator"].nunique()) == (72, 21)


def test_annotator_whose_column_is_not_numbered_is_pointed_out():
    frame = pd.DataFrame(VOTES.values(), columns=["rater1", "rater2", "Ann Lee"])
    [advice] = advice_in(read_votes(frame).warnings[0])
    assert by_item(read_votes(frame, columns=advice)) == BY_ITEM


def test_columns_of_counts_are_not_taken_for_annotators():
    rows = each_item(lambda i, a: {"count": 3, **{o: a.count(o) for o in OPTIONS}})
    _, [file, *_] = refused(pd.DataFrame(rows * 5))
    assert by_item(file) == sorted(BY_ITEM * 5)


def test_gaps_between_annotators_columns_are_no_votes_and_numbers_stay_numbers(tmp_path):
    path = save(tmp_path, "id,rater1,rater2\na,calm,NA\nb,,sad\n", "votes.csv")
    assert triples(read_votes(path)) == [("a", "rater1", "calm"), ("b", "rater2", "sad")]
    file = read_votes(pd.DataFrame({"id": [7, 8], "rater1": [4, 5], "rater2": [np.nan, 5]}))
    assert triples(file) == [("7", "rater1", "4"), ("8", "rater1", "5"), ("8", "rater2", "5")]
    assert file.as_given("label", file.frame["label"]).tolist() == [4, 5, 5]


@pytest.mark.parametrize(
    "document",
    [
        {item: by_person(labels) for item, labels in VOTES.items()},
        {person: answers_of(person) for person in PEOPLE},
    ],
)
def test_object_of_objects_is_not_guessed_where_either_side_could_be_the_items(tmp_path, document):
    message, readings = refused(save(tmp_path, document))
    assert "which keys are the items" in message
    assert TRIPLES in map(triples, readings)


def test_keys_that_are_few_or_named_so_are_the_annotators(tmp_path):
    many = {person: {f"i{n}": "yes" for n in range(2000)} for person in PEOPLE}
    file = read_votes(save(tmp_path, many))
    assert (file.frame["annotator"].nunique(), len(file.frame)) == (3, 6000)
    assert "add --column item=key" in file.warnings[0]
    named = read_votes(save(tmp_path, {"a": {"rater 1": 4, "rater 2": 4}}))
    assert triples(named) == [("a", "rater 1", "4"), ("a", "rater 2", "4")]


@pytest.mark.parametrize(
    "document",
    [
        {item: {"post_id": item, "annotators": responses(a)} for item, a in VOTES.items()},
        {item: responses(labels) for item, labels in VOTES.items()},
        {w: [{"item": i, "label": a} for i, a in answers_of(w).items()] for w in PEOPLE},
        {"version": 2, **{item: {"annotations": by_person(a)} for item, a in VOTES.items()}},
        {"version": 2, "data": WITH_IDS["responses"]},
        {"train": WITH_IDS["responses"][:2], "test": WITH_IDS["responses"][2:]},
        pd.DataFrame(TRIPLES, columns=["item", "annotator", "label"]).to_dict(),
        pd.DataFrame(TRIPLES, columns=["item", "annotator", "label"]).to_dict("list"),
    ],
)
def test_json_object_is_read_whatever_keys_it(tmp_path, document):
    assert triples(read_votes(save(tmp_path, document))) == TRIPLES


def test_lists_as_numpy_prints_them(tmp_path):
    rows = each_item(lambda i, a: {"id": i, "workers": np.array(PEOPLE), "labels": np.array(a)})
    assert triples(read_votes(save(tmp_path, rows, "votes.csv"))) == TRIPLES


def test_each_of_argillas_questions_has_its_own_annotators_and_drafts_are_no_votes():
    row = {"id": "a", "fits.responses": ["yes", "no"], "fits.responses.users": ["w1", "w2"]}
    row |= {"fits.responses.status": ["submitted", "draft"]}
    row |= {"tone.responses": ["sad", "calm"], "tone.responses.users": ["w2", "w1"]}
    _, [first] = refused(pd.DataFrame([row]))
    assert triples(first) == [("a", "w1", "yes")]
    tone = read_votes(pd.DataFrame([row]), columns={"label": "tone"})
    assert triples(tone) == [("a", "w1", "calm"), ("a", "w2", "sad")]


def test_parallel_lists_of_different_lengths_name_their_row(tmp_path):
    rows = each_item(lambda i, a: {"id": i, "workers": PEOPLE, "labels": a[: 2 + (i != "p2")]})
    with pytest.raises(InputError, match=r'row 3: "labels" has 2 entries, but "workers" has 3'):
        read_votes(save(tmp_path, rows, "votes.jsonl"))


def test_names_with_commas_are_not_lists():
    votes = pd.DataFrame({"item": "a", "annotator": ["Lee, Ana", "Cole, Ben"], "label": "yes, so"})
    assert read_votes(votes).frame["annotator"].tolist() == ["Lee, Ana", "Cole, Ben"]


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (each_item(lambda i, a: {"id": i, "who": PEOPLE, "said": a}), "annotator=who label=said"),
        (each_item(lambda i, a: {"id": i, "all": responses(a, "by", "fits")}), "annotator=by"),
        (each_item(lambda i, a: {"id": i, "all": responses(a, tone="x")}), "label=all.label"),
        (each_item(lambda i, a: {"id": i, **by_person(a), "x": "yes"}), "label=w*"),
        (each_item(lambda i, a: {"a": i, "b": f"{i}.", "labels": by_person(a)}), "item=a"),
        ([{"rater": w, **answers_of(w)} for w in PEOPLE], "label=p"),
    ],
)
def test_columns_can_be_named_in_any_shape(rows, columns):
    chosen = dict(option.split("=") for option in columns.split())
    assert triples(read_votes(pd.DataFrame(rows), columns=chosen)) == TRIPLES


@pytest.mark.parametrize(
    ("labels", "read"),
    [
        (["red|blue", "blue|red", "red"], ["blue|red", "blue|red", "red"]),
        ([["red", "blue"], ["blue", "red"], ["red"]], ["blue|red", "blue|red", "red"]),
        (["red\r\nblue", "blue\nred", "red"], ["blue\nred", "blue\nred", "red"]),
        (["b | a", "b | c", "a"], ["b | a", "b | c", "a"]),
        ([["b", "a"], ["a", "b"], ["b", "a"]], ["b|a", "a|b", "b|a"]),
    ],
    ids=["bars", "lists", "lines", "captions", "rankings"],
)
def test_ticked_boxes_are_one_label_in_any_order_but_a_ranking_keeps_its_own(labels, read):
    votes = pd.DataFrame({"item": "a", "annotator": PEOPLE, "label": labels})
    assert read_votes(votes).frame["label"].tolist() == read


def test_list_that_repeats_a_value_is_answers_to_several_items_not_boxes():
    rows = [
        {"HITId": "h", "WorkerId": w, "Answer.q": "|".join(answers_of(w).values())} for w in PEOPLE
    ]
    assert triples(read_votes(pd.DataFrame(rows))) == [
        (f"h+{int(i[1]) + 1}", w, a) for i, w, a in TRIPLES
    ]


def test_boxes_with_a_column_each_are_questions_unless_named_together():
    ticks = {"joy": [1, 1, 0, 0, 1, 0], "anger": [1, 0, 1, 1, 0, 0]}
    votes = pd.DataFrame({"id": [*"aaabbb"], "rater_id": PEOPLE * 2, **ticks})
    _, [joy] = refused(votes)
    assert joy.frame["label"].tolist() == [*"110010"]
    together = read_votes(votes, columns={"label": "joy,anger"})
    assert together.frame["label"].tolist() == ["anger|joy", "joy", "anger", "anger", "joy"]


@pytest.mark.parametrize(
    ("labels", "read", "warning"),
    [
        (["4", "None", "4.0", "n/a", "#DIV/0!"], ["4", "4"], '"#DIV/0!", "None", "n/a" for no'),
        (["true", "NA", "false", "nan", "true"], ["true", "false", "true"], "for no answer"),
        (["a", "nan", "a", "b", "NULL"], ["a", "a", "b"], "for no answer, in 2 cells"),
        (["EU", "NA", "EU", "NA", "EU"], None, 'counts "NA" as a label'),
    ],
)
def test_missing_values_spelled_as_text(labels, read, warning):
    file = read_votes(pd.DataFrame({"item": range(5), "annotator": "w", "label": labels}))
    assert file.frame["label"].tolist() == (read or labels)
    assert warning in file.warnings[0]


def test_gold_spelled_as_missing_makes_no_test():
    votes = pd.DataFrame({"item": [1, 2], "annotator": "w", "label": "a", "gold": ["NA", "a"]})
    assert read_votes(votes).frame["is_test"].tolist() == [False, True]


def test_counts_past_the_limit_are_refused_before_they_become_votes(tmp_path):
    path = save(tmp_path, [{"id": 1, "label_counts": {"a": 10**12}}])
    with pytest.raises(InputError, match="LABELJURY_MAX_TABLE_MB"):
        read_votes(path)


def test_understood_names_the_shape_the_sizes_the_labels_and_the_columns(tmp_path):
    assert read_votes(save(tmp_path, json.dumps(WITH_IDS["parallel lists"]))).understood == (
        "votes.json: read as parallel lists: 12 votes on 4 items by 3 annotators, with 3 labels "
        '("maybe", "no", "yes"). Took item from "uid"; annotator from "annotator_ids"; label from '
        '"annotations".'
    )
