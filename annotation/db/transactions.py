"""The transactions that span a project.

Row locks are always taken in this order, and by ascending id within a table, so that they cannot
deadlock: project, accounts, members, units, batches. SQLite ignores them and runs one writer at a
time.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils.translation import gettext

from annotation.db.revisions import revise
from annotation.errors import ConflictError
from annotation.models import Project, Subject

Row = TypeVar("Row", bound=Model)

_is_archive_ignored = ContextVar("is_archive_ignored", default=False)


class ArchivedError(ConflictError):
    def __init__(self, project: Project) -> None:
        super().__init__(
            gettext(
                "%(project)s is archived, so nobody can join it and its work cannot be "
                "changed. An admin can restore it."
            )
            % {"project": project}
        )


def locked(rows: QuerySet[Row]) -> QuerySet[Row]:
    # `no_key` lets others go on inserting rows that point at these.
    return rows.select_for_update(no_key=True).order_by("pk")


def let_writers_in() -> None:
    """Call between transactions in a row. SQLite has no queue: a writer retries every 0.1 s."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(0.1)


@contextmanager
def holding(project: Project) -> Iterator[None]:
    """A transaction with the project's lock, under which `project` is reloaded."""
    with transaction.atomic():
        project.refresh_from_db(from_queryset=locked(Project.objects.all()))
        yield


@contextmanager
def changing(project: Project, *subjects: Subject) -> Iterator[None]:
    """Make one change to the project at a time, `holding` it, unless it is archived.

    `subjects` are those that it revises, which outdates whatever was derived from them.
    """
    with holding(project):
        refuse_if_archived(project)
        yield
        revise(project.pk, *subjects)


def refuse_if_archived(project: Project) -> None:
    """`changing` does this. Call it only to refuse before slow work, or where no lock is taken."""
    if project.archived_at and not _is_archive_ignored.get():
        raise ArchivedError(project)


@contextmanager
def despite_archive() -> Iterator[None]:
    """Decorates an operation that an archived project still needs, with all that it calls."""
    token = _is_archive_ignored.set(True)
    try:
        yield
    finally:
        _is_archive_ignored.reset(token)


@contextmanager
def consistent_read() -> Iterator[None]:
    """Read one unchanging state of the database without holding up any writer."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic()`: on SQLite that would take the write lock.
    begin = {
        "sqlite": "BEGIN DEFERRED",
        "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    }
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
