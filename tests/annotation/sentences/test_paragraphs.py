import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.sentences.paragraphs import paragraphs, sentences_by_paragraph
from annotation.sentences.splitting import split_sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One.\n\n\nTwo\nwrapped.", ["One.", "Two wrapped."]),
        ("One.\nTwo\nwrapped.", ["One.", "Two wrapped."]),
    ],
)
def test_breaks_follow_the_text(text, expected):
    assert paragraphs(text) == expected


@pytest.mark.parametrize(
    ("piece", "ending"),
    [("This is a sentence. ", "."), ("no capitals here. ", "."), ("no punctuation ", "")],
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
