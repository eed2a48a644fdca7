from typing import Any, ClassVar

from django.db.models import QuerySet
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.api.work_serializers import ConsentSerializer, TextSerializer
from annotation.people.access import Right
from annotation.texts import CONSENT, GUIDELINES, Series


class Versions(ListModelMixin, Resource):
    series: ClassVar[Series]
    rights = (Right.VISIT, Right.MANAGE)
    serializer_class = TextSerializer
    filterset_fields = ("version",)

    def rows(self) -> QuerySet[Any]:
        return self.series.history(self.access.project).select_related("project")

    def create(self, request: Request, slug: str) -> Response:
        """Publish a new version, unless the text is the same as the one in force."""
        text = self.series.publish(
            project=self.access.project, actor=self.access.account, **parse(request, TextSerializer)
        )
        return self.reply(text, 201)


class GuidelinesVersions(Versions):
    """The guidelines, newest first."""

    series, model = GUIDELINES, GUIDELINES.model


class ConsentVersions(Versions):
    """The consent text, newest first."""

    series, model = CONSENT, CONSENT.model
    serializer_class = ConsentSerializer
