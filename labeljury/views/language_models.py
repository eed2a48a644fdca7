"""May a model replace the people? And the pairs on which they differ, for adjudication."""

from collections.abc import Iterable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from aggregation.adjudication import referrals
from annotation.people.access import Access, Right
from annotation.views.base import page, paged, show
from annotation.wording import plural
from labeljury.console.model_standings import (
    advice_taken,
    differences_on,
    figures_of,
    open_differences,
    standings_in,
)
from labeljury.refresh.stages.models import Models
from labeljury.refresh.state import State

POST = ("POST",)


@page(Right.READ)
def models(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    figures = figures_of(project)
    standings = standings_in(project, figures)
    rows = paged(request, open_differences(project, figures))
    differences = differences_on(project, list(rows))
    return show(
        request,
        access,
        "labeljury/models.html",
        standings=standings,
        passing=[standing for standing in standings if standing.on_counted.passes],
        some_are_uncounted=any(of.on_all != of.on_counted for of in standings),
        is_behind=Models().is_stale(State(project)),
        advice=advice_taken(project),
        differing=figures["differing"],
        rows=rows,
        differences=differences,
        unsent=[of.pair.pk for of in differences if not of.is_referred],
    )


@page(Right.MANAGE, POST)
def refer(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = _ticked(request, open_differences(access.project, figures_of(access.project)))
    if sent := referrals.refer(project=access.project, pair_ids=chosen, actor=access.account):
        messages.success(request, f"Sent {plural(sent, 'pair')} to the front of the queue.")
    elif request.POST.getlist("pair"):
        messages.info(request, "Those pairs have already been sent or decided.")
    else:
        messages.error(request, "Tick the pairs to send first.")
    return _back(request, access)


@page(Right.MANAGE, POST)
def recall(request: HttpRequest, access: Access) -> HttpResponse:
    chosen = _ticked(request, access.project.referrals.values_list("pair", flat=True))
    if referrals.recall(project=access.project, pair_ids=chosen, actor=access.account):
        messages.success(request, "Taken back. It stays in the queue if its votes are in doubt.")
    else:
        messages.info(request, "That pair has already been taken back.")
    return _back(request, access)


def _ticked(request: HttpRequest, among: Iterable[int]) -> list[int]:
    ticked = set(request.POST.getlist("pair"))
    return [pk for pk in among if str(pk) in ticked]


def _back(request: HttpRequest, access: Access) -> HttpResponse:
    number = request.POST.get("page", "")
    query = {"page": number} if number.isdigit() else None
    return redirect(reverse("models", args=[access.project.slug], query=query))
