from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.currencies import exactly
from annotation.models import Batch
from annotation.people.access import Access, Right
from annotation.serving.feedback import inbox_of
from annotation.serving.pace import paused_members
from annotation.serving.quiz import given_repeats
from annotation.views.base import page, show
from labeljury.console import charts
from labeljury.console.overview import Overview, first_steps, overview_of
from labeljury.console.status import status_of
from labeljury.refresh.summary import stored_summary
from quality.channel.membership import waiting_suspensions
from quality.models import Score
from quality.pay.payees import shared_payees
from quality.pay.unit_pay import waiting_units

MOST_MISSED_SHOWN = 25


@page(Right.VISIT)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    """Those who only annotate go on to their work."""
    if Right.READ not in access.rights:
        return redirect("work", access.project.slug)
    overview = overview_of(access.project)
    for_admins = _for_admins(access, overview) if access.manages else {}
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
        "label_shares": charts.label_shares(summary["labels"]),
        "labelled": sum(summary["labels"].values()),
        "timeline": timeline and charts.timeline_chart(timeline),
        "period": timeline and timeline["step"],
        "agreement": charts.histogram(dict(summary["agreement_bands"]), series="pairs"),
    }


def _for_admins(access: Access, overview: Overview) -> dict[str, Any]:
    project = access.project
    steps = first_steps(project, overview)
    suspects = Score.objects.filter(member__project=project, suspected=True, member__vouched_for=[])
    money = [
        ("counted", "Earned by annotators", exactly(overview.spent, project.currency)),
        ("uncounted", "Needed to finish", exactly(overview.still_to_spend, project.currency)),
    ]
    return {
        "steps": steps if any(not step.is_done and not step.is_optional for step in steps) else [],
        "money": charts.shares(money),
        "suspensions": waiting_suspensions(project).count(),
        "paused": len(paused_members(project)),
        "suspects": suspects.values("member").distinct().count(),
        "shared_payees": len(shared_payees(project)),
        "quiz_repeats": given_repeats(project.batches.filter(state__in=Batch.LIVE)),
        "unanswered": inbox_of(project).filter(resolved_at=None).count(),
        "late_units": waiting_units(project).count(),
        "status": status_of(project),
    }


@page(Right.READ)
def hard_cases(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    missed = project.missed_tests.select_related("test__speech").defer("test__speech__text")
    summary = stored_summary(project)
    return show(
        request,
        access,
        "labeljury/hard_cases.html",
        missed=list(missed.order_by("-jurors_failed", "-failed", "pk")[:MOST_MISSED_SHOWN]),
        disputed=summary["disputed"] if summary else [],
    )
