"""Starts a project from another's settings and texts. Its people, work and secrets stay behind."""

from collections.abc import Mapping

from django.db import transaction

from annotation import log
from annotation.log import COMMAND_LINE, Actor
from annotation.models import Account, Project
from annotation.people.consent import consent_of
from annotation.texts import default_guidelines, guidelines_of, is_unedited
from labeljury.projects.lifecycle import found_project, new_project
from labeljury.projects.settings import KEYS, apply_settings, setting_of, spell

# A copy that anyone may join should be asked for.
COPIED = tuple(key for key in KEYS if key != "open_sign_up")


@transaction.atomic
def copy_project(
    *,
    source: Project,
    slug: str,
    settings: Mapping[str, object] | None = None,
    dry_run: bool = False,
    actor: Actor = COMMAND_LINE,
) -> list[str]:
    """Returns what the copy takes, in sentences. `settings` take the place of the source's."""
    project = new_project(slug)
    for key in COPIED:
        setattr(project, key, getattr(source, key))
    apply_settings(project, settings or {})
    lines = what_a_copy_takes(source, project, actor=actor)
    if not dry_run:
        consent = consent_of(source)
        found_project(
            project,
            guidelines=_guidelines_for(project, source),
            consent=consent.markdown if consent else None,
            actor=actor,
        )
        log.record(project, actor, "Copied settings and texts", f"from {source}")
        log.record(source, actor, "Copied the project", f"to {project}")
    return lines


def _has_outgrown_defaults(project: Project, source: Project) -> bool:
    return project.labels != source.labels and is_unedited(source)


def _guidelines_for(project: Project, source: Project) -> str:
    if _has_outgrown_defaults(project, source):
        return default_guidelines(project.labels)
    return guidelines_of(source).markdown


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
    if _has_outgrown_defaults(project, source):
        lines.append("It has the default guidelines for its own labels.")
    else:
        lines.append(f"It has version {source.guidelines_version} of the guidelines.")
        if project.labels != source.labels:
            lines.append("Edit the guidelines, which were written for other labels.")
    if source.consent_version:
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
