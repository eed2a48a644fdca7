"""Tells whether a project's results are behind its inputs, and when to refresh them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from annotation.models import Job, Project
from labeljury.models import StageRun, StoredSummary
from labeljury.refresh.stages import STAGES, URGENT
from labeljury.refresh.stages.labels import Labels
from labeljury.refresh.state import State

# The kinds of job: all the stages, or only the urgent ones.
REFRESH, SCORING = "refresh", "scoring"
RETRY_AFTER_FAILURE = timedelta(minutes=1)
# A busy project's stages rest this many times as long as they took, to leave the CPU to others.
URGENT_REST, OTHER_REST = 6, 10


@dataclass(frozen=True)
class Freshness:
    refreshed_at: datetime | None
    job: Job | None
    is_stale: bool


def freshness_of(project: Project) -> Freshness:
    summary = StoredSummary.objects.filter(project=project)
    jobs = project.jobs.filter(kind__in=(REFRESH, SCORING)).order_by("-pk")
    return Freshness(
        refreshed_at=summary.values_list("finished_at", flat=True).first(),
        # A job that failed is not hidden by one of the other kind that went well.
        job=jobs.exclude(state=Job.State.DONE).first() or jobs.first(),
        is_stale=is_stale(project),
    )


def is_stale(project: Project) -> bool:
    state = State(project)
    return any(stage.is_stale(state) for stage in STAGES)


def labels_are_outdated(project: Project) -> bool:
    """By a ruling, a setting or another decision. New votes alone only make them stale."""
    state, stage = State(project), Labels()
    run = state.runs.get(stage.name)
    return run is not None and not stage.decisions(state).items() <= run.inputs.items()


def due_job(project: Project) -> str | None:
    """The kind of job to queue now, if any."""
    now = timezone.now()
    jobs = list(project.jobs.filter(kind__in=(REFRESH, SCORING)))
    if any(job.finished_at is None for job in jobs):
        return None
    failing = {
        job.kind
        for job in jobs
        if job.error and job.finished_at and now < job.finished_at + RETRY_AFTER_FAILURE
    }
    state = State(project)
    stale = {stage.name for stage in STAGES if stage.is_stale(state)}
    urgent = {stage.name for stage in URGENT}
    other_runs = [run for name, run in state.runs.items() if name not in urgent]
    urgent_runs = [run for name, run in state.runs.items() if name in urgent]
    if stale and REFRESH not in failing and _has_rested(other_runs, OTHER_REST):
        return REFRESH
    if stale & urgent and SCORING not in failing and _has_rested(urgent_runs, URGENT_REST):
        return SCORING
    return None


def _has_rested(runs: Iterable[StageRun], factor: int) -> bool:
    """Each run earns a rest, which begins when the one before it is over."""
    rested_at = None
    for run in sorted(runs, key=lambda run: run.finished_at):
        rest = factor * (run.finished_at - run.started_at)
        rested_at = max(rested_at or run.finished_at, run.finished_at) + rest
    return rested_at is None or rested_at <= timezone.now()
