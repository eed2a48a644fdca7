"""The annotation page of a submitted unit, on which its annotator changes their answers."""

import math
import re
from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation import world
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, SupersededJudgment
from annotation.people.access import Access, Right, access_assignment, account_of
from annotation.serving import amending, leasing
from annotation.serving.evidence import Marks
from annotation.serving.served_unit import served_unit_of
from annotation.views.base import page
from annotation.views.desk import desk_context, posted_answers
from annotation.views.desk_words import minutes_to_amend, words_for_amending, words_for_answering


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
    messages.error(request, _("You have submitted no unit, so there is nothing to amend."))
    return redirect("work", access.project.slug)


def offer_to_amend(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    """Answer a page that was still open when its unit was submitted from another."""
    answers, marks = posted_answers(request), _posted_marks(request)
    submitted = amending.submitted_in(assignment, assignment.judgment)
    if not submitted.differs_from(submitted.answers | answers, {**submitted.evidence, **marks}):
        messages.info(request, _("You have already submitted that unit."))
    elif obstacle := amending.why_not_amendable(assignment):
        refusal = _("You have already submitted that unit with other answers, and those stand.")
        messages.error(request, f"{refusal} {obstacle}")
    else:
        alert = _(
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
        refusal = _("Nothing was changed.")
        messages.error(request, f"{refusal} {error}")
    except InputError:
        alert = _("Each item needs one of the answers that it offers.")
        return _page(request, assignment, answers, alert=alert, status=400)
    else:
        # The page's script has sent the answers already, so the call above may be a repeat.
        if SupersededJudgment.objects.filter(judgment__assignment=assignment).exists():
            messages.success(request, _("Your answers are saved. Thank you."))
        else:
            messages.info(request, _("You changed nothing, so your answers stand as they were."))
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
    task = assignment.member.project.task
    captions = task.captions | {choice.key: choice.caption for choice in context["choices"]}
    seconds_left = (amending.deadline_of(assignment.judgment) - world.now()).total_seconds()
    minutes_left = math.ceil(seconds_left / 60)
    context |= {
        "assignment": assignment,
        "held": held,
        "alert": alert,
        "time_left": minutes_to_amend(minutes_left) % {"count": minutes_left},
        "words": words_for_answering(task) | words_for_amending(captions),
        "start": {
            "withoutEvidence": task.absent_key,
            "secondsLeft": seconds_left,
            "answers": answers,
            "evidence": {**submitted.evidence, **(marks or {})},
            "submitted": submitted.answers,
        },
    }
    return render(request, "annotation/amend.html", context, status=status)
