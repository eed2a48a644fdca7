from collections.abc import Callable

from django.conf import settings
from django.core.handlers.exception import response_for_exception
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.urls import resolve
from django.utils.deprecation import MiddlewareMixin

from annotation import limits
from annotation.db.outages import outage_behind
from annotation.models import Assignment, Project
from annotation.people.access import Right, access_project, account_of
from annotation.people.addresses import client_address, is_within, parse_address
from labeljury.console.status import has_unknown_proxy
from labeljury.runtime.request_threads import declared_length

View = Callable[[HttpRequest], HttpResponseBase]


def believe_trusted_proxies(get_response: View) -> View:
    """Make `REMOTE_ADDR` the client's address, believing only a trusted proxy's headers."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        peer = meta.get("REMOTE_ADDR", "")
        address = client_address(
            peer=peer,
            forwarded_for=meta.get("HTTP_X_FORWARDED_FOR", ""),
            trusted=settings.TRUSTED_PROXIES,
        )
        # Taken for a client's, a proxy's address would make one household of all annotators.
        meta["REMOTE_ADDR"] = "" if has_unknown_proxy() else str(address or "")
        proxy = parse_address(peer)
        is_trusted = proxy and is_within(proxy, settings.TRUSTED_PROXIES)
        said = meta.get("HTTP_X_FORWARDED_PROTO") if is_trusted else None
        # Without a proxy's word, assume the public URL's scheme: a redirect to it would loop.
        if (said or settings.PUBLIC_URL).startswith("https"):
            meta["wsgi.url_scheme"] = "https"
        return get_response(request)

    return middleware


class NotFoundOnceDeleted(MiddlewareMixin):
    """A request that fails because its project was deleted under it ends like the next one will."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        route = request.resolver_match.kwargs if request.resolver_match else {}
        if isinstance(error, Http404) or outage_behind(error):
            return None
        if "slug" in route:
            is_gone = not Project.objects.filter(slug=route["slug"]).exists()
        elif assignment := route.get("public_id") or route.get("id"):
            is_gone = not Assignment.objects.filter(public_id=assignment).exists()
        else:
            return None
        return response_for_exception(request, Http404()) if is_gone else None


def refuse_large_bodies(get_response: View) -> View:
    """Answer before reading the body, and name the limit, which Django's own refusal does not."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        size = declared_length(request.META) / limits.MEGABYTE
        if size > limits.REQUEST_MB.value:
            limit = limits.UPLOAD_MB if _is_upload(request) else limits.REQUEST_MB
            if size > limit.value:
                detail = f"The request is larger than {limit}."
                return JsonResponse({"code": "too_large", "detail": detail}, status=413)
        return get_response(request)

    return middleware


def _is_upload(request: HttpRequest) -> bool:
    """The API reads a body only once it has checked access; for a page, CSRF comes first."""
    try:
        route = resolve(request.path_info)
        if route.url_name == "uploads" and request.user.is_authenticated:
            access_project(account_of(request), route.kwargs["slug"], Right.READ)
            return True
    except Http404:
        return False
    return route.url_name == "api-uploads-list" and (
        request.user.is_authenticated or "Authorization" in request.headers
    )
