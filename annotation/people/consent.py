"""What members accept before they work: the project's own text, and what the server records."""

from django.db import transaction
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from annotation.errors import ConflictError
from annotation.models import Acceptance, Consent, Member, Project
from annotation.task.default_texts import notice_of_recording
from annotation.task.definition import Task
from annotation.texts import render_markdown
from annotation.wording import on_single_spaces


def notice_after(markdown: str, task: Task) -> str:
    """The notice of what is recorded, which follows any consent text that does not quote it whole.

    An admin's words cannot replace it, since they do not change what the server records.
    """
    notice = notice_of_recording(task)
    return "" if on_single_spaces(notice) in on_single_spaces(markdown) else notice


def in_full(markdown: str, task: Task) -> str:
    return "\n".join(filter(None, [markdown, notice_after(markdown, task)]))


def render_in_full(markdown: str, task: Task) -> SafeString:
    # Apart, so that markup which the text leaves open cannot swallow the notice.
    return render_markdown(markdown) + render_markdown(notice_after(markdown, task))


def consent_of(project: Project) -> Consent | None:
    return project.consents.filter(version=project.consent_version).first()


def render_version(project: Project, version: int) -> SafeString:
    """Version 0 stands for no consent text, and is the notice alone."""
    consent = project.consents.filter(version=version).first()
    return render_in_full(consent.markdown if consent else "", project.task)


@transaction.atomic
def accept_consent(*, member: Member, version: int) -> None:
    """`version` is the one that the member was shown, so nobody accepts words they never saw."""
    consent = consent_of(member.project)
    if consent is None:
        raise ConflictError(gettext("This project asks for no consent."))
    if consent.version != version:
        raise ConflictError(
            gettext("The consent text has just changed. Read the new one, and accept that.")
        )
    Acceptance.objects.get_or_create(member=member, consent=consent)
    member.consent_version = version
    member.save(update_fields=["consent_version"])
