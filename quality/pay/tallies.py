"""Everyone's balance and stints. Only those of members with news are added up again."""

from collections import defaultdict
from dataclasses import astuple, dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Count, Max, OuterRef, QuerySet, Subquery

from annotation.db.chunks import in_chunks
from annotation.db.revisions import revisions_of
from annotation.models import Judgment, Member, Project, Subject
from quality.models import LedgerEntry, Tally
from quality.pay.ledger import Balance, balances_by_member, enter_work
from quality.pay.wages import Stint, stints_of


@dataclass(frozen=True)
class Tallies:
    balances: dict[int, Balance]  # For every member.
    stints: list[Stint]


def tallies_of(project: Project) -> Tallies:
    """Always up to date."""
    stored = {tally.pk: tally for tally in Tally.objects.filter(member__project=project)}
    versions = _versions(project)
    stale = [pk for pk, now in versions.items() if pk not in stored or stored[pk].version != now]
    for members in in_chunks(stale):
        stored |= {tally.pk: tally for tally in _add_up(project, list(members), versions)}
    return Tallies(
        balances={pk: Balance(*map(Decimal, tally.balance)) for pk, tally in stored.items()},
        stints=[
            Stint(pk, batch, units, seconds, Decimal(pay), Decimal(bonuses), *flags)
            for pk, tally in stored.items()
            for batch, units, seconds, pay, bonuses, *flags in tally.stints
        ],
    )


def _versions(project: Project) -> dict[int, dict[str, Any]]:
    """Each of these is added under a lock, so a member's ids rise in the order of their commits."""

    def newest(rows: QuerySet[Any]) -> Subquery:
        return Subquery(rows.filter(member=OuterRef("pk")).order_by("-pk").values("pk")[:1])

    payouts = project.payouts.aggregate(newest=Max("pk"), cancelled=Count("cancelled_at"))
    revisions = revisions_of(project)
    studies = revisions[Subject.STUDIES]
    members = project.members.order_by("pk").values_list(
        "pk", "origin", newest(Judgment.objects.all()), newest(LedgerEntry.objects.all())
    )
    return {
        pk: {
            "judgment": judgment,
            "entry": entry,
            "payouts": payouts,
            # A recalled unit earns without a judgment.
            "funding": revisions[Subject.FUNDING],
            # A participant's pay follows their study's reward, if that is in this currency.
            "studies": [studies, project.currency] if origin == Member.Origin.PROLIFIC else None,
        }
        for pk, origin, judgment, entry in members
    }


def _add_up(project: Project, members: list[int], versions: dict[int, Any]) -> list[Tally]:
    enter_work(project, members)
    # A version is read before what it stands for, so it is never ahead of the sums.
    entered = _versions(project)
    balances = balances_by_member(LedgerEntry.objects.filter(member__in=members))
    stints = defaultdict(list)
    for one in stints_of(project, members):
        sums = [one.units, one.seconds, str(one.pay), str(one.bonuses)]
        stints[one.member].append([one.batch, *sums, one.is_simulated, one.in_other_currency])
    return Tally.objects.bulk_create(
        (
            Tally(
                member_id=pk,
                version=versions[pk] | {"entry": entered[pk]["entry"]},
                balance=list(map(str, astuple(balances.get(pk, Balance())))),
                stints=stints[pk],
            )
            for pk in members
        ),
        update_conflicts=True,
        unique_fields=["member"],
        update_fields=["version", "balance", "stints"],
    )
