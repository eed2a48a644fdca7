"""The annotation page and what follows it. Only autosave and shortcuts need JavaScript."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.db.prepared import prepared
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, Judgment, Scheme, Unit
from annotation.models.work import ACTIVITY_FIELDS
from annotation.people.access import access_assignment, account_of
from annotation.people.public_links import audio_path
from annotation.sentences.paragraphs import paragraphs
from annotation.serving import amending, feedback, judging, leasing, notices, quiz, skips
from annotation.serving.choices import choices_of
from annotation.serving.served_unit import AnswersError, served_unit_of
from annotation.task.translating import has_papers_words
from annotation.views.amend import offer_to_amend
from annotation.views.desk import desk_context, posted_answers
from annotation.views.desk_words import still_unanswered, words_for_answering
from annotation.views.lobby import to_next_unit
from annotation.views.repeats import idempotent


@idempotent
@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def annotate(request: HttpRequest, public_id: UUID) -> HttpResponse:
    assignment = access_assignment(account_of(request), public_id)
    # A page that has learnt of its unit's end sends what it had, which is no submission.
    if "is_overtaken" in request.POST:
        if assignment.state == Assignment.State.SUBMITTED:
            return offer_to_amend(request, assignment)
    elif request.method == "POST":
        return _submit(request, assignment)
    if assignment.is_finished:
        if assignment.state == Assignment.State.SUBMITTED:
            messages.info(request, _("You have already submitted that unit."))
        else:
            messages.info(request, _("You have already skipped that unit."))
        return redirect("work", assignment.member.project.slug)
    if assignment.unit.is_withdrawn:
        return _leave_withdrawn(request, assignment)
    if assignment.member.has_used_up_units:
        return redirect("work", assignment.member.project.slug)
    return _page(request, assignment, assignment.draft)


@login_required
@require_POST
def skip(request: HttpRequest, public_id: UUID) -> HttpResponse:
    assignment = access_assignment(account_of(request), public_id)
    try:
        judging.skip(
            assignment=assignment,
            whole_speech="whole_speech" in request.POST,
            problem=request.POST.get("problem", ""),
        )
    except InputError as error:
        messages.error(request, str(error))
    else:
        if assignment.unit.is_withdrawn:
            return _leave_withdrawn(request, assignment)
        messages.success(request, _("Skipped. You will not get that unit again."))
    return to_next_unit(request, assignment.member)


@login_required
@never_cache
@require_safe
def corrections(request: HttpRequest, public_id: UUID) -> HttpResponse:
    assignment = access_assignment(account_of(request), public_id)
    found = quiz.corrections_of(assignment)
    if found is None:
        raise Http404
    unit, project = assignment.unit, assignment.member.project
    task, by_sentence = project.task, unit.batch.scheme == Scheme.SENTENCE
    choices = choices_of(task, task.offered(unit.batch.labels), by_sentence=by_sentence)
    captions = task.captions | {choice.key: choice.caption for choice in choices}
    wrong_first = sorted(found, key=lambda correction: correction.is_right)
    context = {
        "project": project,
        "has_papers_words": has_papers_words(task),
        "corrections": [(one, captions[one.given], captions[one.answer]) for one in wrong_first],
        "right": sum(correction.is_right for correction in found),
        "record": quiz.record_of(assignment.member),
        "speech_context": unit.speech.context,
        "paragraphs": [] if by_sentence else paragraphs(unit.speech.text),
        "audio_url": None if by_sentence else audio_path(project.slug, unit.speech),
    }
    return render(request, "annotation/corrections.html", context)


def _submit(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    answers = posted_answers(request)
    try:
        judging.submit(
            assignment=assignment, answers=answers, address=request.META.get("REMOTE_ADDR")
        )
    except judging.AlreadySubmittedError:
        return offer_to_amend(request, assignment)
    except AnswersError as error:
        if assignment.unit.is_withdrawn:
            return _leave_withdrawn(request, assignment)
        return _page(request, assignment, answers, error.keys["missing"] + error.keys["invalid"])
    except ConflictError as error:
        messages.error(request, str(error))
    else:
        if assignment.unit.is_withdrawn:
            return _leave_withdrawn(request, assignment)
        if assignment.unit.kind == Unit.Kind.TEST:
            return redirect("corrections", assignment.public_id)
        messages.success(request, _("Your answers are submitted. Thank you."))
    if request.POST.get("then") == "stop":
        return redirect("work", assignment.member.project.slug)
    return to_next_unit(request, assignment.member)


def _leave_withdrawn(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    messages.warning(request, notices.notice_of(assignment))
    return redirect("work", assignment.member.project.slug)


def _page(
    request: HttpRequest,
    assignment: Assignment,
    answers: Mapping[str, str],
    unanswered: list[str] | None = None,
) -> HttpResponse:
    member, unit, task = assignment.member, assignment.unit, assignment.member.project.task
    context = desk_context(
        member.project,
        unit,
        served_unit_of(assignment),
        answers=answers,
        assignment=assignment,
    )
    latest = next(iter(_latest_judgment(member=member.pk, speech=unit.speech_id)), None)
    context |= {
        "assignment": assignment,
        "holds_slot": leasing.is_just_extended(assignment) or leasing.extend(assignment=assignment),
        "already_read": latest and latest.has_read_speech,
        "amendable": amending.may_amend(member, latest),
        "quiz_step": quiz.entry_quiz_step(assignment),
        "skips_left": skips.skips_left(assignment),
        "skip_warning": quiz.skip_warning(assignment),
        "units_for_a_skip": skips.UNITS_FOR_A_SKIP,
        "unanswered": unanswered or [],
        "max_report": feedback.MAX_CHARACTERS,
        "words": words_for_answering(task),
        "start": {
            "withoutEvidence": task.absent_key,
            "answers": assignment.draft,
            "evidence": assignment.draft_evidence,
            "revision": assignment.draft_revision,
            "activity": {name: getattr(assignment, name) or 0 for name in ACTIVITY_FIELDS},
            "leaseSeconds": member.project.lease_minutes * 60,
            **notices.changes_to(assignment),
        },
    }
    if unanswered:
        context["complaint"] = still_unanswered(task, len(unanswered)) % {"count": len(unanswered)}
    status = 200 if unanswered is None else 400
    return render(request, "annotation/annotate.html", context, status=status)


@prepared
def _latest_judgment(*, member: int, speech: int) -> QuerySet[Any]:
    """It also says whether they have read the speech, which saves the page a statement."""
    judged = Judgment.objects.filter(unit=OuterRef("pk"), member=member)
    units = Unit.objects.filter(Exists(judged), speech=speech, batch__scheme=Scheme.SPEECH)
    latest: QuerySet[Any] = amending.latest_first(member).annotate(has_read_speech=Exists(units))
    return latest[:1]
