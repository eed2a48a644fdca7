"""Makes a form that is sent twice act once. No view has to ask for it.

Django masks the CSRF token afresh for each page, so two POSTs with the same token, address and
fields are one form sent twice. The second gets the reply to the first, cookies and all.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, gettext_noop

from annotation.db import receipts
from annotation.languages import speak
from annotation.models import Receipt
from annotation.views.language import last_language

AnyView = TypeVar("AnyView", bound=Callable[..., HttpResponseBase])

KEY = "labeljury.form_key"
DID_NOTHING = "labeljury.form_did_nothing"
SENT_BEFORE = gettext_noop("You had sent that form before, so it was not acted on again.")
UNANSWERED = gettext_noop(
    "You had sent that form before, and it has not been answered. Check whether it took effect "
    "before you send it again."
)


def idempotent(view: AnyView) -> AnyView:
    """For a busy view whose operation acts once by itself. It is spared a receipt's statements."""
    vars(view)["is_idempotent"] = True
    return view


def note_nothing_done(request: HttpRequest) -> None:
    """For a refusal or a preview. A reload then tries again, instead of counting as a repeat."""
    request.META[DID_NOTHING] = True


def ours(request: HttpRequest, url: str | None) -> str | None:
    """The address, unless it leads to another site."""
    return url if url_has_allowed_host_and_scheme(url, request.get_host()) else None


class ActOnce:
    """It stands before the middleware that sets cookies, so that a kept reply includes them."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if key := request.META.pop(KEY, None):
            did_nothing = response.status_code >= 400 or DID_NOTHING in request.META
            # An outage must not hide the reply. A repeat is then told that the outcome is unknown.
            with suppress(DatabaseError):
                if isinstance(response, HttpResponse) and not did_nothing:
                    receipts.keep(key, _packed(request, response))
                else:
                    receipts.give_up(key)
        return response

    def process_view(self, request: HttpRequest, view: Any, *route: Any) -> HttpResponse | None:
        # The API is exempt from CSRF checks here, and reads a body only once it has checked access.
        is_exempt = getattr(view, "is_idempotent", False) or getattr(view, "csrf_exempt", False)
        if request.method != "POST" or is_exempt or "CSRF_COOKIE" not in request.META:
            return None
        if not request.POST.get("csrfmiddlewaretoken"):
            return None
        key = _key_of(request)
        if earlier := receipts.claim(key):
            return _reply_again(request, earlier, key)
        request.META[KEY] = key
        return None


def _key_of(request: HttpRequest) -> bytes:
    fields = [request.get_full_path(), sorted(request.POST.lists())]
    digest = hashlib.sha256(json.dumps(fields).encode())
    for name in sorted(request.FILES):
        for file in request.FILES.getlist(name):
            digest.update(json.dumps([name, file.name, file.size]).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.digest()


def _reply_again(request: HttpRequest, earlier: Receipt, key: bytes) -> HttpResponse:
    if packed := receipts.reply_on(earlier, key):
        head, _, content = packed.partition(b"\n")
        reply = json.loads(head)
        # Not for whoever reloads the page after its owner has signed out.
        if _browser(request.COOKIES) in reply["browsers"]:
            onward = reply["headers"].get("Location")
            response = HttpResponseRedirect(onward) if onward else HttpResponse(content)
            response.status_code = reply["status"]
            for name, value in reply["headers"].items():
                response[name] = value
            for cookie in reply["cookies"]:
                response.cookies.load(cookie)
            return response
    speak(last_language(request))
    messages.warning(request, gettext(SENT_BEFORE if earlier.is_answered else UNANSWERED))
    return redirect(ours(request, request.headers.get("Referer")) or "home")


def _packed(request: HttpRequest, response: HttpResponse) -> bytes:
    given = {name: cookie.value for name, cookie in response.cookies.items()}
    head = {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        # A second click may leave before or after the first one's cookies have arrived.
        "browsers": [_browser(request.COOKIES), _browser(request.COOKIES | given)],
    }
    return json.dumps(head).encode() + b"\n" + response.content


def _browser(cookies: dict[str, str]) -> list[str]:
    names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    return [cookies.get(name, "") for name in names]
