"""Choosing, creating and setting up a project."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotation.models import Project
from annotation.models.projects import LABEL_SET_CHOICES
from annotation.people.access import (
    Access,
    Right,
    account_of,
    former_projects,
    may_create_projects,
    visible_projects,
)
from annotation.people.lent_secrets import needs_own_password
from annotation.task.display import about_sides
from annotation.task.language_codes import about_translation
from annotation.task.shipped import CLAIMS
from annotation.task.translating import shipped_name_of
from annotation.views.base import WITH_FORM, page, posted, refusals_on, show
from annotation.views.language import in_visitors_language
from annotation.views.repeats import note_nothing_done
from annotation.views.stale import EditForm
from labeljury.projects.lifecycle import change_settings, create_project
from labeljury.projects.settings import CHOICES, GROUPS, HELP, keys_under, setting_of
from labeljury.projects.task_changes import Locks
from labeljury.views.task_form import EDIT
from labeljury.views.tasks import editor_context, task_form
from quality.pay.currency_changes import unconverted_prices


class NewProjectForm(forms.Form):
    title = forms.CharField(max_length=200, help_text=HELP["title"])
    slug = forms.SlugField(
        label="Short name",
        max_length=50,
        help_text="For addresses and commands: letters, digits and hyphens. It cannot be changed.",
    )
    # The page leaves this to the settings, but a script may send it.
    labels = forms.ChoiceField(choices=LABEL_SET_CHOICES, required=False)


class SettingsForm(EditForm):
    def __init__(self, project: Project, data: Any) -> None:
        keys = keys_under(project.task)
        super().__init__(data, stored={key: setting_of(project, key) for key in keys})
        self.fields.update(forms.fields_for_model(Project, keys, help_texts=HELP))
        for key, values in CHOICES.items():
            choices = [(value, value) for value in values]
            self.fields[key] = forms.ChoiceField(choices=choices, help_text=HELP[key])
        self.fields["exempt_networks"].widget.attrs["rows"] = 3
        for key, field in self.fields.items():
            field.label = key.replace("_", " ").capitalize()

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (title, [self[key] for key in keys if key in self.fields])
            for title, keys in GROUPS.items()
        ]


@login_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    projects = list(visible_projects(account)[:2])
    has_others = account.memberships.exclude(project__in=projects).exists()
    return redirect(projects[0] if len(projects) == 1 and not has_others else "projects")


@login_required
@require_safe
@in_visitors_language
def project_list(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    projects = visible_projects(account).order_by("title")
    context = {
        "projects": list(projects.filter(archived_at=None)),
        "archived": list(projects.exclude(archived_at=None)),
        "former": list(former_projects(account).order_by("title")),
        "awaits_link": account.memberships.filter(awaits_link=True).exists(),
        "may_create": may_create_projects(account),
    }
    return render(request, "labeljury/projects.html", context)


@login_required
@require_http_methods(WITH_FORM)
def new_project(request: HttpRequest) -> HttpResponse:
    account = account_of(request)
    if not may_create_projects(account):
        raise Http404
    form = task_form(request, CLAIMS, is_stored=False, locks=Locks())
    is_edit = EDIT in request.POST
    project_form = NewProjectForm(None if is_edit else posted(request), initial=request.POST.dict())
    if not form.errors and form.task and project_form.is_valid():
        with refusals_on(project_form):
            values = {key: value for key, value in project_form.cleaned_data.items() if value}
            slug = values.pop("slug")
            project = create_project(slug=slug, task=form.task, settings=values, actor=account)
            notes = about_translation(project.task.language)
            if not shipped_name_of(project.task):
                notes.append(about_sides(project.task))
            for note in notes:
                messages.info(request, note)
            return redirect(project)
    note_nothing_done(request)
    context = editor_context(form) | {
        "project_form": project_form,
        "needs_own_password": needs_own_password(account, None),
    }
    return render(request, "labeljury/new_project.html", context)


@page(Right.MANAGE, WITH_FORM)
def settings(request: HttpRequest, access: Access) -> HttpResponse:
    form = SettingsForm(access.project, posted(request))
    if form.is_valid():
        with refusals_on(form):
            changes = form.changes()
            change_settings(project=access.project, settings=changes, actor=access.account)
            messages.success(request, "Saved. Scores and labels follow in a moment.")
            if "currency" in changes:
                for warning in unconverted_prices(access.project):
                    messages.warning(request, warning)
            return redirect(request.path)
        access.project.refresh_from_db()
    return show(request, access, "labeljury/settings.html", form=form)
