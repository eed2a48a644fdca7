"""The jobs that ask Prolific. Without a usable token, or after a 429, they wait."""

from django.db.models import Exists, OuterRef, Q

from annotation import jobs, world
from annotation.models import ChannelGroup, Job, Project, ProlificToken, Study
from annotation.prolific import groups, submissions
from annotation.prolific.connection import may_call

CHECK_STUDY, CHECK_GROUP = "prolific_study", "prolific_group"


def queue_due_checks() -> None:
    """For the sweep. With nothing due it reads twice, and once more for each group that is on."""
    has_token = Q(project__in=ProlificToken.objects.values("project"))
    unfinished = Job.objects.filter(project=OuterRef("project"), finished_at=None)
    is_queued = Exists(unfinished.filter(kind=CHECK_STUDY, subject=OuterRef("pk")))
    studies = Study.objects.filter(has_token, ~is_queued, check_due_at__lte=world.now())
    for study in studies.select_related("project").order_by("check_due_at"):
        _queue(study.project, CHECK_STUDY, study.pk)
    is_queued = Exists(unfinished.filter(kind=CHECK_GROUP))
    turned_on = ChannelGroup.objects.filter(has_token, ~is_queued, is_on=True)
    for group in turned_on.select_related("project"):
        if groups.is_due(group):
            _queue(group.project, CHECK_GROUP)


def _queue(project: Project, kind: str, subject: int = 0) -> None:
    if may_call(project):
        jobs.enqueue(project=project, kind=kind, subject=subject)


def _check_study(job: Job, report: jobs.ReportProgress) -> None:
    if may_call(job.project):
        submissions.check_study(job.project.studies.get(pk=job.subject))


def _check_group(job: Job, report: jobs.ReportProgress) -> None:
    group = groups.group_of(job.project)
    if group.is_on and may_call(job.project):
        groups.check_group(group)


HANDLERS: dict[str, jobs.Handler] = {CHECK_STUDY: _check_study, CHECK_GROUP: _check_group}
