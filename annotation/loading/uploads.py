"""Keeps uploaded files while an admin checks their columns, then loads them as a job."""

import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation import jobs, world
from annotation.db.transactions import locked, refuse_if_archived
from annotation.errors import ConflictError, FileError, InputError
from annotation.loading import Sources, load
from annotation.loading.differences import differences
from annotation.loading.layouts import DISPENSABLE, KEEPING, LAYOUTS
from annotation.loading.replacing import Replacing, SeenTextsError, correct, version_of
from annotation.loading.report import NewText
from annotation.loading.speech_files import PREVIEWED, first_speeches, is_speech_file
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Audience, Job, Project, Upload
from annotation.tables import read_table
from annotation.tables.building import may_be_built, paths_in
from annotation.tables.decoding import codec_named
from annotation.wording import plural, without_flags

Item = TypeVar("Item")

LOAD = "load"
PREVIEW_ROWS, PREVIEW_CHARACTERS = 5, 160
INNER_COLUMNS = 100
FAULTS_KEPT = 200
ABANDONED_AFTER = timedelta(days=7)


def receive(
    *,
    project: Project,
    kind: str,
    file: "UploadedFile[bytes] | Sequence[UploadedFile[bytes]] | None" = None,
    audio: Sequence["UploadedFile[bytes]"] = (),
    encoding: str = "",
    author: Account,
) -> Upload:
    """Store the files and a preview of the table. Nothing is loaded yet."""
    refuse_if_archived(project)
    given = list(file) if isinstance(file, Sequence) else [file] if file else []
    if kind == Upload.Kind.SPEECHES:
        audio = [*audio, *(one for one in given if is_speech_file(Path(str(one.name))))]
        given = [one for one in given if one not in audio]
    if len(given) > 1:
        raise InputError(f"Send one table at a time: {given[0].name} or {given[1].name}.")
    file = given[0] if given else None
    if kind == Upload.Kind.AUDIO and (file or not audio):
        raise InputError("Choose the audio files, and no table.")
    if kind != Upload.Kind.AUDIO and not file and not (kind == Upload.Kind.SPEECHES and audio):
        raise InputError("Choose a table file: CSV, TSV, JSON, JSON Lines, xlsx or Parquet.")
    if audio and kind not in (Upload.Kind.AUDIO, Upload.Kind.SPEECHES):
        raise InputError("Audio files go with speeches, or on their own.")
    upload = Upload(project=project, kind=kind, author=author, recordings=len(audio))
    try:
        for recording in audio:
            _save(recording, upload.folder / "audio")
        if file:
            upload.name = _save(file, upload.folder / "table").name
        if file or upload.is_speech_files:
            _add_preview(upload, encoding)
        upload.save()
    except BaseException:
        shutil.rmtree(upload.folder, ignore_errors=True)
        raise
    return upload


def _save(file: "UploadedFile[bytes]", folder: Path) -> Path:
    # Django has already reduced the name to its last, printable part.
    path = folder / str(file.name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as copy:
            copy.writelines(file.chunks())
    except OSError as error:
        raise InputError(f"{file.name} cannot be stored: {error.strerror}.") from None
    return path


def _table_path(upload: Upload) -> Path:
    return upload.folder / "table" / upload.name


def _speech_files(upload: Upload) -> list[Path]:
    return sorted((upload.folder / "audio").iterdir())


def _preview_speech_files(upload: Upload, encoding: str) -> None:
    upload.encoding, upload.header = codec_named(encoding), list(PREVIEWED)
    try:
        upload.rows, rows, warnings = first_speeches(_speech_files(upload), PREVIEW_ROWS, encoding)
    except InputError as error:
        raise InputError("\n".join(_for_uploader(upload, str(error).split("\n")))) from None
    upload.warnings, upload.first_rows = _for_uploader(upload, warnings), _shortened(rows)


def _shortened(rows: list[list[str]]) -> list[list[str]]:
    return [
        [cell[:PREVIEW_CHARACTERS] + "…" * (len(cell) > PREVIEW_CHARACTERS) for cell in row]
        for row in rows
    ]


def _add_preview(upload: Upload, encoding: str) -> None:
    if upload.is_speech_files:
        _preview_speech_files(upload, encoding)
        return
    ours = LAYOUTS[upload.kind].columns
    try:
        table = read_table(_table_path(upload), columns=ours, encoding=encoding)
    except InputError as error:
        raise InputError("\n".join(_for_uploader(upload, str(error).split("\n")))) from None
    frame = table.frame
    upload.encoding = codec_named(encoding)
    upload.warnings = _for_uploader(upload, [f"{table.name}: {one}" for one in table.warnings])
    upload.rows, upload.header = len(frame), list(frame.columns)
    upload.columns = {name: name for name in ours if name in frame}
    paths = (
        path for name in upload.header for path in paths_in(name, frame[name].head(PREVIEW_ROWS))
    )
    storable = (path for path in paths if path.isprintable() and path not in upload.header)
    upload.inner_columns, upload.keep = list(storable)[:INNER_COLUMNS], None
    upload.first_rows = _shortened(frame.head(PREVIEW_ROWS).to_numpy().tolist())


def preview_again(*, upload: Upload, encoding: str = "") -> None:
    """Read the stored table in this encoding, or without one by a guess. The load will too."""
    _require_unloaded(upload)
    if upload.kind == Upload.Kind.AUDIO:
        raise InputError("This upload has no table.")
    _add_preview(upload, encoding)  # Slow for a large file, so outside the transaction.
    upload.state, upload.summary, upload.faults = Upload.State.NEW, "", []
    upload.corrections = None
    with transaction.atomic():
        _require_unloaded(locked(Upload.objects.all()).get(pk=upload.pk))
        upload.save()


def _require_unloaded(upload: Upload) -> None:
    if upload.state in (Upload.State.LOADING, Upload.State.LOADED):
        raise ConflictError(f"This upload is {upload.state} already.")


@transaction.atomic
def start_loading(
    *,
    upload: Upload,
    columns: Mapping[str, str | None] | None = None,
    keep: Sequence[str] | None = None,
    audience: str = "",
    previewed_in: str | None = None,
    replace: bool = False,
    answers_stand: bool = False,
) -> None:
    """`columns` maps ours to the file's, over those recognised. A refusal may be retried.

    An empty name says that the file has no such column, and None takes back an earlier choice.

    `previewed_in` is the encoding of the preview that the user saw. After a refusal with
    `corrections`, `replace` makes those and no others.
    """
    if answers_stand and not replace:
        raise InputError("answers_stand goes with replace.")
    upload.refresh_from_db(from_queryset=locked(Upload.objects.all()))
    _require_unloaded(upload)
    refuse_if_archived(upload.project)
    if previewed_in not in (None, upload.encoding):
        raise ConflictError(
            "The encoding was changed in another tab. Check the preview above, and load again."
        )
    _choose_columns(upload, columns or {}, keep)
    if upload.kind == Upload.Kind.VOTES and audience not in Audience.values:
        raise InputError(f"Say who cast the votes: {', '.join(Audience.values)}.")
    upload.audience = audience if upload.kind == Upload.Kind.VOTES else ""
    upload.replace, upload.answers_stand = replace, answers_stand
    upload.state, upload.faults = Upload.State.LOADING, []
    upload.save()
    jobs.enqueue(project=upload.project, kind=LOAD, subject=upload.pk)


def _choose_columns(
    upload: Upload, columns: Mapping[str, str | None], keep: Sequence[str] | None
) -> None:
    ours = LAYOUTS[upload.kind].columns if upload.name else []
    if unknown := [name for name in columns if name not in ours]:
        raise InputError(f'"{unknown[0]}" is not a column of ours. Ours are: {", ".join(ours)}.')
    if keep and (upload.kind not in KEEPING or not upload.name):
        raise InputError("Only a file of speeches or claims has columns that can be kept.")
    # The load checks the columns that are built, and those of the claims that a speech lists.
    in_header = [*columns.values(), *(keep or () if "claims" not in upload.header else ())]
    for theirs in in_header:
        if theirs and theirs not in upload.header and not may_be_built(theirs):
            raise InputError(
                f'The file has no column "{theirs}". It has: {", ".join(upload.header)}.'
            )
    upload.columns = {
        name: theirs
        for name, theirs in {**upload.columns, **columns}.items()
        if theirs or (theirs == "" and (name == "speech_id" or name in DISPENSABLE))
    }
    if keep is not None:
        upload.keep = list(dict.fromkeys(keep))


def load_upload(job: Job, report_progress: jobs.ReportProgress) -> None:
    upload = Upload.objects.get(pk=job.subject)
    if upload.state != Upload.State.LOADING:
        return

    def track(items: Collection[Item], /, description: str) -> Iterable[Item]:
        report_progress(description)
        return items

    actor = upload.author or COMMAND_LINE
    shown, upload.corrections = upload.corrections or {}, None
    replacing = Replacing(upload.answers_stand, shown.get("version")) if upload.replace else None
    try:
        report = load(
            project=upload.project,
            sources=_sources(upload),
            replacing=replacing,
            track=track,
            actor=actor,
        )
    except SeenTextsError as error:
        upload.corrections = _corrections(upload.project, error.texts, actor)
        _refuse(upload, list(map(str, error.faults)))
    except InputError as error:
        faults = list(map(str, error.faults)) if isinstance(error, FileError) else [str(error)]
        _refuse(upload, faults)
    else:
        upload.state, upload.summary = Upload.State.LOADED, report.summary()
        upload.warnings, upload.first_rows = _for_uploader(upload, report.warnings), []
        upload.save()
        shutil.rmtree(upload.folder, ignore_errors=True)


def _corrections(project: Project, texts: Sequence[NewText], actor: Actor) -> dict[str, Any]:
    foresee = partial(correct, project, texts, dry_run=True, actor=actor)
    listed = differences(texts)
    return {
        "version": version_of(texts),
        "count": len(listed),
        "texts": listed[:FAULTS_KEPT],
        "if_judged_again": foresee(answers_stand=False),
        "if_answers_stand": foresee(answers_stand=True),
    }


def _sources(upload: Upload) -> Sources:
    if upload.is_speech_files:
        return Sources(speech_files=_speech_files(upload), encoding=upload.encoding)
    files: dict[str, Any] = {"audio": upload.folder / "audio"} if upload.recordings else {}
    if upload.name:
        path = _table_path(upload)
        files[upload.kind] = [path] if upload.kind == Upload.Kind.CLAIMS else path
    renames = {ours: theirs for ours, theirs in upload.columns.items() if ours != theirs}
    return Sources(
        **files,
        audience=upload.audience or None,
        renames=renames,
        encoding=upload.encoding,
        keep=upload.keep or (),
    )


def _refuse(upload: Upload, faults: list[str]) -> None:
    upload.state = Upload.State.REFUSED
    if upload.corrections:
        texts = plural(upload.corrections["count"], "text")
        upload.summary = f"It would replace {texts} in use, so nothing was loaded yet."
    else:
        upload.summary = f"Found {plural(len(faults), 'fault')}. Nothing was loaded."
    upload.faults = _for_uploader(upload, faults)
    upload.save()


def _for_uploader(upload: Upload, messages: Sequence[str]) -> list[str]:
    """Our folders and the command's flags mean nothing to the person who sent the file."""
    table, audio = (str(upload.folder / name) for name in ("table", "audio"))
    return [
        without_flags(message).replace(table, "the upload").replace(audio, "the upload")
        for message in messages[:FAULTS_KEPT]
    ]


def job_of(upload: Upload) -> Job | None:
    return upload.project.jobs.filter(kind=LOAD, subject=upload.pk).order_by("pk").last()


def tidy_uploads() -> None:
    """Report loads whose job broke down, and delete files that nobody went on to load."""
    for upload in Upload.objects.filter(state=Upload.State.LOADING):
        job = job_of(upload)
        if job and job.state == Job.State.FAILED:
            upload.corrections = None
            _refuse(upload, [job.error])
    unloaded = Upload.objects.filter(state__in=[Upload.State.NEW, Upload.State.REFUSED])
    for upload in unloaded.filter(created_at__lt=world.now() - ABANDONED_AFTER):
        with suppress(FileNotFoundError):
            shutil.rmtree(upload.folder)
        upload.delete()
