"""The admin's pages for members and invitations. A secret link is shown once, and never stored."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.models import Role
from annotation.people import invitations
from annotation.people.access import Access, Right, access_member
from annotation.people.accounts import LINK_LIFETIME
from annotation.people.members import add_members, change_member, password_link
from annotation.people.public_links import link_to
from annotation.serving import pace, skips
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
from annotation.wording import plural


class AddForm(forms.Form):
    names = forms.CharField(help_text="Separate several with spaces or commas.")
    role = forms.ChoiceField(choices=Role.choices)

    def clean_names(self) -> list[str]:
        return str(self.cleaned_data["names"]).replace(",", " ").split()


class MemberForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(
        label="Has access to the project",
        required=False,
        help_text="Without it they cannot see the project. Their work stays.",
    )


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
    project, form, links = access.project, AddForm(posted(request)), {}
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            added = add_members(project=project, actor=access.account, **form.cleaned_data)
            links = {
                member.name: link_to(request, password_link(member=member, actor=access.account))
                for member in added
                if member.account and not member.account.has_usable_password()
            }
            messages.success(request, f"Added: {', '.join(map(str, added))}.")
            form = AddForm()
    found = project.members.filter(name__icontains=search(request)).order_by("name")
    return show(
        request,
        access,
        "annotation/members.html",
        form=form,
        links=links,
        link_days=LINK_LIFETIME.days,
        rows=paged(request, found),
    )


@page(Right.MANAGE, WITH_FORM)
def member(request: HttpRequest, access: Access, pseudonym: str) -> HttpResponse:
    member, link = access_member(access, pseudonym), None
    wants_link = "reset" in request.POST
    initial = {"role": member.role, "is_active": member.is_active}
    form = MemberForm(initial if wants_link else posted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            if wants_link:
                link = link_to(request, password_link(member=member, actor=access.account))
            else:
                change_member(member=member, actor=access.account, **form.cleaned_data)
                messages.success(request, f"Saved for {member}.")
                return redirect("members", access.project.slug)
    return show(
        request,
        access,
        "annotation/member.html",
        member=member,
        form=form,
        links={member.name: link} if link else {},
        link_days=LINK_LIFETIME.days,
        acceptances=member.acceptances.select_related("consent").order_by("-pk"),
        allowance=skips.allowance_of(member),
    )


@button(Right.MANAGE)
def resume(request: HttpRequest, access: Access, pseudonym: str) -> str:
    member = access_member(access, pseudonym)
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
