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
        rows = _rows(model, prompt, sent, reply)
        is_latest = Speech.objects.filter(pk=sent.speech.pk, version=sent.speech.version).exists()
        _replace_answers(project, model, rows, None if is_latest else sent.speech.version)
        AskedPair.objects.bulk_create(
            rows,
            update_conflicts=True,
            unique_fields=["model", "pair"],
            update_fields=["outcome", "label", "text_version"],
        )
        ask.requests_done += 1
        Ask.objects.filter(pk=ask.pk).update(
            requests_done=ask.requests_done,
            outcomes=Counter(ask.outcomes) + Counter(row.outcome for row in rows),
            prompt_tokens=F("prompt_tokens") + reply.prompt_tokens,
            completion_tokens=F("completion_tokens") + reply.completion_tokens,
            served_by=reply.served_by or F("served_by"),
        )


def _rows(model: AskedModel, prompt: Prompt, sent: Sent, reply: "Reply") -> list[AskedPair]:
    is_readable = reply.outcome == Outcome.ANSWERED
    labels = labels_in(reply.text if is_readable else "", prompt=prompt, items=len(sent.pairs))
    otherwise = Outcome.NOT_A_LABEL if is_readable else reply.outcome
    undeleted = set(Pair.objects.filter(speech=sent.speech.pk).values_list("pk", flat=True))
    return [
        AskedPair(
            model=model,
            pair=pair,
            outcome=Outcome.ANSWERED if label else otherwise,
            label=label or "",
            text_version=sent.speech.version,
        )
        for pair, label in zip(sent.pairs, labels, strict=True)
        if pair.pk in undeleted
    ]


def _replace_answers(
    project: Project, model: AskedModel, rows: Sequence[AskedPair], former_version: int | None
) -> None:
    """A model is listed from its first answer on, so that a mistyped name leaves none behind."""
    answered = [row for row in rows if row.label]
    if answered and model.reference is None:
        name, _ = name_for(project, model=model.name, version=model.prompt_version)
        model.reference = Reference.objects.create(project=project, name=name, is_asked=True)
        model.save(update_fields=["reference"])
    if reference := model.reference:
        reference.answers.filter(pair__in=[row.pair for row in rows]).delete()
        ReferenceAnswer.objects.bulk_create(
            ReferenceAnswer(
                reference=reference, pair=row.pair, label=row.label, former_version=former_version
            )
            for row in answered
        )
