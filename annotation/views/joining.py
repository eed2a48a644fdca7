"""The page at which people join a project, with the account they have or a new one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from annotation.errors import InputError
from annotation.languages import speak
from annotation.models import Invitation, Project, Role
from annotation.people import invitations
from annotation.people.access import account_of
from annotation.people.lent_secrets import needs_own_password
from annotation.views.base import WITH_FORM, posted, refusals_on
from annotation.views.language import language_of_joining
from annotation.views.links import NewAccountForm, spent
from annotation.views.signing_in import throttled_link


@never_cache
@throttled_link
@sensitive_post_parameters()
@require_http_methods(WITH_FORM)
def by_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find_invitation(secret)
    return _join(request, invitation.project, invitation) if invitation else spent(request)


@never_cache
@throttled_link
@sensitive_post_parameters()
@require_http_methods(WITH_FORM)
def by_sign_up(request: HttpRequest, slug: str) -> HttpResponse:
    return _join(request, get_object_or_404(Project, slug=slug, open_sign_up=True), None)


def _join(request: HttpRequest, project: Project, invitation: Invitation | None) -> HttpResponse:
    speak(language_of_joining(project, invitation))
    is_known = request.user.is_authenticated
    form = forms.Form(posted(request)) if is_known else NewAccountForm(posted(request))
    if form.is_valid():
        is_new = isinstance(form, NewAccountForm)
        account = (
            form.save(commit=False) if isinstance(form, NewAccountForm) else account_of(request)
        )
        with refusals_on(form):
            try:
                member = invitations.join(project=project, account=account, invitation=invitation)
            except IntegrityError:
                form.add_error(None, gettext("Someone has just taken this name. Choose another."))
            else:
                if is_new:
                    login(request, account)
                messages.success(
                    request,
                    gettext("You are a member of %(project)s. Your role: %(role)s.")
                    % {"project": project.title, "role": Role(member.role).label},
                )
                return redirect(project)
    context = {"form": form, "project": project, **_prospect(request, project, invitation)}
    return render(request, "annotation/join.html", context)


def _prospect(
    request: HttpRequest, project: Project, invitation: Invitation | None
) -> dict[str, Any]:
    """What joining would do for this visitor."""
    if project.archived_at:
        return {"refusal": gettext("This project is archived, so nobody can join it.")}
    if not request.user.is_authenticated:
        return {"role": Role(invitations.role_on_joining(None, invitation))}
    account = account_of(request)
    try:
        invitations.check_may_join(project, account, invitation)
    except InputError as error:
        return {"refusal": error}
    member = project.members.filter(account=account).first()
    return {
        "member": member,
        "role": Role(invitations.role_on_joining(member, invitation)),
        "needs_own_password": member is None and needs_own_password(account, project),
    }
