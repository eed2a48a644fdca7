"""The product's routes, and three that lack the protection, for the trials to catch."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template import RequestContext, Template
from django.urls import path

from annotation.people.access import Right
from annotation.views.base import WITH_FORM, page, posted
from annotation.views.repeats import idempotent
from labeljury import urls

PAGE = """{% extends "base.html" %}{% block content %}
<form method="post">{% include "parts/form.html" %}<button>Save</button></form>{% endblock %}"""


class TitleForm(forms.Form):
    title = forms.CharField()


def view_that(act):
    @page(Right.MANAGE, WITH_FORM)
    def view(request, access):
        form = TitleForm(posted(request), initial={"title": access.project.title})
        if form.is_valid():
            act(access.project, form.cleaned_data["title"])
            messages.success(request, "Saved.")
            return redirect(request.path)
        return HttpResponse(Template(PAGE).render(RequestContext(request, {"form": form})))

    return view


def rename(project, title):
    project.title = title
    project.save()


def announce(project, title):
    project.announcements.create(text=title)


urlpatterns = [
    path("rename/<slug:slug>/", view_that(rename), name="rename"),
    path("announce/<slug:slug>/", view_that(announce), name="announce"),
    path("announce-twice/<slug:slug>/", idempotent(view_that(announce)), name="announce-twice"),
    *urls.urlpatterns,
]
