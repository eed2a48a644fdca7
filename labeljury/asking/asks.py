"""Starts, stops and ends asks. A project asks each model one at a time."""

import time
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import jobs, log
from annotation.db.revisions import revise
from annotation.db.transactions import changing, holding
from annotation.errors import ConflictError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Job, Project, Subject
from annotation.wording import plural, without_flags
from labeljury.asking import server
from labeljury.asking.plans import Plan
from labeljury.models import Ask, Outcome

ASK = "model_ask"  # The kind of job.
# Whoever runs an ask renews this. It is short, so that a killed command can soon be run again.
LEASE = timedelta(seconds=10)
INTERRUPTED = "It was interrupted."


def asks_of(project: Project) -> QuerySet[Ask]:
    return Ask.objects.filter(model__project=project).select_related("model__reference")


def queue_ask(*, project: Project, plan: Plan, actor: Actor) -> Ask:
    """For a worker to run."""
    with changing(project):
        ask = start_ask(project=project, plan=plan, actor=actor)
        jobs.enqueue(project=project, kind=ASK, subject=ask.pk)
    return ask


def start_ask(*, project: Project, plan: Plan, actor: Actor = COMMAND_LINE) -> Ask:
    """For the caller to run. It has no job, so no worker goes on paying once the caller is dead."""
    wish, prompt = plan.wish, plan.prompt
    if not plan.requests:
        raise ConflictError(without_flags(" ".join(plan.notice)))
    with changing(project):
        _end_abandoned(project)
        refuse_if_under_way(project, wish.model)
        model, _ = project.asked_models.get_or_create(
            name=wish.model,
            prompt_version=prompt.version,
            defaults={"instructions": prompt.instructions},
        )
        detail = f"{wish.model} at {server.host()}: {plural(len(plan.requests), 'request')}"
        log.record(project, actor, "Asked a model", detail)
        return model.asks.create(
            host=server.host(),
            sample=wish.sample,
            retry=wish.retry,
            requests=len(plan.requests),
            lease_expires_at=timezone.now() + LEASE,
        )


def refuse_if_under_way(project: Project, model: str) -> None:
    if _under_way(project, model).exclude(pk__in=_abandoned()).exists():
        raise ConflictError(
            f"{model} is being asked already. Wait for that to end, or stop it in the console."
        )


def outwait_killed_ask(project: Project, model: str) -> None:
    """A command that was just killed looks alive until its lease has run out."""
    leases = _under_way(project, model).values_list("lease_expires_at", flat=True)
    if lease := leases.first():
        while timezone.now() <= lease and leases.first() == lease:
            time.sleep(0.2)


def stop_ask(*, ask: Ask, actor: Actor) -> None:
    """Whoever runs it sends no more, and ends it once the replies on their way are stored."""
    project = ask.model.project
    with changing(project):
        running = Ask.objects.filter(pk=ask.pk, state=Ask.State.RUNNING)
        if running.update(state=Ask.State.STOPPING):
            log.record(project, actor, "Stopped asking a model", ask.model.name)
        is_unattended = Q(runs=0) | Q(lease_expires_at__lt=timezone.now())
        end(project, Ask.objects.filter(is_unattended, pk=ask.pk), Ask.State.STOPPED)
    ask.refresh_from_db()


def end(project: Project, asks: QuerySet[Ask], state: Ask.State, error: str = "") -> None:
    """Those of them that have not ended yet. The project's results then take their answers in."""
    with holding(project):
        unfinished = asks.filter(finished_at=None)
        if unfinished.filter(outcomes__has_key=Outcome.ANSWERED).exists():
            revise(project.pk, Subject.REFERENCES)
        unfinished.update(state=state, error=error, finished_at=timezone.now())


def stop_restored_asks() -> None:
    """Whatever a backup caught under way has probably been finished, and paid for, since."""
    unfinished = Ask.objects.filter(finished_at=None)
    for project in Project.objects.filter(pk__in=unfinished.values("model__project")):
        end(project, unfinished.filter(model__project=project), Ask.State.STOPPED)


def end_abandoned_asks() -> None:
    """For the sweep."""
    for project in Project.objects.filter(pk__in=_abandoned().values("model__project")):
        _end_abandoned(project)


def _end_abandoned(project: Project) -> None:
    end(project, _abandoned().filter(model__project=project), Ask.State.FAILED, INTERRUPTED)


def _abandoned() -> QuerySet[Ask]:
    """One that has a job is not: a worker will take it over."""
    job = Job.objects.filter(kind=ASK, subject=OuterRef("pk"), finished_at=None)
    return Ask.objects.filter(~Exists(job), finished_at=None, lease_expires_at__lt=timezone.now())


def _under_way(project: Project, model: str) -> QuerySet[Ask]:
    return Ask.objects.filter(model__project=project, model__name=model, finished_at=None)
