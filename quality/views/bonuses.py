"""Bonus rounds: drafted, previewed, adjusted and approved."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.currencies import exactly
from annotation.errors import ConflictError, InputError
from annotation.people.access import Access, Right
from annotation.views.base import WITH_FORM, cleaned, page, paged, posted, refusals_on, show
from annotation.views.feedback import text_field
from annotation.views.stale import EditForm, refuse_stale
from quality.models import BonusRound, BonusShare
from quality.pay import bonuses
from quality.pay.platforms import paid_in_other_currency


class RoundForm(forms.Form):
    budget = forms.DecimalField(min_value=0)
    note = text_field(
        "Note", rows=2, required=False, help_text="Annotators read it beside their bonus."
    )


class SharesForm(EditForm):
    """One form for a page of shares and for approval, so that no typed amount is left behind."""

    def __init__(self, shares: Iterable[BonusShare], currency: str, data: Any) -> None:
        fixed = {
            share.member: exactly(share.amount, currency) if share.is_fixed else None
            for share in shares
        }
        super().__init__(data, stored={one.pseudonym: amount for one, amount in fixed.items()})
        for member in fixed:
            label = f"Bonus for {member}"
            self.fields[member.pseudonym] = forms.DecimalField(
                label=label,
                required=False,
                min_value=0,
                widget=forms.NumberInput({"aria-label": label}),
            )


class ApprovalForm(forms.Form):
    version = forms.IntegerField()


@page(Right.MANAGE, WITH_FORM)
def round_list(request: HttpRequest, access: Access) -> HttpResponse:
    project, form = access.project, RoundForm(posted(request))
    budget = form.fields["budget"]
    budget.help_text = f"In {project.currency}. It is apart from the batches' budgets."
    if form.is_valid():
        with refusals_on(form):
            draft = bonuses.draft_round(project=project, actor=access.account, **form.cleaned_data)
            return redirect("bonus-round", project.slug, draft.pk)
    return show(
        request,
        access,
        "pay/bonus_rounds.html",
        form=form,
        draft=project.bonus_rounds.filter(approved_at=None).first(),
        rows=paged(request, bonuses.rounds_of(project)),
    )


@page(Right.MANAGE, WITH_FORM)
def bonus_round(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    found = _round(access, round_id)
    rows = paged(request, found.ranked_shares())
    form = SharesForm(rows, access.project.currency, posted(request))
    if form.is_valid():
        with refusals_on(form):
            if changes := form.changes():
                _adjust(request, access, found, changes)
            elif "approve" in request.POST:
                _approve(request, access, found)
            query = urlencode({"page": request.POST.get("page", rows.number)})
            return redirect(f"{request.path}?{query}")
    return show(
        request,
        access,
        "pay/bonus_round.html",
        round=found,
        rows=rows,
        form=form,
        shares=[(share, form[share.member.pseudonym]) for share in rows],
        unpayable="" if found.approved_at else bonuses.why_unpayable(found),
        left_out=len(paid_in_other_currency(access.project, access.project.currency)),
    )


def _adjust(
    request: HttpRequest, access: Access, draft: BonusRound, amounts: dict[str, Decimal | None]
) -> None:
    bonuses.adjust(bonus_round=draft, amounts=amounts, actor=access.account)
    if "approve" in request.POST:
        messages.warning(
            request,
            "Not approved yet. The amounts that you typed are saved, and the other shares have "
            "changed with them. Look at them, and then approve.",
        )
    else:
        messages.success(request, "Saved. The shares that you have not fixed split the rest.")


def _approve(request: HttpRequest, access: Access, draft: BonusRound) -> None:
    shown = cleaned(ApprovalForm(request.POST))
    try:
        is_new = bonuses.approve(bonus_round=draft, actor=access.account, **shown)
    except ConflictError as error:
        # Not on the form, which would go on showing the amounts that are out of date.
        messages.error(request, str(error))
        return
    messages.success(
        request,
        "Approved. The bonuses are in the ledger, and go out with the next payout."
        if is_new
        else "This round was already approved. Nobody is paid twice.",
    )


@page(Right.MANAGE, ("POST",))
def discard(request: HttpRequest, access: Access, round_id: int) -> HttpResponse:
    """Not a `button`: the page that it came from is gone."""
    draft = _round(access, round_id)
    try:
        refuse_stale(request, "The draft's version", draft.version)
        bonuses.discard(bonus_round=draft, actor=access.account)
        messages.success(request, "Discarded. Its work can be rewarded by the next round.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("bonus-rounds", access.project.slug)


def _round(access: Access, round_id: int) -> BonusRound:
    return get_object_or_404(bonuses.rounds_of(access.project), pk=round_id)
