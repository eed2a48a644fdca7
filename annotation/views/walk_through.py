"""An admin's walk through a study, on the participants' own pages. It stores nothing."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.languages import ENGLISH, speaking
from annotation.models import Member, Study
from annotation.people.access import Access, Right
from annotation.prolific import endings, walk_through
from annotation.serving.reasons import WorkState, end_of_study
from annotation.serving.served_unit import sample_unit
from annotation.views.base import WITH_FORM, page
from annotation.views.desk import desk_context
from annotation.views.lobby import texts_for
from annotation.views.participants import welcome_context

CONSENT, START, DECLINED = "consent", "start", "declined"


@dataclass(frozen=True)
class Walk:
    step: str
    following: str
    units: int
    endings: list[str]


@page(Right.MANAGE, WITH_FORM)
def step(request: HttpRequest, access: Access, study_id: int) -> HttpResponse:
    """`?step=` is a unit's number, or a page's name. A participant's button leads to the next."""
    study = get_object_or_404(access.project.studies, pk=study_id)
    units = {str(number): unit for number, unit in enumerate(walk_through.units_of(study), 1)}
    last = endings.Outcome.COMPLETED if len(units) == study.units else endings.Outcome.NO_WORK
    way = [CONSENT, START, *units, last] if units else [CONSENT, last]
    others = [*walk_through.ENDINGS, DECLINED]
    here = request.GET.get("step", CONSENT)
    if here not in (*way, *others):
        return redirect(request.path)
    following = dict(pairwise(way)).get(here, CONSENT)
    if request.method == "POST":
        return redirect(f"{request.path}?step={following}")
    # Someone who declines sees no page of ours, so that step is the console's own.
    with speaking(ENGLISH if here == DECLINED else study.project.task.language):
        if here in units:
            unit = units[here]
            template, context = "unit", desk_context(study.project, unit, sample_unit(unit))
        else:
            template, context = _page_of(study, here)
        context |= {"study": study, "project": study.project}
        context["walk"] = Walk(here, following, len(units), others)
        return render(request, f"prolific/walk_through/{template}.html", context)


def _page_of(study: Study, step: str) -> tuple[str, dict[str, Any]]:
    if step == CONSENT:
        decline_url = study.no_consent_code and f"?step={DECLINED}"
        return "consent", welcome_context(study) | {"is_usable": True, "decline_url": decline_url}
    if step == START:
        participant = Member(project=study.project, consent_version=study.project.consent_version)
        return "start", texts_for(participant) | {
            "state": WorkState.WORK,
            "session": {"units_done": 0, "units": study.units},
        }
    if step == DECLINED:
        return "declined", {}
    session = walk_through.sample_session(study, step)
    code, reason = endings.code_of(session), end_of_study(session.outcome)
    return "ending", {"session": session, "code": code, "reason": reason}
