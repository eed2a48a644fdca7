"""The page behind an access link."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, ngettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from annotation.errors import ConflictError
from annotation.models import AccessLink, Account
from annotation.people.accounts import create_first_admin, find_link, reset_password
from annotation.views.base import refusals_on
from annotation.views.language import speak_to_visitor
from annotation.views.signing_in import throttled_link

# Django's own Arabic lacks this refusal of its validator. Naming it puts it into our catalogs.
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)


class NewAccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Account
        fields = ["username"]

    def clean_username(self) -> str:
        name = str(self.cleaned_data["username"])
        if Account.objects.namesakes(name).exists():
            raise forms.ValidationError(
                gettext("An account with this name exists. Choose another.")
            )
        return name


@never_cache
@throttled_link
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a one-time link does not use it up, since mail scanners open links too."""
    link = find_link(secret)
    if link is None or (link.account and not link.account.is_active):
        return spent(request)
    if link.account:
        speak_to_visitor(request, link.account)
    if link.purpose == AccessLink.Purpose.DEMO:
        login(request, link.account)
        return redirect("home")

    data = request.POST or None
    form = SetPasswordForm(link.account, data) if link.account else NewAccountForm(data)
    if form.is_valid():
        with refusals_on(form):
            return _redeem(request, link, form)
    return render(request, "annotation/enter.html", {"form": form, "account": link.account})


def _redeem(request: HttpRequest, link: AccessLink, form: Any) -> HttpResponse:
    account = link.account or form.save(commit=False)
    try:
        if link.account:
            reset_password(link=link, password=form.cleaned_data["new_password1"])
        else:
            create_first_admin(link=link, account=account)
    except ConflictError:
        return spent(request)
    login(request, account)
    messages.success(
        request,
        gettext("Welcome. From now on, sign in as %(name)s with your password.")
        % {"name": account},
    )
    return redirect("home")


def spent(request: HttpRequest) -> HttpResponse:
    speak_to_visitor(request)
    return render(request, "annotation/link_spent.html", status=404)
