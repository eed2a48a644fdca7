"""Creates projects and changes their settings, which belong to all three apps below."""

from collections.abc import Mapping

from django.db import IntegrityError, transaction
from django.db.models import Q

from annotation import log
from annotation.db.transactions import changing
from annotation.db.validation import check_fields
from annotation.errors import InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Project, Role
from annotation.people.households import rebuild_households
from annotation.people.members import enrol
from annotation.serving.work_queue import forget_bookmarks
from annotation.task.default_texts import default_consent
from annotation.task.definition import Task
from annotation.task.shipped import CLAIMS
from annotation.task.translating import shipped_name_of
from annotation.texts import CONSENT, GUIDELINES
from labeljury.projects.following_texts import guidelines_for, texts_following
from labeljury.projects.settings import adopt_task, apply_settings, setting_of, spell
from quality.pay.currency_changes import check_change_of_currency


class SlugTakenError(InputError):
    def __init__(self, slug: str) -> None:
        super().__init__(f'There is already a project "{slug}". Choose another slug.')


def find_project(slug: str) -> Project:
    if project := Project.objects.filter(slug=slug).first():
        return project
    slugs = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none"
    raise InputError(
        f'There is no project "{slug}" (projects: {slugs}). '
        "Check LABELJURY_DATA_DIR, or make one with: labeljury project create SLUG"
    )


@transaction.atomic
def create_project(
    *,
    slug: str,
    task: Task = CLAIMS,
    settings: Mapping[str, object] | None = None,
    actor: Actor = COMMAND_LINE,
) -> Project:
    """Made by an account, it has that account as its admin and asks members for consent."""
    project = new_project(slug, task)
    apply_settings(project, settings or {})
    found_project(
        project,
        guidelines=guidelines_for(project),
        consent=default_consent(task) if isinstance(actor, Account) else None,
        actor=actor,
    )
    return project


def new_project(slug: str, task: Task) -> Project:
    """Unsaved, with the default settings."""
    project = Project(slug=slug, title=slug)
    adopt_task(project, task)
    check_fields(project, ["slug"])
    if Project.objects.filter(slug=slug).exists():
        raise SlugTakenError(slug)
    return project


def found_project(project: Project, *, guidelines: str, consent: str | None, actor: Actor) -> None:
    """Store a new project with its first texts and its admin. Call it in a transaction."""
    try:
        project.save()
    except IntegrityError:
        raise SlugTakenError(project.slug) from None
    name = shipped_name_of(project.task)
    task = f"the task {name}" if name else f"a task of its own: {project.task.question}"
    log.record(project, actor, "Created the project", f"with {task}")
    GUIDELINES.publish(project=project, markdown=guidelines, actor=actor)
    if consent:
        CONSENT.publish(project=project, markdown=consent, actor=actor)
    if isinstance(actor, Account):
        enrol(project=project, account=actor, role=Role.ADMIN, actor=actor)


@transaction.atomic
def change_settings(
    *, project: Project, settings: Mapping[str, object], actor: Actor = COMMAND_LINE
) -> None:
    """Open batches keep the units and the label set that they opened with."""
    with changing(project), texts_following(project, actor):
        before = {key: setting_of(project, key) for key in settings}
        apply_settings(project, settings)
        changed = [key for key in settings if getattr(project, key) != before[key]]
        if "currency" in changed:
            check_change_of_currency(project, former=str(before["currency"]))
        project.save(update_fields=changed)
        if changed:
            listed = (
                f"{key}: {spell(before[key])} to {spell(setting_of(project, key))}"
                for key in changed
            )
            log.record(project, actor, "Changed settings", "; ".join(listed))
        if "exempt_networks" in changed:
            rebuild_households(project)
        if {"policy", "exempt_networks"}.intersection(changed):
            # Both decide who is kept from a housemate's units.
            forget_bookmarks(Q(batch__project=project))
