"""The task's language splits the sentences, and changing it moves none that was given out."""

from dataclasses import replace

import pytest

from annotation.corrections.texts import correct_text
from annotation.models import Assignment
from annotation.serving.amending import amend, submitted_in
from annotation.serving.evidence import evidence_spans
from tests.annotation.serving.test_evidence import Annotator
from tests.support.campaign import TOPIC

TEXT = "Wir kamen am 3. Oktober an. Es regnete. Dann gingen wir."
CLAIM = "Es war nass."


@pytest.fixture
def zoo(campaign):
    zoo = campaign(speeches=0)
    zoo.load(speeches=[("s1", TOPIC, "pro", TEXT)], claims=[("s1", "wet", CLAIM)])
    zoo.open()
    return zoo


def speak(zoo, language):
    zoo.project.task = replace(zoo.project.task, language=language)
    zoo.project.save(update_fields=["task_json"])


def marked(zoo):
    return [span.sentence for span in evidence_spans(zoo.project.task, zoo.project.judgments.all())]


def test_unit_keeps_its_sentences_when_the_language_changes(client, zoo):
    ana = Annotator(client, zoo)
    speak(zoo, "de")
    assert len(ana.unit()["sentences"]) == 4
    ana.send({CLAIM: [2]})
    assignment = Assignment.objects.get()
    assert submitted_in(assignment, assignment.judgment).evidence == {ana.keys[CLAIM]: [2]}
    assert amend(assignment=assignment, answers=dict.fromkeys(ana.keys.values(), "implicit"))
    assert marked(zoo) == ["Es regnete."]
    assert len(Annotator(client, zoo, "ben").unit()["sentences"]) == 3


def test_evidence_keeps_its_ends_through_a_correction_in_another_language(client, zoo):
    Annotator(client, zoo).send({CLAIM: [1, 2]})
    speak(zoo, "de")
    correct_text(target=zoo.project.speeches.get(), text=f"Hallo. {TEXT}", answers_stand=True)
    assert marked(zoo) == ["Oktober an.", "Es regnete."]
