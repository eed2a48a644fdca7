"""A person's own password and API tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from annotation.people.access import account_of
from annotation.people.accounts import change_password, issue_own_token
from annotation.views.base import WITH_FORM, posted, refusals_on
from annotation.views.language import in_visitors_language


class NewPasswordForm(PasswordChangeForm):
    def clean_new_password1(self) -> str:
        password = str(self.cleaned_data["new_password1"])
        if password == self.cleaned_data.get("old_password"):
            raise forms.ValidationError(gettext("That is your old password. Choose another."))
        return password


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=100)


@login_required
@in_visitors_language
@never_cache
@sensitive_post_parameters()
@require_http_methods(WITH_FORM)
def password(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    kind = NewPasswordForm if account.has_usable_password() else SetPasswordForm
    form = kind(account, posted(request))
    tokens = account.tokens.count() if account.has_usable_password() else 0
    if form.is_valid():
        with refusals_on(form):
            change_password(account=account, password=form.cleaned_data["new_password1"])
            update_session_auth_hash(request, account)
            messages.success(
                request, gettext("Your password is changed, and your other devices are signed out.")
            )
            onward = request.GET.get("next", "")
            is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
            return redirect(onward if is_ours else "account")
    return render(request, "annotation/account.html", {"form": form, "tokens": tokens})


@login_required
@in_visitors_language
@never_cache
@require_http_methods(WITH_FORM)
def tokens(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        with refusals_on(form):
            form, secret = TokenForm(), issue_own_token(account=account, **form.cleaned_data)
    context = {"form": form, "secret": secret, "tokens": account.tokens.order_by("pk")}
    return render(request, "annotation/tokens.html", context)


@login_required
@in_visitors_language
@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(account_of(request).tokens, pk=token_id).delete()
    messages.success(request, gettext("The token no longer works."))
    return redirect("tokens")
