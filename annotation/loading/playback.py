"""Makes every stored recording playable, in the background, or says why it cannot be."""

import errno
import hashlib
import shutil
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import jobs, log
from annotation.db.disk import sync_file, sync_folder
from annotation.errors import InputError
from annotation.limits import MEGABYTE
from annotation.models import Audio, Job, Project, Speech
from annotation.wording import some_of

PREPARE = "prepare_audio"
# Long jobs run in their order, so a refresh never waits for more recordings than this.
MOST_QUEUED = 3
RETRY_AFTER = timedelta(minutes=10)
# A copy can wait, so it leaves this much of the disk for annotators' answers.
SPARE_BYTES = 100 * MEGABYTE


def recordings_of(project: Project) -> QuerySet[Audio]:
    return Audio.objects.filter(pk__in=project.speeches.values("audio"))


def queue_recordings() -> None:
    """Queue the next few that need work. When none does, it costs one look at an index."""
    preparing = Job.objects.filter(kind=PREPARE)
    unfinished = preparing.filter(finished_at=None)
    failed = preparing.filter(state=Job.State.FAILED, finished_at__gt=timezone.now() - RETRY_AFTER)
    due = (
        Audio.objects.filter(state__in=Audio.PENDING)
        .filter(Exists(Speech.objects.filter(audio=OuterRef("pk"))))
        .exclude(pk__in=(unfinished | failed).values("subject"))
        .order_by("state", "pk")  # Those that are known to need a copy come first.
    )
    if recordings := list(due[:MOST_QUEUED]):
        for audio in recordings[: max(MOST_QUEUED - unfinished.count(), 0)]:
            if project := _projects_with(audio).first():
                jobs.enqueue(project=project, kind=PREPARE, subject=audio.pk)


def prepare(job: Job, report: jobs.ReportProgress) -> None:
    """A failure that may pass, such as a full disk, fails the job, and it is queued again later."""
    audio = Audio.objects.get(pk=job.subject)
    speeches = _speech_keys(audio, job.project)
    if not audio.path.exists():
        raise FileNotFoundError(
            f"The recording of {speeches} is missing from the data folder. Load its file again."
        )
    try:
        if audio.state == Audio.State.UNCHECKED:
            report(f"Checking the recording of {speeches}"[:200])
            _check(audio)
        if audio.state == Audio.State.CONVERTING:
            report(f"Converting the recording of {speeches}"[:200])
            _convert(audio)
    except InputError as error:
        _mark_damaged(audio, str(error))


def convert_again(audio: Audio) -> None:
    """For when its copy is gone from the data folder."""
    stored = Audio.objects.filter(pk=audio.pk, copy_digest=audio.copy_digest)
    stored.update(state=Audio.State.CONVERTING, copy_digest="")


def _check(audio: Audio) -> None:
    from annotation.loading.audio_files import inspect_audio

    info = inspect_audio(audio.path)
    state = Audio.State.READY if info.plays_everywhere else Audio.State.CONVERTING
    unchecked = Audio.objects.filter(pk=audio.pk, state=Audio.State.UNCHECKED)
    unchecked.update(state=state, seconds=info.seconds)
    audio.refresh_from_db()


def _convert(audio: Audio) -> None:
    """The copy is whole and on the disk before it has its name, and that before the row has it."""
    from annotation.loading.audio_files import MOST_BYTES_A_SECOND, write_playable_copy

    partial = _new_partial_file(audio)
    most_bytes = (audio.seconds or 0) * MOST_BYTES_A_SECOND
    if shutil.disk_usage(partial.parent).free < most_bytes + SPARE_BYTES:
        raise OSError(errno.ENOSPC, "No room for the copy")
    try:
        with partial.open("x+b") as file:
            write_playable_copy(audio.path, file)
            file.seek(0)
            audio.copy_digest = hashlib.file_digest(file, "sha256").hexdigest()
        sync_file(partial)
        audio.copy_path.parent.mkdir(exist_ok=True)
        partial.replace(audio.copy_path)
    finally:
        partial.unlink(missing_ok=True)
    sync_folder(audio.copy_path.parent)
    converting = Audio.objects.filter(pk=audio.pk, state=Audio.State.CONVERTING)
    converting.update(state=Audio.State.READY, copy_digest=audio.copy_digest)
    if not Audio.objects.filter(Q(pk=audio.pk) | Q(copy_digest=audio.copy_digest)).exists():
        audio.copy_path.unlink(missing_ok=True)  # Its project was deleted meanwhile.


def _new_partial_file(audio: Audio) -> Path:
    """Removes that of a worker which was killed. One that only lost its lease then fails."""
    folder = Path(settings.AUDIO_DIR) / ".converting"  # Backups leave hidden folders out.
    folder.mkdir(exist_ok=True)
    for abandoned in folder.glob(f"{audio.digest}.*"):
        abandoned.unlink(missing_ok=True)
    return folder / f"{audio.digest}.{uuid4().hex}"


@transaction.atomic
def _mark_damaged(audio: Audio, fault: str) -> None:
    # Without a length, the pace rule goes by the text, which is all that annotators now have.
    pending = Audio.objects.filter(pk=audio.pk, state__in=Audio.PENDING)
    if pending.update(state=Audio.State.DAMAGED, fault=fault, seconds=None):
        for project in _projects_with(audio):
            detail = f"The recording of {_speech_keys(audio, project)} {fault}"
            log.record(project, log.AUTOMATIC, "Found a damaged recording", detail)


def _projects_with(audio: Audio) -> QuerySet[Project]:
    return Project.objects.filter(pk__in=audio.speeches.values("project")).order_by("pk")


def _speech_keys(audio: Audio, project: Project) -> str:
    speeches = audio.speeches.filter(project=project).order_by("pk")
    return some_of(list(speeches.values_list("key", flat=True)))
