import pytest

from annotation.sentences.direction import direction_of, direction_of_line
from annotation.transcripts.cues import Cue
from annotation.transcripts.lines import timed_lines
from annotation.views.text_tags import lines


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("BBC قالت إن الحديقة أغلقت.", "rtl"),
        ("Ana: مرحبا بك هنا\n12\nBen: أهلا بك", "rtl"),
        ("The word for peace is سلام.", "auto"),
        ("Hello to you\nمرحبا بك هنا", "auto"),  # noqa: RUF001
        ("Größe", "auto"),
    ],
)
def test_text_runs_as_most_of_its_words_do(text, direction):
    assert direction_of(text) == direction


@pytest.mark.parametrize("usual", ["auto", "rtl"])
@pytest.mark.parametrize(
    ("name", "words", "direction"),
    [
        ("Sara", "نعم وصل أمس.", "rtl"),
        ("Sara Ann Lee", "نعم.", "rtl"),
        ("Sara", "iPhone هو هاتفي المفضل.", "rtl"),
        ("أحمد", "OK, thanks a lot for checking!", "ltr"),
        ("أحمد بن علي", "OK!", "ltr"),
    ],
)
def test_turn_runs_as_its_spoken_words_do(name, words, direction, usual):
    assert direction_of_line(f"{name}: {words}", usual) == direction


def test_each_cue_runs_as_its_spoken_words_do():
    text = "Sara: نعم وصل أمس.\nأحمد: OK!"
    first = text.index("\n")
    cues = [
        Cue(start=0, end=first, start_seconds=0, end_seconds=1, speaker="Sara"),
        Cue(start=first + 1, end=len(text), start_seconds=1, end_seconds=2, speaker="أحمد"),
    ]
    assert [line.direction for line in timed_lines(text, cues, "ar")] == ["rtl", "ltr"]


def test_isolated_name_and_its_words_stay_text():
    assert lines("<i>: نعم <b>\nBob: <u>") == (
        "<bdi>&lt;i&gt;</bdi>: نعم &lt;b&gt;\nBob: &lt;u&gt;"
    )
