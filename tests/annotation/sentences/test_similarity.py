import math

import pytest

from annotation.sentences.similarity import SentenceRanker
from annotation.sentences.word_vectors import read_word_vectors
from annotation.sentences.words import fingerprint, vocabulary, words_of

SPEECH = ["The day is long.", "The cars are loud.", "The TAX is unfair."]


def test_rare_shared_word_outweighs_common_ones():
    ranker = SentenceRanker([SPEECH, ["The sky is blue.", "The sea is wet."]])
    assert ranker.rank(SPEECH, ["The tax is high", "is the one about cars"]) == [
        [2, 0, 1],
        [1, 0, 2],
    ]


def test_tf_idf_matches_a_case_worked_by_hand():
    speech = ["red fox fox", "red hen"]
    red, fox = math.log(4 / 3), math.log(4 / 2)
    scores = SentenceRanker([speech]).similarities(speech, ["red fox"])
    assert scores[0] == pytest.approx([red**2 + 2 * fox**2, red**2])


def test_short_sentence_that_names_the_topic_does_not_win():
    speech = [
        "Ban cars.",
        "Cars fill our streets with fumes that harm every child who walks there.",
    ]
    ranker = SentenceRanker([speech, ["Homework is dull.", "Weeks are long."]])
    assert ranker.rank(speech, ["cars harm us"]) == [[1, 0]]


def test_ties_go_to_the_earlier_sentence():
    speech = ["?", "cats purr", "dogs bark", "purr cats"]
    assert SentenceRanker([speech]).rank(speech, ["cats", "zebra", ""]) == [
        [1, 3, 0, 2],
        [0, 1, 2, 3],
        [0, 1, 2, 3],
    ]


def test_nothing_to_rank_is_no_error():
    assert SentenceRanker([]).rank([], ["a claim"]) == [[]]
    assert SentenceRanker([SPEECH]).rank(SPEECH, []) == []


def test_text_without_spaces_is_compared_by_characters():
    speech = ["今天天气很好。", "汽车太吵了。"]
    assert SentenceRanker([speech]).rank(speech, ["禁止汽车"]) == [[1, 0]]


@pytest.mark.parametrize(
    ("speech", "claim"),
    [
        (["车上的汽水很甜。", "那些汽车太吵了。"], "禁止汽车"),
        (["นรกเย็นมีโรค", "ฉันไปโรงเรียน"], "โรงเรียนดี"),
        (["ذَهَبَ الوَلَدُ", "قَرَأَ أَحْمَدُ الكِتَابَ"], "كتب احمد الكتاب"),
        (["कातिब ने कुतुब देखा", "यह किताब है"], "किताब"),
    ],
)
def test_sentence_that_shares_a_word_beats_one_that_shares_its_letters(speech, claim):
    assert SentenceRanker([speech]).rank(speech, [claim]) == [[1, 0]]


def test_combining_marks_stay_in_their_word():
    assert words_of("हिन्दी की किताब।") == ["हिन्दी", "की", "किताब"]
    assert words_of("الكِتَابُ") == words_of("الكتاب") == ["الكتاب"]


def test_fingerprint_keeps_the_vowels_that_similarity_ignores():
    assert fingerprint("الكِتَابُ") != fingerprint("الكتاب")


def test_word_vectors_find_a_sentence_that_shares_no_word(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("4 2\nday 0 1\ncars 1 0\ntax -1 0\nvehicles 0.9 0.1\n")
    claims = ["Ban vehicles", "Unknown words"]
    vectors = read_word_vectors(path, vocabulary([*SPEECH, *claims]))
    assert SentenceRanker([SPEECH]).rank(SPEECH, claims)[0] == [0, 1, 2]
    assert SentenceRanker([SPEECH], vectors).rank(SPEECH, claims) == [[1, 0, 2], [0, 1, 2]]


def test_mean_vector_is_weighted_by_idf(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("red 1 0\nfox 0 1\n")
    speech = ["red fox", "red hen"]
    ranker = SentenceRanker([speech], read_word_vectors(path, vocabulary(speech)))
    red, fox = math.log(4 / 3), math.log(4 / 2)
    assert ranker.similarities(speech, ["red"])[0] == pytest.approx([red / math.hypot(red, fox), 1])
