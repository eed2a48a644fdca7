"""Gathers what is owed into a payout. Each ledger entry goes into one payout at most."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from django.db.models import QuerySet

from annotation import log
from annotation.db.chunks import in_chunks
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Member, Project, Study, StudySession
from annotation.wording import plural
from quality.models import LedgerEntry, Payout
from quality.pay.ledger import Balance, balances_by_member, entries_of, keeping_books
from quality.pay.money import ZERO, from_cents, sum_in_cents
from quality.pay.payees import shared_payees

Format = Payout.Format
# PayPal's limit for a file, and Prolific's advice for a request.
MOST_PEOPLE = {Format.PAYPAL.value: 5000, Format.PROLIFIC.value: 200}


@dataclass(frozen=True)
class Route:
    """One way in which money can go out."""

    format: Format
    study: Study | None = None


@dataclass
class Due:
    """What is owed, by member, to those whom a route reaches."""

    route: Route
    amounts: dict[int, Decimal] = field(default_factory=dict)
    # The accounts of each PayPal address that several gave, if one of them is among those owed.
    shared_payees: list[tuple[Member, ...]] = field(default_factory=list)

    @property
    def people(self) -> int:
        return len(self.amounts)

    @property
    def total(self) -> Decimal:
        return sum(self.amounts.values(), ZERO)


def dues(project: Project, balances: Mapping[int, Balance]) -> list[Due]:
    """Simulated and imported members are on no route. A balance below zero is carried forward."""
    unpaid = {member: balances[member].owed for member in sorted(balances)}
    routes = _routes(project)
    found: dict[Route, Due] = {}
    for member, amount in unpaid.items():
        for route in routes[member] if amount > 0 else ():
            found.setdefault(route, Due(route)).amounts[member] = amount
    for group in shared_payees(project):
        for due in found.values():
            if any(member.pk in due.amounts for member in group):
                due.shared_payees.append(group)
    return sorted(found.values(), key=lambda due: due.route.format)


def sums_by_member(entries: QuerySet[LedgerEntry]) -> dict[int, Decimal]:
    rows = entries.values_list("member").annotate(cents=sum_in_cents("amount")).order_by("member")
    return {member: from_cents(cents) for member, cents in rows}


def _routes(project: Project) -> dict[int, list[Route]]:
    routes: dict[int, list[Route]] = defaultdict(list)
    accounts = project.members.filter(origin=Member.Origin.ACCOUNT)
    for member, paypal in accounts.values_list("pk", "payee__paypal"):
        routes[member] = [Route(Format.CSV), *([Route(Format.PAYPAL)] if paypal else [])]
    sessions = StudySession.objects.filter(study__project=project).exclude(participant="")
    # By key, so that a participant's latest study is the one that stays.
    for session in sessions.select_related("study").order_by("pk"):
        routes[session.member_id] = [Route(Format.PROLIFIC, session.study)]
    return routes


def make_payout(*, project: Project, format: str, study: int | None = None, actor: Actor) -> Payout:
    """Mark as paid out all that this route can pay, up to the number of people its file takes."""
    if (format == Format.PROLIFIC) != (study is not None):
        raise InputError("A Prolific payout is for one study, and no other format takes a study.")
    route = Route(Format(format), project.studies.filter(pk=study).first() if study else None)
    if study is not None and route.study is None:
        raise InputError(f"{project} has no study {study}.")
    with keeping_books(project):
        balances = balances_by_member(entries_of(project))
        due = next((due for due in dues(project, balances) if due.route == route), None)
        if due is None:
            raise ConflictError(
                f"Nothing is owed to anyone whom a {route.format.label} payout can reach."
            )
        members = list(due.amounts)[: MOST_PEOPLE.get(format)]
        payout = project.payouts.create(
            format=format,
            study=route.study,
            currency=project.currency,
            total=sum(due.amounts[member] for member in members),
            people=len(members),
            author=log.account_behind(actor),
        )
        for some in in_chunks(members):
            LedgerEntry.objects.filter(member__in=some, payout=None).update(payout=payout)
        people = plural(payout.people, "person", "people")
        detail = f"{payout}, {payout.get_format_display()}: {payout.total} to {people}"
        log.record(project, actor, "Made a payout", detail)
    return payout


def total_owed(project: Project, balances: Mapping[int, Balance]) -> Decimal:
    """To people, and without what one of them owes being set against another's pay."""
    people = project.members.exclude(origin__in=[Member.Origin.SIMULATED, Member.Origin.IMPORTED])
    owed = (balances[pk].owed for pk in people.values_list("pk", flat=True) if pk in balances)
    return sum((amount for amount in owed if amount > 0), ZERO)


def received_by(member: Member) -> list[tuple[datetime, Format, Decimal]]:
    """The time, the kind and the member's part of each payout to them, newest first."""
    paid = member.ledger.exclude(payout=None).order_by("-payout")
    rows = paid.values_list("payout", "payout__created_at", "payout__format")
    return [
        (when, Format(how), from_cents(cents))
        for _, when, how, cents in rows.annotate(cents=sum_in_cents("amount"))
    ]
