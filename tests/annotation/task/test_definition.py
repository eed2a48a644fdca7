import pytest

from annotation.task.checks import checked_task
from annotation.task.definition import task_from_json
from annotation.task.shipped import CLAIMS, FACT_CHECK, RUBRIC, SHIPPED

GRADES = checked_task(
    {
        "question": "Grade?",
        "labels": [{"key": "top", "caption": "A"}, {"key": "near", "caption": "A-"}, "B", "-1"],
    }
)


@pytest.mark.parametrize(
    ("task", "text", "key"),
    [
        (CLAIMS, " No Mention", "no_mention"),
        (CLAIMS, "Agree (implicit)", "implicit"),
        (FACT_CHECK, "not enough information.", "unknown"),
        (FACT_CHECK, "explicit", None),
        (RUBRIC, "4.0", "4"),
        (RUBRIC, "very-poor", "1"),
        (RUBRIC, "-1", None),
        (RUBRIC, "0.5", None),
        (GRADES, "a", "top"),
        (GRADES, "A-", "near"),
        (GRADES, "B-", None),
        (GRADES, "1", None),
    ],
)
def test_label_is_read_by_its_key_or_caption_and_never_as_another(task, text, key):
    assert task.parse(text) == key


def test_papers_labels_keep_the_letters_that_judgments_were_stored_with():
    assert CLAIMS.letter_of == {
        "explicit": "e",
        "implicit": "i",
        "no_mention": "n",
        "mentioned": "m",
    }


@pytest.mark.parametrize("task", SHIPPED.values(), ids=SHIPPED)
def test_task_is_stored_whole(task):
    assert task_from_json(task.as_json()) == task
