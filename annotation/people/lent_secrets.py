"""Keeps what one admin made or may know from opening a project that they do not run.

An admin lends a secret when they make a token, a password link or an invitation. Each records in
`known_to` who may know it. A password link passes that on to the account, since the admin could
have used it themselves. It stays when the password is changed, since they could have done that too,
and only the next link replaces it.
"""

from collections.abc import Collection
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext

from annotation import log, world
from annotation.errors import InputError
from annotation.log import Actor
from annotation.models import AccessLink, Account, Member, Project, Role, Token
from annotation.wording import plural

Secret = TypeVar("Secret", bound=Model)


class LentPasswordError(InputError):
    def __init__(self) -> None:
        super().__init__(
            gettext(
                "You chose your password at an admin's link, so that admin may know it. Change it "
                "on your account's page first."
            )
        )


def knowers(actor: Actor) -> list[int]:
    """Who may know a secret that the actor makes: they, and whoever may hold their account."""
    return sorted({actor.pk, *actor.known_to}) if isinstance(actor, Account) else []


def needs_own_password(account: Account, project: Project | None) -> bool:
    """Whether it must be changed before the account joins the project, or creates a new one."""
    return account.has_lent_password and bool(_outsiders(account.known_to, account, project))


def guard_new_member(member: Member, *, by_own_choice: bool) -> None:
    """Call when an account joins a project, with the locks of both.

    Who joins by their own choice holds the account, and need only be alone in that. An account
    that someone else names may be in other hands, so it waits for a link from this project.
    """
    account, project = member.account, member.project
    assert account is not None
    if by_own_choice and needs_own_password(account, project):
        raise LentPasswordError
    secrets: list[Token | AccessLink] = [*account.tokens.all(), *account.links.all()]
    for secret in secrets:
        if _outsiders(secret.known_to, account, project):
            secret.delete()
    if not by_own_choice and _outsiders(account.known_to, account, project):
        member.awaits_link = True
        member.save(update_fields=["awaits_link"])


def _outsiders(known_to: Collection[int], account: Account, project: Project | None) -> set[int]:
    others = set(known_to) - {account.pk}
    if not others:
        return others
    running = Q(is_site_admin=True)
    if project:
        admins = project.members.filter(role=Role.ADMIN, is_active=True, awaits_link=False)
        running |= Q(memberships__in=admins)
    return others - set(Account.objects.filter(running).values_list("pk", flat=True))


def passwords_lent_by(admin: Member) -> list[Member]:
    """The other members whose accounts this admin may be able to open."""
    members = admin.project.members.filter(account__isnull=False, awaits_link=False)
    return [
        member
        for member in members.exclude(pk=admin.pk).select_related("account").order_by("name")
        if member.account and admin.account_id in member.account.known_to
    ]


def withdraw_lent_secrets(*, admin: Member, keep_passwords: bool = False, actor: Actor) -> None:
    """Call when a member stops running their project, with the project's lock."""
    project, account = admin.project, admin.account
    if account is None or account.is_site_admin:
        return
    for kind in (Token, AccessLink):
        _known_to(account, kind.objects.filter(account__memberships__project=project)).delete()
    _known_to(account, project.invitations.filter(revoked_at=None)).update(revoked_at=world.now())
    if keep_passwords:
        return
    members = passwords_lent_by(admin)
    if any(
        one.account == actor and one.account.has_lent_password for one in members if one.account
    ):
        raise LentPasswordError
    _shut_out(project, [one for one in members if one.account != actor], actor)


def _known_to(account: Account, secrets: QuerySet[Secret]) -> QuerySet[Secret]:
    # SQLite cannot look inside a JSON list.
    found = [pk for pk, known_to in secrets.values_list("pk", "known_to") if account.pk in known_to]
    return secrets.filter(pk__in=found)


def _shut_out(project: Project, members: Collection[Member], actor: Actor) -> None:
    if members:
        project.members.filter(pk__in=[member.pk for member in members]).update(awaits_link=True)
        log.record(project, actor, "Asked for new passwords", plural(len(members), "member"))
