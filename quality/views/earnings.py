"""What a member has earned, as they see it: no score, no level, and no sign of a test."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy

from annotation.models import Member
from annotation.people.access import Access, Right
from annotation.prolific.endings import current_session
from annotation.views.base import WITH_FORM, page, paged, posted, refusals_on, show
from annotation.views.stale import EditForm
from quality.pay import ledger, payees, payouts, unit_pay


class PayeeForm(EditForm):
    address = forms.CharField(
        label=gettext_lazy("Your PayPal address"),
        required=False,
        widget=forms.TextInput({"inputmode": "email", "autocomplete": "email"}),
        help_text=gettext_lazy("Only if this project pays by PayPal. Its admins see the address."),
    )


def statement(request: HttpRequest, member: Member) -> dict[str, Any]:
    entries = ledger.entries_of(member.project, member)
    rows = paged(request, unit_pay.units_of(member))
    return {
        "member": member,
        "session": current_session(member),
        "balance": ledger.balance_of(entries),
        "extras": entries.filter(assignment=None).order_by("-pk"),
        "payouts": payouts.received_by(member),
        "paypal": payees.paypal_of(member),
        "rows": rows,
        "units": [(unit, unit_pay.Outcome(unit.outcome).label) for unit in rows],
    }


@page(Right.COLLECT, WITH_FORM)
def earnings(request: HttpRequest, access: Access) -> HttpResponse:
    context = statement(request, access.member)
    form = PayeeForm(posted(request), stored={"address": context["paypal"]})
    if form.is_valid():
        with refusals_on(form):
            payees.set_paypal(member=access.member, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return redirect(request.path)
    return show(request, access, "pay/earnings.html", form=form, **context)
