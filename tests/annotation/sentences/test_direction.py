import pytest

from annotation.sentences.direction import direction_of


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
