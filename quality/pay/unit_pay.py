"""What became of the pay for each unit, and the admin's word that changes it."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_lazy

from annotation import log
from annotation.currencies import exactly
from annotation.db.chunks import in_chunks
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Assignment, Member, Project, StudySession
from annotation.serving import slots
from annotation.serving.feedback import typed_text
from annotation.wording import plural
from quality.models import LedgerEntry
from quality.pay.ledger import HAS_EARNED, Kind, enter_work, keeping_books, reason_for_member
from quality.pay.money import ZERO


class Outcome(models.TextChoices):
    """None depends on the unit's kind or on whether its judgment counts, which are secrets."""

    EARNED = "earned", gettext_lazy("Earned")
    PAID = "paid", gettext_lazy("Paid out")
    WITHHELD = "withheld", gettext_lazy("Withheld")
    WAITING = "waiting", gettext_lazy("Waiting for an admin")
    DECLINED = "declined", gettext_lazy("Not paid")
    SKIPPED = "skipped", gettext_lazy("Skipped")
    PROLIFIC = "prolific", gettext_lazy("Paid by Prolific")
    UNREWARDED = "unrewarded", gettext_lazy("Not paid by Prolific")


WITHHOLDABLE = (Outcome.EARNED, Outcome.WAITING)
GRANTABLE = (Outcome.WITHHELD, Outcome.WAITING, Outcome.DECLINED)


def finished_units(project: Project) -> QuerySet[Assignment]:
    """Submitted, recalled and skipped units, with their `outcome` and the admin's last `reason`."""
    entries = LedgerEntry.objects.filter(assignment=OuterRef("pk"))
    last = entries.order_by("-pk")[:1]
    finished = Assignment.objects.filter(
        HAS_EARNED | Q(state=Assignment.State.SKIPPED), member__project=project
    )
    session = StudySession.objects.filter(
        member=OuterRef("member"), started_at__lte=OuterRef("first_shown_at")
    ).order_by("-pk")[:1]
    outcome = Case(
        When(state=Assignment.State.SKIPPED, recalled_at=None, then=Value(Outcome.SKIPPED)),
        When(
            member__origin=Member.Origin.PROLIFIC,
            submission_status__in=StudySession.UNPAID,
            then=Value(Outcome.UNREWARDED),
        ),
        When(member__origin=Member.Origin.PROLIFIC, then=Value(Outcome.PROLIFIC)),
        When(funded=False, last_kind=Kind.DECLINED, then=Value(Outcome.DECLINED)),
        When(funded=False, then=Value(Outcome.WAITING)),
        When(last_kind=Kind.WITHHELD, then=Value(Outcome.WITHHELD)),
        When(
            Exists(entries.filter(pk=OuterRef("last_entry"), payout__isnull=False)),
            then=Value(Outcome.PAID),
        ),
        default=Value(Outcome.EARNED),
    )
    return finished.alias(
        last_kind=Subquery(last.values("kind")),
        last_entry=Subquery(last.values("pk")),
        submission_status=Subquery(session.values("status")),
    ).annotate(
        outcome=outcome,
        reason=Coalesce(Subquery(last.values("note")), Value(""), output_field=models.TextField()),
    )


def units_with(project: Project, *outcomes: Outcome) -> QuerySet[Assignment]:
    return finished_units(project).filter(outcome__in=outcomes)  # type: ignore[misc]


def units_of(member: Member) -> QuerySet[Assignment]:
    """Newest first."""
    units = finished_units(member.project).filter(member=member).order_by("-pk")
    return with_places(units)


def waiting_units(project: Project) -> QuerySet[Assignment]:
    """Late submissions that their batch's budget could not cover, oldest first."""
    waiting = units_with(project, Outcome.WAITING)
    # The outcome implies these two, but they let an index find the rows.
    return with_places(
        waiting.filter(state=Assignment.State.SUBMITTED, funded=False).order_by("pk")
    )


@dataclass(frozen=True)
class Unpaid:
    units: list[UUID]
    total: Decimal

    @property
    def version(self) -> str:
        """Equal for the same units."""
        return hashlib.sha256(repr(sorted(self.units)).encode()).hexdigest()[:32]


def unpaid_of(member: Member) -> Unpaid:
    """All that `withhold` would take."""
    units = units_with(member.project, *WITHHOLDABLE).filter(member=member)
    prices = dict(units.values_list("public_id", "price"))
    return Unpaid(list(prices), sum(prices.values(), ZERO))


def with_places(units: QuerySet[Assignment]) -> QuerySet[Assignment]:
    related = units.select_related("member", "unit__speech", "unit__batch")
    return related.defer("unit__speech__text", "unit__speech__cues")


def withhold(*, member: Member, units: Collection[UUID], reason: str, actor: Actor) -> Decimal:
    """Refuse pay for these units: earned ones that are in no payout, or late ones that wait.

    The budget keeps covering them, so that the decision can always be undone. Returns their price.
    """
    reason = reason_for_member(reason)
    with keeping_books(member.project):
        chosen = _chosen(member, units, WITHHOLDABLE)
        _add(
            member,
            actor,
            reason,
            [
                (one, Kind.WITHHELD, -one.price) if one.funded else (one, Kind.DECLINED, ZERO)
                for one in chosen
            ],
        )
        return _logged(member, actor, "Withheld pay", chosen, reason)


def grant(*, member: Member, units: Collection[UUID], reason: str = "", actor: Actor) -> Decimal:
    """Pay for withheld or late units after all, raising a budget that cannot cover them."""
    reason = typed_text(reason)
    with keeping_books(member.project):
        chosen = _chosen(member, units, GRANTABLE)
        _add(
            member,
            actor,
            reason,
            [(one, Kind.RESTORED if one.funded else Kind.WORK, one.price) for one in chosen],
        )
        for batch in slots.fund_regardless(
            member.project_id, [one for one in chosen if not one.funded]
        ):
            budget = exactly(batch.committed, member.project.currency)
            log.record(member.project, actor, "Raised a budget", f"{batch}: to {budget}")
        return _logged(member, actor, "Granted pay", chosen, reason)


def _chosen(member: Member, units: Collection[UUID], allowed: Sequence[str]) -> list[Assignment]:
    """All of them or a refusal, so that of two admins who decide at once the second is told."""
    if not units:
        raise InputError("Choose at least one unit.")
    theirs, chosen = finished_units(member.project).filter(member=member), []
    for some in in_chunks(sorted(set(units))):
        found = list(theirs.filter(public_id__in=some))
        if missing := set(some) - {one.public_id for one in found}:
            raise InputError(f"{member} has not finished the unit {min(missing)}.")
        chosen += found
    if refused := [one.outcome for one in chosen if one.outcome not in allowed]:  # type: ignore[attr-defined]
        state = Outcome(refused[0]).label
        hint = (
            " What was paid out can be changed only by a correction."
            if Outcome.PAID in refused
            else ""
        )
        raise ConflictError(f'Nothing was changed, since one of these units is "{state}".{hint}')
    # After they were read, so that each of them has its entry.
    enter_work(member.project, [member.pk])
    return chosen


def _add(
    member: Member, actor: Actor, note: str, changes: Sequence[tuple[Assignment, str, Decimal]]
) -> None:
    author = log.account_behind(actor)
    LedgerEntry.objects.bulk_create(
        LedgerEntry(
            member=member, assignment=unit, kind=kind, amount=amount, note=note, author=author
        )
        for unit, kind, amount in changes
    )


def _logged(
    member: Member, actor: Actor, action: str, units: Sequence[Assignment], reason: str
) -> Decimal:
    total = exactly(sum((one.price for one in units), ZERO), member.project.currency)
    detail = f"{total} for {plural(len(units), 'unit')}. {reason}".strip()
    log.record(member.project, actor, action, detail, member=member)
    return total
