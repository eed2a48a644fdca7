"""Archives a project, and restores it. What it then refuses is up to `db/transactions.changing`."""

from collections.abc import Iterator

from annotation import log, world
from annotation.db.transactions import holding
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Assignment, Batch, Project
from annotation.wording import plural, some_of
from labeljury.projects.debts import debts_of


def set_archived(*, project: Project, archived: bool, actor: Actor = COMMAND_LINE) -> bool:
    """Say whether that changed anything. Batches, invitations and studies keep their own state."""
    with holding(project):
        if bool(project.archived_at) == archived:
            return False
        project.archived_at = world.now() if archived else None
        project.save(update_fields=["archived_at"])
        log.record(project, actor, "Archived the project" if archived else "Restored the project")
    return True


def what_it_changes(project: Project, *, archived: bool) -> list[str]:
    """What `set_archived` would do, in sentences."""
    if bool(project.archived_at) == archived:
        return [f"{project} is {'archived already' if archived else 'not archived'}."]
    return list(_on_archiving(project) if archived else _on_restoring(project))


def _open_batches(project: Project) -> list[str]:
    batches = project.batches.filter(state=Batch.State.OPEN).order_by("pk")
    return list(batches.values_list("name", flat=True))


def _open_studies(project: Project) -> list[str]:
    return list(project.studies.filter(is_open=True).order_by("pk").values_list("name", flat=True))


def _on_archiving(project: Project) -> Iterator[str]:
    yield "Nobody gets work or joins, and its texts, batches, settings and rulings cannot change."
    if batches := _open_batches(project):
        yield f"Work stops in its open batches: {some_of(batches)}."
    held = Assignment.objects.filter(member__project=project, state=Assignment.State.HELD)
    if count := held.count():
        yield f"{plural(count, 'unit')} in annotators' hands can still be submitted, and paid."
    if studies := _open_studies(project):
        yield f"New participants are turned away, so stop these on Prolific: {some_of(studies)}."
    yield "You can still read and export it, pay, answer messages, erase members and restore it."
    if debts_of(project):
        yield "Some pay is not settled yet, and stays owed."


def _on_restoring(project: Project) -> Iterator[str]:
    yield "It can be changed again, and its invitations work again unless they have expired."
    if batches := _open_batches(project):
        yield f"Work is handed out again at once, and paid, in: {some_of(batches)}."
    if project.open_sign_up:
        yield "Its sign-up is open again to anyone who knows its address."
    if studies := _open_studies(project):
        yield f"Participants from Prolific are let in again to: {some_of(studies)}."
