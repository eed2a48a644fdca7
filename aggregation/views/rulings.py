"""The experts' queue, and the page on which they rule."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from aggregation.adjudication import rulings, turns
from aggregation.adjudication.cases import Case, cases_of, open_pairs
from aggregation.adjudication.queue import backlog_of, next_doubtful, queue_of
from aggregation.adjudication.spot_checks import awaiting_spot_check
from aggregation.views.reading import LabelForm, reading
from annotation.errors import ConflictError
from annotation.people.access import Access, Right
from annotation.views.base import WITH_FORM, page, paged, posted, refusals_on, show
from annotation.views.stale import EditForm, refuse_stale

POST = ("POST",)


class RulingForm(LabelForm, EditForm):
    is_one_decision = True

    reason = forms.CharField(
        required=False, max_length=rulings.REASON_CHARACTERS, widget=forms.Textarea({"rows": 2})
    )
    as_test = forms.BooleanField(
        label="Use as a test",
        required=False,
        help_text="Only if careful readers would agree. Annotators may be shown your reason.",
    )

    def __init__(self, access: Access, case: Case, data: Any) -> None:
        super().__init__(access.project, data, stored=_ruling_in(case, access))


def _ruling_in(case: Case, access: Access) -> dict[str, Any]:
    if (ruling := getattr(case.pair, "ruling", None)) is None:
        return {"label": "", "reason": "", "as_test": False, "Ruled by": ""}
    ruler = "you" if ruling.author_id == access.account.pk else case.ruler or "another expert"
    return {
        "label": ruling.label,
        "reason": ruling.reason,
        "as_test": case.is_test,
        "Ruled by": ruler,
    }


@page(Right.RULE)
def queue(request: HttpRequest, access: Access) -> HttpResponse:
    rows = paged(request, queue_of(access.project).values_list("pair", flat=True))
    pairs = open_pairs(access, access.project.doubtful_pairs.filter(pair__in=list(rows)))
    return show(
        request,
        access,
        "aggregation/queue.html",
        rows=rows,
        cases=cases_of(list(pairs.order_by("doubt__rank", "pk")), access),
        backlog=backlog_of(access.project),
    )


@page(Right.RULE)
def ruling_list(request: HttpRequest, access: Access) -> HttpResponse:
    ruled = open_pairs(access, access.project.rulings.all())
    rows = paged(request, ruled.order_by("-ruling__ruled_at", "pk"))
    cases = cases_of(list(rows), access)
    held = access.project.rulings.filter(
        pair__in=awaiting_spot_check(access.project).values("pair")
    )
    return show(
        request, access, "aggregation/rulings.html", rows=rows, cases=cases, held=held.count()
    )


@page(Right.RULE, POST)
def take_next(request: HttpRequest, access: Access) -> HttpResponse:
    return _to_next(request, access)


@page(Right.RULE, WITH_FORM)
def case(request: HttpRequest, access: Access, pair_id: int) -> HttpResponse:
    pair = get_object_or_404(open_pairs(access), pk=pair_id)
    [case] = cases_of([pair], access)
    form, is_ruled = RulingForm(access, case, posted(request)), hasattr(pair, "ruling")
    if form.is_valid():
        with refusals_on(form):
            ruling = rulings.rule(
                pair=pair, author=access.account, replace=is_ruled, **form.cleaned_data
            )
            messages.success(request, f"Ruled: {case.task.captions[ruling.label]}.")
            if form.cleaned_data["reason"] and not ruling.reason:
                messages.warning(
                    request,
                    "The reason was written for the old ruling, so it was removed: "
                    f"“{form.cleaned_data['reason']}” Open the ruling to give a new one.",
                )
            return (
                redirect("rulings", access.project.slug) if is_ruled else _to_next(request, access)
            )
    context = reading(access.project, pair)
    return show(request, access, "aggregation/case.html", case=case, form=form, **context)


@page(Right.RULE, POST)
def skip(request: HttpRequest, access: Access, pair_id: int) -> HttpResponse:
    turns.skip(pair=get_object_or_404(open_pairs(access), pk=pair_id), account=access.account)
    return _to_next(request, access)


@page(Right.RULE, POST)
def withdraw(request: HttpRequest, access: Access, pair_id: int) -> HttpResponse:
    pair = get_object_or_404(open_pairs(access), pk=pair_id, ruling__isnull=False)
    try:
        refuse_stale(request, "The ruling", pair.ruling.in_words)
    except ConflictError as error:
        messages.error(request, str(error))
        return redirect("case", access.project.slug, pair.pk)
    rulings.withdraw(ruling=pair.ruling, actor=access.account)
    messages.success(request, "Withdrawn. The votes decide this pair again.")
    return redirect("rulings", access.project.slug)


def _to_next(request: HttpRequest, access: Access) -> HttpResponse:
    if doubtful := next_doubtful(project=access.project, account=access.account):
        return redirect("case", access.project.slug, doubtful.pk)
    if queue_of(access.project).exists():
        messages.info(request, "You have skipped the rest, or other experts have them open.")
    return redirect("adjudication", access.project.slug)
