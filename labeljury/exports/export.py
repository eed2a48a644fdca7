import shutil
from contextlib import closing
from pathlib import Path

from django.db import connection

from annotation.db.transactions import consistent_read
from annotation.errors import InputError
from annotation.models import Audio, Project
from annotation.task.files import as_toml
from labeljury.exports.card import card_of
from labeljury.exports.croissant import croissant_of
from labeljury.exports.files import (
    AUDIO,
    CARD,
    CROISSANT,
    TASK,
    Drafts,
    File,
    describe,
    write_checksums,
    write_text,
)
from labeljury.exports.output_folder import staged_in
from labeljury.exports.request import ExportRequest
from labeljury.exports.results import results_for
from labeljury.exports.rows import Dataset
from labeljury.exports.tables import write_tables


def export(*, project: Project, folder: Path, request: ExportRequest) -> list[File]:
    """A failure leaves the folder's earlier files as they were."""
    request.check(project)
    with staged_in(folder, may_hold_names=request.identify) as scratch:
        return write_files(project=project, folder=scratch, request=request)


def write_files(*, project: Project, folder: Path, request: ExportRequest) -> list[File]:
    """Fill an empty folder from one state of the database. Equal states give equal bytes."""
    with closing(Drafts(folder)) as drafts:
        with consistent_read():
            dataset = Dataset(project, request, results_for(project, request))
            _prefer_indexes()
            tables = write_tables(dataset, drafts)
            recordings = list(dataset.recordings()) if request.audio else []
            card = card_of(dataset, tables)
            files = [
                *(table.file for table in tables.values()),
                write_text(folder, CARD, str(card)),
                write_text(folder, CROISSANT, croissant_of(dataset, tables, recordings, card)),
                write_text(folder, TASK, as_toml(dataset.task)),
            ]
        files += [_copy(recording, folder) for recording in recordings]
        drafts.put_in_place()
    return [*files, write_checksums(folder, files)]


def _prefer_indexes() -> None:
    """A chunk's rows lie together, but PostgreSQL would rather scan a whole table for each."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL random_page_cost = 1")


def _copy(recording: Audio, folder: Path) -> File:
    if not recording.path.is_file():
        raise InputError(
            f"The recording {recording} is missing from the data folder. "
            "Restore it, or leave the audio out."
        )
    (folder / AUDIO).mkdir(exist_ok=True)
    shutil.copyfile(recording.path, folder / AUDIO / str(recording))
    return describe(folder, f"{AUDIO}{recording}")
