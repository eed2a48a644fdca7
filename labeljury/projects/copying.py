"""Starts a project from another's task, settings and texts. People, work and secrets stay."""

from collections.abc import Mapping

from django.db import transaction

from annotation import log
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Project
from annotation.people.consent import consent_of
from annotation.task.default_texts import default_consent
from annotation.task.definition import Task
from annotation.texts import guidelines_of
from labeljury.projects.following_texts import (
    guidelines_for,
    has_default_consent,
    has_default_guidelines,
)
from labeljury.projects.lifecycle import found_project, new_project
from labeljury.projects.settings import KEYS, adopt_task, apply_settings, setting_of, spell

# A copy that anyone may join should be asked for.
COPIED = tuple(key for key in KEYS if key != "open_sign_up")


@transaction.atomic
def copy_project(
    *,
    source: Project,
    slug: str,
    task: Task | None = None,
    settings: Mapping[str, object] | None = None,
    dry_run: bool = False,
    actor: Actor = COMMAND_LINE,
) -> list[str]:
    """Returns what the copy takes, in sentences. `task` and `settings` replace the source's."""
    project = new_project(slug, source.task)
    for key in COPIED:
        setattr(project, key, getattr(source, key))
    project.title = own_title(source) or slug
    adopt_task(project, task or source.task)
    apply_settings(project, settings or {})
    lines = what_a_copy_takes(source, project, actor=actor)
    if not dry_run:
        found_project(
            project,
            guidelines=_guidelines_for(project, source),
            consent=_consent_for(project, source),
            actor=actor,
        )
        log.record(project, actor, "Copied settings and texts", f"from {source}")
        log.record(source, actor, "Copied the project", f"to {project}")
    return lines


def own_title(project: Project) -> str:
    """Empty where it was never given one, and so is called by its slug."""
    return "" if project.title == project.slug else project.title


def _needs_other_guidelines(project: Project, source: Project) -> bool:
    return guidelines_for(project) != guidelines_for(source)


def _guidelines_for(project: Project, source: Project) -> str:
    if _needs_other_guidelines(project, source) and has_default_guidelines(source):
        return guidelines_for(project)
    return guidelines_of(source).markdown


def _has_outgrown_consent(project: Project, source: Project) -> bool:
    is_other = default_consent(project.task) != default_consent(source.task)
    return is_other and has_default_consent(source)


def _consent_for(project: Project, source: Project) -> str | None:
    if _has_outgrown_consent(project, source):
        return default_consent(project.task)
    consent = consent_of(source)
    return consent.markdown if consent else None


def what_a_copy_takes(
    source: Project, project: Project | None = None, *, actor: Actor
) -> list[str]:
    """`project` is the copy, once its own settings are known."""
    project = project or source
    own = [
        f"{key}={spell(setting_of(project, key))}"
        for key in COPIED
        if getattr(project, key) != getattr(source, key)
    ]
    but = f", except for {', '.join(own)}" if own else ""
    lines = [f"The copy has the settings of {source}{but}."]
    lines.append("It has the same task." if project.task == source.task else "It has its own task.")
    if _needs_other_guidelines(project, source) and has_default_guidelines(source):
        lines.append("It has the default guidelines for its own labels.")
    else:
        lines.append(f"It has version {source.guidelines_version} of the guidelines.")
        if _needs_other_guidelines(project, source):
            lines.append("Edit the guidelines, which were written for other labels.")
    if _has_outgrown_consent(project, source):
        lines.append("It has the default consent text for its own task.")
    elif source.consent_version:
        lines.append(f"It has version {source.consent_version} of the consent text.")
    else:
        lines.append(f"Like {source}, it has no consent text.")
    if project is not source and project.open_sign_up:
        lines.append("Anyone who knows its address may join it.")
    elif source.open_sign_up:
        lines.append(f"Its sign-up is closed, although that of {source} is open.")
    lines.append("No speeches, members, work, pay, invitations or Prolific token are copied.")
    if isinstance(actor, Account):
        lines.append("You are its only member, and its admin.")
    return lines
