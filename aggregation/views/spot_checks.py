"""Drawing a spot check's sample, answering it blind, and reading the estimate."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from aggregation.adjudication import spot_checks
from aggregation.adjudication.accuracy import accuracy_captions
from aggregation.models import SampledPair
from aggregation.views.reading import LabelForm, reading
from annotation.errors import ConflictError
from annotation.people.access import Access, Right
from annotation.views.base import WITH_FORM, button, cleaned, page, paged, posted, show
from annotation.wording import plural


class DrawForm(forms.Form):
    size = forms.IntegerField(
        label="Pairs in the sample",
        initial=spot_checks.USUAL_SIZE,
        min_value=1,
        max_value=spot_checks.LARGEST_SIZE,
        help_text="Near 90% accuracy, 100 pairs give about ±6 points, and 400 about ±3.",
    )


@page(Right.RULE)
def spot_check_list(request: HttpRequest, access: Access) -> HttpResponse:
    rows = paged(request, access.project.spot_checks.order_by("-pk"))
    return show(
        request,
        access,
        "aggregation/spot_checks.html",
        rows=rows,
        results=[spot_checks.result_of(spot_check) for spot_check in rows],
        measures=accuracy_captions(access.project.task),
        waiting=spot_checks.awaiting_spot_check(access.project).count(),
        form=DrawForm(),
    )


@button(Right.MANAGE)
def draw(request: HttpRequest, access: Access) -> str:
    size = cleaned(DrawForm(request.POST))["size"]
    spot_checks.draw_spot_check(project=access.project, size=size, actor=access.account)
    return f"Drew {plural(size, 'pair')}. Experts find them on this page."


@button(Right.MANAGE)
def end(request: HttpRequest, access: Access, spot_check_id: int) -> str:
    spot_check = get_object_or_404(access.project.spot_checks, pk=spot_check_id)
    spot_checks.end_spot_check(spot_check=spot_check, actor=access.account)
    return "The spot check has ended."


@page(Right.RULE, ("POST",))
def take_next(request: HttpRequest, access: Access) -> HttpResponse:
    return _to_next(request, access)


@page(Right.RULE, WITH_FORM)
def sampled_pair(request: HttpRequest, access: Access, sampled_id: int) -> HttpResponse:
    project = access.project
    sampled = get_object_or_404(SampledPair, spot_check__project=project, pk=sampled_id)
    form = LabelForm(project, posted(request))
    if form.is_valid():
        try:
            answer = form.cleaned_data["label"]
            spot_checks.answer_sampled(sampled=sampled, answer=answer, author=access.account)
        except ConflictError as error:
            messages.warning(request, str(error))
        return _to_next(request, access)
    return show(
        request,
        access,
        "aggregation/sampled_pair.html",
        form=form,
        waiting=spot_checks.awaiting_spot_check(project).count(),
        **reading(project, sampled.pair),
    )


def _to_next(request: HttpRequest, access: Access) -> HttpResponse:
    if sampled := spot_checks.next_sampled(project=access.project, account=access.account):
        return redirect("sampled-pair", access.project.slug, sampled.pk)
    if spot_checks.awaiting_spot_check(access.project).exists():
        messages.info(request, "Other experts have the last pairs open.")
    return redirect("spot-checks", access.project.slug)
