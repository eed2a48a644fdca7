"""Removes the files of deleted rows, also if the process that deleted the rows was killed."""

import logging
import shutil
from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from annotation.db.chunks import in_chunks
from annotation.db.transactions import locked
from annotation.models import Leftover

logger = logging.getLogger(__name__)

# On SQLite, annotators wait while this many are removed.
AT_A_TIME = 100


def discard(store: Leftover.Store, paths: Iterable[Path]) -> None:
    """Call in the transaction that deletes their rows."""
    Leftover.objects.bulk_create(Leftover(store=store, name=name) for name in _names(store, paths))


def reclaim(store: Leftover.Store, paths: Iterable[Path]) -> None:
    """Call in the transaction that makes use of them again. After it, those that exist stay."""
    for names in in_chunks(_names(store, paths)):
        Leftover.objects.filter(store=store, name__in=names).delete()


def _names(store: Leftover.Store, paths: Iterable[Path]) -> list[str]:
    return sorted({path.relative_to(store.folder).as_posix() for path in paths})


def clear_leftovers() -> None:
    for some in in_chunks(list(Leftover.objects.values_list("pk", flat=True)), AT_A_TIME):
        # Under their locks, so that none is removed after it was reclaimed.
        with transaction.atomic():
            for leftover in locked(Leftover.objects.filter(pk__in=some)):
                _remove(leftover.path)
            Leftover.objects.filter(pk__in=some).delete()


def _remove(path: Path) -> None:
    try:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        logger.error("%s could not be removed (%s). Remove it by hand.", path, error.strerror)
