"""Copying, archiving and deleting a project. Each page says what its button will do."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.people.access import Access, Right
from annotation.people.lent_secrets import needs_own_password
from annotation.views.base import WITH_FORM, button, page, posted, refusals_on, show
from annotation.views.stale import refuse_stale
from labeljury.projects.archiving import set_archived, what_it_changes
from labeljury.projects.copying import copy_project, own_title, what_a_copy_takes
from labeljury.projects.deletion import delete_project, plan_deletion
from labeljury.views.projects import NewProjectForm


class CopyForm(NewProjectForm):
    title = forms.CharField(
        max_length=200,
        required=False,
        help_text="The name that members see. Left empty, it is the short name.",
    )
    labels = None  # type: ignore[assignment]


class DeletionForm(forms.Form):
    confirmation = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))


@page(Right.MANAGE, WITH_FORM)
def copy(request: HttpRequest, access: Access) -> HttpResponse:
    source, account = access.project, access.account
    form = CopyForm(posted(request), initial={"title": own_title(source)})
    if form.is_valid():
        with refusals_on(form):
            slug = form.cleaned_data["slug"]
            title = form.cleaned_data["title"] or slug
            copy_project(source=source, slug=slug, settings={"title": title}, actor=account)
            messages.success(request, f"This project has the settings and texts of {source}.")
            return redirect("project", slug)
    return show(
        request,
        access,
        "labeljury/lifecycle/copy.html",
        form=form,
        lines=what_a_copy_takes(source, actor=account),
        needs_own_password=needs_own_password(account, None),
    )


@page(Right.MANAGE)
def archive(request: HttpRequest, access: Access) -> HttpResponse:
    lines = what_it_changes(access.project, archived=not access.project.archived_at)
    return show(request, access, "labeljury/lifecycle/archive.html", lines=lines)


@button(Right.MANAGE)
def set_archive(request: HttpRequest, access: Access, archived: bool) -> str:
    refuse_stale(request, "Archived", bool(access.project.archived_at))
    set_archived(project=access.project, archived=archived, actor=access.account)
    return "The project is archived." if archived else "The project is restored."


@page(Right.MANAGE, WITH_FORM)
def delete(request: HttpRequest, access: Access) -> HttpResponse:
    project, account = access.project, access.account
    form = DeletionForm(posted(request))
    form.fields["confirmation"].label = f"To confirm, type {project}"
    if form.is_valid():
        with refusals_on(form):
            delete_project(project=project, actor=account, **form.cleaned_data)
            messages.success(request, f"{project.title} is deleted, with its files.")
            return redirect("projects")
    deletion = plan_deletion(project, actor=account)
    return show(request, access, "labeljury/lifecycle/delete.html", form=form, deletion=deletion)
