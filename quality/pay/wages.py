"""What the work was paid, in all and by the hour. It only reads, so a snapshot can call it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import Least

from annotation.currencies import exactly, in_currency
from annotation.models import Assignment, Batch, Judgment, Member, Project
from annotation.prolific.rewards import unit_rewards
from quality.models import BonusShare, LedgerEntry, RewardedWork
from quality.pay.money import ZERO, scaled_sum, unscaled

# A unit that was left open overnight says nothing about how long it takes.
LONGEST_UNIT_SECONDS = 3600.0


@dataclass
class Stint:
    """One member's submitted units in one batch, or with no batch their corrections."""

    member: int
    batch: int | None
    units: int = 0
    seconds: float = 0
    pay: Decimal = ZERO
    bonuses: Decimal = ZERO
    is_simulated: bool = False
    in_other_currency: bool = False  # Prolific paid for the work, which is then not counted here.


@dataclass(frozen=True)
class PaySummary:
    currency: str
    annotators: int
    simulated: int  # How many of the annotators are. Their pay is in the sums, but is not money.
    in_other_currency: int  # Participants whose work is in none of these figures, for that reason.
    units: int
    hours: float
    pay: Decimal  # For units, less what is withheld or waits for an admin, with corrections.
    bonuses: Decimal
    simulated_pay: Decimal  # The part of those two that is not money.
    hourly_wage: Decimal | None  # The median annotator's, before bonuses. None without work.
    hourly_wage_with_bonuses: Decimal | None
    floor: Decimal
    under_floor: int  # Annotators whose own wage, before bonuses, is.

    @property
    def total(self) -> Decimal:
        return self.pay + self.bonuses

    @property
    def spent(self) -> Decimal:
        """What the work has cost, whether or not it has been paid out."""
        return self.total - self.simulated_pay

    @property
    def is_under_floor(self) -> bool:
        return self.hourly_wage is not None and self.hourly_wage < self.floor

    @property
    def floor_is_for_dollars(self) -> bool:
        """No exchange rate is known, so the default floor has one number in every currency."""
        return self.currency != "USD" and self.floor == Project.min_hourly_wage.field.default


def pay_summary(project: Project, batches: Iterable[Batch] | None = None) -> PaySummary:
    """Total pay, bonuses and the effective hourly wage of a project, or of some of its batches.

    An annotator's wage is their pay over their time, from each unit's first showing to its
    submission. The wage given is the median annotator's, which a few who rush cannot raise.
    Imported votes have no part in this, nor has work that Prolific paid in another currency.
    """
    stints = stints_of(project)
    if batches is not None:
        wanted = {batch.pk for batch in batches}
        stints = [stint for stint in stints if stint.batch in wanted]
    return summarise(project, stints)


def summarise(project: Project, stints: Iterable[Stint]) -> PaySummary:
    by_member: dict[int, Stint] = {}
    for stint in stints:
        whole = by_member.setdefault(stint.member, Stint(stint.member, None))
        whole.units += stint.units
        whole.seconds += stint.seconds
        whole.pay += stint.pay
        whole.bonuses += stint.bonuses
        whole.is_simulated |= stint.is_simulated
        whole.in_other_currency |= stint.in_other_currency
    everyone, currency = by_member.values(), project.currency
    hours = [(one, Decimal(one.seconds) / 3600) for one in everyone if one.seconds]
    wages = [in_currency(one.pay / time, currency) for one, time in hours]
    with_bonuses = [(one.pay + one.bonuses) / time for one, time in hours]
    simulated_pay = sum((one.pay + one.bonuses for one in everyone if one.is_simulated), ZERO)
    return PaySummary(
        currency=currency,
        annotators=sum(one.units > 0 for one in everyone),
        simulated=sum(one.is_simulated for one in everyone),
        in_other_currency=sum(one.in_other_currency for one in everyone),
        units=sum(one.units for one in everyone),
        hours=sum(one.seconds for one in everyone) / 3600,
        pay=in_currency(sum((one.pay for one in everyone), ZERO), currency),
        bonuses=in_currency(sum((one.bonuses for one in everyone), ZERO), currency),
        simulated_pay=in_currency(simulated_pay, currency),
        hourly_wage=in_currency(median(wages), currency) if hours else None,
        hourly_wage_with_bonuses=in_currency(median(with_bonuses), currency) if hours else None,
        floor=exactly(project.min_hourly_wage, currency),
        under_floor=sum(wage < project.min_hourly_wage for wage in wages),
    )


def by_batch(project: Project, stints: Iterable[Stint]) -> list[tuple[Batch, PaySummary]]:
    """The batches that have work, newest first."""
    of_batch = defaultdict(list)
    for stint in stints:
        of_batch[stint.batch].append(stint)
    batches = project.batches.order_by("-pk")
    return [(one, summarise(project, of_batch[one.pk])) for one in batches if one.pk in of_batch]


def stints_of(project: Project, members: Sequence[int] | None = None) -> list[Stint]:
    people = project.members.all() if members is None else members
    rates = unit_rewards(project)
    stints = _work(Judgment.objects.filter(member__in=people), rates)

    def stint(member: int, batch: int | None) -> Stint:
        # Between two queries, someone's first unit may be submitted and withheld.
        return stints.setdefault((member, batch), Stint(member, batch))

    # A unit that was recalled in their hands is paid, but is no work that they submitted.
    unsubmitted = [state for state in Assignment.State if state != Assignment.State.SUBMITTED]
    recalled = Assignment.objects.filter(
        member__in=people, state__in=unsubmitted, recalled_at__isnull=False, funded=True
    )
    for member, origin, batch, price in recalled.values_list(
        "member", "member__origin", "unit__batch", "price"
    ):
        stint(member, batch).pay += rates.get(member, price) or ZERO
        stint(member, batch).is_simulated = origin == Member.Origin.SIMULATED

    decisions = LedgerEntry.objects.filter(member__in=people).exclude(
        kind__in=[LedgerEntry.Kind.WORK, LedgerEntry.Kind.BONUS]
    )
    for member, batch, total in decisions.values_list("member", "assignment__unit__batch").annotate(
        total=scaled_sum("amount")
    ):
        stint(member, batch).pay += unscaled(total)

    approved = Q(member__in=people, round__approved_at__isnull=False)
    shares = {(one.round_id, one.member_id): one for one in BonusShare.objects.filter(approved)}
    rewarded = RewardedWork.objects.filter(
        round__in={key[0] for key in shares}, judgment__member__in=people
    )
    for bonus_round, member, batch, units in rewarded.values_list(
        "round", "judgment__member", "judgment__unit__batch"
    ).annotate(Count("pk")):
        share = shares[bonus_round, member]
        stint(member, batch).bonuses += share.amount * units / share.units
    return list(stints.values())


def _work(
    judgments: QuerySet[Judgment], rates: Mapping[int, Decimal | None]
) -> dict[tuple[int, int | None], Stint]:
    served = judgments.filter(assignment__isnull=False)
    rows = served.values_list("member", "member__origin", "unit__batch").annotate(
        units=Count("pk"),
        time=Sum(Least("seconds", LONGEST_UNIT_SECONDS), default=0),
        prices=scaled_sum("assignment__price", Q(assignment__funded=True)),
    )
    stints: dict[tuple[int, int | None], Stint] = {}
    for member, origin, batch, units, seconds, prices in rows:
        stint = stints[member, batch] = Stint(member, batch)
        stint.is_simulated = origin == Member.Origin.SIMULATED
        stint.in_other_currency = member in rates and rates[member] is None
        if not stint.in_other_currency:
            rate = rates.get(member)
            stint.units, stint.seconds = units, seconds
            stint.pay = unscaled(prices) if rate is None else rate * units
    return stints
