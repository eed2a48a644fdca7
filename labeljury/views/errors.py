import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import get_language, gettext
from django.views.csrf import csrf_failure
from django.views.defaults import page_not_found

from annotation.db.outages import DATABASE_AWAY, DISK_FULL, outage_behind
from annotation.languages import ENGLISH, speak
from annotation.views.language import last_language, speak_to_visitor

STATUSES = {None: 500, DATABASE_AWAY: 503, DISK_FULL: 507}
RETRY_SECONDS = 5


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A malformed id matches no route, so the API's own handler never sees the request."""
    if request.path_info.startswith("/api/"):
        detail = "The API has no such path. Check its ids, and its final slash."
        return JsonResponse({"code": "not_found", "detail": detail}, status=404)
    speak_to_visitor(request)
    return page_not_found(request, exception)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    speak(last_language(request))
    return csrf_failure(request, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, from a view or a middleware alike."""
    if get_language() == ENGLISH:
        speak(last_language(request))
    outage = outage_behind(sys.exception())
    status, headers = STATUSES[outage], {"Cache-Control": "no-store"}
    if outage is DATABASE_AWAY:
        headers["Retry-After"] = str(RETRY_SECONDS)
    if request.path_info.startswith("/api/"):
        code = outage.code if outage else "server_error"
        detail = str(
            outage or gettext("Something went wrong on the server. Try again in a moment.")
        )
        return JsonResponse({"code": code, "detail": detail}, status=status, headers=headers)
    # Without the request, whose user would have to be read from the database.
    page = render_to_string("500.html", {"outage": outage})
    return HttpResponse(page, status=status, headers=headers)
