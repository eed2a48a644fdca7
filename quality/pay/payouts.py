"""Makes and cancels payouts. A ledger entry is in one payout at most."""

from decimal import Decimal

from django.db.models import Count, Q, QuerySet

from annotation import log, world
from annotation.currencies import exactly
from annotation.db.chunks import in_chunks
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Member, Project
from annotation.stock_sentences import ROUNDED_UP
from annotation.wording import plural
from quality.models import LedgerEntry, Payout, PayoutLine
from quality.pay.dues import NextPayout, dues
from quality.pay.ledger import Kind, balances_by_member, entries_of, keeping_books
from quality.pay.platforms import Format, Route

Gap = PayoutLine.Gap


def make_payout(
    *,
    project: Project,
    format: str,
    study: int | None = None,
    total: Decimal | None = None,
    version: str | None = None,
    actor: Actor,
) -> Payout:
    """Mark as paid out all that this route can pay, up to the number of people its file takes.

    `total` and `version` are those of the `NextPayout` that the admin saw. No other is made.
    """
    with keeping_books(project):
        route = _route(project, format, study)
        planned = _next_payout(project, route)
        if total not in (None, planned.total) or version not in (None, planned.version):
            raise ConflictError(_what_changed(planned, total, project.currency))
        payout = project.payouts.create(
            format=format,
            study=route.study,
            currency=project.currency,
            decimals=route.decimals(project.currency),
            total=planned.total,
            people=planned.people,
            author=log.account_behind(actor),
            awaits_download=True,
        )
        _fill(payout, planned)
        log.record(project, actor, "Made a payout", _described(payout))
    return payout


def _route(project: Project, format: str, study: int | None) -> Route:
    if (format == Format.PROLIFIC) != (study is not None):
        raise InputError("A Prolific payout is for one study, and no other format takes a study.")
    route = Route(Format(format), project.studies.filter(pk=study).first() if study else None)
    if study is not None and route.study is None:
        raise InputError(f"{project} has no study {study}.")
    return route


def _next_payout(project: Project, route: Route) -> NextPayout:
    balances = balances_by_member(entries_of(project))
    due = next((due for due in dues(project, balances) if due.route == route), None)
    if due is None:
        raise ConflictError(
            f"Nothing is owed to anyone whom a {route.format.label} payout can reach."
        )
    if (planned := due.next_payout) is None:
        raise ConflictError(due.refusal)
    return planned


def _what_changed(planned: NextPayout, seen_total: Decimal | None, currency: str) -> str:
    now = f"{exactly(planned.total, currency):,} {currency}"
    if seen_total in (None, planned.total):
        change = f"It would pay {now}, but not to the people, addresses or shares that you saw"
    else:
        change = f"It would now pay {now}, which is not the amount that you saw"
    return (
        f"No payout was made. {change}. Look again, and if people are at work, pause their "
        "batches first."
    )


def _fill(payout: Payout, planned: NextPayout) -> None:
    LedgerEntry.objects.bulk_create(
        LedgerEntry(
            member_id=one.member,
            kind=Kind.CORRECTION,
            amount=one.amount - one.owed,
            note=ROUNDED_UP,
            author=payout.author,
        )
        for one in planned.payments
        if one.amount != one.owed
    )
    for some in in_chunks([one.member for one in planned.payments]):
        LedgerEntry.objects.filter(member__in=some, payout=None).update(payout=payout)
    PayoutLine.objects.bulk_create(
        PayoutLine(
            payout=payout,
            member_id=one.member,
            amount=one.amount,
            name=one.name,
            recipient=one.recipient,
        )
        for one in planned.payments
    )


def cancel_payout(*, payout: Payout, never_sent: bool, actor: Actor) -> bool:
    """Make its money owed again, and say whether it was this call that did."""
    if not never_sent:
        raise InputError(
            "Confirm that the file was never sent. If it was, cancelling would have everyone in it "
            "paid twice: add a correction for any payment that failed instead."
        )
    with keeping_books(payout.project):
        payout.refresh_from_db(fields=["cancelled_at"])
        if payout.cancelled_at:
            return False
        payout.entries.update(payout=None)
        payout.cancelled_at = world.now()
        payout.save(update_fields=["cancelled_at"])
        log.record(payout.project, actor, "Cancelled a payout", _described(payout))
    return True


def _described(payout: Payout) -> str:
    total = exactly(payout.total, payout.currency)
    people = plural(payout.people, "person", "people")
    return f"{payout}, {payout.get_format_display()}: {total} to {people}"


def erase_from_payouts(member: Member) -> None:
    """The only change that a payout's lines ever undergo. The amounts stay."""
    member.payout_lines.update(name=member.pseudonym, recipient="", gap=Gap.ERASED)


def payouts_of(project: Project) -> QuerySet[Payout]:
    """Newest first, each with its numbers of lines that are `erased` or `without_address`."""
    return project.payouts.order_by("-pk").annotate(
        erased=Count("lines", filter=Q(lines__gap=Gap.ERASED)),
        without_address=Count("lines", filter=Q(lines__gap=Gap.NO_ADDRESS)),
    )


def received_by(member: Member) -> QuerySet[PayoutLine]:
    """Their line of each payout, newest first."""
    return member.payout_lines.select_related("payout").order_by("-payout")
