from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.transcripts.lines import timed_lines
from annotation.transcripts.reading import transcript_of
from annotation.transcripts.retiming import retimed
from tests.support.transcripts import LINES, TEXT, VTT, lines_of, srt

CUES = transcript_of(VTT).cues


@pytest.mark.parametrize(
    ("before", "after"),
    [("cages", "big cages"), ("too small", "much too small"), ("far", "very far"), ("Bob", "Rob")],
)
def test_changed_words_stay_with_their_cue(before, after):
    text = TEXT.replace(before, after)
    assert lines_of(text, retimed(TEXT, CUES, text)) == [
        (line.replace(before, after), start, end, speaker.replace(before, after))
        for line, start, end, speaker in LINES
    ]


def test_rewrapped_text_keeps_its_timings():
    text = " ".join(TEXT.split())
    assert lines_of(text, retimed(TEXT, CUES, text)) == LINES


def test_new_line_has_no_time_and_a_removed_one_takes_its_time_away():
    text = "Recorded in May.\n" + TEXT.removesuffix("\ntoo small.")
    assert lines_of(text, retimed(TEXT, CUES, text)) == LINES[:2]


def test_script_without_spaces_is_followed_by_its_letters():
    former, cues = transcript_of(srt("今天天气很好", "我们去公园"))
    text = "今天天气真好\n我们去动物园"
    assert lines_of(text, retimed(former, cues, text)) == [
        ("今天天气真好", 0, 1, ""),
        ("我们去动物园", 1, 2, ""),
    ]


def test_another_text_gets_no_timings():
    assert retimed(TEXT, CUES, "Tickets cost a fortune, and the food is worse.") == []


@settings(max_examples=60)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text("ab .:\n😀好", max_size=8))
def test_after_any_edit_the_cues_are_in_order_and_the_page_has_every_word(place, cut, added):
    text = TEXT[:place] + added + TEXT[place + cut :]
    cues = retimed(TEXT, CUES, text)
    assert all(a.end <= b.start and a.start_seconds < b.start_seconds for a, b in pairwise(cues))
    pieces = [piece for line in timed_lines(text, cues, "en") for piece in line.pieces]
    shown = "".join(piece.speaker + piece.words for piece in pieces)
    assert "".join(shown.split()) == "".join(text.split())
