"""The claims with known answers: listing, correcting and retiring them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.limits import CLAIM_CHARACTERS
from annotation.models import KnownAnswer
from annotation.people.access import Access, Right
from annotation.people.public_links import audio_path
from annotation.planning.known_answers import correct_test, retire_test
from annotation.sentences.paragraphs import paragraphs
from annotation.task.definition import Task
from annotation.views.base import WITH_FORM, button, page, paged, posted, refusals_on, search, show
from annotation.views.label_field import label_field
from annotation.views.stale import EditForm, refuse_stale


class AnswerForm(EditForm):
    # A reason is written for one answer.
    is_one_decision = True

    answer = forms.ChoiceField()
    reason = forms.CharField(
        required=False,
        max_length=CLAIM_CHARACTERS.default,
        widget=forms.Textarea({"rows": 3}),
        help_text="Annotators read this after a test question. A new answer needs a new reason.",
    )

    def __init__(self, task: Task, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["answer"] = label_field(task, task.answer_keys, label="The right answer")


@page(Right.MANAGE)
def listing(request: HttpRequest, access: Access) -> HttpResponse:
    tests = _tests(access)
    if words := search(request):
        tests = tests.filter(Q(claim__icontains=words) | Q(speech__key=words))
    if request.GET.get("show") == "retired":
        tests = tests.filter(retired_at__isnull=False)
    rows = paged(request, tests.defer("speech__text", "speech__cues").order_by("pk"))
    return show(request, access, "annotation/tests.html", rows=rows)


@page(Right.MANAGE, WITH_FORM)
def correct(request: HttpRequest, access: Access, test_id: int) -> HttpResponse:
    test = get_object_or_404(_tests(access), pk=test_id)
    stored = {"answer": test.answer, "reason": test.reason, "Retired": bool(test.retired_at)}
    form = AnswerForm(access.project.task, posted(request), stored=stored)
    if form.is_valid():
        with refusals_on(form):
            correct_test(test=test, actor=access.account, **form.cleaned_data)
            messages.success(request, "Saved. Everyone who met this test is being scored again.")
            if form.cleaned_data["reason"] and not test.reason:
                messages.warning(
                    request,
                    "The reason was written for the old answer, so annotators no longer read it: "
                    f"“{form.cleaned_data['reason']}” You can give a new one below.",
                )
            return redirect(request.path)
    speech = test.speech
    return show(
        request,
        access,
        "annotation/test.html",
        test=test,
        form=form,
        paragraphs=paragraphs(speech.text),
        recording=speech.audio,
        audio_url=audio_path(access.project.slug, speech),
    )


@button(Right.MANAGE)
def retire(request: HttpRequest, access: Access, test_id: int) -> str:
    test = get_object_or_404(_tests(access), pk=test_id)
    refuse_stale(request, "The right answer", access.project.task.captions[test.answer])
    retire_test(test=test, actor=access.account)
    return "The test is retired, and its failures are forgiven."


def _tests(access: Access) -> QuerySet[KnownAnswer]:
    return KnownAnswer.objects.filter(speech__project=access.project).select_related("speech")
