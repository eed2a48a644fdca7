"""Asking a model. Nothing is sent before the page has said how much, and where to."""

from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.errors import InputError
from annotation.limits import NAME_CHARACTERS
from annotation.people.access import Access, Right
from annotation.views.base import button, cleaned, page, paged, refusals_on, show
from annotation.views.repeats import note_nothing_done
from annotation.views.stale import refuse_stale
from annotation.wording import plural, without_flags
from labeljury.asking import asks, server
from labeljury.asking.plans import MOST_SAMPLED, Plan, Wish, plan_ask
from labeljury.asking.prompt import prompt_of
from labeljury.console.status import workers_are_running
from labeljury.models import AskedPair

RELOAD_SECONDS = 3


class WishForm(forms.Form):
    model = forms.CharField(
        max_length=NAME_CHARACTERS,
        help_text="As its server knows it.",
        widget=forms.TextInput({"list": "models", "spellcheck": "false", "autocapitalize": "off"}),
    )
    sample = forms.IntegerField(
        label="Pairs to sample",
        required=False,
        min_value=1,
        max_value=MOST_SAMPLED,
        help_text="Empty for all. Judged pairs come first.",
    )
    retry = forms.BooleanField(label="Retry the pairs that got no answer before", required=False)


@page(Right.MANAGE)
def ask(request: HttpRequest, access: Access) -> HttpResponse:
    project, plan = access.project, None
    form = WishForm(request.GET if "model" in request.GET else None)
    if form.is_valid() and "change" not in request.GET:
        with refusals_on(form):
            asks.refuse_if_under_way(project, form.cleaned_data["model"])
            plan = plan_ask(project=project, wish=Wish(**form.cleaned_data))
    return show(
        request,
        access,
        "labeljury/ask.html",
        form=form,
        plan=plan,
        shown=_shown(plan) if plan else "",
        notes=[without_flags(note) for note in plan.notes] if plan else [],
        prompt=plan.prompt if plan else prompt_of(project),
        unavailable=server.why_unavailable(),
        host=server.host(),
        models=project.asked_models.order_by("name").values_list("name", flat=True).distinct(),
        rows=paged(request, asks.asks_of(project).defer("model__instructions").order_by("-pk")),
    )


# The plan of a large project takes too long for its lock, and `queue_ask` takes that itself.
@page(Right.MANAGE, ("POST",), calls_out=True)
def start(request: HttpRequest, access: Access) -> HttpResponse:
    project, form = access.project, WishForm(request.POST)
    try:
        plan = plan_ask(project=project, wish=Wish(**cleaned(form)))
        refuse_stale(request, "What is sent", _shown(plan))
        started = asks.queue_ask(project=project, plan=plan, actor=access.account)
    except InputError as error:
        note_nothing_done(request)
        messages.error(request, str(error))
        return redirect(
            _preview_url(access, Wish(**form.cleaned_data) if form.is_valid() else None)
        )
    return redirect("ask-progress", project.slug, started.pk)


@page(Right.MANAGE)
def progress(request: HttpRequest, access: Access, ask_id: int) -> HttpResponse:
    ask = get_object_or_404(asks.asks_of(access.project), pk=ask_id)
    may_retry = any(outcome in ask.outcomes for outcome in AskedPair.NO_ANSWER)
    retry_url = _preview_url(access, Wish(ask.model.name, ask.sample, retry=True))
    response = show(
        request,
        access,
        "labeljury/ask_progress.html",
        ask=ask,
        unanswered=sum(ask.unanswered.values()),
        lacks_worker=not (ask.finished_at or ask.runs or workers_are_running()),
        resume_url=_preview_url(access, Wish(ask.model.name, ask.sample, ask.retry)),
        retry_url=retry_url if may_retry else "",
    )
    if not ask.finished_at:
        response["Refresh"] = RELOAD_SECONDS
    return response


@button(Right.MANAGE)
def stop(request: HttpRequest, access: Access, ask_id: int) -> str:
    ask = get_object_or_404(asks.asks_of(access.project), pk=ask_id)
    asks.stop_ask(ask=ask, actor=access.account)
    return "No more requests are sent. What was answered is kept."


def _shown(plan: Plan) -> str:
    requests = plural(len(plan.requests), "request")
    return f"{requests} to {server.host()}, with prompt {plan.prompt.version}"


def _preview_url(access: Access, wish: Wish | None) -> str:
    url = reverse("ask", args=[access.project.slug])
    if wish is None:
        return url
    query = {"model": wish.model, "sample": wish.sample, "retry": wish.retry}
    return f"{url}?{urlencode({name: value for name, value in query.items() if value})}"
