"""Takes a speech or a pair out of the work and the results, and puts it back."""

from annotation import log, world
from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import KnownAnswer, Pair, Project, Speech
from annotation.planning.effects import Effect, replanning, trying
from annotation.serving.feedback import typed_text

Target = Speech | Pair


def find_target(*, project: Project, speech_id: str, claim_id: str | None = None) -> Target:
    speech = project.speeches.filter(key=speech_id).first()
    if speech is None:
        raise InputError(f'{project} has no speech with the id "{speech_id}".')
    if claim_id is None:
        return speech
    if pair := speech.pairs.filter(claim_key=claim_id).first():
        return pair
    raise InputError(f'Speech "{speech}" has no claim with the id "{claim_id}".')


def speech_of(target: Target) -> Speech:
    return target.speech if isinstance(target, Pair) else target


def named(target: Target) -> str:
    """To begin a sentence with."""
    if isinstance(target, Pair):
        return f'Claim "{target.claim_key}" of speech "{target.speech}"'
    return f'Speech "{target}"'


def current(target: Target) -> Target:
    """As it is stored. The caller holds the project's lock."""
    if found := type(target).objects.filter(pk=target.pk).first():
        return found
    raise ConflictError(f"{named(target)} has been deleted.")


def withdraw(
    *, target: Target, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    """No work and no pay is deleted. Withdrawing again changes nothing."""
    speech, reason = speech_of(target), typed_text(reason)
    with trying(speech.project, dry_run=dry_run) as effect:
        target = current(target)
        if not target.withdrawn_at:
            effect.lines.append(f"{named(target)} leaves the queue, the labels and the measures.")
            with replanning(speech.project, _speeches_with(target), effect):
                target.withdrawn_at, target.withdrawal_reason = world.now(), reason
                target.save(update_fields=["withdrawn_at", "withdrawal_reason"])
            action = "Withdrew a pair" if isinstance(target, Pair) else "Withdrew a speech"
            log.record(speech.project, actor, action, f"{effect} {reason}".strip())
    return effect


def restore(
    *, target: Target, reason: str = "", actor: Actor = COMMAND_LINE, dry_run: bool = False
) -> Effect:
    """A speech comes back without the pairs that were withdrawn one by one."""
    speech, reason = speech_of(target), typed_text(reason)
    with trying(speech.project, dry_run=dry_run) as effect:
        target = current(target)
        if isinstance(target, Pair) and target.speech.withdrawn_at:
            raise ConflictError(f'The whole of speech "{speech}" is withdrawn. Restore that first.')
        if target.withdrawn_at:
            effect.lines.append(f"{named(target)} returns to the work and the results.")
            with replanning(speech.project, _speeches_with(target), effect):
                target.withdrawn_at, target.withdrawal_reason = None, ""
                target.save(update_fields=["withdrawn_at", "withdrawal_reason"])
            action = "Restored a pair" if isinstance(target, Pair) else "Restored a speech"
            log.record(speech.project, actor, action, f"{effect} {reason}".strip())
    return effect


def _speeches_with(target: Target) -> set[int]:
    """A claim may also be a test in the speeches of the opposing side."""
    if isinstance(target, Speech):
        return {target.pk}
    tests = KnownAnswer.objects.filter(
        speech__project=target.speech.project_id,
        origin=KnownAnswer.Origin.OPPOSING_STANCE,
        fingerprint=target.fingerprint,
    )
    return {target.speech_id, *tests.values_list("speech", flat=True)}
