"""Enters earnings in the ledger, and reads from it what each member is owed.

Submitting a unit writes nothing here. Its earning is entered after the next background refresh, or
when someone needs the ledger before that. Every change is made under the project's lock.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation import log, world
from annotation.db.chunks import in_chunks
from annotation.db.transactions import let_writers_in, locked
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Assignment, Member, Project
from annotation.serving.feedback import typed_text
from quality.models import LedgerEntry
from quality.pay.money import MAX_AMOUNT, ZERO, checked_amount, scaled_sum, unscaled

Kind = LedgerEntry.Kind
DOUBLE_CLICK = timedelta(minutes=1)
# A unit that was withdrawn in someone's hands is paid like one that they submitted.
HAS_EARNED = Q(state=Assignment.State.SUBMITTED) | Q(recalled_at__isnull=False)
PARTS = {
    "work": Q(kind=Kind.WORK),
    "withheld": Q(kind__in=[Kind.WITHHELD, Kind.RESTORED]),
    "bonuses": Q(kind=Kind.BONUS),
    "corrections": Q(kind=Kind.CORRECTION),
    "paid_out": Q(payout__isnull=False),
}


@dataclass(frozen=True)
class Balance:
    work: Decimal = ZERO
    withheld: Decimal = ZERO  # Zero or below.
    bonuses: Decimal = ZERO
    corrections: Decimal = ZERO
    paid_out: Decimal = ZERO

    @property
    def earned(self) -> Decimal:
        return self.work + self.withheld + self.bonuses + self.corrections

    @property
    def owed(self) -> Decimal:
        return self.earned - self.paid_out


@contextmanager
def keeping_books(project: Project) -> Iterator[None]:
    """Hold the project's lock, which every change to money takes."""
    with transaction.atomic():
        locked(Project.objects.only("pk")).get(pk=project.pk)
        yield


def earning_units(project: Project) -> QuerySet[Assignment]:
    """Prolific pays its participants for their units, so the ledger leaves those out."""
    ours = project.members.exclude(origin=Member.Origin.PROLIFIC)
    return Assignment.objects.filter(HAS_EARNED, member__in=ours)


def enter_work(project: Project, members: Sequence[int] | None = None) -> None:
    """Give each unit that its budget covers an entry, if it has none yet."""
    entered = LedgerEntry.objects.filter(assignment=OuterRef("pk"), kind=Kind.WORK)
    due = earning_units(project).filter(~Exists(entered), funded=True)
    due = due if members is None else due.filter(member__in=members)
    # A few at a time, so that a long backlog holds up no annotator.
    for turn, some in enumerate(in_chunks(list(due.order_by("pk").values_list("pk", flat=True)))):
        if turn:
            let_writers_in()
        with keeping_books(project):
            rows = due.filter(pk__in=some).order_by("pk")
            LedgerEntry.objects.bulk_create(
                LedgerEntry(
                    kind=Kind.WORK, assignment_id=pk, member_id=who, amount=price, created_at=when
                )
                for pk, who, price, when in rows.values_list(
                    "pk", "member", "price", Coalesce("recalled_at", "judgment__submitted_at")
                )
            )


def entries_of(project: Project, member: Member | None = None) -> QuerySet[LedgerEntry]:
    """The ledger, brought up to date."""
    enter_work(project, [member.pk] if member else None)
    return member.ledger.all() if member else LedgerEntry.objects.filter(member__project=project)


def balance_of(entries: QuerySet[LedgerEntry]) -> Balance:
    sums = entries.aggregate(**{name: scaled_sum("amount", of) for name, of in PARTS.items()})
    return Balance(**{name: unscaled(total) for name, total in sums.items()})


def balances_by_member(entries: QuerySet[LedgerEntry]) -> dict[int, Balance]:
    rows = entries.values_list("member").annotate(
        **{name: scaled_sum("amount", of) for name, of in PARTS.items()}
    )
    return {member: Balance(*map(unscaled, sums)) for member, *sums in rows}


def correct(*, member: Member, amount: Decimal, reason: str, actor: Actor) -> LedgerEntry:
    """Add to what the member is owed, or with a negative amount take from it."""
    amount = checked_amount(amount, member.project.currency, least=-MAX_AMOUNT)
    if not amount:
        raise InputError("A correction of 0 changes nothing.")
    if member.origin == Member.Origin.IMPORTED:
        raise InputError(f"{member} is known only from imported votes, and is not paid here.")
    reason = reason_for_member(reason)
    with keeping_books(member.project):
        recent = member.ledger.filter(
            kind=Kind.CORRECTION, created_at__gt=world.now() - DOUBLE_CLICK
        )
        if recent.filter(amount=amount, note=reason).exists():
            raise ConflictError("That correction was added a moment ago, and is not added again.")
        log.record(member.project, actor, "Corrected pay", f"{amount:+}. {reason}", member=member)
        return member.ledger.create(
            kind=Kind.CORRECTION, amount=amount, note=reason, author=log.account_behind(actor)
        )


def reason_for_member(reason: str) -> str:
    return typed_text(reason, if_empty="Give a reason. The annotator will read it.")
