"""Adds, changes and removes a project's members."""

from collections.abc import Sequence

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils.translation import gettext

from annotation import log
from annotation.db.transactions import changing, despite_archive, locked
from annotation.db.validation import check_fields
from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import AccessLink, Account, Member, Project, Role
from annotation.people.access import may_reset_password
from annotation.people.accounts import issue_link, issue_token, lock_account
from annotation.people.lent_secrets import guard_new_member, knowers, withdraw_lent_secrets
from annotation.stock_sentences import TOKEN_BY_ADMIN, TOKEN_BY_COMMAND


class ExistingAccountError(ConflictError):
    """Names that mean accounts which the caller may not have had in mind."""


def add_members(
    *,
    project: Project,
    names: Sequence[str],
    role: str | None = None,
    existing: bool = False,
    actor: Actor = COMMAND_LINE,
) -> list[Member]:
    """Add them all or none. A new name gets an account, and a taken one needs `existing`.

    Those who are members already stay as they are. Someone known only from imported votes gains
    an account and keeps those votes.
    """
    with changing(project):
        members, taken = [], []
        for name in names:
            account, is_new = _account_named(name)
            member = project.members.filter(account=account, is_active=True).first()
            if member:
                _refuse_other_role(member, role)
            elif not is_new:
                _refuse_stranger(account, project, actor)
                taken.append(account)
                if not existing:
                    continue
            members.append(
                member or enrol(project=project, account=account, role=role, actor=actor)
            )
        if taken and not existing:
            raise ExistingAccountError("\n".join(map(_whose, dict.fromkeys(taken))))
        return list(dict.fromkeys(members))


def _account_named(name: str) -> tuple[Account, bool]:
    """The account, and whether it is new."""
    new = Account(username=Account.normalize_username(name), password=make_password(None))
    check_fields(new, ["username"])
    if account := Account.objects.named(name):
        return account, False
    if namesakes := list(Account.objects.namesakes(name)):
        raise InputError(f"{name} could be {' or '.join(map(str, namesakes))}. Spell it that way.")
    try:
        with transaction.atomic():
            new.save()
    except IntegrityError:
        raise ConflictError(f"Someone has just taken the name {name}. Choose another.") from None
    return new, True


def _refuse_other_role(member: Member, role: str | None) -> None:
    if role not in (None, member.role):
        raise ConflictError(
            f"{member} is a member already, as {member.role}, so nobody was added. "
            "To change a role, edit that member."
        )


def _refuse_stranger(account: Account, project: Project, actor: Actor) -> None:
    refuse_participant(account)
    was_member = project.members.filter(account=account).exists()
    if isinstance(actor, Account) and not may_reset_password(actor, account):
        raise InputError(
            f"{account} was removed from this project. Restore them on their page."
            if was_member
            else f"The name {account} belongs to someone outside your projects. Choose another "
            "name, or send that person an invitation link."
        )


def _whose(account: Account) -> str:
    places = [
        f"{one.role} in {one.project}" if one.is_active else f"removed from {one.project}"
        for one in account.memberships.select_related("project").order_by("pk")
    ]
    if account.is_site_admin:
        places.insert(0, "admin of the whole server")
    return (
        f"The name {account} belongs to an existing account: {', '.join(places) or 'no project'}."
    )


def enrol(*, project: Project, account: Account, role: str | None, actor: Actor) -> Member:
    """Make the account a member, or restore it. The caller holds the project's lock."""
    name = account.username
    refuse_participant(account)
    member = project.members.filter(name=name).first() or Member(project=project, name=name)
    if member.erased_at:
        raise InputError(f"{name} is the pseudonym of an erased member. Choose another name.")
    if member.origin not in (Member.Origin.ACCOUNT, Member.Origin.IMPORTED):
        raise InputError(f"{project} has a {member.origin} member named {name}. Choose another.")
    lock_account(account)
    member.account, member.origin, member.is_active = account, Member.Origin.ACCOUNT, True
    member.role = role or member.role
    member.save()
    guard_new_member(member, by_own_choice=actor == account)
    log.record(project, actor, "Added a member", f"as {member.role}", member=member)
    return member


def refuse_participant(account: Account) -> None:
    """A study's link opens the account, and must lead nowhere else."""
    if account.memberships.filter(origin=Member.Origin.PROLIFIC).exists():
        raise InputError(
            gettext("%(name)s came from Prolific, and can work only in their study.")
            % {"name": account}
        )


def find_members(*, project: Project, names: Sequence[str]) -> list[Member]:
    found = {member.name: member for member in project.members.filter(name__in=names)}
    if missing := [name for name in names if name not in found]:
        raise InputError(
            f"{project} has no member named {', '.join(missing)}. "
            f"Add them with: labeljury member add {project} NAME"
        )
    return [found[name] for name in dict.fromkeys(names)]


@despite_archive()
def change_member(
    *,
    member: Member,
    role: str | None = None,
    is_active: bool | None = None,
    keep_passwords: bool = False,
    actor: Actor = COMMAND_LINE,
) -> None:
    """Change the role, or remove or restore the member. Their work stays either way.

    `keep_passwords` trusts a departing admin with the passwords that were chosen at their links.
    """
    with changing(member.project):
        member.refresh_from_db()
        if member.erased_at:
            raise InputError(f"{member} was erased, and cannot be changed or restored.")
        was_admin = runs_project(member)
        if role is not None and role != member.role:
            _refuse_own(member, actor)
            set_role(member, role, actor)
        if is_active is not None and is_active != member.is_active:
            _refuse_own(member, actor)
            member.is_active = is_active
            member.save(update_fields=["is_active"])
            action = "Restored a member" if is_active else "Removed a member"
            log.record(member.project, actor, action, member=member)
        if was_admin and not runs_project(member):
            withdraw_lent_secrets(admin=member, keep_passwords=keep_passwords, actor=actor)


def runs_project(member: Member) -> bool:
    return member.is_active and member.role == Role.ADMIN


def set_role(member: Member, role: str, actor: Actor) -> None:
    """The caller holds the project's lock."""
    if member.account_id is None:
        raise InputError(f"{member} has no account, and so no role to change.")
    if member.origin == Member.Origin.PROLIFIC:
        raise InputError(f"{member} signs in by a study's link, and so can only be an annotator.")
    log.record(member.project, actor, "Changed a role", f"{member.role} to {role}", member=member)
    member.role = role
    member.save(update_fields=["role"])


def _refuse_own(member: Member, actor: Actor) -> None:
    # So that no project is left without an admin.
    if member.account == actor:
        raise InputError("You cannot change your own membership. Ask another admin.")


def needs_link(member: Member) -> bool:
    """Whether they cannot get in by a password until they have used a password link."""
    has_password = member.account is not None and member.account.has_usable_password()
    return member.awaits_link or not has_password


@transaction.atomic
def password_link(*, member: Member, actor: Actor = COMMAND_LINE) -> str:
    """The path of a one-time link at which the member chooses a new password."""
    account = _account_to_open(member, actor)
    log.record(member.project, actor, "Made a password link", member=member)
    return issue_link(purpose=AccessLink.Purpose.PASSWORD, account=account, known_to=knowers(actor))


@transaction.atomic
def member_token(*, member: Member, actor: Actor = COMMAND_LINE) -> str:
    account = _account_to_open(member, actor)
    if member.awaits_link:
        raise ConflictError(
            f"An admin outside {member.project} may know the password of {member}. Send them a "
            "password link, and make the token once they have used it."
        )
    log.record(member.project, actor, "Made a token", member=member)
    is_lent = isinstance(actor, Account)
    name = TOKEN_BY_ADMIN % {"project": member.project} if is_lent else TOKEN_BY_COMMAND
    return issue_token(account=account, name=name, known_to=knowers(actor))


def _account_to_open(member: Member, actor: Actor) -> Account:
    if member.account is None:
        raise InputError(f"{member} has no account. Add them as a member first.")
    # So that neither the account's projects nor this project's admins change meanwhile.
    member.project.refresh_from_db(from_queryset=locked(Project.objects.all()))
    lock_account(member.account)
    if isinstance(actor, Account) and not may_reset_password(actor, member.account):
        raise InputError(
            f"{member} also belongs to a project that you do not run, so only an admin of the "
            "whole server can give access to their account."
        )
    return member.account
