"""Gives every API error one shape: a `detail` for people, a `code` for programs, and extras."""

from typing import Any

from django.http import Http404
from django.utils.translation import gettext
from rest_framework import exceptions, status
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import ConflictError, InputError
from annotation.serving.served_unit import AnswersError


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ConflictError):
        return Response({"code": "conflict", "detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, InputError):
        keys = error.keys if isinstance(error, AnswersError) else {}
        body = {"code": "invalid", "detail": str(error), **keys}
        return Response(body, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, Http404):
        error = exceptions.NotFound(gettext("It does not exist, or it is not yours."))

    response = exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return response
    if isinstance(error.detail, dict):
        detail = _sentences(error.detail)
        response.data = {"code": "invalid", "detail": detail, "fields": error.detail}
    else:
        response.data = {"code": error.default_code, "detail": _sentences(error.detail)}
    return response


def _sentences(detail: object) -> str:
    """Faults nest as the body does: by a field's name, or by an item's place in a list."""
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_sentences(faults)}" for name, faults in detail.items())
    if isinstance(detail, list):
        return " ".join(map(_sentences, detail))
    return str(detail)
