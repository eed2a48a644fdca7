from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.api.labels import LabelField, LabelFilter
from annotation.limits import CLAIM_CHARACTERS
from annotation.models import KnownAnswer
from annotation.models.content import KnownAnswerQuerySet
from annotation.planning.known_answers import correct_test, retire_test


class KnownAnswerSerializer(serializers.ModelSerializer[KnownAnswer]):
    speech_id = serializers.CharField(source="speech.key")

    class Meta:
        model = KnownAnswer
        fields = (
            "id",
            "speech_id",
            "claim",
            "note",
            "answer",
            "reason",
            "origin",
            "is_confirmed",
            "retired_at",
            "is_annulled",
        )


class RightAnswerSerializer(serializers.Serializer[Any]):
    answer = LabelField()
    reason = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=CLAIM_CHARACTERS.default,
        help_text="The old reason stays only if the answer does.",
    )


class KnownAnswerFilters(django_filters.FilterSet):  # type: ignore[misc]
    speech_id = django_filters.CharFilter("speech__key")
    answer = LabelFilter("answer")
    in_force = django_filters.BooleanFilter(method="with_force")

    def with_force(
        self, tests: KnownAnswerQuerySet, name: str, wanted: bool
    ) -> QuerySet[KnownAnswer]:
        return tests.in_force() if wanted else tests.exclude(pk__in=tests.in_force())

    class Meta:
        model = KnownAnswer
        fields = ("origin",)


class KnownAnswers(ListModelMixin, RetrieveModelMixin, Resource):
    """Claims with a known answer, which serve as hidden tests and in test questions."""

    model = KnownAnswer
    serializer_class = KnownAnswerSerializer
    filterset_class = KnownAnswerFilters

    def rows(self) -> QuerySet[KnownAnswer]:
        tests = KnownAnswer.objects.filter(speech__project=self.access.project)
        return tests.select_related("speech").defer("speech__text", "speech__cues").order_by("pk")

    @extend_schema(request=RightAnswerSerializer)
    @action(methods=["POST"], detail=True)
    def correct(self, request: Request, **route: Any) -> Response:
        """Set the right answer and put the test in force. Everyone is scored again."""
        test = self.get_object()
        given = parse(request, RightAnswerSerializer, context=self.get_serializer_context())
        correct_test(test=test, actor=self.access.account, **given)
        return self.reply(test)

    @extend_schema(request=None)
    @action(methods=["POST"], detail=True)
    def retire(self, request: Request, **route: Any) -> Response:
        """Retire the test and forgive its failures."""
        test = self.get_object()
        retire_test(test=test, actor=self.access.account)
        return self.reply(test)
