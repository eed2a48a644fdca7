"""The audiences side by side, as in the paper's Table 1."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from annotation.models import Audience
from annotation.people.access import Access, Right
from annotation.views.base import page, paged, show
from quality.scoring.group_work import names_in
from quality.stats.heat_map import HeatMap
from quality.stats.heat_map_layout import lay_out
from quality.stats.scales import SCALES

PAPERS_ORDER = [Audience.EXPERTS, Audience.CROWD, Audience.CHANNEL]


@page(Right.READ)
def report(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    reports = sorted(
        project.group_reports.all(), key=lambda of: PAPERS_ORDER.index(Audience(of.audience))
    )
    mapped = max(
        reports,
        key=lambda of: (of.audience == request.GET.get("audience"), of.figures["annotators"]),
        default=None,
    )
    is_counted = request.GET.get("work") == "counted"
    columns = [of.counted_figures if is_counted else of.figures for of in reports]
    alphas = [
        (of.audience, alpha)
        for of, figures in zip(reports, columns, strict=True)
        if (alpha := figures["alpha"]["value"]) is not None
    ]
    names = names_in(project, access.name_field) if mapped else {}
    kappas = mapped.kappas(names) if mapped else []
    return show(
        request,
        access,
        "quality/report.html",
        reports=reports,
        columns=columns,
        best=max(alphas, key=lambda named: named[1], default=None),
        is_counted=is_counted,
        mapped=mapped,
        layout=mapped and lay_out(HeatMap(**mapped.heat_map), names),
        alphas=_on_each_scale(columns),
        kappas=paged(request, kappas),
        is_weighted=any(row["weighted_kappa"] is not None for row in kappas),
    )


def _on_each_scale(columns: list[dict[str, Any]]) -> list[tuple[str, list[object]]]:
    """Each audience's alpha, for a task whose labels are numbers or in order."""
    if not all(figures.get("alphas") for figures in columns):
        return []
    return [(scale, [figures["alphas"][scale] for figures in columns]) for scale in SCALES]
