"""Jobs that wait for another server get a thread for each server, so that no other job waits."""

import logging
import threading

from django.db import connection

from annotation.models import Job
from annotation.prolific import background as prolific
from labeljury.asking.asks import ASK
from labeljury.console.status import MAIL
from labeljury.runtime import background

logger = logging.getLogger(__name__)

# The kinds of job that wait for one server, and the lock that their thread holds.
_LANES = {tuple(prolific.HANDLERS): threading.Semaphore(), (MAIL,): threading.Semaphore()}
# An ask can last for hours, so each has a thread of its own, and a process runs a few at once.
_ASKING = threading.Semaphore(4)
KINDS = (ASK, *(kind for kinds in _LANES for kind in kinds))


def start_among(job_ids: list[int]) -> list[int]:
    """Start those of the jobs that are of these kinds, and return the rest.

    While this process's thread for a kind is busy, its jobs are left for a later sweep.
    """
    theirs = Job.objects.filter(pk__in=job_ids, kind__in=KINDS).order_by("pk")
    outside = dict(theirs.values_list("pk", "kind"))
    for kinds, at_work in _LANES.items():
        waiting = [job_id for job_id, kind in outside.items() if kind in kinds]
        _start(waiting, at_work)
    for job_id, kind in outside.items():
        if kind == ASK:
            _start([job_id], _ASKING)
    return [job_id for job_id in job_ids if job_id not in outside]


def _start(job_ids: list[int], at_work: threading.Semaphore) -> None:
    if job_ids and at_work.acquire(blocking=False):
        threading.Thread(
            target=_run, args=[job_ids, at_work], name="outside-jobs", daemon=True
        ).start()


def _run(job_ids: list[int], at_work: threading.Semaphore) -> None:
    try:
        for job_id in job_ids:
            background.run_job(job_id)
    except Exception:
        logger.exception("A job that waits for another server could not be run")
    finally:
        at_work.release()
        connection.close()
