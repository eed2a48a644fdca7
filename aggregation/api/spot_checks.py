"""Spot checks. Their paths and their names in the schema say "audit", as clients expect."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.adjudication import spot_checks
from aggregation.api.serializers import SpeechToReadSerializer
from aggregation.models import SampledPair, SpotCheck
from annotation.api.base import Resource, parse
from annotation.api.labels import LabelField, WithPapersNames
from annotation.people.access import Right


class AccuracySerializer(serializers.Serializer[Any]):
    right = serializers.IntegerField()
    judged = serializers.IntegerField()
    share = serializers.FloatField()
    low = serializers.FloatField(help_text="Of the 95% interval.")
    high = serializers.FloatField()


@extend_schema_serializer(component_name="Audit")
class SpotCheckSerializer(WithPapersNames):
    id = serializers.IntegerField(source="spot_check.pk")
    drawn_at = serializers.DateTimeField(source="spot_check.drawn_at")
    population = serializers.IntegerField(source="spot_check.population")
    size = serializers.IntegerField()
    answered = serializers.IntegerField()
    side = AccuracySerializer(
        allow_null=True, help_text="On positive or not; on the exact label if none is positive."
    )
    exact = AccuracySerializer(allow_null=True, help_text="On the exact label.")
    mention = AccuracySerializer(
        required=False, allow_null=True, source="side", help_text="`side`, for the paper's labels."
    )
    three_labels = AccuracySerializer(
        required=False, allow_null=True, source="exact", help_text="`exact`, likewise."
    )

    papers_names = ("mention", "three_labels")


class DrawSerializer(serializers.Serializer[Any]):
    size = serializers.IntegerField(default=spot_checks.USUAL_SIZE)


@extend_schema_serializer(component_name="AuditedPair")
class SampledPairSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    question = serializers.CharField(source="spot_check.project.task.question")
    claim = serializers.CharField(source="pair.claim")
    note = serializers.CharField(source="pair.note")
    speech = SpeechToReadSerializer(source="pair.speech")


class BlindAnswerSerializer(serializers.Serializer[Any]):
    answer = LabelField()


class SpotChecks(Resource):
    """Random samples of the labels, and the accuracy that experts' blind answers point to."""

    model = SpotCheck
    rights = (Right.READ, Right.MANAGE)
    serializer_class = SpotCheckSerializer

    def rows(self) -> QuerySet[SpotCheck]:
        return self.access.project.spot_checks.order_by("pk")

    def list(self, request: Request, slug: str) -> Response:
        return self.reply_page(lambda rows: [spot_checks.result_of(row) for row in rows])

    @extend_schema(request=DrawSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Draw a sample from the labels of the last refresh."""
        size = parse(request, DrawSerializer)["size"]
        spot_check = spot_checks.draw_spot_check(
            project=self.access.project, size=size, actor=self.access.account
        )
        return self.reply(spot_checks.result_of(spot_check), 201)

    @extend_schema(request=None)
    @action(methods=["POST"], detail=True)
    def end(self, request: Request, **route: Any) -> Response:
        """Drop the pairs that have no answer yet."""
        spot_check = self.get_object()
        spot_checks.end_spot_check(spot_check=spot_check, actor=self.access.account)
        return self.reply(spot_checks.result_of(spot_check))


class SampledPairs(Resource):
    """The pairs of a spot check, without their labels or votes."""

    model = SampledPair
    rights = (Right.RULE, Right.RULE)
    serializer_class = SampledPairSerializer

    def rows(self) -> QuerySet[SampledPair]:
        return SampledPair.objects.filter(spot_check__project=self.access.project)

    @extend_schema(request=None, responses={200: SampledPairSerializer, 204: None})
    @action(methods=["POST"], detail=False)
    def next(self, request: Request, slug: str) -> Response:
        """Take the first pair that no other expert has open. 204 if none is left."""
        sampled = spot_checks.next_sampled(project=self.access.project, account=self.access.account)
        return self.reply(sampled) if sampled else Response(status=204)

    @extend_schema(request=BlindAnswerSerializer, responses={204: None})
    @action(methods=["POST"], detail=True)
    def answer(self, request: Request, **route: Any) -> Response:
        """The first answer stands. It changes no label."""
        sampled = self.get_object()
        given = parse(request, BlindAnswerSerializer, context=self.get_serializer_context())
        spot_checks.answer_sampled(sampled=sampled, author=self.access.account, **given)
        return Response(status=204)
