"""Remembers which forms were sent, and for a short while what each was answered.

A reply may hold a secret, so it is encrypted with a key that only the same request gives again.
"""

import base64
import hashlib
import time
from datetime import timedelta

from cryptography.fernet import Fernet
from django.conf import settings
from django.utils import timezone

from annotation.db.pool import stepping_aside
from annotation.models import Receipt

REPLY_LIFETIME = timedelta(minutes=2)
LONGEST_WAIT = timedelta(seconds=45)
POLL_SECONDS = 0.05


def claim(key: bytes) -> Receipt | None:
    """None if the form is this request's to act on, and otherwise the earlier request's receipt.

    It waits for an earlier one that is under way, and takes its place if that is refused.
    """
    while True:
        now = timezone.now()
        receipt, is_new = Receipt.objects.get_or_create(
            digest=_digest(key), defaults={"created_at": now}
        )
        if is_new:
            return None
        if receipt.is_answered or now - receipt.created_at > LONGEST_WAIT:
            return receipt
        with stepping_aside():
            time.sleep(POLL_SECONDS)


def keep(key: bytes, reply: bytes) -> None:
    sealed = _cipher(key).encrypt(reply)
    Receipt.objects.filter(digest=_digest(key)).update(is_answered=True, sealed_reply=sealed)


def give_up(key: bytes) -> None:
    """The form did nothing, so it may be tried again."""
    Receipt.objects.filter(digest=_digest(key)).delete()


def reply_on(receipt: Receipt, key: bytes) -> bytes | None:
    if receipt.sealed_reply is None or timezone.now() - receipt.created_at > REPLY_LIFETIME:
        return None
    return _cipher(key).decrypt(bytes(receipt.sealed_reply))


def forget_old_receipts() -> None:
    """A receipt lasts as long as the sign-in under which its form could be sent again."""
    now = timezone.now()
    old = Receipt.objects.filter(
        created_at__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    )
    with_old_reply = Receipt.objects.filter(
        sealed_reply__isnull=False, created_at__lt=now - REPLY_LIFETIME
    )
    # Checked first, or every sweep would take SQLite's write lock.
    if old.exists():
        old.delete()
    if with_old_reply.exists():
        with_old_reply.update(sealed_reply=None)


def _digest(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()


def _cipher(key: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(key))
