"""The language of someone's pages and mail outside any one project."""

from annotation.languages import ENGLISH, page_language
from annotation.models import Account, Role
from annotation.people.access import RIGHTS, Right


def language_of(account: Account, *, preferred: str = "") -> str:
    """English for whoever has a console. Otherwise that of their projects.

    If those differ, it is `preferred` where one has it, or else that of the one they joined last.
    """
    if account.is_site_admin:
        return ENGLISH
    members = account.memberships.select_related("project").order_by("-is_active", "-pk")
    if any(member.is_active and Right.READ in RIGHTS[Role(member.role)] for member in members):
        return ENGLISH
    languages = [page_language(member.project.task.language) for member in members]
    return preferred if preferred in languages else next(iter(languages), preferred or ENGLISH)
