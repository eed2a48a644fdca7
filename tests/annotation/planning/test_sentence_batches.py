from collections import Counter
from itertools import product

import pytest
from django.core.management import call_command

from annotation.errors import InputError
from annotation.planning.known_answers import correct_test, make_tests_from_experts
from annotation.planning.sentence_plans import vectors_for
from annotation.serving import quiz
from annotation.snapshots.reading import read_snapshot
from quality.scoring.group_work import marked_tests
from tests.support.campaign import TOPIC
from tests.support.sentences import (
    CAGES,
    CLAIMS,
    GREETING,
    PACING,
    SENTENCES,
    TEXT,
    TICKETS,
    asked,
    judge_sentences,
    zoo_with_sentences,
)

SMALL, DEAR, BORED = CLAIMS.values()
SAID, UNSAID = "The chair is thanked.", "Zoos save species."
TESTS = [(SAID, "explicit", GREETING), (UNSAID, "no_mention")]


def test_all_sentences_meet_all_claims_once_in_units_of_even_size(campaign):
    zoo = zoo_with_sentences(campaign, max_claims=5)
    zoo.open(scheme="sentence")
    pages = judge_sentences(zoo, "ana")
    assert asked(pages) == sorted(product(CLAIMS.values(), SENTENCES))
    assert [len(page) for page in pages] == [4, 4, 4]


def test_similar_takes_the_sentences_that_share_the_claims_words(campaign):
    zoo = zoo_with_sentences(campaign)
    zoo.open(scheme="sentence", top=1)
    assert asked(judge_sentences(zoo, "ana")) == [(BORED, PACING), (SMALL, CAGES), (DEAR, TICKETS)]


def test_word_vectors_find_a_sentence_that_shares_no_word(campaign, tmp_path):
    zoo = zoo_with_sentences(campaign, claims={"c": "Entry is expensive."})
    path = tmp_path / "words.vec"
    path.write_text("expensive 1 0.1\nfortune 1 0\ncages 0 1\n")
    batch = zoo.open(scheme="sentence", top=1, vectors=vectors_for(zoo.project, path))
    assert asked(judge_sentences(zoo, "ana")) == [("Entry is expensive.", TICKETS)]
    assert (batch.sentences, batch.vectors) == ("similar", "words.vec")


def test_mentioned_takes_all_sentences_of_the_pairs_found_at_speech_level(campaign):
    zoo = zoo_with_sentences(campaign)
    with pytest.raises(InputError, match="No pair is labelled as mentioned"):
        zoo.open(scheme="sentence", sentences="mentioned")
    zoo.load(votes=[("s1", "bored", "old", "implicit"), ("s1", "dear", "old", "no_mention")])
    call_command("batch", "open", "zoo", "first", "--scheme=sentence", "--sentences=mentioned")
    assert asked(judge_sentences(zoo, "ana")) == sorted(product([BORED], SENTENCES))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"scheme": "sentence", "adaptive": True}, "for the speech scheme"),
        ({"sentences": "all"}, "Only a batch in the sentence scheme"),
        ({"scheme": "sentence", "sentences": "all", "top": 3}, "only to the most similar"),
        ({"scheme": "sentence", "top": 0}, 'top="0"'),
        ({"scheme": "sentence"}, "12 questions, more than the limit of 11"),
    ],
)
def test_request_that_makes_no_sense_is_refused(campaign, monkeypatch, options, complaint):
    monkeypatch.setenv("LABELJURY_MAX_SENTENCE_QUESTIONS", "11")
    with pytest.raises(InputError, match=complaint):
        zoo_with_sentences(campaign).open(**options)


@pytest.mark.parametrize("top", [None, 1, 2])
def test_claim_of_a_test_comes_up_as_often_as_any_other(campaign, top):
    zoo = zoo_with_sentences(campaign, tests=TESTS, max_claims=10)
    zoo.open(scheme="sentence", top=top)
    pages = judge_sentences(zoo, "ana")
    for page in pages:
        counts = Counter(line.text for line in page)
        assert counts == dict.fromkeys([SMALL, DEAR, BORED, SAID, UNSAID], len(page) // 5)
    assert (SAID, GREETING) in asked(pages)


def test_api_and_page_show_sentences_but_neither_the_speech_nor_the_tests(client, campaign):
    zoo = zoo_with_sentences(campaign, claims={"small": SMALL}, tests=TESTS[:1])
    zoo.open(scheme="sentence", top=1)
    client.force_login(zoo.member("ana").account)
    unit = client.post("/api/v1/projects/zoo/next/").json()["assignment"]
    assert [(claim.pop("text"), claim.pop("sentence"), *claim) for claim in unit["claims"]] == [
        (SAID, GREETING, "key", "note"),
        (SMALL, CAGES, "key", "note"),
    ]
    assert (unit["scheme"], unit["text"]) == ("sentence", f"{GREETING}\n{CAGES}")
    assert (unit["labels"], unit["sentences"]) == (["mentioned", "no_mention"], [])
    page = client.get(zoo.take("ana").get_absolute_url()).text
    assert CAGES in page
    assert TICKETS not in page


def failures(zoo):
    return marked_tests(read_snapshot(zoo.project))["failed"].tolist()


def test_mentioned_test_is_marked_on_its_own_sentence_alone(campaign):
    zoo = zoo_with_sentences(campaign, tests=TESTS)
    zoo.open(scheme="sentence")
    judge_sentences(zoo, "ana", yes=[(SAID, CAGES), (UNSAID, CAGES)])
    # She missed the one, and accepted one of the other's four sentences.
    assert Counter(failures(zoo)) == {True: 2, False: 3}
    correct_test(test=zoo.project.speeches.get().known_answers.get(claim=UNSAID), answer="implicit")
    assert failures(zoo) == [True]


def test_mentioned_test_without_a_sentence_does_not_serve(campaign):
    zoo = zoo_with_sentences(campaign, tests=[(SAID, "explicit")])
    zoo.open(scheme="sentence")
    assert SAID not in dict(asked(judge_sentences(zoo, "ana")))


def test_quiz_of_a_sentence_batch_asks_and_corrects_sentences(campaign):
    zoo = zoo_with_sentences(campaign, tests=TESTS, quiz_units=1)
    zoo.load(speeches=[("s2", TOPIC, "pro", TEXT)], claims=[("s2", "small", SMALL)])
    zoo.open(scheme="sentence", quiz=True)
    assignment = zoo.submit(zoo.take("ana"), "no_mention").assignment
    missed = [(c.text, c.sentence) for c in quiz.corrections_of(assignment) if not c.is_right]
    assert missed == [(SAID, GREETING)]
    assert zoo.ask("ana").state == "closed"


def test_experts_make_a_test_of_a_sentence_that_all_accept_but_not_of_a_rejected_one(campaign):
    zoo = zoo_with_sentences(campaign)
    batch = zoo.open(scheme="sentence", audience="experts", quota=2)
    for name, more in (("eve", []), ("eli", [(DEAR, TICKETS)])):
        zoo.member(name, "expert")
        judge_sentences(zoo, name, yes=[(SMALL, CAGES), *more])
    assert make_tests_from_experts(batch=batch) == 1
    test = zoo.project.speeches.get().known_answers.get()
    assert (test.claim, test.answer, TEXT[slice(*test.sentence)]) == (SMALL, "mentioned", CAGES)


@pytest.mark.parametrize(
    ("test", "complaint"),
    [
        ((SAID, "explicit", "Thank you, sir."), "no one sentence of speech"),
        ((SAID, "explicit", "too small. Tickets cost"), "no one sentence of speech"),
        ((SAID, "no_mention", GREETING), "no sentence can show the answer no_mention"),
    ],
)
def test_tests_file_must_quote_one_sentence(campaign, test, complaint):
    with pytest.raises(InputError, match=complaint):
        zoo_with_sentences(campaign, tests=[test])


def test_few_words_stand_for_their_sentence_until_the_text_changes(campaign):
    zoo = zoo_with_sentences(campaign, tests=[(SAID, "explicit", "COST  a fortune")])
    known = zoo.project.speeches.get().known_answers
    assert TEXT[slice(*known.get().sentence)] == TICKETS
    zoo.load(speeches=[("s1", TOPIC, "pro", f"Well. {TEXT}")])
    assert known.get().sentence is None
    zoo.open(scheme="sentence")
    with pytest.raises(InputError, match="its sentences are already in a batch"):
        zoo.load(speeches=[("s1", TOPIC, "pro", TEXT)])
