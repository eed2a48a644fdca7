"""A project's default texts follow its task and its label set, until an admin edits them."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotation.log import Actor
from annotation.models import Project
from annotation.people.consent import consent_of
from annotation.task.default_texts import (
    default_consent,
    default_guidelines,
    notice_of_recording,
    pace_rules,
)
from annotation.task.translating import shipped_name_of
from annotation.texts import CONSENT, GUIDELINES, guidelines_of
from annotation.wording import on_single_spaces


def guidelines_for(project: Project) -> str:
    return default_guidelines(project.task, project.labels)


def has_default_guidelines(project: Project) -> bool:
    """The first release's had no pace rules."""
    markdown = guidelines_of(project).markdown
    return guidelines_for(project) in (markdown, f"{markdown}\n{pace_rules(project.task)}")


def has_default_consent(project: Project) -> bool:
    """The first release's quoted the notice of what is recorded."""
    consent, default = consent_of(project), default_consent(project.task)
    defaults = (default, f"{default}\n{notice_of_recording(project.task)}")
    return bool(consent and on_single_spaces(consent.markdown) in map(on_single_spaces, defaults))


@contextmanager
def texts_following(project: Project, actor: Actor) -> Iterator[list[str]]:
    """Surrounds a change, under the project's lock. The list then says what became of them."""
    former, former_guidelines = project.task, guidelines_for(project)
    guidelines_follow = has_default_guidelines(project)
    consent_follows = has_default_consent(project)
    notes: list[str] = []
    yield notes

    task = project.task
    if (guidelines := guidelines_for(project)) != former_guidelines:
        if guidelines_follow:
            saved = GUIDELINES.publish(project=project, markdown=guidelines, actor=actor)
            notes.append(f"The guidelines follow the task, as version {saved.version}.")
            if shipped_name_of(former) and not shipped_name_of(task):
                notes.append(
                    "They have no worked examples now, since those were written for the task as it "
                    f"ships. Version {saved.version - 1} has them, if you want to adapt them."
                )
        else:
            notes.append("The guidelines are your own, so they stay. Check that they still fit.")
    if project.consent_version and (consent := default_consent(task)) != default_consent(former):
        if consent_follows:
            CONSENT.publish(project=project, markdown=consent, actor=actor)
            notes.append("The consent text follows the task, so members are asked to agree again.")
        else:
            notes.append("The consent text is your own, so it stays. Check that it still fits.")
