"""What is wrong with the server, its jobs and its link to Prolific."""

import hashlib
from collections.abc import Iterator

from django.template.defaultfilters import filesizeformat
from django.utils.timesince import timesince

from annotation.loading.playback import PREPARE
from annotation.models import ChannelGroup, Job
from annotation.prolific.connection import token_state
from annotation.wording import plural, some_of
from labeljury.console.needs.need import Need, Survey, Urgency
from labeljury.console.status import MAIL
from labeljury.refresh.freshness import REFRESH, SCORING

REFRESH_FAILED = "The last refresh failed, and will be tried again."
FAILURES = {
    REFRESH: REFRESH_FAILED,
    SCORING: REFRESH_FAILED,
    PREPARE: "Recordings could not be prepared for every browser, and will be tried again.",
    MAIL: "Mail cannot be sent. It is kept, and will be tried again.",
}


def stopped_workers(survey: Survey) -> Iterator[Need]:
    status = survey.status
    if status.workers_are_running:
        return
    since = f"for {timesince(status.workers_ran_at)}" if status.workers_ran_at else "yet"
    check = "Redis and “labeljury worker”" if status.uses_celery else "the log of “labeljury serve”"
    yield Need(
        kind="workers_stopped",
        urgency=Urgency.STOPPED,
        text=f"No worker has run {since}, so scores, labels and uploads wait. Check {check}.",
        remedy="See the status",
        url=survey.url("status"),
    )


def full_disk(survey: Survey) -> Iterator[Need]:
    if survey.status.is_short_of_space:
        yield Need(
            kind="disk_full",
            urgency=Urgency.STOPPED,
            text=f"The data folder's disk has only {filesizeformat(survey.status.free_bytes)} "
            "left. Free some space: nothing can be saved on a full disk.",
            remedy="See the status",
            url=survey.url("status"),
        )


def proxy(survey: Survey) -> Iterator[Need]:
    if survey.status.has_unknown_proxy:
        yield Need(
            kind="unknown_proxy",
            urgency=Urgency.ADVICE,
            text="This server is behind a proxy that it has not been told of, so it records no "
            "addresses and cannot see accounts that share one. Put the proxy's address in "
            "LABELJURY_TRUSTED_PROXIES.",
            remedy="See the status",
            url=survey.url("status"),
            may_be_dismissed=True,
        )
    elif found := survey.status.one_address:
        yield Need(
            kind="one_address",
            urgency=Urgency.ADVICE,
            text=f"{found.sharing} of the last {found.annotators} annotators seem to have one "
            "address. Unless they share a network, it is a proxy's: add that to "
            "LABELJURY_TRUSTED_PROXIES, or the rules on shared addresses cannot work.",
            remedy="See the status",
            url=survey.url("status"),
            may_be_dismissed=True,
        )


def damaged_recordings(survey: Survey) -> Iterator[Need]:
    if damaged := survey.not_dismissed("damaged_recordings", survey.status.damaged_audio):
        yield Need(
            kind="damaged_recordings",
            urgency=Urgency.ADVICE,
            text=f"{plural(len(damaged), 'recording is', 'recordings are')} damaged, so "
            "annotators get only the text.",
            remedy="See what to replace",
            url=survey.url("speeches", audio="damaged"),
            subjects=damaged,
            may_be_dismissed=True,
        )


def failed_jobs(survey: Survey) -> Iterator[Need]:
    """Jobs that failed in the same way share a line."""
    alike: dict[str, list[Job]] = {}
    for job in survey.status.failed_jobs:
        lead = FAILURES.get(job.kind, f"A {job.kind.replace('_', ' ')} job failed.")
        alike.setdefault(f"{lead} {job.error}", []).append(job)
    for text, jobs in alike.items():
        is_refresh = jobs[0].kind in (REFRESH, SCORING)
        yield Need(
            kind="job_failed",
            urgency=Urgency.STOPPED if is_refresh else Urgency.WAITING,
            text=text,
            remedy="See the status",
            url=survey.url("status"),
            # Not by the job's id, or each retry would be news.
            subjects=[f"{job.kind} {job.subject} {_digest(text)}" for job in jobs],
            may_be_dismissed=not is_refresh,
            is_mailed=jobs[0].kind != MAIL,
        )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def prolific(survey: Survey) -> Iterator[Need]:
    project = survey.project
    token, why_lost = token_state(project)
    if why_lost:
        yield Need(
            kind="prolific_token_lost",
            urgency=Urgency.STOPPED,
            text=why_lost,
            remedy="Enter the token",
            url=survey.url("studies"),
        )
    if not token:
        return
    group = ChannelGroup.objects.filter(project=project, is_on=True, is_failing=True)
    failing = [*project.studies.filter(is_failing=True).order_by("pk"), *group]
    # A refused token fails them all, and is one thing to mend.
    for failure in dict.fromkeys(checked.failure for checked in failing):
        alike = [checked for checked in failing if checked.failure == failure]
        yield Need(
            kind="prolific_failing",
            urgency=Urgency.STOPPED,
            text=f"The checks with Prolific fail for {some_of([f'“{one}”' for one in alike])}. "
            f"{failure}",
            remedy="Open Prolific's page",
            url=survey.url("studies"),
            subjects=[_digest(f"{one} {one.succeeded_at} {failure}") for one in alike],
            may_be_dismissed=True,
        )


# The Status page shows these whether or not they were dismissed.
OF_SERVER = (stopped_workers, full_disk, proxy)
FINDERS = (*OF_SERVER, failed_jobs, prolific, damaged_recordings)
