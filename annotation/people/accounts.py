"""Passwords, tokens and access links. A secret is shown once, and stored only as a digest."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.hashers import check_password
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from annotation.db.prepared import prepared
from annotation.db.transactions import locked
from annotation.errors import ConflictError, InputError
from annotation.models import AccessLink, Account, Token

LINK_LIFETIME = timedelta(days=7)


def issue_token(*, account: Account, name: str = "", known_to: Sequence[int] = ()) -> str:
    secret = f"lj_{secrets.token_urlsafe(32)}"
    account.tokens.create(name=name, known_to=list(known_to), digest=digest_of(secret))
    return secret


@transaction.atomic
def issue_own_token(*, account: Account, name: str) -> str:
    lock_signed_in(account)
    return issue_token(account=account, name=name)


def lock_account(account: Account) -> None:
    """Reload it under its lock, which every change to its secrets or memberships takes."""
    account.refresh_from_db(from_queryset=locked(Account.objects.all()))


def lock_signed_in(account: Account) -> None:
    """A request that began under the old password must not outlive its change."""
    password = account.password
    lock_account(account)
    if account.password != password:
        raise ConflictError(gettext("Your password has just been changed. Sign in again."))


def change_password(*, account: Account, password: str) -> None:
    _refuse_known_password(account, password)
    with transaction.atomic():
        lock_signed_in(account)
        _set_password(account, password, is_lent=False)


def _refuse_known_password(account: Account, password: str) -> None:
    """Asked for a new password, people type an old one. Call it before the lock: it is slow."""
    hashes = [*account.lent_passwords, *([account.password] if account.known_to else [])]
    if any(check_password(password, known) for known in hashes):
        raise InputError(
            gettext("You have had this password, and an admin may know it. Choose another.")
        )


def _set_password(account: Account, password: str, *, is_lent: bool) -> None:
    """Whoever knew the old one may have made a token. Django ends their sessions by itself."""
    if account.has_usable_password():
        account.tokens.all().delete()
    if account.has_lent_password:
        account.lent_passwords.append(account.password)
    account.has_lent_password = is_lent
    account.links.filter(purpose=AccessLink.Purpose.PASSWORD).delete()
    account.set_password(password)
    account.passwords_set += 1
    account.save()


def account_for_token(secret: str) -> Account | None:
    return next(iter(_token_holders(digest=digest_of(secret))), None)


@prepared
def _token_holders(*, digest: str) -> QuerySet[Account]:
    return Account.objects.filter(tokens__digest=digest, is_active=True)


@transaction.atomic
def issue_link(
    *, purpose: str, account: Account | None = None, known_to: Sequence[int] = ()
) -> str:
    """Return the path of a new link, which replaces any earlier one of its kind."""
    secret = secrets.token_urlsafe(24)
    AccessLink.objects.filter(purpose=purpose, account=account).delete()
    AccessLink.objects.create(
        purpose=purpose,
        account=account,
        known_to=list(known_to),
        digest=digest_of(secret),
        expires_at=timezone.now() + LINK_LIFETIME,
    )
    return reverse("enter", args=[secret])


def lenders_of_token(secret: object) -> list[int]:
    """The admins who may know a request's token. A request with a session has none."""
    token = Token.objects.filter(digest=digest_of(str(secret))).first() if secret else None
    return list(token.known_to) if token else []


def refuse_lent_token(secret: object) -> None:
    """For requests that hand out access, which would outlive the revocation of the token itself."""
    if lenders_of_token(secret):
        raise InputError("A token that an admin made for you cannot make tokens or links. Sign in.")


def first_admin_link() -> str | None:
    """A link that creates the first admin, for as long as there is none."""
    if Account.objects.filter(is_site_admin=True).exists():
        return None
    return issue_link(purpose=AccessLink.Purpose.FIRST_ADMIN)


def find_link(secret: str) -> AccessLink | None:
    return _usable_links().filter(digest=digest_of(secret)).select_related("account").first()


@transaction.atomic
def create_first_admin(*, link: AccessLink, account: Account) -> None:
    _use_up(link)
    account.is_site_admin = True
    account.save()


def reset_password(*, link: AccessLink, password: str) -> None:
    """Whoever made the link runs all of the account's projects, so it opens each of them."""
    account = link.account
    assert account is not None
    _refuse_known_password(account, password)
    with transaction.atomic():
        lock_account(account)
        _use_up(link)
        account.known_to = link.known_to
        _set_password(account, password, is_lent=bool(link.known_to))
        account.memberships.filter(awaits_link=True).update(awaits_link=False)


def _use_up(link: AccessLink) -> None:
    """Of two racers, one wins."""
    deleted, _ = _usable_links().filter(pk=link.pk).delete()
    if not deleted:
        raise ConflictError("This link has just been used.")


def _usable_links() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(expires_at__gt=timezone.now())


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
