"""What the pages of a project share: the access check, and a way to show refusals.

Every form acts once, by `repeats.py`. One that could undo a newer change also needs `stale.py`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any, Concatenate, TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    HttpResponseNotAllowed,
    HttpResponseRedirect,
)
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from annotation.db.transactions import ArchivedError, holding
from annotation.errors import InputError
from annotation.people.access import Access, Right, access_project, account_of
from annotation.views.repeats import note_nothing_done, ours
from annotation.views.stale import SEEN, EditForm
from annotation.wording import without_flags

Result = TypeVar("Result")
ProjectView = Callable[Concatenate[HttpRequest, Access, ...], Result]
View = Callable[..., HttpResponseBase]

READING = ("GET", "HEAD")
WITH_FORM = (*READING, "POST")
ROWS_PER_PAGE = 25


class StaleFormError(Exception):
    def __init__(self, form: EditForm) -> None:
        self.form = form


def page(
    right: Right, methods: tuple[str, ...] = READING, *, calls_out: bool = False
) -> Callable[[ProjectView[HttpResponseBase]], View]:
    """The view gets an `Access` in place of the URL's slug, once the account has this right.

    A POST that says what its page showed runs in one transaction, under the project's lock. A
    view that `calls_out` to another server gets neither, since no lock may wait for that.
    """

    def decorate(view: ProjectView[HttpResponseBase]) -> View:
        @login_required
        @never_cache
        @wraps(view)
        def checked(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            access = access_project(account_of(request), slug, right)
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            locks = SEEN in request.POST and not calls_out
            try:
                with holding(access.project) if locks else nullcontext():
                    return view(request, access, **arguments)
            except ArchivedError as error:
                # Any change can meet this refusal, also one that has no other.
                note_nothing_done(request)
                messages.error(request, str(error))
                return HttpResponseRedirect(access.project.get_absolute_url())

        return checked

    return decorate


def button(right: Right, *, calls_out: bool = False) -> Callable[[ProjectView[str]], View]:
    """For a POST that returns to the page it came from. The view returns what to say there."""

    def decorate(view: ProjectView[str]) -> View:
        @page(right, ("POST",), calls_out=calls_out)
        @wraps(view)
        def pressed(request: HttpRequest, access: Access, **arguments: Any) -> HttpResponse:
            came_from = request.POST.get("back") or request.headers.get("Referer")
            back = ours(request, came_from) or access.project.get_absolute_url()
            try:
                messages.success(request, view(request, access, **arguments))
            except StaleFormError as stale:
                template = "annotation/stale_form.html"
                return show(request, access, template, form=stale.form, back=back)
            except InputError as error:
                note_nothing_done(request)
                messages.error(request, str(error))
            return HttpResponseRedirect(back)

        return pressed

    return decorate


def show(request: HttpRequest, access: Access, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"access": access, "project": access.project, **context})


def posted(request: HttpRequest) -> Any:
    """What to bind a form to. An empty POST is still a submission."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Turn an operation's refusal into an error on the form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, without_flags(str(error)).splitlines())


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The values of a form behind a `button`, which has no page to show its errors on."""
    if not form.is_valid():
        if isinstance(form, EditForm) and form.conflicts:
            raise StaleFormError(form)
        raise InputError(
            " ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        )
    return form.cleaned_data


def paged(request: HttpRequest, rows: QuerySet[Any] | list[Any]) -> "Page[Any]":
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))


def search(request: HttpRequest) -> str:
    # PostgreSQL cannot compare with a NUL.
    return request.GET.get("q", "").replace("\0", "").strip()
