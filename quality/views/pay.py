"""The admin's pages for pay: the whole project's, and one member's."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse

from annotation.currencies import exactly
from annotation.errors import InputError
from annotation.models import Assignment, Member
from annotation.people.access import Access, Right, access_member
from annotation.views.base import button, cleaned, page, paged, search, show
from annotation.views.feedback import text_field
from annotation.views.stale import EditForm
from annotation.wording import plural
from quality.pay import ledger, unit_pay, wages
from quality.pay.dues import total_owed
from quality.pay.payees import shared_payees, shared_payees_of
from quality.pay.tallies import tallies_of
from quality.views.earnings import statement

WAITING_SHOWN = 10
DECISIONS = {
    "grant": "Do you still want to pay {member} for these units?",
    "withhold": "Do you still want to withhold these units from {member}?",
    "withhold-all": "Do you still want to withhold all unpaid units from {member}?",
}


class DecisionForm(EditForm):
    """The member's page lays it out by hand, around the table of units."""

    decision = forms.Field(widget=forms.HiddenInput)
    unit = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    reason = text_field("Reason for the decision", rows=2, required=False)

    def __init__(self, member: Member, data: Any) -> None:
        decision = data.get("decision")
        if decision not in DECISIONS:
            raise InputError("Choose whether to withhold pay or to grant it.")
        if decision == "withhold-all":
            unpaid = unit_pay.unpaid_of(member)
            self.units, stored = unpaid.units, _unpaid_in_words(unpaid, member.project.currency)
        else:
            self.units = [_unit_id(unit) for unit in data.getlist("unit")]
            stored = _outcomes(unit_pay.units_of(member).filter(public_id__in=self.units))
        super().__init__(data, stored=stored)
        self.heading = DECISIONS[decision].format(member=member)


def _outcomes(units: Iterable[Assignment]) -> dict[str, str]:
    labels = {one: unit_pay.Outcome(one.outcome).label for one in units}  # type: ignore[attr-defined]
    return {
        f"Unit {one.public_id.hex[:8]}, on {one.unit.speech}": str(label)
        for one, label in labels.items()
    }


def _unpaid_in_words(unpaid: unit_pay.Unpaid, currency: str) -> dict[str, str]:
    units = plural(len(unpaid.units), "unit")
    return {
        "Unpaid work": f"{exactly(unpaid.total, currency)} for {units} (list {unpaid.version[:8]})"
    }


class CorrectionForm(forms.Form):
    amount = forms.DecimalField(help_text="Below 0 to take some back.")
    reason = text_field("Reason for the correction", rows=2, help_text="The annotator reads it.")


@page(Right.MANAGE)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    tallies = tallies_of(project)
    balances, stints = tallies.balances, tallies.stints
    of_member = defaultdict(list)
    for stint in stints:
        of_member[stint.member].append(stint)
    members = project.members.filter(name__icontains=search(request))
    paid = [member for member in members if member.pk in of_member]
    rows = paged(request, sorted(paid, key=lambda one: (-balances[one.pk].owed, one.name)))
    waiting = unit_pay.waiting_units(project)
    return show(
        request,
        access,
        "pay/overview.html",
        summary=wages.summarise(project, stints),
        owed=total_owed(project, balances),
        payees=shared_payees(project),
        waiting=[(unit, _outcomes([unit])) for unit in waiting[:WAITING_SHOWN]],
        waiting_count=waiting.count(),
        batches=wages.by_batch(project, stints),
        rows=rows,
        people=[
            (one, balances[one.pk], wages.summarise(project, of_member[one.pk])) for one in rows
        ],
    )


@page(Right.MANAGE)
def member_pay(request: HttpRequest, access: Access, pseudonym: str) -> HttpResponse:
    member = access_member(access, pseudonym)
    context, unpaid = statement(request, member), unit_pay.unpaid_of(member)
    return show(
        request,
        access,
        "pay/member_pay.html",
        form=CorrectionForm(),
        payees=shared_payees_of(member),
        unpaid=unpaid,
        shown=_outcomes(context["rows"]) | _unpaid_in_words(unpaid, access.project.currency),
        open_outcomes={*unit_pay.WITHHOLDABLE, *unit_pay.GRANTABLE},
        **context,
    )


@button(Right.MANAGE)
def decide(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    form = DecisionForm(member, request.POST)
    asked = cleaned(form)
    grants = asked["decision"] == "grant"
    act = unit_pay.grant if grants else unit_pay.withhold
    total = act(member=member, units=form.units, reason=asked["reason"], actor=access.account)
    done = "granted to" if grants else "withheld from"
    return f"{total} {access.project.currency} is {done} {member}."


def _unit_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise InputError("That is not a unit. Reload the page, and choose again.") from None


@button(Right.MANAGE)
def correct(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    entry = ledger.correct(
        member=member, actor=access.account, **cleaned(CorrectionForm(request.POST))
    )
    return f"A correction of {entry.amount:+} is in the ledger."
