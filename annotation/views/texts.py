"""Edits the guidelines and the consent text, with a preview and their history."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation.people.access import Access, Right
from annotation.people.consent import render_in_full
from annotation.task.default_texts import default_consent
from annotation.texts import CONSENT, GUIDELINES, Series, render_markdown
from annotation.views.base import WITH_FORM, page, posted, refusals_on, show
from annotation.views.repeats import note_nothing_done
from annotation.views.stale import EditForm

VERSIONS_SHOWN = 30


class TextForm(EditForm):
    is_one_decision = True

    markdown = forms.CharField(
        label="Text, in Markdown", widget=forms.Textarea({"rows": 26, "class": "source"})
    )


@page(Right.MANAGE, WITH_FORM)
def guidelines(request: HttpRequest, access: Access) -> HttpResponse:
    return _edit(request, access, GUIDELINES, "annotation/guidelines.html")


@page(Right.MANAGE, WITH_FORM)
def consent(request: HttpRequest, access: Access) -> HttpResponse:
    return _edit(request, access, CONSENT, "annotation/consent.html")


def _edit(request: HttpRequest, access: Access, series: Series, template: str) -> HttpResponse:
    history = series.history(access.project)
    wanted = request.GET.get("version", "")
    in_force = history.first()
    opened = history.filter(version=wanted).first() if wanted.isdecimal() else in_force
    task = access.project.task
    markdown = opened.markdown if opened else default_consent(task) if series is CONSENT else ""
    stored = {"markdown": in_force.markdown if in_force else ""}
    form = TextForm(posted(request), stored=stored, initial={"markdown": markdown})
    if "preview" in request.POST:
        note_nothing_done(request)
    elif form.is_valid():
        with refusals_on(form):
            saved = series.publish(
                project=access.project, actor=access.account, **form.cleaned_data
            )
            messages.success(request, f"Version {saved.version} is in force.")
            return redirect(request.path)
    typed = form["markdown"].value() or ""
    return show(
        request,
        access,
        template,
        form=form,
        preview=render_in_full(typed, task) if series is CONSENT else render_markdown(typed),
        opened=opened,
        history=list(history.select_related("author").defer("markdown")[:VERSIONS_SHOWN]),
    )
