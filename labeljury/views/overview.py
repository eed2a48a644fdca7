from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.currencies import exactly
from annotation.people.access import Access, Right
from annotation.views.base import button, page, show
from labeljury.console import charts
from labeljury.console.needs import listing
from labeljury.console.needs.need import Survey
from labeljury.console.overview import Overview, first_steps
from labeljury.refresh.summary import stored_summary
from quality.pay.money import ZERO

MOST_MISSED_SHOWN = 25


@page(Right.VISIT)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    """Those who only annotate go on to their work."""
    if Right.READ not in access.rights:
        return redirect("work", access.project.slug)
    overview = Survey(access.project)
    for_admins = _for_admins(overview) if access.manages else {}
    return show(
        request,
        access,
        "labeljury/overview.html",
        overview=overview,
        **_charts(overview),
        **for_admins,
    )


def _charts(overview: Overview) -> dict[str, Any]:
    summary = overview.summary
    if summary is None:
        return {}
    timeline = summary["timeline"]
    return {
        "label_shares": charts.label_shares(overview.project.task, summary["labels"]),
        "labelled": sum(summary["labels"].values()),
        "timeline": timeline and charts.timeline_chart(timeline),
        "period": timeline and timeline["step"],
        "agreement": charts.histogram(dict(summary["agreement_bands"]), series="pairs"),
    }


def _for_admins(survey: Survey) -> dict[str, Any]:
    steps, currency = first_steps(survey), survey.project.currency
    money = [
        ("counted", "Spent", max(survey.pay.spent, ZERO)),
        ("simulated", "Simulated", max(survey.pay.simulated_pay, ZERO)),
        ("uncounted", "Needed to finish", exactly(survey.still_to_spend, currency)),
    ]
    return {
        "needs": listing.needs_of(survey),
        "steps": steps if any(not step.is_done and not step.is_optional for step in steps) else [],
        "money": charts.shares(money),
    }


@button(Right.MANAGE)
def dismiss(request: HttpRequest, access: Access) -> str:
    need_id = request.POST.get("need", "")
    listing.dismiss(project=access.project, need_id=need_id, actor=access.account)
    return "That line is dismissed. It comes back if it has something new to say."


@page(Right.READ)
def hard_cases(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    missed = project.missed_tests.select_related("test__speech").defer(
        "test__speech__text", "test__speech__cues"
    )
    summary = stored_summary(project)
    return show(
        request,
        access,
        "labeljury/hard_cases.html",
        missed=list(missed.order_by("-jurors_failed", "-failed", "pk")[:MOST_MISSED_SHOWN]),
        disputed=summary["disputed"] if summary else [],
    )
