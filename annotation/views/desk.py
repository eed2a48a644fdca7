"""What the annotation page shows, to an annotator or in an admin's preview."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.text import capfirst

from annotation.db.prepared import prepared
from annotation.languages import speaking
from annotation.models import Assignment, Project, Scheme, Speech, Unit
from annotation.people.public_links import audio_path
from annotation.sentences.direction import usual_direction
from annotation.sentences.paragraphs import sentences_by_paragraph
from annotation.sentences.verses import verses_of
from annotation.serving.choices import choices_of
from annotation.serving.evidence import takes_evidence
from annotation.serving.served_unit import Line, ServedUnit
from annotation.serving.wordings import context_shown, cues_shown, text_shown
from annotation.task.definition import Task
from annotation.task.translating import has_papers_words
from annotation.texts import guidelines_of, render_markdown
from annotation.transcripts.lines import timed_lines
from annotation.views.choices import is_scale, layout_of, radios

# As text, since a language's decimal comma would not be a number to the script.
SPEEDS = ("0.75", "1", "1.25", "1.5", "1.75", "2")


def desk_context(
    project: Project,
    unit: Unit,
    served: ServedUnit,
    *,
    answers: Mapping[str, str] | None = None,
    assignment: Assignment | None = None,
) -> dict[str, Any]:
    [speech] = _speeches(speech=unit.speech_id)
    guidelines_version = assignment.guidelines_version if assignment else None
    by_sentence = unit.batch.scheme == Scheme.SENTENCE
    text = text_shown(assignment, speech) if assignment else speech.text
    language = assignment.language if assignment else project.task.language
    audio_url = None if by_sentence else audio_path(project.slug, speech)
    cues = cues_shown(assignment, speech) if audio_url else []
    shown = _plain_context(
        project.task,
        text=text,
        language=language,
        topic=speech.topic,
        context=context_shown(assignment, speech) if assignment else speech.context,
        lines=served.lines,
        guidelines=guidelines_of(project, guidelines_version).markdown,
        offered=served.labels,
        answers=answers or {},
        by_sentence=by_sentence,
    )
    return shown | {
        "project": project,
        "takes_evidence": bool(text) and takes_evidence(project, unit),
        "audio_url": audio_url,
        "is_recording_alone": not text,
        "timed_lines": timed_lines(text, cues, language) if cues else [],
        "lines_direction": usual_direction(text) if cues else "",
        "recording": None if by_sentence else speech.audio,
        "speeds": SPEEDS,
    }


def sample_desk(
    task: Task,
    *,
    text: str,
    lines: Sequence[Line],
    guidelines: str,
    topic: str = "",
    context: str = "",
) -> str:
    """A whole page in the task's language, to be tried in a frame. It needs nothing stored.

    `guidelines` is Markdown. The page has no link, and saves nothing.
    """
    with speaking(task.language):
        shown = _plain_context(
            task,
            text=text,
            language=task.language,
            topic=topic,
            context=context,
            lines=lines,
            guidelines=guidelines,
            offered=task.keys,
            answers={},
            by_sentence=False,
        )
        return render_to_string("annotation/sample_desk.html", shown)


def _plain_context(
    task: Task,
    *,
    text: str,
    language: str,
    topic: str,
    context: str,
    lines: Sequence[Line],
    guidelines: str,
    offered: Sequence[str],
    answers: Mapping[str, str],
    by_sentence: bool,
) -> dict[str, Any]:
    choices = choices_of(task, offered, by_sentence=by_sentence)
    laid_out = [] if by_sentence else sentences_by_paragraph(text, language)
    buttons = radios(task, choices, [line.key for line in lines], answers)
    return {
        "task": task,
        "has_papers_words": has_papers_words(task),
        "topic": topic,
        "title": topic or capfirst(task.text_name),
        "speech_context": context,
        "by_sentence": by_sentence,
        "yes_means": " / ".join(task.captions[key] for key in task.positive_keys),
        "paragraphs": [verses_of(pieces) for pieces in laid_out],
        "claims": list(zip(lines, buttons, strict=True)),
        "has_notes": any(line.note for line in lines),
        "choices": choices,
        "has_help": any(label.help for label in task.labels),
        "layout": layout_of(task, choices),
        "is_scale": is_scale(task, choices),
        "guidelines": render_markdown(guidelines),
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
