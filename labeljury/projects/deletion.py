"""Deletes a project for good. Its rows go in one transaction, and its files after that."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from django.db import IntegrityError, OperationalError, models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from psycopg.errors import DeadlockDetected

from annotation import log
from annotation.db.chunks import in_chunks
from annotation.db.leftovers import clear_leftovers, discard
from annotation.db.ownership import delete_rows_of, rows_of
from annotation.db.transactions import locked
from annotation.errors import ConflictError, InputError
from annotation.loading.playback import recordings_of
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Audio, Leftover, Member, Pair, Project, Speech, Unit
from annotation.people.access import administered_projects
from annotation.wording import plural, some_of
from labeljury.projects.debts import debts_of, doubts_about_pay
from labeljury.projects.erasure import close_account

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class Deletion:
    """What deleting a project does, and the debts that rule it out, in sentences."""

    lines: list[str]
    debts: list[str]


class DebtError(ConflictError):
    def __init__(self, project: Project, debts: list[str]) -> None:
        super().__init__("\n".join([f"{project} cannot be deleted while money is owed.", *debts]))


def plan_deletion(project: Project, *, actor: Actor = COMMAND_LINE) -> Deletion:
    lines = [*_what_goes(project), *_whose_accounts(project, actor), *doubts_about_pay(project)]
    return Deletion(lines, debts_of(project))


def _contents(project: Project) -> str:
    return ", ".join(
        [
            plural(project.speeches.count(), "speech", "speeches"),
            plural(rows_of(project, Pair).count(), "pair"),
            plural(project.judgments.count(), "judgment"),
            plural(project.members.count(), "member"),
            plural(project.payouts.count(), "payout"),
        ]
    )


def _what_goes(project: Project) -> Iterator[str]:
    yield f"These go for good: {_contents(project)}, and its labels, settings, texts and log."
    elsewhere = Speech.objects.exclude(project=project).filter(audio=OuterRef("pk"))
    shared = recordings_of(project).filter(Exists(elsewhere)).count()
    files = {
        "upload": project.uploads.count(),
        "release": project.releases.count(),
        "recording": recordings_of(project).count() - shared,
    }
    if listed := [plural(count, kind) for kind, count in files.items() if count]:
        yield f"Its files go too: {', '.join(listed)}."
    if shared:
        yield f"Another project uses {plural(shared, 'recording')} of it, and keeps that audio."


def _whose_accounts(project: Project, actor: Actor) -> Iterator[str]:
    if names := list(_accounts_of_its_own(project, actor).values_list("username", flat=True)):
        yield (
            f"{plural(len(names), 'account belongs', 'accounts belong')} to no other project, and "
            f"will no longer sign in: {some_of(names)}."
        )
    if not isinstance(actor, Account) or actor.is_site_admin:
        return
    if not administered_projects(actor).exclude(pk=project.pk).exists():
        yield (
            "Your own account stays, but you run no other project, and so will be unable to "
            "create one. If you need another, create it first."
        )


def _accounts_of_its_own(project: Project, actor: Actor) -> QuerySet[Account]:
    elsewhere = Member.objects.exclude(project=project).filter(account=OuterRef("pk"))
    accounts = Account.objects.filter(pk__in=project.members.values("account")).order_by("pk")
    alone = accounts.filter(~Exists(elsewhere), is_site_admin=False)
    return alone.exclude(pk=actor.pk) if isinstance(actor, Account) else alone


def delete_project(*, project: Project, confirmation: str, actor: Actor = COMMAND_LINE) -> None:
    """`confirmation` is the slug, as the admin typed it again."""
    if confirmation.strip() != project.slug:
        raise InputError(f"Nothing was deleted. To confirm, type {project}.")
    # This look brings the ledger up to date, so that the one under the locks has little left to do.
    _refuse_debts(project)
    contents = _delete_despite_races(project, actor)
    by = log.account_behind(actor) or "the command line"
    logger.warning("The project %s was deleted by %s, with %s.", project, by, contents)
    clear_leftovers()


def _refuse_debts(project: Project) -> None:
    if debts := debts_of(project):
        raise DebtError(project, debts)


def _delete_despite_races(project: Project, actor: Actor) -> str:
    """On PostgreSQL, whoever takes none of our locks may add a row while we delete the others."""
    for _ in range(MOST_ATTEMPTS):
        try:
            return _delete(project, actor)
        except (IntegrityError, OperationalError) as error:
            if not (isinstance(error, IntegrityError) or _is_deadlock(error)):
                raise
            cause = error
    raise ConflictError(
        f"{project} kept changing, so nothing was deleted. Archive it, and try again."
    ) from cause


def _is_deadlock(error: Exception) -> bool:
    return isinstance(error.__cause__, DeadlockDetected)


@transaction.atomic
def _delete(project: Project, actor: Actor) -> str:
    _lock_out_everyone(project)
    _refuse_debts(project)
    contents = _contents(project)
    accounts = list(_accounts_of_its_own(project, actor).values_list("pk", flat=True))
    discard(Leftover.Store.UPLOADS, (upload.folder for upload in project.uploads.only("key")))
    discard(Leftover.Store.RELEASES, (release.folder for release in project.releases.only("key")))
    delete_rows_of(project)
    _delete_unused_recordings()
    for some in in_chunks(accounts):
        _remove_accounts(Account.objects.filter(pk__in=some))
    return contents


def _lock_out_everyone(project: Project) -> None:
    """Taking or submitting a unit needs the member's lock, so no debt can arise after this."""
    if not locked(Project.objects.filter(pk=project.pk)).exists():
        raise ConflictError(f"{project} has just been deleted.")
    accounts = Account.objects.filter(pk__in=project.members.values("account"))
    for rows in (accounts, project.members.all(), rows_of(project, Unit)):
        list(locked(rows).values_list("pk"))


def _delete_unused_recordings() -> None:
    """Also those that a load has replaced, of which nothing says whose they were."""
    unused = list(Audio.objects.filter(~_is_cited(Audio)))
    for some in in_chunks(unused):
        Audio.objects.filter(pk__in=[audio.pk for audio in some]).delete()
    # Two originals with the same sound have one copy.
    kept = {"", *Audio.objects.values_list("copy_digest", flat=True)}
    copies = [audio.copy_path for audio in unused if audio.copy_digest not in kept]
    discard(Leftover.Store.AUDIO, [*(audio.path for audio in unused), *copies])


def _remove_accounts(accounts: QuerySet[Account]) -> None:
    """One that another project's records cite as their author is only emptied."""
    accounts.filter(~_is_cited(Account)).delete()
    for account in accounts:
        close_account(account)


def _is_cited(model: type[models.Model]) -> Q:
    """Whether a row points at it that would not be deleted with it."""
    is_cited = Q()
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and relation.on_delete is not models.CASCADE:
            citing = relation.field.model._base_manager
            is_cited |= Q(Exists(citing.filter(**{relation.field.name: OuterRef("pk")})))
    return is_cited
