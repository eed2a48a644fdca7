"""Deletes a speech or a pair that nobody has seen."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from aggregation.models import Ruling, SampledPair, Turn
from annotation import log
from annotation.corrections.withdrawing import Target, current, named, speech_of
from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Assignment, Judgment, KnownAnswer, Pair, Question, Speech, Unit
from annotation.planning.effects import Effect, replanning, trying
from annotation.serving.feedback import typed_text
from annotation.wording import plural


def has_been_seen(target: Target) -> bool:
    """By an annotator or an expert, here or where imported votes were collected."""
    is_seen = Exists(Assignment.objects.filter(unit=OuterRef("pk"))) | Exists(
        Judgment.objects.filter(unit=OuterRef("pk"))
    )
    units = Unit.objects.filter(pk__in=_questions_of(target).values("unit"))
    before_experts = (
        model.objects.filter(pair__in=_pairs_of(target)) for model in (Ruling, SampledPair, Turn)
    )
    return units.filter(is_seen).exists() or any(rows.exists() for rows in before_experts)


def delete_unseen(
    *, target: Target, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    speech = speech_of(target)
    project = speech.project
    with trying(project, dry_run=dry_run) as effect:
        target = current(target)
        with replanning(project, [speech.pk], effect):
            if has_been_seen(target):
                raise ConflictError(
                    f"{named(target)} has been seen, and deleting it would delete work. "
                    "Withdraw it instead."
                )
            if isinstance(target, Pair):
                effect.lines.append(f"{named(target)} is deleted for good.")
                action = "Deleted a pair"
                _delete_pair(target)
            else:
                claims = plural(target.pairs.count(), "claim")
                effect.lines.append(f"{named(target)} is deleted for good, with its {claims}.")
                action = "Deleted a speech"
                target.units.all().delete()
                target.delete()
        log.record(project, actor, action, f"{effect} {typed_text(reason)}".strip())
    return effect


def _pairs_of(target: Target) -> QuerySet[Pair]:
    return target.pairs.all() if isinstance(target, Speech) else Pair.objects.filter(pk=target.pk)


def _tests_of(pair: Pair) -> QuerySet[KnownAnswer]:
    """Those with its words, unless another pair has them too."""
    alike = {"speech": pair.speech_id, "fingerprint": pair.fingerprint}
    tests = KnownAnswer.objects.filter(**alike)
    return tests.none() if Pair.objects.filter(**alike).count() > 1 else tests


def _questions_of(target: Target) -> QuerySet[Question]:
    asked = Question.objects.filter(unit__speech=speech_of(target))
    if isinstance(target, Speech):
        return asked
    return asked.filter(Q(pair=target) | Q(test__in=_tests_of(target)))


def _delete_pair(pair: Pair) -> None:
    units = list(Unit.objects.filter(pk__in=_questions_of(pair).values("unit")))
    _questions_of(pair).delete()
    _tests_of(pair).delete()
    pair.delete()
    for unit in units:
        left = list(unit.questions.order_by("position"))
        if not any(of.pair_id if unit.kind == Unit.Kind.WORK else of.test_id for of in left):
            unit.delete()
            continue
        # A judgment has one letter for each position, so there may be no holes.
        for position, question in enumerate(left):
            question.position = position
            question.save(update_fields=["position"])
