"""Records experts' rulings."""

from django.db import transaction

from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import Ruling
from annotation import log, world
from annotation.db.revisions import revise
from annotation.db.transactions import changing, locked
from annotation.errors import ConflictError, InputError
from annotation.models import Account, KnownAnswer, Pair, Project, Subject
from annotation.planning.known_answers import mark_retired, reason_for

REASON_CHARACTERS = 2000


def check_label(project: Project, label: str) -> None:
    if label not in (labels := project.task.offered(project.labels)):
        raise InputError(f'"{label}" is not a label of {project}. Use {", ".join(labels)}.')


@transaction.atomic
def rule(
    *,
    pair: Pair,
    label: str,
    author: Account,
    reason: str = "",
    as_test: bool = False,
    replace: bool = False,
) -> Ruling:
    """It is the label from the next refresh on. Changing someone else's takes `replace`."""
    project = locked(Project.objects.all()).get(pk=pair.speech.project_id)
    check_label(project, label)
    captions = project.task.captions
    version = Pair.objects.in_use().filter(pk=pair.pk).values_list("speech__version", flat=True)
    if not version:
        raise ConflictError("This pair has been withdrawn, so it needs no ruling.")
    earlier = standing_rulings(project).filter(pair=pair).first()
    if earlier and earlier.author_id != author.pk and not replace:
        raise ConflictError(f"Another expert has ruled on this pair: {captions[earlier.label]}.")
    if earlier:
        reason = reason_for(label, reason, old_answer=earlier.label, old_reason=earlier.reason)
    with changing(project, Subject.RULINGS):
        values = {"label": label, "reason": reason.strip(), "ruled_at": world.now()}
        ruling, _ = Ruling.objects.update_or_create(
            pair=pair,
            defaults={"project": project, "author": author, "text_version": version[0], **values},
        )
        if as_test:
            _make_test(ruling)
        elif earlier:
            _retire_test(pair, author)
        for settled in pair.settled.all():
            if not project.task.agree(settled.answer, label):
                mark_retired(settled, author, "A ruling says otherwise.")
        action = "Changed a ruling" if earlier else "Ruled"
        answer = f"{captions[label]}, as a test" if as_test else captions[label]
        detail = f"{answer}: {_named(pair)}"
        log.record(project, author, action, detail)
    return ruling


def withdraw(*, ruling: Ruling, actor: Account) -> None:
    """Hand the pair back to its votes, and retire the test that was made of it."""
    with changing(ruling.project, Subject.RULINGS):
        if Ruling.objects.filter(pk=ruling.pk).delete()[0]:
            _retire_test(ruling.pair, actor)
            log.record(ruling.project, actor, "Withdrew a ruling", _named(ruling.pair))


def known_answer_of(pair: Pair) -> KnownAnswer | None:
    return (
        KnownAnswer.objects.stated()
        .filter(speech=pair.speech_id, fingerprint=pair.fingerprint)
        .first()
    )


def _make_test(ruling: Ruling) -> None:
    pair = ruling.pair
    test = known_answer_of(pair) or KnownAnswer(
        speech=pair.speech,
        claim_key=pair.claim_key,
        claim=pair.claim,
        note=pair.note,
        fingerprint=pair.fingerprint,
        origin=KnownAnswer.Origin.RULING,
    )
    if test.origin != KnownAnswer.Origin.RULING:
        raise ConflictError("This claim is a test already. An admin can correct it under Tests.")
    test.answer, test.reason, test.retired_at = ruling.label, ruling.reason, None
    test.restate()
    test.save()
    revise(ruling.project_id, Subject.TESTS)


def _retire_test(pair: Pair, actor: Account) -> None:
    test = known_answer_of(pair)
    if test and test.origin == KnownAnswer.Origin.RULING:
        mark_retired(test, actor)


def _named(pair: Pair) -> str:
    return f'"{pair.claim}" (speech {pair.speech})'
