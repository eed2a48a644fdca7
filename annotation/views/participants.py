"""The way in from Prolific, and the way back."""

from typing import Any

from django import forms
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotation.errors import ConflictError, InputError
from annotation.languages import speak
from annotation.models import Study
from annotation.people.access import Access, Right
from annotation.people.consent import render_version
from annotation.prolific import endings, sessions
from annotation.serving.amending import amendable_assignment
from annotation.serving.reasons import end_of_study
from annotation.views.base import WITH_FORM, cleaned, page, show
from annotation.views.signing_in import throttled_link

STATUSES = {sessions.UnavailableError: 503, ConflictError: 409}


class ConsentForm(forms.Form):
    version = forms.IntegerField()


@never_cache
@require_http_methods(WITH_FORM)
@throttled_link
def study_link(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link records nothing and signs nobody in or out. Giving consent does."""
    study = get_object_or_404(Study.objects.select_related("project"), key=key)
    speak(study.project.task.language)
    link, refusal = None, None
    try:
        ids = (request.GET.get(name, "") for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
        link = sessions.as_stored(study, sessions.Link(*(one.strip() for one in ids)))
        sessions.check_link(study, link)
    except InputError as error:
        link, refusal = None, error
    if link and request.method == "POST":
        try:
            version = cleaned(ConsentForm(request.POST))["version"]
            member = sessions.admit(study=study, link=link, consent_version=version)
        except InputError as error:
            refusal = error
        else:
            login(request, member.account)
            return redirect("work", study.project.slug)
    context = welcome_context(study) | {
        "is_usable": link is not None,
        "refusal": refusal,
        "decline_url": study.no_consent_code and endings.completion_url(study.no_consent_code),
    }
    status = STATUSES.get(type(refusal), 400) if refusal else 200
    return render(request, "prolific/study_link.html", context, status=status)


def welcome_context(study: Study) -> dict[str, Any]:
    return {
        "study": study,
        "project": study.project,
        "consent": render_version(study.project, study.project.consent_version),
    }


@page(Right.BELONG, WITH_FORM)
def study_end(request: HttpRequest, access: Access) -> HttpResponse:
    """A POST ends the session of someone who would rather not wait for work."""
    session = endings.settle(member=access.member, stop_waiting=request.method == "POST")
    if session is None or not session.outcome:
        return redirect("work", access.project.slug)
    return show(
        request,
        access,
        "prolific/study_end.html",
        session=session,
        code=endings.code_of(session),
        reason=end_of_study(session.outcome),
        amendable=amendable_assignment(access.member),
    )


@page(Right.BELONG)
def study_exit(request: HttpRequest, access: Access) -> HttpResponse:
    """Reached by a link: the content security policy lets no form end at another site."""
    session = endings.settle(member=access.member)
    if code := session and endings.code_of(session):
        return redirect(endings.completion_url(code))
    return redirect("work", access.project.slug)
