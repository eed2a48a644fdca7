"""Tells the failures that are the machine's, and that pass, from bugs."""

import errno
import sqlite3
from dataclasses import dataclass

import psycopg
from django.utils.translation import gettext, gettext_noop


@dataclass(frozen=True)
class Outage:
    code: str
    cause: str
    advice: str

    def __str__(self) -> str:
        return f"{gettext(self.cause)}. {gettext(self.advice)}"


DISK_FULL = Outage(
    "disk_full",
    gettext_noop("The server's disk is full"),
    gettext_noop("Try again once an admin has freed some space."),
)
DATABASE_AWAY = Outage(
    "database_unavailable",
    gettext_noop("The server's database is not answering"),
    gettext_noop("Try again in a moment."),
)

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
# SQLite reports having no room for its shared-memory file as an I/O error.
_SQLITE_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
_SQLITE_AWAY = ("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")
_POSTGRESQL_FULL = "53100"
# Classes of SQLSTATE: the connection, resources, an operator, the system.
_POSTGRESQL_AWAY = ("08", "53", "57", "58")


def outage_behind(error: BaseException | None) -> Outage | None:
    """The first failure decides: the rollback after it often fails too, for a vaguer reason."""
    if error is None:
        return None
    return outage_behind(error.__cause__ or error.__context__) or _outage_of(error)


def _outage_of(error: BaseException) -> Outage | None:
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return DISK_FULL
    if isinstance(error, sqlite3.Error):
        name = getattr(error, "sqlite_errorname", "")
        if name in _SQLITE_FULL:
            return DISK_FULL
        return DATABASE_AWAY if name.startswith(_SQLITE_AWAY) else None
    if isinstance(error, psycopg.OperationalError):
        if error.sqlstate == _POSTGRESQL_FULL:
            return DISK_FULL
        # Without a state, it never reached the server.
        if not error.sqlstate or error.sqlstate.startswith(_POSTGRESQL_AWAY):
            return DATABASE_AWAY
    return None
