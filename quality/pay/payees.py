"""Where members want their money, and who gave one and the same address."""

from collections import defaultdict

from django.utils.translation import gettext

from annotation.db.revisions import revise
from annotation.db.transactions import changing, despite_archive
from annotation.db.validation import check_fields
from annotation.errors import InputError
from annotation.models import Member, Project, Subject
from annotation.people.households import Cause, join_household, payee_digest
from quality.models import Payee


@despite_archive()
def set_paypal(*, member: Member, address: str) -> None:
    """Only the member sets where their money goes. An empty address removes it.

    Accounts that have ever given one address stay linked, or they could take turns with it.
    """
    if member.origin != Member.Origin.ACCOUNT:
        raise InputError(
            gettext("Your pay and bonuses come through Prolific, so no address is needed.")
        )
    payee = Payee(member=member, paypal=address.strip())
    if not payee.paypal:
        Payee.objects.filter(member=member).delete()
        return
    check_fields(payee, ["paypal"])
    if not payee.paypal[0].isalnum():
        # A file would have to alter it, or a spreadsheet could run it as a formula.
        raise InputError(gettext("Give an address that starts with a letter or a digit."))
    with changing(member.project):
        Payee.objects.update_or_create(member=member, defaults={"paypal": payee.paypal})
        note_payee(member, payee.paypal)


def note_payee(member: Member, paypal: str) -> None:
    """The caller holds the project's lock."""
    digest = payee_digest(member.project_id, paypal)
    users = set(member.project.households.filter(digest=digest).values_list("member", flat=True))
    join_household(member=member, digest=digest, cause=Cause.PAYEE)
    if users and member.pk not in users:
        revise(member.project_id, Subject.ADDRESSES)


def paypal_of(member: Member) -> str:
    return Payee.objects.filter(member=member).values_list("paypal", flat=True).first() or ""


def shared_payees(project: Project) -> list[tuple[Member, ...]]:
    """For each PayPal address that several accounts have given, those accounts."""
    users = defaultdict(list)
    given = project.households.filter(cause=Cause.PAYEE).select_related("member")
    for use in given.order_by("member"):
        users[use.digest].append(use.member)
    return list(dict.fromkeys(tuple(group) for group in users.values() if len(group) > 1))


def shared_payees_of(member: Member) -> list[tuple[Member, ...]]:
    return [group for group in shared_payees(member.project) if member in group]
