"""The admin's pages for pay: the whole project's, one member's, and payouts."""

from collections import defaultdict
from uuid import UUID

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from annotation.errors import InputError
from annotation.people.access import Access, Right, access_member
from annotation.views.base import button, cleaned, page, paged, search, show
from annotation.views.feedback import text_field
from quality.models import Payout
from quality.pay import ledger, payout_files, payouts, unit_pay, wages
from quality.pay.payees import shared_payees, shared_payees_of
from quality.pay.tallies import tallies_of
from quality.views.earnings import statement

WAITING_SHOWN = 10


class CorrectionForm(forms.Form):
    amount = forms.DecimalField(decimal_places=2, help_text="Below 0 to take some back.")
    reason = text_field("Reason for the correction", rows=2, help_text="The annotator reads it.")


class PayoutForm(forms.Form):
    format = forms.ChoiceField(choices=Payout.Format.choices)
    study = forms.IntegerField(required=False)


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
        owed=payouts.total_owed(project, balances),
        payees=shared_payees(project),
        waiting=waiting[:WAITING_SHOWN],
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
    context = statement(request, member)
    return show(
        request,
        access,
        "pay/member_pay.html",
        form=CorrectionForm(),
        payees=shared_payees_of(member),
        open_outcomes={*unit_pay.WITHHOLDABLE, *unit_pay.GRANTABLE},
        **context,
    )


@button(Right.MANAGE)
def decide(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    decision = request.POST.get("decision", "")
    if decision not in ("withhold", "withhold-all", "grant"):
        raise InputError("Choose whether to withhold pay or to grant it.")
    if decision == "withhold-all":
        units = unit_pay.unpaid_units(member)
    else:
        units = [_unit_id(unit) for unit in request.POST.getlist("unit")]
    act = unit_pay.grant if decision == "grant" else unit_pay.withhold
    reason = request.POST.get("reason", "")
    total = act(member=member, units=units, reason=reason, actor=access.account)
    done = "granted to" if decision == "grant" else "withheld from"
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


@page(Right.MANAGE)
def payout_list(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    balances = tallies_of(project).balances
    return show(
        request,
        access,
        "pay/payouts.html",
        payees=shared_payees(project),
        dues=payouts.dues(project, balances),
        owed=payouts.total_owed(project, balances),
        rows=paged(request, project.payouts.select_related("study", "author").order_by("-pk")),
    )


@button(Right.MANAGE)
def make_payout(request: HttpRequest, access: Access) -> str:
    asked = cleaned(PayoutForm(request.POST))
    payout = payouts.make_payout(project=access.project, actor=access.account, **asked)
    return f"Payout {payout.pk} is made, of {payout.total} {payout.currency}. Download its file."


@page(Right.MANAGE)
def payout_file(request: HttpRequest, access: Access, payout_id: int) -> FileResponse:
    file, name = payout_files.file_of(get_object_or_404(access.project.payouts, pk=payout_id))
    return FileResponse(file, as_attachment=True, filename=name)
