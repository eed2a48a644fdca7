import pytest

from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CLAIMS
from labeljury.asking.prompt import Prompt
from labeljury.asking.replies import labels_in

PROMPT = Prompt(CLAIMS, CLAIMS.keys, "")
BOTH = '{"1": "explicit", "2": "no_mention"}'


@pytest.mark.parametrize(
    "reply",
    [
        BOTH,
        f"```json\n{BOTH}\n```",
        f"Here are the labels:\n{BOTH}\nI hope that helps.",
        f'<think>Perhaps {{"1": "implicit"}}? No.</think>\n{BOTH}',
        f'The template opened this: {{"1": "implicit"}}</think>{BOTH}',
        '{"2": "No mention", "1": " EXPLICIT "}',
        '{"0": "implicit", "1": "explicit", "2": "no_mention", "3": "implicit", "s2": "implicit"}',
    ],
)
def test_labels_are_found_however_they_are_wrapped(reply):
    assert labels_in(reply, prompt=PROMPT, items=2) == ["explicit", "no_mention"]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "explicit",
        "I cannot help with that.",
        '{"1": "explicit", "2": "no_men',
        f"<think>It might be {BOTH}",
        f"{BOTH} or else {BOTH}",
        '["explicit", "no_mention"]',
        '{"1": ["explicit"], "2": null}',
        '{"1": "explicit or implicit", "2": "mentioned"}',
        '{"1": "explicit", "1": "implicit"}',
        pytest.param('{"1":' * 100_000 + "}", id="deep"),
    ],
)
def test_nothing_is_guessed(reply):
    assert labels_in(reply, prompt=PROMPT, items=2) == [None, None]


@pytest.mark.parametrize(
    ("reply", "label"),
    [("Explicit.", "explicit"), ('"implicit"\n', "implicit"), ("Not explicit", None)],
)
def test_a_single_claim_may_get_a_bare_label(reply, label):
    assert labels_in(reply, prompt=PROMPT, items=1) == [label]


def test_a_rating_may_be_a_number():
    task = Task("How good?", tuple(TaskLabel(key, key) for key in "123"))
    reply = '{"1": 3, "2": 2.0, "3": 2.5, "4": true}'
    assert labels_in(reply, prompt=Prompt(task, task.keys, ""), items=4) == ["3", "2", None, None]
