"""The annotator's API. Its replies are built by hand, for speed; serializers describe them."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import work_serializers as serializers
from annotation.api.base import parse
from annotation.errors import ConflictError
from annotation.models import Assignment, Scheme
from annotation.models.work import ACTIVITY_FIELDS
from annotation.people.access import Right, access_assignment, access_project, account_of
from annotation.people.consent import accept_consent, consent_of
from annotation.people.public_links import audio_path
from annotation.sentences.splitting import split_sentences
from annotation.serving import amending, feedback, judging, leasing, quiz
from annotation.serving.choices import choices_of
from annotation.serving.evidence import takes_evidence
from annotation.serving.notices import changes_to
from annotation.serving.reasons import Reason
from annotation.serving.served_unit import served_unit_of
from annotation.serving.skips import skips_left
from annotation.serving.wordings import context_shown, cues_shown, text_shown
from annotation.task.definition import Task, TaskLabel
from annotation.texts import guidelines_of


@extend_schema(request=None, responses=serializers.OfferSerializer)
@api_view(["POST"])
def next_unit(request: Request, slug: str) -> Response:
    """Take a unit. Asking again returns the one you hold, and extends its lease."""
    member = access_project(account_of(request), slug, Right.BELONG).member
    offer = leasing.next_unit(member=member, address=request.META.get("REMOTE_ADDR"))
    reply: dict[str, Any] = {"state": offer.state}
    if offer.assignment:
        reply["assignment"] = _describe(slug, offer.assignment)
    if offer.reason:
        reply |= {"reason": offer.reason, "message": offer.reason.message}
    if offer.reason == Reason.CONSENT:
        reply["consent"] = serializers.ConsentToAcceptSerializer(consent_of(member.project)).data
    return Response(reply)


@extend_schema(request=serializers.AcceptanceSerializer, responses=serializers.ReceiptSerializer)
@api_view(["POST"])
def accept(request: Request, slug: str) -> Response:
    """Accept the consent text, which `next` hands over for as long as it is owed."""
    member = access_project(account_of(request), slug, Right.BELONG).member
    accept_consent(member=member, **parse(request, serializers.AcceptanceSerializer))
    return Response({"state": "accepted"})


def _describe(slug: str, assignment: Assignment) -> dict[str, Any]:
    served, unit, speech = served_unit_of(assignment), assignment.unit, assignment.unit.speech
    is_whole = unit.batch.scheme == Scheme.SPEECH
    shown = dict.fromkeys(line.sentence for line in served.lines)
    marking = takes_evidence(assignment.member.project, unit)
    text, task = text_shown(assignment, speech), assignment.member.project.task
    choices = choices_of(task, served.labels, by_sentence=not is_whole)
    return {
        "id": assignment.public_id,
        "topic": speech.topic,
        "context": context_shown(assignment, speech),
        "scheme": unit.batch.scheme,
        "text": text if is_whole else "\n".join(shown),
        "audio_url": audio_path(slug, speech) if is_whole else None,
        "sentences": split_sentences(text, assignment.language) if marking else [],
        "cues": [cue._asdict() for cue in cues_shown(assignment, speech)] if is_whole else [],
        "expires_at": assignment.expires_at,
        "claims": [
            {"key": line.key, "text": line.text, "note": line.note}
            | ({} if is_whole else {"sentence": line.sentence})
            for line in served.lines
        ],
        "labels": served.labels,
        "task": _describe_task(task, choices, marking=marking),
        "guidelines_version": assignment.guidelines_version,
        "answers": assignment.draft,
        "evidence": assignment.draft_evidence,
        "revision": assignment.draft_revision,
        **changes_to(assignment),
    }


def _describe_task(task: Task, choices: list[TaskLabel], *, marking: bool) -> dict[str, Any]:
    return {
        "question": task.question,
        "text_name": task.text_name,
        "claim_name": task.claim_name,
        "language": task.language,
        "scale": task.scale,
        "labels": [
            {
                "key": choice.key,
                "caption": choice.caption,
                "help": choice.help,
                "takes_evidence": marking and task.takes_evidence(choice.key),
            }
            for choice in choices
        ],
    }


def _with_activity(fields: dict[str, Any]) -> dict[str, Any]:
    totals = {name: fields.pop(name, None) for name in ACTIVITY_FIELDS}
    activity = {name: total for name, total in totals.items() if total is not None}
    return {**fields, "activity": activity}


@extend_schema(request=serializers.SubmissionSerializer, responses=serializers.SubmittedSerializer)
@api_view(["POST"])
def submit(request: Request, id: UUID) -> Response:
    """Submit an answer for every claim. Repeating it changes nothing; other answers are a 409."""
    assignment = access_assignment(account_of(request), id)
    judging.submit(
        assignment=assignment,
        address=request.META.get("REMOTE_ADDR"),
        **_with_activity(parse(request, serializers.SubmissionSerializer)),
    )
    reply: dict[str, Any] = {"state": Assignment.State.SUBMITTED, **changes_to(assignment)}
    if (corrections := quiz.corrections_of(assignment)) is not None:
        reply["corrections"] = serializers.CorrectionSerializer(corrections, many=True).data
    return Response(reply)


@extend_schema(methods=["GET"], responses=serializers.AssignmentSerializer)
@extend_schema(
    methods=["POST"],
    request=serializers.AmendmentSerializer,
    responses=serializers.ReceiptSerializer,
)
@api_view(["GET", "POST"])
def amend(request: Request, id: UUID) -> Response:
    """Change your last unit's answers, once and soon after submitting it.

    GET gives the unit with those answers, and `expires_at` says until when they can be changed.
    """
    assignment = access_assignment(account_of(request), id)
    if request.method == "POST":
        amending.amend(assignment=assignment, **parse(request, serializers.AmendmentSerializer))
        return Response({"state": Assignment.State.SUBMITTED})
    if obstacle := amending.why_not_amendable(assignment):
        raise ConflictError(obstacle)
    submitted = amending.submitted_in(assignment, assignment.judgment)
    reply = _describe(assignment.member.project.slug, assignment) | {
        "answers": submitted.answers,
        "evidence": submitted.evidence,
        "expires_at": amending.deadline_of(assignment.judgment),
    }
    return Response(reply)


@extend_schema(request=serializers.DraftSerializer, responses=serializers.SavedDraftSerializer)
@api_view(["PUT"])
def draft(request: Request, id: UUID) -> Response:
    """Autosave some answers and extend the lease. The reply holds the draft now stored."""
    assignment = access_assignment(account_of(request), id)
    saved = judging.save_draft(
        assignment=assignment, **_with_activity(parse(request, serializers.DraftSerializer))
    )
    reply = {
        "accepted": saved.accepted,
        "answers": assignment.draft,
        "evidence": assignment.draft_evidence,
        "revision": assignment.draft_revision,
        "holds_slot": saved.holds_slot,
        "expires_at": assignment.expires_at,
        **changes_to(assignment),
    }
    return Response(reply)


@extend_schema(methods=["GET"], responses=serializers.AllowanceSerializer)
@extend_schema(
    methods=["POST"], request=serializers.SkipSerializer, responses=serializers.ReceiptSerializer
)
@api_view(["GET", "POST"])
def skip(request: Request, id: UUID) -> Response:
    """Give the unit back; you will not get it again. GET says how many skips you have left."""
    assignment = access_assignment(account_of(request), id)
    if request.method != "POST":
        reply: dict[str, Any] = {"skips_left": skips_left(assignment)}
        if warning := quiz.skip_warning(assignment):
            reply["warning"] = warning
        return Response(reply)
    judging.skip(assignment=assignment, **parse(request, serializers.SkipSerializer))
    return Response({"state": Assignment.State.SKIPPED})


@extend_schema(request=serializers.ProblemSerializer, responses=serializers.ReceiptSerializer)
@api_view(["POST"])
def report(request: Request, id: UUID) -> Response:
    """Comment on the unit, or tell the admins what is wrong with it."""
    assignment = access_assignment(account_of(request), id)
    problem = parse(request, serializers.ProblemSerializer)["problem"]
    feedback.comment(member=assignment.member, assignment=assignment, text=problem)
    return Response({"state": "reported"})


@extend_schema(responses=serializers.TextSerializer)
@api_view(["GET"])
def guidelines(request: Request, id: UUID) -> Response:
    """The guidelines that this assignment is judged under."""
    assignment = access_assignment(account_of(request), id)
    version = guidelines_of(assignment.member.project, assignment.guidelines_version)
    return Response(serializers.TextSerializer(version).data)
