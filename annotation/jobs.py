"""Jobs are rows, claimed with a lease. A handler must be safe to run twice."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation.db.outages import DATABASE_AWAY, outage_behind
from annotation.models import Job, Project

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 3

ReportProgress = Callable[[str], None]
Handler = Callable[[Job, ReportProgress], None]


def enqueue(*, project: Project, kind: str, subject: int = 0) -> Job:
    """Return the unfinished job for this work, adding one if there is none."""
    work = {"project": project, "kind": kind, "subject": subject}
    while True:
        Job.objects.bulk_create([Job(**work)], ignore_conflicts=True)
        if job := Job.objects.filter(**work, finished_at=None).first():
            return job


def claimable() -> QuerySet[Job]:
    """Jobs that wait, and jobs whose worker has gone silent."""
    abandoned = Q(state=Job.State.RUNNING, lease_expires_at__lt=timezone.now())
    return Job.objects.filter(Q(state=Job.State.QUEUED) | abandoned, finished_at=None)


def run(*, job: Job, handler: Handler) -> bool:
    """Run the job unless someone else has claimed it. Afterwards `job` shows how it ended.

    Losing the database is not the job's failure: that is raised, and the job is left to run again.
    """
    attempt = job.attempt + 1
    claim = claimable().filter(pk=job.pk, attempt=job.attempt)
    if not claim.update(
        state=Job.State.RUNNING, attempt=attempt, lease_expires_at=timezone.now() + LEASE
    ):
        return False
    # If the lease lapses and another worker takes over, these updates match nothing.
    ours = Job.objects.filter(pk=job.pk, attempt=attempt)

    def report(progress: str) -> None:
        ours.update(progress=progress)

    job.state, job.error = Job.State.FAILED, ""
    try:
        if attempt > MAX_ATTEMPTS:
            job.error = f"Its worker stopped {MAX_ATTEMPTS} times. Check that it has enough memory."
        else:
            with _lease_kept(ours):
                handler(job, report)
            job.state = Job.State.DONE
    except Exception as error:
        outage = outage_behind(error)
        if outage is DATABASE_AWAY:
            job.state = Job.State.QUEUED
            raise
        # With its project deleted, it has failed at nothing that anyone wants.
        if outage or Job.objects.filter(pk=job.pk).exists():
            logger.exception("%s failed", job)
        job.error = str(outage or f"{type(error).__name__}: {error}")
    finally:
        # Also reached on Ctrl-C, so that the next job need not wait for this lease.
        if job.state == Job.State.FAILED and not job.error:
            job.error = "It was interrupted."
        finished_at = None if job.state == Job.State.QUEUED else timezone.now()
        ours.update(state=job.state, error=job.error, finished_at=finished_at)
    earlier = Job.objects.filter(project=job.project_id, pk__lt=job.pk)
    earlier.filter(kind=job.kind, subject=job.subject).delete()
    return True


@contextmanager
def _lease_kept(ours: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                ours.update(lease_expires_at=timezone.now() + LEASE)
            except DatabaseError:
                logger.warning("Could not renew a job's lease", exc_info=True)
            finally:
                connection.close()

    keeper = threading.Thread(target=renew, name="job-lease", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        finished.set()
        keeper.join()
