"""What the API's resources share: the access check, and strict parsing."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, ClassVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from annotation.currencies import MOST_DECIMALS, exactly
from annotation.models import Member
from annotation.people.access import Access, Right, access_project, account_of
from annotation.stock_sentences import as_told

PROJECT = "projects/<slug:slug>"


def new_router() -> SimpleRouter:
    return SimpleRouter(use_regex_path=False)


def parse(
    request: Request, serializer: type[serializers.Serializer[Any]], **options: Any
) -> dict[str, Any]:
    parsed = serializer(data=request.data, **options)
    if not isinstance(request.data, Mapping):
        raise ValidationError(gettext("The body must be a JSON object."))
    if unknown := sorted(request.data.keys() - parsed.fields.keys()):
        refusal = gettext("This is not a field here. Use %(fields)s.") % {
            "fields": ", ".join(parsed.fields)
        }
        raise ValidationError({name: [refusal] for name in unknown})
    parsed.is_valid(raise_exception=True)
    return dict(parsed.validated_data)


class Resource(GenericViewSet[Any]):
    """Rows of one project. `rights` holds what reading them takes, and what changing them does."""

    model: ClassVar[type[Model]]
    rights: ClassVar[tuple[Right, Right]] = (Right.MANAGE, Right.MANAGE)
    lookup_value_converter = "int"
    access: Access

    def rows(self) -> QuerySet[Any]:
        raise NotImplementedError

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        right = self.rights[request.method not in SAFE_METHODS]
        self.access = access_project(account_of(request), kwargs["slug"], right)

    def get_queryset(self) -> QuerySet[Any]:
        # The schema is generated without a project.
        return self.rows() if hasattr(self, "access") else self.model._default_manager.none()

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "access": getattr(self, "access", None)}

    def reply(self, row: object, status: int = 200) -> Response:
        return Response(self.get_serializer(row).data, status)

    def reply_page(self, present: Callable[[list[Any]], Sequence[object]]) -> Response:
        """For lists whose rows need more than their own columns, fetched a page at a time."""
        rows = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        shown = self.get_serializer(present(list(rows or ())), many=True)
        return self.get_paginated_response(shown.data)


class Money(serializers.DecimalField):
    """Shown in the currency of the context's `access`. Operations check what is given."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_digits=17, decimal_places=MOST_DECIMALS, **options)

    def to_representation(self, value: Decimal) -> str:
        return f"{exactly(value, self.context['access'].project.currency):z}"


class ToldField(serializers.CharField):
    """A stored text that may be a sentence of ours."""

    def to_representation(self, value: str) -> str:
        return as_told(value)


class MemberName(serializers.CharField):
    """A member's name for an admin, and their pseudonym for anyone else."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, **options)

    def to_representation(self, value: Member) -> str:  # type: ignore[override]
        return str(self.context["access"].name_of(value))
