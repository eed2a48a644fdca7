"""Writes a backup of one moment, without holding up any work."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone

from annotation.db.disk import sync_file, sync_folder
from annotation.db.scratch import scratch_in
from annotation.db.transactions import consistent_read
from annotation.errors import ConflictError, InputError
from annotation.prolific.sealing import LEFT_OUT
from annotation.wording import plural
from labeljury.backups import layout, schema
from labeljury.backups.layout import AUDIO, FOLDERS, Manifest, Outcome
from labeljury.backups.rows import dump_table

MAX_ATTEMPTS = 10
TOKENS, TOKENS_SEALED = "annotation_prolifictoken", ("annotation", "0014_sealed_tokens")


class _FileDeletedError(Exception):
    """The rows that were read may still point at it."""


def make_backup(path: Path) -> Outcome:
    """It migrates nothing, so a new release can back up what an older one stored."""
    if path.exists():
        raise InputError(f"{path} exists, and a backup replaces nothing. Choose a new file name.")
    if not path.parent.is_dir():
        raise InputError(f"No backup was made. There is no folder {path.parent}.")
    migrations = _migrations()
    try:
        for _ in range(MAX_ATTEMPTS):
            with suppress(_FileDeletedError):
                with _whole_or_absent(path) as file:
                    manifest = _write(file, migrations)
                return Outcome(manifest, [*_warnings(manifest), *_token_warnings(manifest)])
    except OSError as error:
        place = error.filename if Path(error.filename or "").is_file() else path
        raise InputError(f"No backup was made. {place}: {error.strerror}.") from None
    raise ConflictError("No backup was made, because files kept being deleted. Try again.")


def _migrations() -> set[tuple[str, str]]:
    # Connecting would create the file.
    is_absent = (
        connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists()
    )
    if is_absent or not (migrations := schema.applied_migrations()):
        raise InputError(
            "There is nothing to back up. Check LABELJURY_DATA_DIR and LABELJURY_DATABASE_URL."
        )
    if not schema.are_known(migrations):
        raise InputError("A later release of labeljury wrote this database. Back it up with that.")
    return migrations


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[IO[bytes]]:
    with scratch_in(path.parent, "backup") as scratch:
        unfinished = scratch / "unfinished"
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            yield file
        sync_file(unfinished)
        unfinished.replace(path)
    sync_folder(path.parent)


def _write(file: IO[bytes], migrations: schema.Migrations) -> Manifest:
    """A file is stored before its row and deleted after it. So if none that was listed around
    the snapshot's start is gone when its turn comes, every row has its file.
    """
    models = schema.models_after(migrations)
    files, tables = _stored_files(), {}
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        with consistent_read():
            # The first read is what fixes the snapshot.
            if schema.applied_migrations() != migrations:
                raise ConflictError("The database is being migrated. Back it up afterwards.")
            created_at = timezone.now()
            files |= _stored_files()
            # Recordings are large and seldom deleted, so they wait until the snapshot is let go.
            audio = {name: path for name, path in files.items() if name.startswith(f"{AUDIO}/")}
            _copy({name: path for name, path in files.items() if name not in audio}, archive)
            for name, model in sorted(models.items()):
                with archive.open(layout.table_entry(name), "w", force_zip64=True) as entry:
                    tables[name] = dump_table(model, entry, _stand_ins(name, migrations))
        _copy(audio, archive)
        manifest = Manifest(
            format=layout.FORMAT,
            version=version("labeljury"),
            created_at=created_at.isoformat(timespec="seconds"),
            migrations=sorted(migrations),
            tables=tables,
            files=sorted(files),
        )
        archive.writestr(layout.SECRET_KEY, str(settings.SECRET_KEY))
        archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def _stand_ins(table: str, migrations: schema.Migrations) -> dict[str, str]:
    is_in_clear = table == TOKENS and TOKENS_SEALED not in migrations
    return {"secret": LEFT_OUT} if is_in_clear else {}


def _stored_files() -> dict[str, Path]:
    """By their name in the archive. Hidden folders hold what is still being written."""
    files = {}
    for name in FOLDERS:
        root = layout.folder_of(name)
        for folder, folders, names in os.walk(root, onerror=_unless_missing):
            folders[:] = [inner for inner in folders if not inner.startswith(".")]
            for path in (Path(folder, inner) for inner in names):
                files[f"{name}/{path.relative_to(root).as_posix()}"] = path
    return files


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise InputError(f"No backup was made. {error.filename}: {error.strerror}.")


def _copy(files: dict[str, Path], archive: ZipFile) -> None:
    for name, path in sorted(files.items()):
        try:
            archive.write(path, name, ZIP_STORED)
        except FileNotFoundError:
            raise _FileDeletedError from None


def _warnings(manifest: Manifest) -> list[str]:
    # The copies for browsers are in a folder below the originals.
    stored = sum(name.rpartition("/")[0] == AUDIO for name in manifest["files"])
    if (missing := manifest["tables"]["annotation_audio"]["rows"] - stored) > 0:
        return [
            f"The backup lacks {plural(missing, 'recording')} that {layout.folder_of(AUDIO)} "
            "should hold. Check that LABELJURY_DATA_DIR is the server's."
        ]
    return []


def _token_warnings(manifest: Manifest) -> list[str]:
    if not manifest["tables"][TOKENS]["rows"] or TOKENS_SEALED in manifest["migrations"]:
        return []
    return [
        "This database is not yet migrated, and holds Prolific tokens in clear. The backup leaves "
        "them out, so enter them again if you restore it."
    ]
