from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.labels.comparison import compare_schemes, differing_pairs, require_schemes
from aggregation.models import Label
from annotation.api.base import Resource
from annotation.people.access import Right


def _counts(help_text: str) -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text=help_text)


class ComparisonSerializer(serializers.Serializer[Any]):
    pairs = serializers.IntegerField(help_text="Labelled in both schemes.")
    positive = _counts("Speech-level label -> pairs with a positive sentence.")
    negative = _counts("Speech-level label -> pairs with none.")
    differing = serializers.IntegerField()
    sentences = serializers.IntegerField(help_text="Judged for these pairs.")
    speech_positive_share = serializers.FloatField(allow_null=True)
    sentence_positive_share = serializers.FloatField(allow_null=True)
    confirmed_share = serializers.FloatField(
        allow_null=True, help_text="Of `positive`, those positive at speech level."
    )
    missed_share = serializers.FloatField(allow_null=True, help_text="The same, of `negative`.")


class DifferenceSerializer(serializers.Serializer[Any]):
    speech_id = serializers.CharField(source="pair.speech.key")
    claim_id = serializers.CharField(source="pair.claim_key")
    claim = serializers.CharField(source="pair.claim")
    speech_label = serializers.CharField(source="label")
    sentences_judged = serializers.IntegerField()
    sentences_positive = serializers.IntegerField()
    sentence = serializers.CharField(source="likeliest", help_text="The likeliest of those judged.")
    sentence_start = serializers.IntegerField()
    sentence_end = serializers.IntegerField()


class Schemes(Resource):
    model = Label
    rights = (Right.READ, Right.MANAGE)
    serializer_class = DifferenceSerializer

    def rows(self) -> QuerySet[Label]:
        require_schemes(self.access.project)
        return differing_pairs(self.access.project)

    @extend_schema(responses=ComparisonSerializer)
    @action(detail=False)
    def comparison(self, request: Request, slug: str) -> Response:
        """Speech-level against sentence-level labels, as of the last refresh."""
        require_schemes(self.access.project)
        return Response(ComparisonSerializer(compare_schemes(self.access.project)).data)

    @extend_schema(responses=DifferenceSerializer(many=True))
    @action(detail=False)
    def differences(self, request: Request, slug: str) -> Response:
        """The pairs on which the two schemes differ."""
        return self.reply_page(list)
