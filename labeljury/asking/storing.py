"""Stores what came of one request, in one transaction, so a kill loses no reply that had come."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import F

from annotation.db.transactions import holding
from annotation.errors import ConflictError
from annotation.models import Pair, Project, Reference, ReferenceAnswer, Speech
from labeljury.asking.names import name_for
from labeljury.asking.prompt import Prompt
from labeljury.asking.replies import labels_in
from labeljury.models import Ask, AskedModel, AskedPair, Outcome

if TYPE_CHECKING:
    from labeljury.asking.client import Reply

# By the pair's id. A pair that got no answer has none.
Labels = dict[int, str | None]


@dataclass(frozen=True)
class Sent:
    """A speech and some of its pairs, as they read when they were sent."""

    speech: Speech
    pairs: Sequence[Pair]


def store(*, ask: Ask, prompt: Prompt, sent: Sent, reply: "Reply") -> None:
    """Also in a project that has just been archived, since the reply has been paid for."""
    project = ask.model.project
    with holding(project):
        ask.refresh_from_db(fields=["outcomes", "requests_done"])
        model = AskedModel.objects.get(pk=ask.model_id)
        if not set(prompt.labels) <= set(project.task.answer_keys):
            raise ConflictError("The task's labels were changed meanwhile.")
        labels = _labels(prompt, sent, reply)
        rows = _rows(model, labels, sent, reply)
        is_latest = Speech.objects.filter(pk=sent.speech.pk, version=sent.speech.version).exists()
        _replace_answers(project, model, labels, None if is_latest else sent.speech.version)
        AskedPair.objects.bulk_create(
            rows,
            update_conflicts=True,
            unique_fields=["model", "pair"],
            update_fields=["outcome", "text_version"],
        )
        ask.requests_done += 1
        Ask.objects.filter(pk=ask.pk).update(
            requests_done=ask.requests_done,
            outcomes=Counter(ask.outcomes) + Counter(row.outcome for row in rows),
            prompt_tokens=F("prompt_tokens") + reply.prompt_tokens,
            completion_tokens=F("completion_tokens") + reply.completion_tokens,
            served_by=reply.served_by or F("served_by"),
        )


def _labels(prompt: Prompt, sent: Sent, reply: "Reply") -> Labels:
    text = reply.text if reply.outcome == Outcome.ANSWERED else ""
    labels = labels_in(text, prompt=prompt, items=len(sent.pairs))
    undeleted = set(Pair.objects.filter(speech=sent.speech.pk).values_list("pk", flat=True))
    return {
        pair.pk: label
        for pair, label in zip(sent.pairs, labels, strict=True)
        if pair.pk in undeleted
    }


def _rows(model: AskedModel, labels: Labels, sent: Sent, reply: "Reply") -> list[AskedPair]:
    otherwise = Outcome.NOT_A_LABEL if reply.outcome == Outcome.ANSWERED else reply.outcome
    return [
        AskedPair(
            model=model,
            pair_id=pair,
            outcome=Outcome.ANSWERED if label else otherwise,
            text_version=sent.speech.version,
        )
        for pair, label in labels.items()
    ]


def _replace_answers(
    project: Project, model: AskedModel, labels: Labels, former_version: int | None
) -> None:
    """A model is listed from its first answer on, so that a mistyped name leaves none behind."""
    if any(labels.values()) and model.reference is None:
        name, _ = name_for(project, model=model.name, version=model.prompt_version)
        model.reference = Reference.objects.create(project=project, name=name, is_asked=True)
        model.save(update_fields=["reference"])
    if reference := model.reference:
        reference.answers.filter(pair__in=list(labels)).delete()
        ReferenceAnswer.objects.bulk_create(
            ReferenceAnswer(
                reference=reference, pair_id=pair, label=label, former_version=former_version
            )
            for pair, label in labels.items()
            if label
        )
