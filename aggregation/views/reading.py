"""What the pages for rulings and spot checks share: a speech to read, and a label to choose."""

from typing import Any

from django import forms

from annotation.models import Pair, Project
from annotation.people.public_links import audio_path
from annotation.sentences.paragraphs import paragraphs
from annotation.texts import guidelines_of, render_markdown
from annotation.views.label_field import label_field


class LabelForm(forms.Form):
    label = forms.ChoiceField()

    def __init__(self, project: Project, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        task = project.task
        self.fields["label"] = label_field(task, task.offered(project.labels), label="Label")


def reading(project: Project, pair: Pair) -> dict[str, Any]:
    return {
        "topic": pair.speech.topic,
        "speech_context": pair.speech.context,
        "claim": pair,
        "paragraphs": paragraphs(pair.speech.text),
        "audio_url": audio_path(project.slug, pair.speech),
        "recording": pair.speech.audio,
        "guidelines": render_markdown(guidelines_of(project).markdown),
    }
