"""Chooses the language of a page that no project's access check has chosen one for.

What a browser asks for never counts. A cookie remembers the language of its last page, for the
pages that cannot know who is reading: signing in, and errors.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import Resolver404, resolve
from django.utils import translation

from annotation.languages import ENGLISH, page_language, speak
from annotation.models import Account, Invitation, Project, Role
from annotation.people.access import RIGHTS, Right
from annotation.people.invitations import find_invitation
from annotation.people.own_language import language_of

View = Callable[..., HttpResponseBase]

REMEMBERED_SECONDS = 365 * 24 * 60 * 60


def one_language_a_request(get_response: View) -> View:
    """Middleware. Threads serve one request after another, and each must start in English."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        with translation.override(ENGLISH):
            response = get_response(request)
            language = translation.get_language() or ENGLISH
        is_page = response.get("Content-Type", "").startswith("text/html")
        if is_page and response.status_code == 200 and language != last_language(request):
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                language,
                max_age=REMEMBERED_SECONDS,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        return response

    return middleware


def last_language(request: HttpRequest) -> str:
    """It needs no database, so it also serves while that is away."""
    return page_language(request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ENGLISH))


def speak_to_visitor(request: HttpRequest, account: Account | None = None) -> None:
    """`account` is the one that a link was made for, whoever is signed in."""
    if account is None and isinstance(user := getattr(request, "user", None), Account):
        account = user
    last = last_language(request)
    speak(language_of(account, preferred=last) if account else last)


def in_visitors_language(view: View) -> View:
    @wraps(view)
    def spoken(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        speak_to_visitor(request)
        return view(request, **arguments)

    return spoken


def language_of_joining(project: Project, invitation: Invitation | None) -> str:
    """English for those who are invited to the console."""
    is_for_console = invitation and Right.READ in RIGHTS[Role(invitation.role)]
    return ENGLISH if is_for_console else project.task.language


def language_on_the_way_to(url: str) -> str | None:
    """That of the annotators' page at this address, if the address is a secret.

    Anyone can guess a project's slug, and its language would show that it exists.
    """
    try:
        route = resolve(urlsplit(url).path)
    except (Resolver404, ValueError):
        return None
    if route.url_name == "join":
        invitation = find_invitation(route.kwargs["secret"])
        return language_of_joining(invitation.project, invitation) if invitation else None
    if assignment := route.kwargs.get("public_id"):
        project = Project.objects.filter(members__assignments__public_id=assignment).first()
        return project.task.language if project else None
    return None
