"""Fills an unused installation from a backup, all or nothing, then brings it up to date."""

import json
import shutil
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from filelock import FileLock

from annotation.db.bulk_writes import analyze_after_commit
from annotation.db.disk import sync_file, sync_folder
from annotation.db.scratch import scratch_in
from annotation.errors import InputError
from annotation.prolific.sealing import key_path
from annotation.prolific.tokens import projects_with_lost_tokens
from labeljury import environment
from labeljury.asking.asks import stop_restored_asks
from labeljury.backups import layout, schema
from labeljury.backups.layout import FOLDERS, Manifest, Outcome
from labeljury.backups.rows import fields_of, load_table

# With neither of these, a database holds nothing that anyone made.
SIGNS_OF_USE = ("annotation_account", "annotation_project")


def restore_backup(path: Path) -> Outcome:
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(archive, path)
            key = archive.read(layout.SECRET_KEY).decode()
            environment.make_data_dir(settings.DATA_DIR)
            # Otherwise another command could migrate past the backup's state meanwhile.
            with FileLock(settings.DATA_DIR / "migrate.lock"):
                _refuse_if_used()
                _fill(archive, manifest)
                call_command("migrate", verbosity=0, skip_checks=True)
                stop_restored_asks()
    except (BadZipFile, EOFError, NotImplementedError, zlib.error) as error:
        raise InputError(f"{path} is damaged, or is no backup: {error}.") from None
    warnings = [
        f"The Prolific token of {project} must be entered again, since its key is in no backup. "
        f"Or copy {key_path().name} from the old data folder into {key_path().parent}. "
        "Until then its studies let nobody in."
        for project in projects_with_lost_tokens()
    ]
    if environment.variable("SECRET_KEY") not in ("", key):
        warnings.append(
            "LABELJURY_SECRET_KEY differs from the backup's key. Unset it to use that one, "
            "or everyone has to sign in again."
        )
    return Outcome(manifest, warnings)


def _manifest(archive: ZipFile, path: Path) -> Manifest:
    try:
        manifest: Manifest = json.loads(archive.read(layout.MANIFEST))
        is_later = manifest["format"] > layout.FORMAT
        if not is_later:
            manifest["migrations"] = [(app, name) for app, name in manifest["migrations"]]
            entries = {*manifest["files"], *map(layout.table_entry, manifest["tables"])}
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{path} was not made by `labeljury backup`.") from None
    if is_later or not schema.are_known(manifest["migrations"]):
        raise InputError(
            f"{path} was made by a later release, labeljury {manifest.get('version')}. "
            "Upgrade, then restore it."
        )
    if absent := {*entries, layout.SECRET_KEY} - set(archive.namelist()):
        raise BadZipFile(f"it lacks {min(absent)}")
    return manifest


def _refuse_if_used() -> None:
    applied = schema.applied_migrations()
    if schema.are_known(applied):
        models = schema.models_after(applied)
        if not any(models[name]._base_manager.exists() for name in SIGNS_OF_USE if name in models):
            return
    raise InputError(
        "This installation has data of its own, which a restore never replaces. Set "
        "LABELJURY_DATA_DIR to a new folder or, on PostgreSQL, LABELJURY_DATABASE_URL to a new "
        "database."
    )


def _fill(archive: ZipFile, manifest: Manifest) -> None:
    models = schema.models_after(manifest["migrations"])
    columns = {name: set(table["columns"]) for name, table in manifest["tables"].items()}
    if columns != {name: set(fields_of(model)) for name, model in models.items()}:
        raise BadZipFile("its tables are not those of the release that it names")
    with scratch_in(settings.DATA_DIR, "restore") as scratch:
        moves = {
            _unpack(archive, name, scratch / str(number)): _place_of(name)
            for number, name in enumerate([*manifest["files"], layout.SECRET_KEY])
        }
        schema.migrate_to(manifest["migrations"])
        try:
            with transaction.atomic():
                for name, table in manifest["tables"].items():
                    with archive.open(layout.table_entry(name)) as lines:
                        load_table(models[name], table, lines)
                    analyze_after_commit(models[name], rows_written=table["rows"])
                connection.check_constraints()
                _move(moves)
        except (DataError, IntegrityError) as error:
            raise InputError(f"Nothing was restored. The database refused a row: {error}") from None
        except (ValidationError, ValueError) as error:
            raise BadZipFile(error) from None


def _place_of(name: str) -> Path:
    if name == layout.SECRET_KEY:
        return environment.secret_key_path(settings.DATA_DIR)
    folder, _, rest = name.partition("/")
    if folder in FOLDERS:
        root = layout.folder_of(folder).resolve()
        if root in (place := (root / rest).resolve()).parents:
            return place
    raise BadZipFile(f"{name} would lie outside the data folder")


def _unpack(archive: ZipFile, name: str, copy: Path) -> Path:
    if name == layout.SECRET_KEY:
        copy.touch(mode=0o600)
    with archive.open(name) as source, copy.open("wb") as file:
        shutil.copyfileobj(source, file)
    sync_file(copy)
    return copy


def _move(moves: dict[Path, Path]) -> None:
    for copy, place in moves.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(copy, place)
    for folder in {place.parent for place in moves.values()}:
        sync_folder(folder)
