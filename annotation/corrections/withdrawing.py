"""Takes a speech, a pair or a list's claim out of the work and the results, and puts it back."""

from datetime import datetime

from django.db.models import QuerySet

from annotation import log, world
from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import KnownAnswer, Pair, Project, Speech, TopicClaim
from annotation.planning.effects import Effect, replanning, trying
from annotation.sentences.words import fingerprint
from annotation.serving.feedback import typed_text

Target = Speech | Pair
# A `TopicClaim` here is one of the list for every speech.
Removable = Target | TopicClaim
NOUNS = {Speech: "speech", Pair: "pair", TopicClaim: "claim for every speech"}


def find_target(*, project: Project, speech_id: str, claim_id: str | None = None) -> Target:
    speech = project.speeches.filter(key=speech_id).first()
    if speech is None:
        raise InputError(f'{project} has no speech with the id "{speech_id}".')
    if claim_id is None:
        return speech
    if pair := speech.pairs.filter(claim_key=claim_id).first():
        return pair
    raise InputError(f'Speech "{speech}" has no claim with the id "{claim_id}".')


def find_removable(
    *, project: Project, speech_id: str | None = None, claim_id: str | None = None
) -> Removable:
    if speech_id is not None:
        return find_target(project=project, speech_id=speech_id, claim_id=claim_id)
    if claim_id is None:
        raise InputError("Name a speech, a claim of the list for every speech, or both.")
    listed = list(list_of(project))
    if claim := next((one for one in listed if one.claim_key == claim_id), None):
        return claim
    # A list without ids is known to its owner only by its texts.
    worded = (one for one in listed if one.fingerprint == fingerprint(claim_id))
    hints = (f'"{one.claim}" has the id "{one.claim_key}".' for one in worded)
    raise InputError(
        f'No claim that applies to every speech of {project} has the id "{claim_id}". '
        + next(hints, "For another claim, name its speech too.")
    )


def list_of(project: Project) -> QuerySet[TopicClaim]:
    return project.topic_claims.filter(topic="")


def speech_of(target: Target) -> Speech:
    return target.speech if isinstance(target, Pair) else target


def project_of(target: Removable) -> Project:
    return target.speech.project if isinstance(target, Pair) else target.project


def pairs_of(target: Removable) -> QuerySet[Pair]:
    if isinstance(target, TopicClaim):
        return Pair.objects.filter(speech__project=target.project_id, claim_key=target.claim_key)
    return target.pairs.all() if isinstance(target, Speech) else Pair.objects.filter(pk=target.pk)


def named(target: Removable) -> str:
    """To begin a sentence with."""
    if isinstance(target, TopicClaim):
        return f'Claim "{target.claim_key}" of every speech'
    if isinstance(target, Pair):
        return f'Claim "{target.claim_key}" of speech "{target.speech}"'
    return f'Speech "{target}"'


def current(target: Removable) -> Removable:
    """As it is stored. The caller holds the project's lock."""
    if found := type(target).objects.filter(pk=target.pk).first():
        return found
    raise ConflictError(f"{named(target)} has been deleted.")


def withdraw(
    *, target: Removable, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    """No work and no pay is deleted. Withdrawing again changes nothing."""
    project, reason = project_of(target), typed_text(reason)
    with trying(project, dry_run=dry_run) as effect:
        target = current(target)
        if not target.withdrawn_at:
            effect.lines.append(f"{named(target)} leaves the queue, the labels and the measures.")
            if isinstance(target, TopicClaim):
                effect.lines.append("It is also withdrawn from the speeches that you load later.")
            with replanning(project, _speeches_with(target), effect):
                _mark(target, world.now(), reason)
            action = f"Withdrew a {NOUNS[type(target)]}"
            log.record(project, actor, action, f"{effect} {reason}".strip())
    return effect


def restore(
    *, target: Removable, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    """A speech or a list's claim comes back without the pairs that were withdrawn one by one."""
    project, reason = project_of(target), typed_text(reason)
    with trying(project, dry_run=dry_run) as effect:
        target = current(target)
        if isinstance(target, Pair):
            _require_the_rest_in_use(target)
        if target.withdrawn_at:
            effect.lines.append(f"{named(target)} returns to the work and the results.")
            with replanning(project, _speeches_with(target), effect):
                _mark(target, None, "")
            action = f"Restored a {NOUNS[type(target)]}"
            log.record(project, actor, action, f"{effect} {reason}".strip())
    return effect


def _require_the_rest_in_use(pair: Pair) -> None:
    if pair.speech.withdrawn_at:
        raise ConflictError(
            f'The whole of speech "{pair.speech}" is withdrawn. Restore that first.'
        )
    listed = list_of(pair.speech.project).filter(claim_key=pair.claim_key)
    if listed.exclude(withdrawn_at=None).exists():
        raise ConflictError(
            f'Claim "{pair.claim_key}" is withdrawn from every speech. Restore that first.'
        )


def _mark(target: Removable, since: datetime | None, reason: str) -> None:
    if isinstance(target, TopicClaim):
        in_step = pairs_of(target).filter(withdrawn_at=target.withdrawn_at)
        in_step.update(withdrawn_at=since, withdrawal_reason=reason)
    target.withdrawn_at, target.withdrawal_reason = since, reason
    target.save(update_fields=["withdrawn_at", "withdrawal_reason"])


def _speeches_with(target: Removable) -> set[int]:
    """A claim may also be a test in the speeches of the opposing side."""
    if isinstance(target, Speech):
        return {target.pk}
    pairs = pairs_of(target)
    tests = KnownAnswer.objects.filter(
        speech__project=project_of(target),
        origin=KnownAnswer.Origin.OPPOSING_STANCE,
        fingerprint__in=pairs.values("fingerprint"),
    )
    return {*pairs.values_list("speech", flat=True), *tests.values_list("speech", flat=True)}
