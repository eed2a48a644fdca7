"""Limits how often one may try a password, try a link, make an account or have a link mailed."""

from collections.abc import Callable, Mapping
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from annotation.errors import InputError, ThrottledError
from annotation.limits import ATTEMPTS
from annotation.models import Attempt
from annotation.models.accounts import fold_name
from annotation.people.addresses import household, parse_address

WINDOW = timedelta(minutes=15)
# Many people may share an address, and a stranger must not easily lock a name's owner out.
WIDER = 10
CONFIRMATIONS = 3

Forgive = Callable[[], object]


def attempt_password(*, name: str, address: str) -> Forgive:
    name, place, most = fold_name(name.strip()), _place(address), ATTEMPTS.value
    return _attempt(
        {
            f"password {place} {name}": most,
            f"password from {place}": WIDER * most,
            f"password of {name}": WIDER * most,
        }
    )


def attempt_link(*, address: str) -> Forgive:
    return _attempt({f"link from {_place(address)}": WIDER * ATTEMPTS.value})


def attempt_confirmation(*, account: int, address: str) -> None:
    """So that nobody can flood a stranger's mailbox, or many, from here."""
    keys = (f"confirmation for {account}", f"confirmation to {address.casefold()}")
    try:
        _attempt(dict.fromkeys(keys, CONFIRMATIONS))
    except ThrottledError:
        raise InputError(
            gettext(
                "%(count)s links have been sent a moment ago. Look in your spam folder, or try "
                "again in a quarter of an hour."
            )
            % {"count": CONFIRMATIONS}
        ) from None


def _attempt(limits: Mapping[str, int]) -> Forgive:
    """Count it, or raise `ThrottledError`. Call the result for a try that should not count.

    It is stored before it is checked, so that simultaneous tries count against each other.
    """
    now = timezone.now()
    most = {_digest(key): limit for key, limit in limits.items()}
    added = Attempt.objects.bulk_create(Attempt(digest=digest, created_at=now) for digest in most)
    forgive = Attempt.objects.filter(pk__in=[attempt.pk for attempt in added]).delete
    recent = Attempt.objects.filter(digest__in=most, created_at__gt=now - WINDOW)
    if any(n > most[digest] for digest, n in recent.values_list("digest").annotate(Count("pk"))):
        forgive()
        raise ThrottledError(wait=WINDOW)
    return forgive


def _place(address: str) -> str:
    parsed = parse_address(address)
    return household(parsed) if parsed else ""


def _digest(key: str) -> str:
    return salted_hmac("attempt", key, algorithm="sha256").hexdigest()[:32]


def forget_old_attempts() -> None:
    old = Attempt.objects.filter(created_at__lte=timezone.now() - WINDOW)
    # Checked first, or every sweep would take SQLite's write lock.
    if old.exists():
        old.delete()
