"""Sentences of ours that are stored, in English, beside what admins type.

Admins read them as they are, and annotators through `as_told`, in the language of their pages.
"""

import re

from django.utils.translation import gettext, gettext_noop, ngettext

RECALLED = gettext_noop(
    "An admin has withdrawn the unit that you were working on. This says nothing against your "
    "work, and the unit is paid as if you had finished it."
)
CLAIMS_DROPPED = gettext_noop(
    "An admin has withdrawn or corrected part of this unit, which no longer needs an answer. "
    "Your pay for it stays the same."
)
SKIP_RETURNED = gettext_noop("Thank you for the report. You have the skip back.")
ROUNDED_UP = gettext_noop("Rounded up to an amount that can be paid.")
TOKEN_BY_COMMAND = gettext_noop("From the command line")
TOKEN_BY_ADMIN = gettext_noop("Made by an admin of %(project)s")
OTHER_SIDE = "It is a claim of the other side."

_AS_THEY_ARE = {RECALLED, CLAIMS_DROPPED, SKIP_RETURNED, ROUNDED_UP, TOKEN_BY_COMMAND}
_BY_ADMIN = re.compile(TOKEN_BY_ADMIN % {"project": "(?P<project>.+)"})
# Tests that earlier releases made have one of the longer endings.
_UNANIMOUS = re.compile(r"All (\d{1,9}) experts (?:agreed|found it (?:not )?mentioned)\.")


def experts_agreed(experts: int) -> str:
    return f"All {experts} experts agreed."


def as_told(stored: str) -> str:
    """Anything else is a person's own words, and stays as it is."""
    if stored in _AS_THEY_ARE:
        return gettext(stored)
    if stored == OTHER_SIDE:
        return gettext("It is an argument of the other side.")
    if found := _BY_ADMIN.fullmatch(stored):
        return gettext(TOKEN_BY_ADMIN) % found.groupdict()
    if found := _UNANIMOUS.fullmatch(stored):
        count = int(found[1])
        told = ngettext("An expert gave this answer.", "All %(count)s experts agreed.", count)
        return told % {"count": count}
    return stored
