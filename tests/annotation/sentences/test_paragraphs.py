import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.sentences.paragraphs import paragraphs, sentences_by_paragraph
from annotation.sentences.splitting import split_sentences
from annotation.sentences.verses import verses_of

PROSE = (
    "The zoo in London opened in 1828, and was meant for study. It kept its animals in rows of "
    "small cages, which visitors could walk along on Sundays. Nobody asked what the bears thought "
    "of that, or whether they would have liked somewhere to hide. Things changed slowly."
)
GERMAN = (
    "Der Zoo in London wurde im Jahr 1828 eröffnet und war für die Forschung gedacht. Die Tiere "
    "lebten in Reihen kleiner Käfige, an denen die Besucher am Sonntag entlanggehen konnten. "
) * 2
ARABIC = (
    "افتتحت حديقة الحيوان في لندن وكانت مخصصة للدراسة ولم يسأل أحد الدببة عن رأيها في ذلك كله. " * 4
)
KEPT = {
    "poem": "So much depends\nupon the rain\n  that falls all night.\nAnd then again",
    "long verses": (
        "This is the forest primeval, the murmuring pines and the hemlocks\n"
        "Bearded with moss, and in garments green, indistinct in the twilight\n"
        "Stand like Druids of eld, with voices sad and prophetic"
    ),
    "even verses in lower case": (
        "the river carries what the mountain could no longer hold\n"
        "and lays it down at evening by the doors of sleeping towns\n"
        "where no one asks the water what it saw along the way here\n"
        "or why it slows and widens when it smells the open sea\n"
        "as if it had a reason to be sorry it had come so far"
    ),
    "even verses with stops": (
        "the river carries what the mountain could no longer hold,\n"
        "and lays it down. at evening, by the doors of sleeping towns\n"
        "no one will ask the water what it saw along the way here,\n"
        "or why it slows and widens when it smells the open sea."
    ),
    "dialogue": (
        "Ana: so what did you think when they first told you about the move\n"
        "Ben: well I did not believe it at first and nor did anybody else\n"
        "Ana: why not"
    ),
    "list": (
        "- feed the bears before the gates open and note what they leave\n"
        "- sweep the paths between the cages and empty all of the bins\n"
        "    - also those by the gate"
    ),
    "numbered": "1. Feed them.\n2. Sweep.",
}


@pytest.mark.parametrize("text", KEPT.values(), ids=KEPT)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_line_breaks_are_kept(text, ending):
    assert paragraphs(f"{text}\n\n\n{text}\n".replace("\n", ending)) == [text, text]


@pytest.mark.parametrize("width", [60, 72, 80, 120])
@pytest.mark.parametrize("prose", [PROSE, GERMAN.strip(), ARABIC.strip()], ids=["en", "de", "ar"])
def test_hard_wrapped_prose_flows_again_beside_a_poem(prose, width):
    wrapped = textwrap.fill(prose, width)
    assert paragraphs(f"{wrapped}\n\n{KEPT['poem']}\n\n{wrapped}") == [prose, KEPT["poem"], prose]


@pytest.mark.parametrize("poem", ["even verses in lower case", "long verses"])
def test_wrapped_prose_may_quote_verses_that_nearly_reach_its_margin(poem):
    wrapped = textwrap.fill(PROSE, 74)
    verses = f"{KEPT[poem]}\nAnd that is all"
    assert paragraphs(f"{wrapped}\n\n{verses}\n\n{wrapped}") == [PROSE, verses, PROSE]


def test_many_full_lines_flow_again_without_any_punctuation():
    spoken = " ".join([PROSE.lower().replace(".", "").replace(",", "")] * 3)
    assert paragraphs(textwrap.fill(spoken, 56)) == [spoken]


def test_dash_that_opens_a_wrapped_line_is_no_bullet():
    prose = f"It kept the bears in a row of small cages with iron bars on - and worse. {PROSE}"
    wrapped = textwrap.fill(prose, 60)
    assert "\n- and" in wrapped
    assert paragraphs(wrapped) == [prose]


def test_long_turns_of_a_dialogue_are_paragraphs_whether_wrapped_or_not():
    turns = [f"Ana: {PROSE}", "Ben: Really?", f"Ana: {PROSE}"]
    assert paragraphs("\n".join(turns)) == turns
    assert paragraphs("\n".join(textwrap.fill(turn, 72) for turn in turns)) == turns


@pytest.mark.parametrize(
    ("piece", "ending"),
    [
        ("This is a sentence. ", "."),
        ("no capitals here. ", "."),
        ("no punctuation ", ""),
        ("动物园应该关闭。", "。"),
    ],
)
def test_wall_of_text_is_divided(piece, ending):
    parts = paragraphs(piece * 200)
    assert max(map(len, parts)) < 700
    assert all(part.endswith(ending) for part in parts)


@given(st.lists(st.sampled_from(["Word", "long" * 40, ".", "? ", '." ', " ", "\n"]), max_size=200))
def test_no_word_is_added_dropped_or_moved(pieces):
    text = "".join(pieces)
    assert " ".join(paragraphs(text)).split() == text.split()


@given(
    st.lists(
        st.sampled_from(["Word", "and so on " * 40, ".", "?", " ", "\n", "\n\n", "\xa0", "。"])
    )
)
def test_sentence_pieces_make_up_the_paragraphs_and_the_sentences(parts):
    text = "".join(parts)
    laid_out = sentences_by_paragraph(text, "en")
    assert ["".join(space + words for space, _, words in of) for of in laid_out] == paragraphs(text)
    for number, (start, end) in enumerate(split_sentences(text, "en")):
        pieces = [words for of in laid_out for _, owner, words in of if owner == number]
        assert " ".join(pieces).split() == text[start:end].split()
    for pieces, paragraph in zip(laid_out, paragraphs(text), strict=True):
        lines = ["".join(space + words for space, _, words in of) for _, of in verses_of(pieces)]
        assert lines == paragraph.split("\n")
