"""A person's own address and choices, and the pages behind the links in their mail."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from annotation.errors import InputError
from annotation.models import Role
from annotation.people.access import account_of, administered_projects, open_memberships
from annotation.people.accounts import lock_account
from annotation.people.public_links import link_to
from annotation.views.base import WITH_FORM, posted, refusals_on
from annotation.views.language import in_visitors_language, speak_to_visitor
from annotation.views.signing_in import throttled_link
from annotation.views.stale import EditForm
from labeljury.mail import mailboxes
from labeljury.models import Mailbox


class MailForm(EditForm):
    address = forms.EmailField(
        label=gettext_lazy("Your address"),
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text=gettext_lazy("No admin sees it. Empty it to stop all mail and delete it."),
    )
    digest = forms.BooleanField(label="What needs me, in the projects that I run", required=False)
    replies = forms.BooleanField(label=gettext_lazy("When an admin replies to me"), required=False)
    new_work = forms.BooleanField(
        label=gettext_lazy("When there is new work for me"), required=False
    )

    def __init__(self, request: HttpRequest, mailbox: Mailbox) -> None:
        account = mailbox.account
        works = open_memberships(account).filter(role__in=[Role.ANNOTATOR, Role.EXPERT]).exists()
        applies = {
            "address": True,
            "digest": administered_projects(account).exists(),
            "replies": works,
            "new_work": works,
        }
        stored = {name: getattr(mailbox, name) for name in applies if applies[name]}
        super().__init__(posted(request), stored=stored)
        self.fields = {name: self.fields[name] for name in stored}


@login_required
@in_visitors_language
@never_cache
@require_http_methods(WITH_FORM)
def mail(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    if request.method != "POST":
        return _show(request, MailForm(request, mailboxes.mailbox_of(account)))
    with transaction.atomic():
        lock_account(account)
        form = MailForm(request, mailboxes.mailbox_of(account))
        if form.is_valid():
            with refusals_on(form):
                mailboxes.save_mailbox(
                    account=account, site=link_to(request, "/"), **form.changes()
                )
                messages.success(request, gettext("Saved."))
                return redirect("mail")
    return _show(request, form)


def _show(request: HttpRequest, form: MailForm) -> HttpResponse:
    account = account_of(request)
    context = {
        "form": form,
        "mailbox": mailboxes.mailbox_of(account),
        "why_no_mail": mailboxes.why_no_mail(account),
    }
    return render(request, "mail/choices.html", context)


@login_required
@in_visitors_language
@require_POST
def send_link_again(request: HttpRequest) -> HttpResponse:
    try:
        mailboxes.send_link_again(account=account_of(request))
        messages.success(request, gettext("Another link is on its way."))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("mail")


# Opening either link changes nothing, since mail scanners open links too.
@never_cache
@throttled_link
@require_http_methods(WITH_FORM)
def confirm(request: HttpRequest, secret: str) -> HttpResponse:
    mailbox = mailboxes.mailbox_behind(secret, mailboxes.CONFIRM)
    speak_to_visitor(request, mailbox.account if mailbox else None)
    if mailbox is None:
        return render(request, "mail/link_ended.html", status=404)
    if request.method == "POST":
        mailboxes.confirm(mailbox)
        return redirect(request.path)
    return render(request, "mail/confirm.html", {"mailbox": mailbox})


@never_cache
@throttled_link
@require_http_methods(WITH_FORM)
def stop(request: HttpRequest, secret: str) -> HttpResponse:
    mailbox = mailboxes.mailbox_behind(secret, mailboxes.STOP)
    speak_to_visitor(request, mailbox.account if mailbox else None)
    if mailbox is None:
        return render(request, "mail/link_ended.html", status=404)
    if request.method == "POST":
        mailbox.delete()
        return render(request, "mail/stop.html")
    return render(request, "mail/stop.html", {"mailbox": mailbox})
