"""Whether the machinery behind a project runs: workers, jobs, mail, the disk and the proxy."""

import shutil
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from annotation.loading.playback import PREPARE, recordings_of
from annotation.models import Address, Audio, Job, Project
from labeljury.models import LastSweep, Mailbox

MAIL = "mail"  # The kind of job that sends it.
NOTE_EVERY = timedelta(seconds=15)
SILENT_AFTER = timedelta(minutes=2)
LITTLE_SPACE = 500 * 1024**2
JOBS_SHOWN = 50
RECENT_JUDGMENTS = 500
# Fewer than this may well be one household.
LEAST_CROWD = 4


@dataclass(frozen=True)
class OneAddress:
    sharing: int
    annotators: int


@dataclass(frozen=True)
class Status:
    workers_ran_at: datetime | None
    workers_are_running: bool
    uses_celery: bool
    free_bytes: int
    unfinished_jobs: list[Job]
    failed_jobs: list[Job]
    has_unknown_proxy: bool
    one_address: OneAddress | None
    pending_recordings: int
    damaged_audio: list[int]
    sends_mail: bool
    refused_addresses: int

    @property
    def damaged_recordings(self) -> int:
        return len(self.damaged_audio)

    @property
    def conversion_error(self) -> str:
        return self._error_of(PREPARE)

    @property
    def mail_error(self) -> str:
        return self._error_of(MAIL)

    def _error_of(self, kind: str) -> str:
        return next((job.error for job in self.failed_jobs if job.kind == kind), "")

    @property
    def is_short_of_space(self) -> bool:
        return self.free_bytes < LITTLE_SPACE


def note_sweep() -> None:
    """Not every time, since each write waits for the disk."""
    now = timezone.now()
    # Also as a minute begins, by which the sweep knows that it has seen to archived projects.
    since = max(now - NOTE_EVERY, now.replace(second=0, microsecond=0))
    if not LastSweep.objects.filter(ran_at__range=(since, now)).exists():
        LastSweep.objects.update_or_create(pk=1, defaults={"ran_at": now})


def workers_are_running() -> bool:
    now = timezone.now()
    # A job can keep the only worker from sweeping.
    at_work = Job.objects.filter(finished_at=None, lease_expires_at__gt=now)
    return LastSweep.objects.filter(ran_at__gt=now - SILENT_AFTER).exists() or at_work.exists()


def status_of(project: Project) -> Status:
    wanted = Q(finished_at=None) | Q(state=Job.State.FAILED)
    jobs = list(project.jobs.filter(wanted).order_by("-pk")[:JOBS_SHOWN])
    recordings = dict(recordings_of(project).values_list("pk", "state"))
    return Status(
        workers_ran_at=LastSweep.objects.values_list("ran_at", flat=True).first(),
        workers_are_running=workers_are_running(),
        uses_celery=bool(settings.REDIS_URL),
        free_bytes=shutil.disk_usage(settings.DATA_DIR).free,
        unfinished_jobs=[job for job in jobs if not job.finished_at],
        failed_jobs=[job for job in jobs if job.finished_at],
        has_unknown_proxy=has_unknown_proxy(),
        one_address=_one_address(project),
        pending_recordings=sum(state in Audio.PENDING for state in recordings.values()),
        damaged_audio=[pk for pk, state in recordings.items() if state == Audio.State.DAMAGED],
        sends_mail=settings.SENDS_MAIL,
        refused_addresses=Mailbox.objects.in_project(project.pk).exclude(refused_at=None).count(),
    )


def has_unknown_proxy() -> bool:
    """labeljury speaks plain HTTP, so with an `https` address every request comes by a proxy."""
    return settings.PUBLIC_URL.startswith("https:") and not settings.TRUSTED_PROXIES


def _one_address(project: Project) -> OneAddress | None:
    """Most recent annotators on one address is how a proxy looks that is not trusted."""
    # The ids first, or every judgment of the project would be joined to its address.
    # Those that count are in order in SQLite's index, where the whole project would need sorting.
    newest = project.judgments.filter(exclusion="").order_by("-pk")[:RECENT_JUDGMENTS]
    recent = Address.objects.filter(judgment__in=newest).order_by("-pk")
    latest: dict[int, str] = {}
    for member, address in recent.values_list("judgment__member", "address"):
        latest.setdefault(member, address)
    sharing = max(Counter(latest.values()).values(), default=0)
    is_most = sharing >= LEAST_CROWD and 2 * sharing > len(latest)
    return OneAddress(sharing, len(latest)) if is_most else None
