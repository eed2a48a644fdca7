import subprocess
import sys
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.sentences.splitting import LONGEST_SENTENCE, PIECE_CHARACTERS, split_sentences
from tests.support.programs import ROOT, require_data


def sentences(text, language="en"):
    return [text[start:end] for start, end in split_sentences(text, language)]


def test_abbreviations_and_numbers_end_no_sentence():
    assert sentences("Dr. Lee paid $3.50 for it. Was that fair?  No!") == [
        "Dr. Lee paid $3.50 for it.",
        "Was that fair?",
        "No!",
    ]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", ["Wir kamen am 3. Oktober an.", "Im 19. Jahrhundert war das anders."]),
        ("de-CH", ["Wir kamen am 3. Oktober an.", "Es waren 3.", "Gut."]),
        ("es", ["La Sra. López llegó.", "¿Qué tal?"]),
        ("es-mx", ["La Sra. López llegó.", "¡Bien!"]),
        ("ar", ["قال د. أحمد ذلك، ثم عاد.", "هل أنت بخير؟", "نعم."]),
        ("hi", ["कल डॉ. शर्मा आए।", "यह दूसरा वाक्य है।"]),
        ("zh-Hans", ["今天😀天气很好。", "我们去公园吧。"]),
        ("tlh", ["Dr. Lee came.", "He left."]),
    ],
)
def test_sentences_are_split_by_the_rules_of_their_language(language, expected):
    assert sentences(" ".join(expected), language) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["Ann: so you left", "Dr. Lee: yes, and then\nwe came back", "Speaker 3: why"],
        ["user: hello", "assistant: hello to you"],
        ["أحمد: مرحبا", "ليلى: أهلا بك"],
        ["We need", "- eggs", "- brown\n  flour"],
        ["1) Stir", "2) Bake"],
        ["The woods are lovely, dark and deep,\nBut I have promises to keep."],
        ["What we found is that\nthe answer is: no, and that\nthe reason is: cost."],
    ],
)
def test_turn_or_item_starts_a_sentence_and_no_other_line_does(expected):
    assert sentences("\n".join(expected)) == expected


def test_offsets_count_code_points_of_the_text_as_stored():
    text = " Café 😀 here.\r\n\r\n你好。Next\nline. "
    assert split_sentences(text, "en") == [(1, 13), (17, 20), (20, 30)]


@pytest.mark.parametrize("text", ["", " \n\n\t"])
def test_blank_text_has_no_sentences(text):
    assert split_sentences(text, "en") == []


def test_signs_alone_are_no_sentence():
    assert sentences("It ends.\n\n***\n\nIt begins.") == ["It ends.\n\n***", "It begins."]


def test_transcript_without_punctuation_is_divided_between_words():
    text = "so we think that school should start later " * 100
    pieces = sentences(text)
    assert " ".join(pieces) == text.strip()
    assert all(100 < len(piece) <= 2 * PIECE_CHARACTERS for piece in pieces)


def test_lower_case_transcript_is_divided_at_its_full_stops():
    pieces = sentences("well, we think that school should start later, and end sooner. " * 40)
    assert len(pieces) > 5
    assert all(piece.endswith("sooner.") for piece in pieces)


FRAGMENTS = [". ", "\n\n", "\r\n", '"', "(", ")", "Dr.", "A b", "é😀", "。", "\ud800", "x" * 500]


@given(st.lists(st.sampled_from([*FRAGMENTS, " " * 500]) | st.text(max_size=4)).map("".join))
def test_spans_are_trimmed_ordered_and_cover_the_text(text):
    spans, pieces = split_sentences(text, "en"), sentences(text)
    assert all(one.end <= other.start for one, other in pairwise(spans))
    assert all(piece == piece.strip() and 0 < len(piece) <= LONGEST_SENTENCE for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_real_transcripts_give_their_published_sentences():
    speeches = pd.read_csv(require_data("debates/speeches.csv"), index_col="speech_id").text
    published = pd.read_csv(require_data("debates/sentence-votes.csv"))
    ours = {speech: sentences(text) for speech, text in speeches.items()}
    found = [row.sentence.strip() in ours[row.speech_id] for row in published.itertuples()]
    assert sum(found) / len(found) > 0.995


def test_splitting_imports_nothing_heavy():
    code = "import sys, annotation.sentences.splitting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "sentencex" in loaded
    assert not {"numpy", "scipy", "pandas", "django"} & set(loaded)
