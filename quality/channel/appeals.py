"""Answers a message with more than words: lets the annotator back in, or gives a skip back."""

from annotation.db.transactions import changing
from annotation.errors import InputError
from annotation.log import Actor
from annotation.models import Feedback, Member, Unit
from annotation.serving import feedback, pace, skips
from annotation.serving.eligibility import audiences_of
from annotation.stock_sentences import SKIP_RETURNED
from quality.channel.membership import undo_suspension
from quality.scoring.verdicts import overrule
from quality.stats.levels import Level

REASON = "Their appeal was granted."


def answer(
    *,
    message: Feedback,
    reply: str = "",
    reinstate: bool = False,
    return_skip: bool = False,
    actor: Actor,
) -> None:
    if reinstate:
        _reinstate(message, reply, actor)
    elif return_skip:
        with changing(message.member.project):
            skips.return_reported_skip(report=message, actor=actor)
            message.refresh_from_db(fields=["reply"])
            if not message.reply:
                feedback.resolve(
                    feedback=message, reply=reply.strip() or SKIP_RETURNED, actor=actor
                )
    else:
        feedback.resolve(feedback=message, reply=reply, actor=actor)


def _reinstate(message: Feedback, reply: str, actor: Actor) -> None:
    """End a pause, or excuse the skips that failed a quiz. For the rest, rule them reliable."""
    if message.kind != Feedback.Kind.APPEAL:
        raise InputError("Only an appeal can be answered by reinstating.")
    member = message.member
    with changing(member.project):
        feedback.resolve(feedback=message, reply=reply, actor=actor)
        member.refresh_from_db(fields=["is_suspended", "set_aside", "paused_at"])
        is_barred = member.is_suspended or member.set_aside
        if member.paused_at:
            pace.resume(member=member, actor=actor)
            is_barred = not audiences_of(member)
        elif not is_barred:
            _excuse_quiz_skips(member, actor)
        if is_barred:
            _rule_reliable(member, actor)


def _excuse_quiz_skips(member: Member, actor: Actor) -> None:
    if not member.assignments.filter(skips.IS_CHARGED, unit__kind=Unit.Kind.TEST).exists():
        raise InputError(
            f"{member} is not paused or suspended, and no work of theirs is set aside, so there is "
            "nothing to undo. If they have only just failed a quiz, try again in a moment."
        )
    skips.return_skips(member=member, actor=actor)


def _rule_reliable(member: Member, actor: Actor) -> None:
    if member.is_suspended:
        undo_suspension(member=member, reason=REASON, actor=actor)
        member.refresh_from_db(fields=["set_aside"])
    for audience in list(member.set_aside):
        overrule(member=member, audience=audience, level=Level.RELIABLE, note=REASON, actor=actor)
