"""Throttles the pages at which anyone may try to get in."""

from functools import wraps
from typing import Any

from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotation.errors import ThrottledError
from annotation.languages import speak
from annotation.people.throttling import attempt_link, attempt_password
from annotation.views.base import View
from annotation.views.language import language_on_the_way_to, last_language


class SignIn(LoginView):
    template_name = "annotation/sign_in.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        speak(language_on_the_way_to(self.get_redirect_url()) or last_language(request))
        return super().dispatch(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        name, address = request.POST.get("username", ""), request.META["REMOTE_ADDR"]
        try:
            forgive = attempt_password(name=name, address=address)
        except ThrottledError as error:
            return _too_many(request, error)
        response = super().post(request, *args, **kwargs)
        if response.status_code == 302:
            forgive()
        return response


def throttled_link(view: View) -> View:
    """A link that does not work counts, and so does each form sent to one that does."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            forgive = attempt_link(address=request.META["REMOTE_ADDR"])
        except ThrottledError as error:
            speak(last_language(request))
            return _too_many(request, error)
        response = view(request, **arguments)
        if request.method != "POST" and response.status_code < 400:
            forgive()
        return response

    return checked


def _too_many(request: HttpRequest, error: ThrottledError) -> HttpResponse:
    seconds = int(error.wait.total_seconds())
    response = render(request, "annotation/throttled.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = seconds
    return response
