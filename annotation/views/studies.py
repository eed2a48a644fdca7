"""The admin's pages for studies on Prolific."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import salted_hmac
from django.views.decorators.debug import sensitive_post_parameters

from annotation.models import Study
from annotation.people.access import Access, Right
from annotation.people.public_links import link_to
from annotation.prolific import connection, groups, studies
from annotation.views.base import (
    WITH_FORM,
    button,
    cleaned,
    page,
    paged,
    posted,
    refusals_on,
    show,
)
from annotation.views.stale import EditForm, refuse_stale


class StudyForm(EditForm):
    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data, stored={name: getattr(study, name) for name in studies.FIELDS})
        self.fields.update(forms.fields_for_model(Study, studies.FIELDS))
        if study.pk is None and any(connection.token_state(study.project)):
            del self.fields["allows_unverified"]


class GroupForm(forms.Form):
    is_on = forms.BooleanField(required=False)
    workspace = forms.CharField(required=False)


def _saved(form: StudyForm, study: Study, access: Access) -> bool:
    if form.is_valid():
        with refusals_on(form):
            changes = form.changes() if study.pk else form.cleaned_data
            studies.save_study(study=study, values=changes, actor=access.account)
            return True
    return False


@page(Right.MANAGE)
def study_list(request: HttpRequest, access: Access) -> HttpResponse:
    return show(
        request,
        access,
        "prolific/studies.html",
        rows=paged(request, studies.studies_of(access.project)),
        group=groups.group_of(access.project),
        left_out=groups.left_out(access.project),
        **_token_context(access),
    )


def _token_context(access: Access) -> dict[str, object]:
    token, why_lost = connection.token_state(access.project)
    mark = salted_hmac("token mark", token, algorithm="sha256").hexdigest()[:6] if token else ""
    return {"has_token": bool(token), "why_lost": why_lost, "token_mark": mark}


@page(Right.MANAGE, WITH_FORM, calls_out=True)
def new_study(request: HttpRequest, access: Access) -> HttpResponse:
    study = Study(project=access.project)
    form = StudyForm(study, posted(request))
    if _saved(form, study, access):
        messages.success(request, "The study is ready. Give Prolific its link.")
        return redirect("study", access.project.slug, study.pk)
    return show(request, access, "prolific/new_study.html", form=form, **_token_context(access))


@page(Right.MANAGE, WITH_FORM, calls_out=True)
def study(request: HttpRequest, access: Access, study_id: int) -> HttpResponse:
    study = get_object_or_404(studies.studies_of(access.project), pk=study_id)
    form = StudyForm(study, posted(request))
    if _saved(form, study, access):
        messages.success(request, "Saved.")
        return redirect(request.path)
    if form.is_bound:
        study.refresh_from_db()
    return show(
        request,
        access,
        "prolific/study.html",
        study=study,
        form=form,
        link=studies.with_parameters(link_to(request, studies.path_of(study))),
        warnings=studies.warnings_about(study),
        rows=paged(request, study.sessions.select_related("member").order_by("-pk")),
        statuses=studies.status_counts(study),
        group=groups.group_of(access.project),
        **_token_context(access),
    )


@button(Right.MANAGE)
def check_study(request: HttpRequest, access: Access, study_id: int) -> str:
    studies.ask_for_check(get_object_or_404(access.project.studies, pk=study_id))
    return "Prolific will be asked in a moment. Reload this page to see its answer."


@button(Right.MANAGE, calls_out=True)
def set_group(request: HttpRequest, access: Access) -> str:
    chosen = cleaned(GroupForm(request.POST))
    is_on = groups.group_of(access.project).is_on
    refuse_stale(request, "The group is kept up to date", is_on, typed=chosen["workspace"])
    if not chosen["is_on"]:
        groups.turn_off(project=access.project, actor=access.account)
        return "The group is no longer kept up to date. It stays on Prolific as it is."
    groups.turn_on(project=access.project, workspace=chosen["workspace"], actor=access.account)
    return "The group will equal the channel in a moment."


@sensitive_post_parameters()
@button(Right.MANAGE, calls_out=True)
def set_token(request: HttpRequest, access: Access) -> str:
    refuse_stale(request, "The token's fingerprint", _token_context(access)["token_mark"])
    secret = request.POST.get("token", "").strip()
    studies.set_token(project=access.project, secret=secret, actor=access.account)
    return (
        "Prolific accepts the token, and now checks each link."
        if secret
        else "The token is removed."
    )
