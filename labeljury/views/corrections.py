"""Withdrawing, restoring, deleting and correcting a speech, or with `?pair=` one of its pairs.

With `&list` too, the first three act on that claim in every speech. Each page shows what it will
change before it does.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from annotation.corrections import texts, withdrawing
from annotation.corrections.withdrawing import Removable, Target, speech_of
from annotation.errors import ConflictError
from annotation.models import Pair, Speech, TopicClaim
from annotation.people.access import Access, Right
from annotation.planning.effects import Effect
from annotation.serving.feedback import MAX_CHARACTERS
from annotation.serving.wordings import Wordings
from annotation.views.base import WITH_FORM, page, posted, refusals_on, show
from annotation.views.previews import Preview
from annotation.views.repeats import note_nothing_done
from annotation.views.stale import SEEN, EditForm
from labeljury.projects import unseen


class WithdrawalForm(EditForm):
    reason = forms.CharField(
        required=False,
        max_length=MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 2}),
        help_text="For the log. Annotators do not see it.",
    )


class TextForm(EditForm):
    text = forms.CharField(label="Text", widget=forms.Textarea({"dir": "auto"}))
    answers = forms.ChoiceField(
        label="What about the answers so far?",
        widget=forms.RadioSelect,
        choices=[
            ("stand", "They stand: the meaning is the same, as with a typo."),
            ("again", "They stop counting, and it is judged again."),
        ],
    )


@page(Right.MANAGE, WITH_FORM)
def withdraw(request: HttpRequest, access: Access, speech_id: int) -> HttpResponse:
    return _take_back(request, access, speech_id, WithdrawalForm, withdrawing.withdraw, "withdraw")


@page(Right.MANAGE, WITH_FORM)
def restore(request: HttpRequest, access: Access, speech_id: int) -> HttpResponse:
    return _take_back(request, access, speech_id, EditForm, withdrawing.restore, "restore")


@page(Right.MANAGE, WITH_FORM)
def delete(request: HttpRequest, access: Access, speech_id: int) -> HttpResponse:
    return _take_back(request, access, speech_id, EditForm, unseen.delete_unseen, "delete")


@page(Right.MANAGE, ("POST",))
def reconsider(request: HttpRequest, access: Access, correction_id: int) -> HttpResponse:
    """Its preview may plan new units, so a button leads to it, and no link."""
    correction = get_object_or_404(access.project.text_corrections, pk=correction_id)
    answers_stand = request.POST.get("answers") == "stand"
    confirmed = request.POST if SEEN in request.POST else None
    form = EditForm(confirmed, stored={"The answers stand": correction.answers_stand})
    act = partial(
        texts.reconsider, correction=correction, answers_stand=answers_stand, actor=access.account
    )
    target = correction.pair or correction.speech
    return _confirm(request, access, target, form, act, "stand" if answers_stand else "again")


@page(Right.MANAGE, WITH_FORM)
def correct(request: HttpRequest, access: Access, speech_id: int) -> HttpResponse:
    target = _target(request, access, speech_id)
    about = _about(target)
    history = speech_of(target).corrections.filter(pair=about["pair"])
    initial = {}
    if undone := history.filter(pk=_id_in(request, "undo"), part="text").first():
        answers_stand = Wordings.of(undone.speech_id).means_the_same(undone)
        initial = {"text": undone.former_text, "answers": "stand" if answers_stand else "again"}
    stored = {"text": target.claim if isinstance(target, Pair) else target.text}
    form = TextForm(posted(request), stored=stored, initial=initial)
    form.fields["text"].widget.attrs["rows"] = 3 if about["pair"] else 16
    preview = Preview(request)
    if form.is_valid():
        with refusals_on(form):
            act = partial(texts.correct_text, target=target, actor=access.account)
            answers_stand = form.cleaned_data["answers"] == "stand"
            text = form.cleaned_data["text"]
            if effect := preview.confirm(act, text=text, answers_stand=answers_stand):
                return _done(request, effect, about["back"])
    return show(
        request,
        access,
        "labeljury/correct_text.html",
        form=form,
        preview=preview,
        history=history.order_by("-pk"),
        **about,
    )


def _take_back(
    request: HttpRequest,
    access: Access,
    speech_id: int,
    form_class: type[EditForm],
    operation: Callable[..., Effect],
    verb: str,
) -> HttpResponse:
    target, listed = _target(request, access, speech_id), None
    if isinstance(target, Pair) and "list" in request.GET:
        listed = get_object_or_404(withdrawing.list_of(access.project), claim_key=target.claim_key)
    form = form_class(posted(request), stored=_facts(listed or target, speech_of(target)))
    act = partial(operation, target=listed or target, actor=access.account)
    return _confirm(request, access, target, form, act, verb, listed)


def _confirm(
    request: HttpRequest,
    access: Access,
    target: Target,
    form: EditForm,
    act: Callable[..., Effect],
    verb: str,
    listed: TopicClaim | None = None,
) -> HttpResponse:
    context = _about(target)
    context |= {"listed": listed, "noun": withdrawing.NOUNS[type(listed or target)]}
    if form.is_valid():
        is_gone = verb == "delete" and not context["pair"]
        onward = reverse("speeches", args=[access.project.slug]) if is_gone else context["back"]
        with refusals_on(form):
            return _done(request, act(**form.cleaned_data), onward)
    note_nothing_done(request)
    try:
        context["effect"] = act(dry_run=True)
    except ConflictError as error:
        context["obstacle"] = str(error)
    context["may_delete"] = verb == "withdraw" and not unseen.has_been_seen(listed or target)
    return show(request, access, "labeljury/take_back.html", form=form, verb=verb, **context)


def _done(request: HttpRequest, effect: Effect, onward: str) -> HttpResponse:
    messages.success(request, str(effect) or "Nothing needed changing.")
    return redirect(onward)


def _target(request: HttpRequest, access: Access, speech_id: int) -> Target:
    speech = get_object_or_404(access.project.speeches, pk=speech_id)
    if "pair" not in request.GET:
        return speech
    return get_object_or_404(speech.pairs, pk=_id_in(request, "pair"))


def _id_in(request: HttpRequest, name: str) -> int:
    """0, which no row has, for what is no number."""
    given = request.GET.get(name, "")
    return int(given) if given.isdecimal() else 0


def _facts(target: Removable, speech: Speech) -> dict[str, Any]:
    since = target.withdrawn_at
    return {
        "Withdrawn": f"since {since:%Y-%m-%d %H:%M:%S} UTC" if since else False,
        "The speech's version": speech.version,
    }


def _about(target: Target) -> dict[str, Any]:
    speech, pair = speech_of(target), target if isinstance(target, Pair) else None
    query = f"?pair={pair.pk}" if pair else ""
    back = reverse("speech", args=[speech.project.slug, speech.pk]) + query
    return {"speech": speech, "pair": pair, "query": query, "back": back}
