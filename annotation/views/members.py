"""The admin's pages for members and invitations. A secret link is shown once, and never stored."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.errors import InputError
from annotation.models import Member, Role
from annotation.people import invitations
from annotation.people.access import Access, Right, access_member
from annotation.people.accounts import LINK_LIFETIME
from annotation.people.lent_secrets import passwords_lent_by
from annotation.people.members import (
    ExistingAccountError,
    add_members,
    change_member,
    needs_link,
    password_link,
    runs_project,
)
from annotation.people.public_links import link_to
from annotation.serving import leasing, pace, skips
from annotation.serving.eligibility import audiences_of
from annotation.views.base import (
    WITH_FORM,
    button,
    page,
    paged,
    posted,
    refusals_on,
    search,
    show,
)
from annotation.views.stale import EditForm, refuse_stale
from annotation.wording import plural, some_of


class AddForm(forms.Form):
    names = forms.CharField(help_text="Separate several with spaces or commas.")
    role = forms.ChoiceField(choices=Role.choices)
    existing = forms.BooleanField(
        label="I mean the people who have these accounts",
        required=False,
        widget=forms.HiddenInput,
        help_text="For anyone else, choose another name.",
    )

    # The names that the question was about, so that its tick vouches for no others.
    asked_about = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        if data and data.get("asked_about"):
            self.fields["existing"].widget = forms.CheckboxInput()

    def ask_if_existing(self) -> None:
        self.fields["existing"].widget = forms.CheckboxInput()
        self.data = {name: self.data.get(name) for name in ("names", "role")}
        self.data["asked_about"] = " ".join(self.cleaned_data["names"])

    def clean(self) -> None:
        asked_about = self.cleaned_data.pop("asked_about", "").split()
        if not set(self.cleaned_data.get("names", [])) <= set(asked_about):
            self.cleaned_data["existing"] = False

    def clean_names(self) -> list[str]:
        if names := str(self.cleaned_data["names"]).replace(",", " ").split():
            return names
        raise forms.ValidationError("Give at least one name.")


class MemberForm(EditForm):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(
        label="Has access to the project",
        required=False,
        help_text="Without it they see only their pay. Their work stays.",
    )
    keep_passwords = forms.BooleanField(
        label="If they leave, trust them with the passwords that they may know", required=False
    )

    def __init__(self, member: Member, data: Any) -> None:
        super().__init__(data, stored={"role": member.role, "is_active": member.is_active})
        is_lender = runs_project(member) and member.account and not member.account.is_site_admin
        if lent := passwords_lent_by(member) if is_lender else []:
            self.fields["keep_passwords"].help_text = (
                f"They may know the password of {some_of([one.name for one in lent])}. If they "
                "stop being an admin and you leave this unticked, each of those needs a new "
                "password link to get in."
            )
        else:
            del self.fields["keep_passwords"]


class InvitationForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    days = forms.IntegerField(
        label="Days until it expires",
        initial=14,
        required=False,
        min_value=1,
        max_value=invitations.MAX_DAYS,
        help_text="Empty for never.",
    )
    max_uses = forms.IntegerField(
        label="People who can use it",
        required=False,
        min_value=1,
        help_text="Empty for any number.",
    )
    note = forms.CharField(required=False, max_length=200, help_text="Who it is for.")


@page(Right.MANAGE, WITH_FORM)
def members(request: HttpRequest, access: Access) -> HttpResponse:
    project, renews = access.project, "renew" in request.POST
    form = AddForm(None if renews else posted(request))
    awaiting = project.members.filter(awaits_link=True).order_by("name")
    links = _password_links(request, access, awaiting.all()) if renews else {}
    if form.is_valid():
        with refusals_on(form):
            try:
                form, links = AddForm(), _add(request, access, form.cleaned_data)
            except ExistingAccountError:
                form.ask_if_existing()
                raise
    found = project.members.filter(name__icontains=search(request)).order_by("name")
    return show(
        request,
        access,
        "annotation/members.html",
        form=form,
        links=links,
        link_days=LINK_LIFETIME.days,
        rows=paged(request, found),
        awaiting=awaiting,
    )


def _password_links(
    request: HttpRequest, access: Access, members: Iterable[Member]
) -> dict[str, str]:
    links = {}
    for member in members:
        try:
            links[member.name] = link_to(
                request, password_link(member=member, actor=access.account)
            )
        except InputError as error:
            messages.error(request, str(error))
    return links


@transaction.atomic
def _add(request: HttpRequest, access: Access, asked: dict[str, Any]) -> dict[str, str]:
    """Returns a password link for each of them who needs one."""
    before = set(access.project.members.filter(is_active=True).exclude(account=None))
    named = add_members(project=access.project, actor=access.account, **asked)
    if added := [one.name for one in named if one not in before]:
        messages.success(request, f"Added: {', '.join(added)}.")
    if there := [one.name for one in named if one in before]:
        messages.info(request, f"Members already: {', '.join(there)}.")
    return {
        one.name: link_to(request, password_link(member=one, actor=access.account))
        for one in named
        if one not in before and needs_link(one)
    }


@page(Right.MANAGE, WITH_FORM)
def member(request: HttpRequest, access: Access, pseudonym: str) -> HttpResponse:
    member, wants_link = access_member(access, pseudonym), "reset" in request.POST
    form = MemberForm(member, None if wants_link else posted(request))
    links = _password_links(request, access, [member]) if wants_link else {}
    if form.is_valid():
        with refusals_on(form):
            change_member(member=member, actor=access.account, **form.changes())
            messages.success(request, f"Saved for {member}.")
            return redirect("members", access.project.slug)
        member.refresh_from_db()
    return show(
        request,
        access,
        "annotation/member.html",
        member=member,
        form=form,
        links=links,
        link_days=LINK_LIFETIME.days,
        acceptances=member.acceptances.select_related("consent").order_by("-pk"),
        allowance=skips.allowance_of(member),
        prospect=leasing.look_for_work(member),
    )


@button(Right.MANAGE)
def resume(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    refuse_stale(request, "Paused since", member.paused_at)
    pace.resume(member=member, actor=access.account)
    if not audiences_of(member):
        return f"{member} is no longer paused, but the work is closed to them for another reason."
    if member.probation:
        return (
            f"{member} can work again, on probation: their work is set aside, and counts if their "
            f"level recovers within {pace.PROBATION_UNITS} more units."
        )
    return f"{member} can work again."


@button(Right.MANAGE)
def return_skips(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
    refuse_stale(request, "Skips used", skips.allowance_of(member).used)
    returned = skips.return_skips(member=member, actor=access.account)
    return f"{member} has {plural(returned, 'skip')} back."


@page(Right.MANAGE, WITH_FORM)
def invitation_list(request: HttpRequest, access: Access) -> HttpResponse:
    project, form, link = access.project, InvitationForm(posted(request)), None
    if form.is_valid():
        with refusals_on(form):
            _, path = invitations.invite(project=project, actor=access.account, **form.cleaned_data)
            form, link = InvitationForm(), link_to(request, path)
    return show(
        request,
        access,
        "annotation/invitations.html",
        form=form,
        link=link,
        sign_up_link=link_to(request, reverse("sign-up", args=[project.slug])),
        rows=paged(request, project.invitations.order_by("-pk")),
    )


@button(Right.MANAGE)
def revoke_invitation(request: HttpRequest, access: Access, invitation_id: int) -> str:
    invitation = get_object_or_404(access.project.invitations, pk=invitation_id)
    invitations.revoke(invitation=invitation, actor=access.account)
    return "The link no longer works. Those who joined by it stay."
