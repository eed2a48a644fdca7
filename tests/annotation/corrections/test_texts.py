import pytest

from aggregation.adjudication.rulings import rule
from annotation.corrections.texts import correct_text, reconsider
from annotation.errors import InputError
from annotation.models import Assignment, KnownAnswer, Question, Unit
from annotation.planning.batches import change_batch
from annotation.planning.known_answers import correct_test
from annotation.serving import judging
from annotation.serving.served_unit import served_unit_of
from annotation.serving.wordings import text_shown
from tests.support.campaign import TOPIC, rightly
from tests.support.exported import exported, labels_of, reasons_of

FORMER = "Zoos are cruel. Teh cages are small. Animals suffer."
MENDED = "Zoos are very cruel. The cages are small. Animals suffer."


def lines_of(assignment):
    return served_unit_of(Assignment.objects.get(pk=assignment.pk)).lines


@pytest.fixture
def judged(campaign):
    zoo = campaign()
    zoo.open(quota=2)
    zoo.work_through("ana", "ben")
    return zoo


def test_answers_stand_after_a_typo_and_keep_the_text_they_were_made_on(judged):
    before = labels_of(judged.project)

    correct_text(target=judged.pair("s1", "c1"), text="Claim one.", answers_stand=True)

    tables = exported(judged.project)
    assert labels_of(judged.project) == before
    assert tables["labels"]["claim"][0] == "Claim one."
    assert set(tables["answers"]["text_version"]) == {1}
    assert tables["corrections"].iloc[0, :6].tolist() == [
        "s1",
        "c1",
        2,
        "Claim 1.",
        "Claim one.",
        True,
    ]
    assert judged.ask("ana").state == "done"


def test_claim_with_a_new_meaning_is_judged_again_by_the_same_people(judged):
    effect = correct_text(target=judged.pair("s1", "c1"), text="Other.", answers_stand=False)

    assert "2 answers stop counting" in str(effect)
    assert ("s1", "c1") not in labels_of(judged.project)
    assert [line.text for line in lines_of(judged.take("ana"))] == ["Other."]
    assert judged.work_through("ana", "ben", answer="no_mention") == 2
    assert labels_of(judged.project)["s1", "c1"] == ("no_mention", 2, True)
    answers = exported(judged.project)["answers"]
    of_pair = answers.loc[answers["claim_id"] == "c1", ["text_version", "reason"]]
    assert of_pair.to_numpy().tolist() == [[1, "outdated"]] * 2 + [[2, ""]] * 2


@pytest.mark.parametrize("work_between", [False, True])
def test_going_back_to_the_former_text_restores_the_labels_and_buys_nothing(judged, work_between):
    before = labels_of(judged.project)
    correct_text(target=judged.speech("s1"), text="Another speech.", answers_stand=False)
    assert labels_of(judged.project) == {}
    if work_between:
        judged.judge("ana", "no_mention")

    effect = correct_text(target=judged.speech("s1"), text="Text of s1.", answers_stand=False)

    assert "6 answers count again" in str(effect)
    assert ("3 answers stop counting" in str(effect)) == work_between
    assert labels_of(judged.project) == before
    assert judged.work_through("ana", "ben", "cat") == 0


def test_admin_may_change_their_mind_on_whether_answers_stand(judged):
    before = labels_of(judged.project)
    correct_text(target=judged.pair("s1", "c1"), text="Claim one.", answers_stand=False)
    correction = judged.project.text_corrections.get()

    reconsider(correction=correction, answers_stand=True)

    assert (labels_of(judged.project), Unit.objects.count()) == (before, 1)
    reconsider(correction=correction, answers_stand=False)
    assert reasons_of(judged.project) == {"": 4, "outdated": 2}


def test_closed_batch_leaves_a_corrected_pair_to_the_next(judged):
    change_batch(batch=judged.project.batches.get(), state="closed")

    effect = correct_text(target=judged.pair("s1", "c1"), text="Other.", answers_stand=False)

    assert "1 pair is free for the next batch" in str(effect)
    judged.open("next", quota=1)
    assert [line.text for line in lines_of(judged.take("ana"))] == ["Other."]


def test_unit_that_nobody_has_begun_simply_shows_the_new_text(campaign):
    zoo = campaign()
    zoo.open(quota=1)

    correct_text(target=zoo.pair("s1", "c1"), text="Other.", answers_stand=False)

    assert {line.text for line in lines_of(zoo.take("ana"))} == {"Other.", "Claim 2.", "Claim 3."}
    assert zoo.work_through("ana") == 1
    assert reasons_of(zoo.project) == {"": 3}


def test_holder_keeps_the_text_they_began_with_and_their_evidence_follows_its_sentence(campaign):
    zoo = campaign(speeches=0)
    zoo.load(speeches=[("s1", TOPIC, "pro", FORMER)], claims=[("s1", "c1", "Cgaes are small.")])
    zoo.open(quota=1)
    held = zoo.take("ana")

    correct_text(target=zoo.speech("s1"), text=f"Good evening. {MENDED}", answers_stand=True)
    correct_text(target=zoo.pair("s1", "c1"), text="Cages are small.", answers_stand=True)

    held = Assignment.objects.get(pk=held.pk)
    [line] = lines_of(held)
    assert (text_shown(held, zoo.speech("s1")), line.text) == (FORMER, "Cgaes are small.")
    judging.submit(
        assignment=held, answers={line.key: "explicit"}, evidence={line.key: [1]}, address=None
    )
    tables = exported(zoo.project)
    [mark], text = tables["evidence"].itertuples(), tables["speeches"]["text"][0]
    assert mark.sentence == text[mark.sentence_start : mark.sentence_end] == "The cages are small."

    correct_text(target=zoo.speech("s1"), text="Good evening. Animals suffer.", answers_stand=True)
    assert exported(zoo.project)["evidence"].empty


def test_sentence_questions_follow_a_typo_and_return_to_their_places(campaign):
    zoo = campaign(speeches=0)
    zoo.load(speeches=[("s1", TOPIC, "pro", FORMER)], claims=[("s1", "c1", "Claim 1.")])
    zoo.open(quota=1, scheme="sentence")
    held = zoo.take("ana")
    spans = list(Question.objects.order_by("pk").values_list("sentence_start", "sentence_end"))

    correct_text(target=zoo.speech("s1"), text=MENDED, answers_stand=True)

    assert " ".join(line.sentence for line in lines_of(held)) == FORMER
    zoo.submit(held, "mentioned")
    assert " ".join(exported(zoo.project)["sentences"]["sentence"]) == MENDED
    with pytest.raises(InputError, match="adds, removes or joins sentences"):
        correct_text(target=zoo.speech("s1"), text=f"{MENDED} One more.", answers_stand=True)
    correct_text(target=zoo.speech("s1"), text="All is new.", answers_stand=False)
    assert labels_of(zoo.project) == {}
    correct_text(target=zoo.speech("s1"), text=FORMER, answers_stand=False)
    assert (
        list(Question.objects.order_by("pk").values_list("sentence_start", "sentence_end")) == spans
    )
    assert labels_of(zoo.project)["s1", "c1"] == ("mentioned", 1, True)


def test_tests_and_rulings_on_a_former_meaning_wait_for_a_person(campaign):
    zoo = campaign(tests=1)
    zoo.load(claims=[("s1", "said", "Said 1.")])
    expert = zoo.member("eve", "expert").account
    rule(pair=zoo.pair("s1", "c1"), label="implicit", author=expert)
    assert len(labels_of(zoo.project)) == 2

    correct_text(target=zoo.speech("s1"), text="Another speech.", answers_stand=False)

    assert (labels_of(zoo.project), KnownAnswer.objects.in_force().count()) == ({}, 0)
    correct_test(test=KnownAnswer.objects.get(claim="Said 1."), answer="no_mention")
    zoo.load(tests=[("s1", "Unsaid 1.", "no_mention")])
    rule(pair=zoo.pair("s1", "c1"), label="explicit", author=zoo.member("e2", "expert").account)
    assert KnownAnswer.objects.in_force().count() == 2
    assert [label for label, *_ in labels_of(zoo.project).values()] == ["explicit", "no_mention"]


@pytest.mark.parametrize("by", ["load", "console"])
def test_tests_that_are_given_again_enter_the_units_that_nobody_has_begun(campaign, by):
    zoo = campaign(tests=1)
    zoo.open(quota=1)
    zoo.judge("ana", rightly)
    correct_text(target=zoo.speech("s1"), text="Another speech.", answers_stand=False)

    if by == "load":
        zoo.load(tests=[("s1", "Said 1.", "mentioned")])
    else:
        correct_test(test=KnownAnswer.objects.get(claim="Said 1."), answer="mentioned")

    assert "Said 1." in [line.text for line in lines_of(zoo.take("ana"))]


def test_typo_in_a_claim_that_is_a_test_is_mended_in_the_test_too(campaign):
    zoo = campaign(tests=1)
    zoo.load(claims=[("s1", "said", "Said 1.")])

    correct_text(target=zoo.pair("s1", "said"), text="Said once.", answers_stand=True)

    zoo.open(quota=1)
    texts = [line.text for line in lines_of(zoo.take("ana"))]
    assert (texts.count("Said once."), "Said 1." in texts) == (1, False)
    zoo.judge("ana", rightly)
    assert labels_of(zoo.project)["s1", "said"] == ("mentioned", 0, True)


def test_adaptive_batch_asks_a_corrected_pair_of_those_who_answered_it(campaign):
    zoo = campaign(method="auto")
    zoo.open(adaptive=True, quota=2)
    zoo.work_through("ana", "ben")

    correct_text(target=zoo.pair("s1", "c1"), text="Other.", answers_stand=False)

    assert zoo.work_through("ana", "ben") == 2
    assert labels_of(zoo.project)["s1", "c1"] == ("explicit", 2, True)


@pytest.mark.parametrize(("text", "why"), [(" ", "cannot be empty"), ("x" * 2001, "2,001")])
def test_text_that_a_load_would_refuse_is_refused(judged, text, why):
    with pytest.raises(InputError, match=why):
        correct_text(target=judged.pair("s1", "c1"), text=text, answers_stand=True)
