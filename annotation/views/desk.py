"""What the annotation page shows, to an annotator or in an admin's preview."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from annotation.db.prepared import prepared
from annotation.labels import CAPTIONS, MENTIONED, NO_MENTION
from annotation.models import Assignment, Project, Scheme, Speech, Unit
from annotation.people.public_links import audio_path
from annotation.sentences.paragraphs import sentences_by_paragraph
from annotation.serving.evidence import takes_evidence
from annotation.serving.served_unit import ServedUnit
from annotation.serving.wordings import text_shown
from annotation.texts import guidelines_of, render_markdown

SPEEDS = (0.75, 1, 1.25, 1.5, 1.75, 2)
YES_OR_NO = {MENTIONED: "Yes", NO_MENTION: "No"}


def desk_context(
    project: Project,
    unit: Unit,
    served: ServedUnit,
    *,
    answers: Mapping[str, str] | None = None,
    assignment: Assignment | None = None,
) -> dict[str, Any]:
    [speech] = _speeches(speech=unit.speech_id)
    text = text_shown(assignment, speech) if assignment else speech.text
    guidelines_version = assignment.guidelines_version if assignment else None
    by_sentence = unit.batch.scheme == Scheme.SENTENCE
    captions = YES_OR_NO if by_sentence else CAPTIONS
    return {
        "project": project,
        "topic": speech.topic,
        "by_sentence": by_sentence,
        "takes_evidence": takes_evidence(project, unit),
        "paragraphs": [] if by_sentence else sentences_by_paragraph(text),
        "audio_url": None if by_sentence else audio_path(project.slug, speech),
        "recording": None if by_sentence else speech.audio,
        "speeds": SPEEDS,
        "claims": [(line, (answers or {}).get(line.key)) for line in served.lines],
        "choices": [(label, captions[label]) for label in served.labels],
        "guidelines": render_markdown(guidelines_of(project, guidelines_version).markdown),
    }


def posted_answers(request: HttpRequest) -> dict[str, str]:
    return {
        name.removeprefix("claim-"): str(value)
        for name, value in request.POST.items()
        if name.startswith("claim-")
    }


@prepared
def _speeches(*, speech: int) -> QuerySet[Speech]:
    return Speech.objects.select_related("audio").filter(pk=speech)
