"""Deletes a speech, a pair or a list's claim that nobody has seen."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from aggregation.models import Ruling, SampledPair, Turn
from annotation import log
from annotation.corrections.withdrawing import (
    NOUNS,
    Removable,
    current,
    named,
    pairs_of,
    project_of,
)
from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import (
    Assignment,
    Judgment,
    KnownAnswer,
    Pair,
    Question,
    Speech,
    TopicClaim,
    Unit,
)
from annotation.planning.effects import Effect, replanning, trying
from annotation.serving.feedback import typed_text
from annotation.wording import plural


def has_been_seen(target: Removable) -> bool:
    """By an annotator or an expert, here or where imported votes were collected."""
    is_seen = Exists(Assignment.objects.filter(unit=OuterRef("pk"))) | Exists(
        Judgment.objects.filter(unit=OuterRef("pk"))
    )
    units = Unit.objects.filter(pk__in=_questions_of(target).values("unit"))
    before_experts = (
        model.objects.filter(pair__in=pairs_of(target)) for model in (Ruling, SampledPair, Turn)
    )
    return units.filter(is_seen).exists() or any(rows.exists() for rows in before_experts)


def delete_unseen(
    *, target: Removable, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    project = project_of(target)
    with trying(project, dry_run=dry_run) as effect:
        target = current(target)
        of_pairs = pairs_of(target).values_list("speech", flat=True)
        speeches = [target.pk] if isinstance(target, Speech) else list(of_pairs)
        with replanning(project, speeches, effect):
            if has_been_seen(target):
                raise ConflictError(
                    f"{named(target)} has been seen, and deleting it would delete work. "
                    "Withdraw it instead."
                )
            if isinstance(target, Speech):
                claims = plural(target.pairs.count(), "claim")
                effect.lines.append(f"{named(target)} is deleted for good, with its {claims}.")
                target.units.all().delete()
            else:
                effect.lines.append(f"{named(target)} is deleted for good.")
                _delete_pairs(target)
            target.delete()
        action = f"Deleted a {NOUNS[type(target)]}"
        log.record(project, actor, action, f"{effect} {typed_text(reason)}".strip())
    return effect


def _tests_of(target: Pair | TopicClaim) -> QuerySet[KnownAnswer]:
    """Those with the words of one of its pairs, unless another pair has them too."""
    pairs = pairs_of(target)
    alike = Pair.objects.filter(speech=OuterRef("speech"), fingerprint=OuterRef("fingerprint"))
    return KnownAnswer.objects.filter(
        Exists(alike.filter(claim_key=target.claim_key)),
        ~Exists(alike.exclude(claim_key=target.claim_key)),
        speech__in=pairs.values("speech"),
    )


def _questions_of(target: Removable) -> QuerySet[Question]:
    if isinstance(target, Speech):
        return Question.objects.filter(unit__speech=target)
    pairs = pairs_of(target)
    asked = Question.objects.filter(unit__speech__in=pairs.values("speech"))
    return asked.filter(Q(pair__in=pairs) | Q(test__in=_tests_of(target)))


def _delete_pairs(target: Pair | TopicClaim) -> None:
    units = list(Unit.objects.filter(pk__in=_questions_of(target).values("unit")))
    _questions_of(target).delete()
    _tests_of(target).delete()
    pairs_of(target).delete()
    for unit in units:
        left = list(unit.questions.order_by("position"))
        if not any(of.pair_id if unit.kind == Unit.Kind.WORK else of.test_id for of in left):
            unit.delete()
            continue
        # A judgment has one letter for each position, so there may be no holes.
        for position, question in enumerate(left):
            question.position = position
            question.save(update_fields=["position"])
