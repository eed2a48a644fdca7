"""A person's address and choices, and the links by which they confirm it and end its mail."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from annotation import jobs
from annotation.db.validation import check_fields
from annotation.errors import ConflictError, InputError
from annotation.models import Account, Member, Project
from annotation.people.access import visible_projects
from annotation.people.accounts import lock_signed_in
from annotation.people.throttling import attempt_confirmation
from labeljury.console.status import MAIL
from labeljury.models import Mailbox

CHOICES = ("digest", "replies", "new_work")
CONFIRM, STOP = "confirm-mail", "stop-mail"  # The routes of the two links.
CONFIRM_WITHIN = timedelta(days=7)


def mailbox_of(account: Account) -> Mailbox:
    """Unsaved, and with no address, if they have given none."""
    theirs = Mailbox.objects.filter(account=account)
    if theirs.outlived().exists():
        theirs.delete()
    return theirs.first() or Mailbox(account=account)


def home_project(account: Account) -> Project | None:
    """Every job belongs to a project, and this one's sends the account's confirmation link."""
    return visible_projects(account).filter(archived_at=None).order_by("pk").first()


def why_no_mail(account: Account) -> str:
    """Empty if they may give an address."""
    if not settings.SENDS_MAIL:
        return gettext(
            "This server sends no mail. Its operator can turn that on with LABELJURY_EMAIL_URL."
        )
    if account.memberships.filter(origin=Member.Origin.PROLIFIC).exists():
        return gettext("Prolific does not allow a study to collect its participants' addresses.")
    if home_project(account) is None:
        return gettext("Mail tells you of your projects, and you are in none that is running.")
    return ""


@transaction.atomic
def save_mailbox(
    *, account: Account, site: str, address: str | None = None, **choices: bool
) -> None:
    """A new address gets a link, and nothing else until that is opened. An empty one removes it.

    `site` is where they reach this server, for the links of one that has no public URL.
    """
    lock_signed_in(account)
    mailbox = mailbox_of(account)
    address = mailbox.address if address is None else address.strip()
    if not address:
        Mailbox.objects.filter(account=account).delete()
        return
    for name, is_wanted in choices.items():
        setattr(mailbox, name, is_wanted)
    if address == mailbox.address:
        mailbox.save(update_fields=list(choices))
        return
    mailbox.address, mailbox.site = address, site.removesuffix("/")
    mailbox.key, mailbox.confirmed_at = uuid.uuid4(), None
    mailbox.lent_password = account.passwords_set if account.known_to else None
    _check_address(mailbox)
    _ask_to_confirm(mailbox)


def _check_address(mailbox: Mailbox) -> None:
    check_fields(mailbox, ["address"])
    # Valid between quotes, but servers disagree on where such an address ends.
    if '"' in mailbox.address or "=?" in mailbox.address or not mailbox.address.isprintable():
        raise InputError(gettext("Give a plain address, such as name@example.org."))


@transaction.atomic
def send_link_again(*, account: Account) -> None:
    lock_signed_in(account)
    mailbox = mailbox_of(account)
    if not mailbox.address or mailbox.confirmed_at:
        raise ConflictError(gettext("You have no address that waits to be confirmed."))
    _ask_to_confirm(mailbox)


def _ask_to_confirm(mailbox: Mailbox) -> None:
    if refusal := why_no_mail(mailbox.account):
        raise ConflictError(refusal)
    attempt_confirmation(account=mailbox.account_id, address=mailbox.address)
    mailbox.asked_at, mailbox.awaits_link, mailbox.refused_at = timezone.now(), True, None
    mailbox.save()
    if project := home_project(mailbox.account):
        jobs.enqueue(project=project, kind=MAIL)


def full_url(mailbox: Mailbox, path: str) -> str:
    return f"{settings.PUBLIC_URL or mailbox.site}{path}"


def link_for(mailbox: Mailbox, route: str) -> str:
    """It works without signing in, and only for this address."""
    return full_url(mailbox, reverse(route, args=[_signer(route).sign(mailbox.key.hex)]))


def mailbox_behind(secret: str, route: str) -> Mailbox | None:
    try:
        key = _signer(route).unsign(secret)
    except signing.BadSignature:
        return None
    return Mailbox.objects.filter(key=key).select_related("account").first()


def _signer(route: str) -> signing.Signer:
    return signing.Signer(salt=route, sep=".")


def confirm(mailbox: Mailbox) -> None:
    unconfirmed = Mailbox.objects.filter(key=mailbox.key, confirmed_at=None)
    unconfirmed.update(confirmed_at=timezone.now(), awaits_link=False)


def forget_doubtful_addresses() -> None:
    """One that nobody confirms may be a stranger's, and one that is outlived an admin's."""
    old = Mailbox.objects.filter(confirmed_at=None, asked_at__lt=timezone.now() - CONFIRM_WITHIN)
    old |= Mailbox.objects.outlived()
    # Checked first, or every sweep would take SQLite's write lock.
    if old.exists():
        old.delete()
