"""The annotation page of a submitted unit, on which its annotator changes their answers."""

import math
import re
from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation import world
from annotation.errors import ConflictError, InputError
from annotation.labels import CAPTIONS
from annotation.models import Assignment
from annotation.people.access import Access, Right, access_assignment, account_of
from annotation.serving import amending, leasing
from annotation.serving.evidence import Marks
from annotation.serving.served_unit import served_unit_of
from annotation.views.base import page
from annotation.views.desk import desk_context, posted_answers


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def amend(request: HttpRequest, public_id: UUID) -> HttpResponse:
    assignment = access_assignment(account_of(request), public_id)
    if request.method == "POST":
        return _save(request, assignment)
    if obstacle := amending.why_not_amendable(assignment):
        messages.error(request, obstacle)
        return _back_to_work(assignment)
    return _page(request, assignment)


@page(Right.BELONG)
def amend_last(request: HttpRequest, access: Access) -> HttpResponse:
    """For links, which then lead to whichever unit is their last by now."""
    latest = amending.latest_first(access.member.pk).first()
    if latest and latest.assignment:
        return redirect("amend", latest.assignment.public_id)
    messages.error(request, "You have submitted no unit, so there is nothing to amend.")
    return redirect("work", access.project.slug)


def offer_to_amend(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Answer a page that was still open when its unit was submitted from another."""
    answers, marks = posted_answers(request), _posted_marks(request)
    submitted = amending.submitted_in(assignment, assignment.judgment)
    if not submitted.differs_from(submitted.answers | answers, {**submitted.evidence, **marks}):
        messages.info(request, "You have already submitted that unit.")
    elif obstacle := amending.why_not_amendable(assignment):
        refusal = "You have already submitted that unit with other answers, and those stand."
        messages.error(request, f"{refusal} {obstacle}")
    else:
        alert = (
            "You have already submitted that unit with other answers. "
            "Save to put these in their place, or cancel to keep those."
        )
        return _page(request, assignment, answers, marks, alert=alert, status=409)
    return _back_to_work(assignment)


def _save(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    answers = posted_answers(request)
    try:
        amending.amend(assignment=assignment, answers=answers)
    except ConflictError as error:
        messages.error(request, f"Nothing was changed. {error}")
    except InputError:
        alert = "Each claim needs one of the answers that it offers."
        return _page(request, assignment, answers, alert=alert, status=400)
    else:
        messages.success(request, "Your answers are saved. Thank you.")
    return _back_to_work(assignment)


def _posted_marks(request: HttpRequest) -> Marks:
    return {
        name.removeprefix("evidence-"): [int(n) for n in numbers if re.fullmatch(r"\d{1,9}", n)]
        for name, numbers in request.POST.lists()
        if name.startswith("evidence-")
    }


def _held_beside(assignment: Assignment) -> Assignment | None:
    return assignment.member.assignments.filter(state=Assignment.State.HELD).first()


def _back_to_work(assignment: Assignment) -> HttpResponse:
    """It takes no unit, since they may have meant to stop."""
    held = _held_beside(assignment)
    return redirect(held) if held else redirect("work", assignment.member.project.slug)


def _page(
    request: HttpRequest,
    assignment: Assignment,
    changes: Mapping[str, str] | None = None,
    marks: Marks | None = None,
    *,
    alert: str = "",
    status: int = 200,
) -> HttpResponse:
    submitted = amending.submitted_in(assignment, assignment.judgment)
    answers = submitted.answers | dict(changes or {})
    if held := _held_beside(assignment):
        leasing.extend(assignment=held)
    context = desk_context(
        assignment.member.project,
        assignment.unit,
        served_unit_of(assignment),
        answers=answers,
        assignment=assignment,
    )
    captions = CAPTIONS | dict(context["choices"])
    time_left = amending.deadline_of(assignment.judgment) - world.now()
    context |= {
        "assignment": assignment,
        "held": held,
        "alert": alert,
        "minutes_left": math.ceil(time_left.total_seconds() / 60),
        "start": {
            "answers": answers,
            "evidence": {**submitted.evidence, **(marks or {})},
            "submitted": {key: captions[label] for key, label in submitted.answers.items()},
        },
    }
    return render(request, "annotation/amend.html", context, status=status)
