"""The background work, which is the same under Celery and inside `serve`."""

import logging

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation import jobs
from annotation.db.leftovers import clear_leftovers
from annotation.db.receipts import forget_old_receipts
from annotation.loading import playback, uploads
from annotation.models import Job, Pair, Project
from annotation.people.retention import hash_old_addresses
from annotation.people.throttling import forget_old_attempts
from annotation.prolific import background as prolific
from annotation.serving.leasing import expire_leases
from labeljury.asking.asks import ASK, end_abandoned_asks
from labeljury.asking.running import run_queued_ask
from labeljury.console.status import MAIL, note_sweep
from labeljury.exports import releases
from labeljury.mail.sending import queue_due_mail, send_mail
from labeljury.models import LastSweep
from labeljury.refresh.freshness import REFRESH, SCORING, due_job
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
from quality.pay.tallies import tallies_of

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 2
# Past one of these, a job takes more than about a second.
SHORT_JOB_JUDGMENTS, SHORT_JOB_PAIRS, SHORT_JOB_ROWS = 3000, 10_000, 20_000


def _refresh(job: Job, report: jobs.ReportProgress) -> None:
    refresh(job.project, report)
    # It has done their work, so a failure of theirs is no longer news.
    job.project.jobs.filter(kind=SCORING, finished_at__isnull=False).delete()


HANDLERS: dict[str, jobs.Handler] = {
    REFRESH: _refresh,
    SCORING: lambda job, report: refresh(job.project, report, URGENT),
    uploads.LOAD: uploads.load_upload,
    playback.PREPARE: playback.prepare,
    releases.FREEZE: releases.freeze,
    MAIL: send_mail,
    ASK: run_queued_ask,
    **prolific.HANDLERS,
}


def sweep() -> list[int]:
    """Expire leases, queue the refreshes that are due, and return every job that needs a worker."""
    expire_leases()
    uploads.tidy_uploads()
    playback.queue_recordings()
    hash_old_addresses()
    forget_old_attempts()
    forget_old_receipts()
    releases.report_breakdowns()
    prolific.queue_due_checks()
    clear_leftovers()
    queue_due_mail()
    end_abandoned_asks()
    for project in _projects_to_look_at():
        if kind := due_job(project):
            jobs.enqueue(project=project, kind=kind)
    note_sweep()
    return list(jobs.claimable().order_by("pk").values_list("pk", flat=True))


def _projects_to_look_at() -> QuerySet[Project]:
    """Archived ones only once a minute: a last unit or an erasure can still outdate results."""
    this_minute = timezone.now().replace(second=0, microsecond=0)
    if LastSweep.objects.filter(ran_at__gte=this_minute).exists():
        return Project.objects.filter(archived_at=None)
    return Project.objects.all()


def is_long(job_id: int) -> bool:
    """Long jobs are run apart from the sweep and the short ones, which never wait for them."""
    job = Job.objects.filter(pk=job_id).select_related("project").first()
    if job is None:
        return False
    if job.kind == playback.PREPARE:
        return True
    if job.kind == uploads.LOAD:
        large = Q(rows__gt=SHORT_JOB_ROWS) | Q(recordings__gt=0)
        if job.project.uploads.filter(large, pk=job.subject).exists():
            return True
    if job.kind == releases.FREEZE and job.project.releases.filter(pk=job.subject, audio=True):
        return True
    judgments, pairs = job.project.judgments.all(), Pair.objects.filter(speech__project=job.project)
    return judgments[SHORT_JOB_JUDGMENTS:].exists() or pairs[SHORT_JOB_PAIRS:].exists()


def run_job(job_id: int) -> None:
    if job := jobs.claimable().filter(pk=job_id).select_related("project").first():
        jobs.run(job=job, handler=HANDLERS[job.kind])
        if job.kind == REFRESH:
            # So that the next admin to look finds little left to add up.
            tallies_of(job.project)
