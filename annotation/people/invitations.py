"""Lets people join a project themselves: by an invitation link, or where sign-up is open."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext

from annotation import log, world
from annotation.db.transactions import locked, refuse_if_archived
from annotation.db.validation import check_fields
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Account, Invitation, Member, Project, Role
from annotation.people.access import administered_projects
from annotation.people.accounts import digest_of, lock_signed_in
from annotation.people.lent_secrets import guard_new_member, knowers
from annotation.people.members import refuse_participant, set_role

MAX_DAYS = 3650


@transaction.atomic
def invite(
    *,
    project: Project,
    role: str = Role.ANNOTATOR,
    note: str = "",
    days: int | None = None,
    max_uses: int | None = None,
    known_to: Collection[int] = (),
    actor: Actor,
) -> tuple[Invitation, str]:
    """The invitation and its path, which cannot be shown again.

    `known_to` names the admins who may have asked for it in the actor's name.
    """
    project.refresh_from_db(from_queryset=locked(Project.objects.all()))
    refuse_if_archived(project)
    if isinstance(actor, Account) and not administered_projects(actor).contains(project):
        # They lost the role a moment ago, and the invitation would outlive it.
        raise ConflictError("Only an admin of this project can invite people to it.")
    secret = secrets.token_urlsafe(24)
    invitation = Invitation(
        project=project,
        digest=digest_of(secret),
        known_to=sorted({*knowers(actor), *known_to}),
        role=role,
        note=note,
        max_uses=max_uses,
        expires_at=None if days is None else world.now() + timedelta(days=days),
    )
    check_fields(invitation, ["role", "note", "max_uses"])
    invitation.save()
    log.record(project, actor, "Made an invitation", _described(invitation))
    return invitation, reverse("join", args=[secret])


@transaction.atomic
def revoke(*, invitation: Invitation, actor: Actor) -> None:
    if Invitation.objects.filter(pk=invitation.pk, revoked_at=None).update(revoked_at=world.now()):
        log.record(invitation.project, actor, "Revoked an invitation", _described(invitation))
    invitation.refresh_from_db()


def _described(invitation: Invitation) -> str:
    return ": ".join(filter(None, [f"as {invitation.role}", invitation.note]))


def find_invitation(secret: str) -> Invitation | None:
    invitation = Invitation.objects.filter(digest=digest_of(secret)).first()
    return invitation if invitation and invitation.state == "open" else None


def role_on_joining(member: Member | None, invitation: Invitation | None) -> str:
    """An invitation can give a member more to do, but never takes a role away."""
    offered = invitation.role if invitation else Role.ANNOTATOR
    if member is None or member.role == Role.ANNOTATOR or offered == Role.ADMIN:
        return offered
    return member.role


def check_may_join(project: Project, account: Account, invitation: Invitation | None) -> None:
    refuse_if_archived(project)
    member = project.members.filter(name=account.username).first()
    if member and member.account != account:
        raise InputError(
            gettext("The name %(name)s is taken in this project. Use another account.")
            % {"name": account}
        )
    if member and not member.is_active:
        raise InputError(
            gettext("You were removed from this project. Only an admin can restore you.")
        )
    if member and member.awaits_link:
        raise InputError(gettext("You are a member already. Ask an admin for a new password link."))
    if account.pk and (member is None or role_on_joining(member, invitation) != member.role):
        refuse_participant(account)


@transaction.atomic
def join(*, project: Project, account: Account, invitation: Invitation | None) -> Member:
    """Make the account, saved here if it is new, a member in `role_on_joining`."""
    project.refresh_from_db(from_queryset=locked(Project.objects.all()))
    if invitation:
        invitation.refresh_from_db()
    if not (invitation.state == "open" if invitation else project.open_sign_up):
        raise ConflictError(gettext("This invitation no longer works. Ask an admin for a new one."))
    check_may_join(project, account, invitation)
    if account.pk is None:
        account.save()
    member = project.members.filter(account=account).first()
    role = role_on_joining(member, invitation)
    if member and member.role == role:
        return member
    if invitation:
        invitation.uses += 1
        invitation.save(update_fields=["uses"])
    if member:
        set_role(member, role, account)
    else:
        lock_signed_in(account)
        member = project.members.create(account=account, name=account.username, role=role)
        guard_new_member(member, by_own_choice=True)
    how = f"by invitation {_described(invitation)}" if invitation else "by open sign-up"
    log.record(project, account, "Joined", how, member=member)
    return member
