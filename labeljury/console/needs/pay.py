"""Pay that waits, and pay that is too low."""

from collections.abc import Iterator
from datetime import timedelta

from annotation import world
from annotation.models import Member
from annotation.wording import plural
from labeljury.console.needs.need import Need, Survey, Urgency
from labeljury.console.overview import Outlook
from quality.pay.payees import shared_payees
from quality.pay.unit_pay import waiting_units
from quality.pay.wages import Stint, summarise

# While work goes on, something is always owed. This long after a payout, it is time for the next.
PAY_EVERY = timedelta(days=7)


def late_units(survey: Survey) -> Iterator[Need]:
    if units := list(waiting_units(survey.project).values_list("pk", flat=True)):
        yield Need(
            kind="late_units",
            urgency=Urgency.WAITING,
            text=f"{plural(len(units), 'late submission is', 'late submissions are')} beyond a "
            "budget.",
            remedy="Decide on the pay",
            url=survey.url("pay"),
            subjects=units,
        )


def unpaid(survey: Survey) -> Iterator[Need]:
    payouts = list(survey.project.payouts.filter(cancelled_at=None).order_by("pk"))
    for payout in payouts:
        if payout.awaits_download:
            yield Need(
                kind="payout_not_sent",
                urgency=Urgency.WAITING,
                text=f"Nobody has downloaded the file of payout {payout.pk}, so its "
                f"{plural(payout.people, 'person is', 'people are')} not paid yet.",
                remedy="Open the payout",
                url=survey.url("payout", payout.pk),
                subjects=[payout.pk],
            )
    moments = [of.batch.opened_at for of in survey.batches if not of.batch.imported][:1]
    moments += [payout.created_at for payout in payouts]
    is_time = not moments or max(moments) + PAY_EVERY < world.now()
    if survey.owed and (is_time or survey.outlook != Outlook.UNDER_WAY):
        yield Need(
            kind="pay_owed",
            urgency=Urgency.WAITING,
            text=f"Annotators are owed {survey.money(survey.owed)}, which is in no payout yet.",
            remedy="Make a payout",
            url=survey.url("payouts"),
            subjects=[payouts[-1].pk if payouts else ""],
        )


def draft_bonuses(survey: Survey) -> Iterator[Need]:
    if draft := survey.project.bonus_rounds.filter(approved_at=None).first():
        yield Need(
            kind="bonus_draft",
            urgency=Urgency.ADVICE,
            text=f"A bonus round of {survey.money(draft.budget)} is still a draft, so nobody has "
            "its bonus yet.",
            remedy="Approve or discard it",
            url=survey.url("bonus-round", draft.pk),
            subjects=[draft.pk],
        )


def payees(survey: Survey) -> Iterator[Need]:
    groups = ("+".join(str(one.pk) for one in group) for group in shared_payees(survey.project))
    if shared := survey.not_dismissed("shared_payees", groups):
        yield Need(
            kind="shared_payees",
            urgency=Urgency.ADVICE,
            text=f"{plural(len(shared), 'PayPal address was', 'PayPal addresses were')} given by "
            "several accounts.",
            remedy="See them before you pay",
            url=survey.url("payouts"),
            subjects=shared,
            may_be_dismissed=True,
        )


def low_wages(survey: Survey) -> Iterator[Need]:
    """First the price is to be raised, and then the past is to be made up for."""
    if prices := list(_low_prices(survey)):
        yield from prices
        return
    real = [stint for stint in survey.tallies.stints if not stint.is_simulated]
    pay = summarise(survey.project, real)
    if pay.hourly_wage_with_bonuses is not None and pay.hourly_wage_with_bonuses < pay.floor:
        yield Need(
            kind="low_wage",
            urgency=Urgency.ADVICE,
            text=f"The median annotator has earned {survey.money(pay.hourly_wage_with_bonuses)} "
            f"an hour, bonuses included. That is under the floor of {survey.money(pay.floor)}.",
            remedy="Make it up with a bonus",
            url=survey.url("bonus-rounds"),
            subjects={stint.batch for stint in real if stint.batch},
            may_be_dismissed=True,
        )


def _low_prices(survey: Survey) -> Iterator[Need]:
    """By the wage that the work so far would have earned at the batch's present price."""
    # A participant's pay is their study's reward, whatever the price.
    paid_here = {one.pk for one in survey.members if one.origin == Member.Origin.ACCOUNT}
    for progress in survey.live_batches:
        batch = progress.batch
        at_this_price = [
            Stint(one.member, one.batch, one.units, one.seconds, pay=one.units * batch.price)
            for one in survey.tallies.stints
            if one.batch == batch.pk and one.member in paid_here
        ]
        pay = summarise(survey.project, at_this_price)
        if progress.free_slots and pay.hourly_wage is not None and pay.is_under_floor:
            yield Need(
                kind="low_price",
                urgency=Urgency.ADVICE,
                text=f"At {survey.money(batch.price)} a unit, the median annotator of “{batch}” "
                f"earns {survey.money(pay.hourly_wage)} an hour. That is under the floor of "
                f"{survey.money(pay.floor)}.",
                remedy="Raise the price",
                url=survey.url("batch", batch.pk),
                subjects=[f"{batch.pk} {batch.price}"],
                may_be_dismissed=True,
            )


DEBTS = (late_units, unpaid)
FINDERS = (*DEBTS, low_wages, draft_bonuses, payees)
