"""What could be misread is refused, and `refused` follows every piece of advice."""

import pandas as pd
import pytest

from aggregation.vote_files import read_votes
from annotation.errors import InputError
from tests.aggregation.vote_files.helpers import (
    BY_ITEM,
    PEOPLE,
    TRIPLES,
    VOTES,
    by_item,
    by_person,
    each_item,
    each_vote,
    refused,
)

NAMES = ["Ann Lee", "bo", "cy"]


def in_slots(answer, **more):
    items = list(VOTES)
    return [
        {"HITId": hit, "WorkerId": w, **more}
        | {answer.format(n): by_person(VOTES[items[2 * hit + n]])[w] for n in (0, 1)}
        for hit in (0, 1)
        for w in PEOPLE
    ]


UNCLEAR = {
    "a category for the item": (
        each_vote(lambda i, w, a: {"task": "search", "doc": i, "worker": w, "label": a}),
        "9 of 12 votes would be dropped",
    ),
    "half of the item's id": (
        each_vote(lambda i, w, a: {"item": i < "p2", "line": i in "p0p2", "worker": w, "label": a}),
        "item=item+line",
    ),
    "no id but two columns": (
        each_vote(lambda i, w, a: {"a": i < "p2", "b": i in "p0p2", "rater": w, "x": a, "y": a}),
        "has no column for item",
    ),
    "free text for the label": (
        each_vote(lambda i, w, a: {"item": i, "worker": w, "label": f"{i} {w}", "it's fit": a}),
        "12 different values in 12 votes",
    ),
    "no name that we know": (
        each_vote(lambda i, w, a: {"foto": i, "wer": w, "urteil": a}),
        "has no column for annotator",
    ),
    "columns named after people": (
        each_item(lambda i, a: {"id": i, **dict(zip(NAMES, a, strict=True))}),
        "each hold one annotator's answers",
    ),
    "a row for each person": (
        [{"rater": w, **{i: by_person(a)[w] for i, a in VOTES.items()}} for w in PEOPLE],
        "If each column of answers is an item",
    ),
    "slots without ids": (in_slots("Answer.q{}"), "several items"),
    "numbered questions in JSON": (
        [
            {**row, "Answer.taskAnswers": [{"q0": row.pop("q0"), "q1": row.pop("q1")}]}
            for row in in_slots("q{}")
        ],
        "several items",
    ),
    "two questions for each rater": (
        each_item(
            lambda i, a: (
                {"id": i}
                | {f"rater{n}_{q}": label for n, label in enumerate(a) for q in ("fit", "tone")}
            )
        ),
        '"rater_fit", "rater_tone"',
    ),
    "two crowds": (
        each_item(
            lambda i, a: (
                {"id": i}
                | {
                    f"{who}_annotations": [{"fit": each} for each in a]
                    for who in ("expert", "turker")
                }
            )
        ),
        '"expert_annotations.fit", "turker_annotations.fit"',
    ),
    "a list of unknown meaning": (each_item(lambda i, a: {"id": i, "tags": a}), "each entry of"),
    "keys that may be questions": (
        each_item(lambda i, a: {"id": i, "labels": dict(zip(NAMES, a, strict=True))}),
        'If the keys of "labels" are annotators',
    ),
}


@pytest.mark.parametrize("case", UNCLEAR)
def test_following_the_advice_gives_the_votes(case):
    rows, problem = UNCLEAR[case]
    message, readings = refused(pd.DataFrame(rows))
    assert problem in message
    assert BY_ITEM in map(by_item, readings)


@pytest.mark.parametrize(
    "rows",
    [
        [{"id": n, "labels": labels} for n, labels in enumerate([[3, 7], [7], [1, 3], [7]])],
        [{"tokens": [*"abc"][:n], "labels": ["O"] * n} for n in (2, 3)],
        [{"id": n, "annotations": [{"start": 0, "label": "PER"}] * 2} for n in (1, 2)],
        [{"id": n, "fluency_score": n % 2, "tone_score": n % 3} for n in range(9)],
        [{"id": n, "scores": {"fluency": n % 2, "tone": n % 3}} for n in range(9)],
        [{"id": n, "q1": n % 2, "q2": n % 3} for n in range(9)],
        [{"tweet_id": n, "user_id": n % 3, "label": n % 2} for n in range(9)],
    ],
    ids=["boxes", "words' tags", "spans", "questions", "in an object", "numbered", "authors"],
)
def test_one_annotators_answers_are_not_taken_for_a_crowds(rows):
    with pytest.raises(InputError, match="has no column for"):
        read_votes(pd.DataFrame(rows))


def test_final_label_is_not_taken_for_the_annotators_own():
    votes = pd.DataFrame(
        {"item": f"{i}.{n}", "annotator": w, "label": VOTES[i][0], "fits": a}
        for n in range(5)
        for i, w, a in TRIPLES
    )
    _, readings = refused(votes)
    assert [file.origins["label"] for file in readings] == ['"fits"', '"label"']


def test_many_repeats_are_dropped_if_they_are_copies_or_on_request():
    votes = pd.DataFrame(TRIPLES, columns=["item", "annotator", "label"])
    assert by_item(read_votes(pd.concat([votes, votes]))) == BY_ITEM
    _, [last] = refused(pd.concat([votes.assign(label="no"), votes]))
    assert by_item(last) == BY_ITEM
    assert "dropped 12 repeated votes" in last.warnings[0]


def test_id_that_merges_a_few_items_yields_to_one_that_merges_none():
    ids = [(n, 0) for n in range(20)] + [(0, 1)]
    rows = [{"doc_id": d, "turn": t, "rater": w, "label": "x"} for d, t in ids for w in PEOPLE]
    _, [file] = refused(pd.DataFrame(rows))
    assert (len(file.frame), file.warnings) == (63, ())


def test_wrong_choice_is_refused_too():
    votes = pd.DataFrame(UNCLEAR["a category for the item"][0])
    _, [file] = refused(votes, item="task")
    assert by_item(file) == BY_ITEM
