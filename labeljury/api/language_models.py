from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.adjudication import referrals
from aggregation.api.serializers import TallySerializer
from annotation.api.base import Resource, parse
from annotation.models import Reference
from annotation.people.access import Right
from labeljury.console import model_standings
from labeljury.console.model_standings import figures_of
from quality.scoring.model_reports import MOST_DIFFERENCES

LARGEST_ID = 2**63 - 1


class VerdictNeedsSerializer(serializers.Serializer[Any]):
    from_people = serializers.IntegerField(help_text="More answers to single pairs.")
    from_model = serializers.IntegerField()


class AltTestSerializer(serializers.Serializer[Any]):
    answers = serializers.IntegerField(help_text="The model's, to pairs that a person answered.")
    kappa = serializers.FloatField(allow_null=True)
    winning_rate = serializers.FloatField(allow_null=True)
    advantage = serializers.FloatField(allow_null=True)
    passes = serializers.BooleanField(allow_null=True)
    people_tested = serializers.IntegerField()
    epsilon = serializers.FloatField()
    needs = VerdictNeedsSerializer(allow_null=True, help_text="What a verdict lacks.")


class ModelStandingSerializer(serializers.Serializer[Any]):
    model = serializers.CharField(source="model.name")
    answers = serializers.IntegerField()
    verdict = serializers.CharField(help_text="A sentence, on the answers that count.")
    on_all = AltTestSerializer()
    on_counted = AltTestSerializer()


class ModelsSerializer(serializers.Serializer[Any]):
    models = ModelStandingSerializer(many=True, help_text="The best first.")
    advice = serializers.CharField(help_text="What advice did, in words; empty if it is off.")
    differing = serializers.IntegerField(help_text="Pairs on which models and people differ.")


class ModelDifferenceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pair.pk")
    speech_id = serializers.CharField(source="pair.speech.key")
    claim_id = serializers.CharField(source="pair.claim_key")
    claim = serializers.CharField(source="pair.claim")
    tally = TallySerializer()
    models = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Label -> the models that gave it.",
    )
    is_referred = serializers.BooleanField(help_text="It has been sent to adjudication.")


class ChosenPairsSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=LARGEST_ID),
        allow_empty=False,
        max_length=MOST_DIFFERENCES,
        help_text="From `differences`.",
    )


class ChangedPairsSerializer(serializers.Serializer[Any]):
    pairs = serializers.IntegerField(help_text="Those that needed no change are not counted.")


class Models(Resource):
    model = Reference
    rights = (Right.READ, Right.MANAGE)
    serializer_class = ModelDifferenceSerializer

    def rows(self) -> QuerySet[Reference]:
        return self.access.project.references.all()

    @extend_schema(responses=ModelsSerializer)
    @action(detail=False)
    def comparison(self, request: Request, slug: str) -> Response:
        """Whether each language model may replace the people, as of the last refresh."""
        project = self.access.project
        figures = figures_of(project)
        comparison = {
            "models": model_standings.standings_in(project, figures),
            "advice": model_standings.advice_taken(project),
            "differing": figures["differing"],
        }
        return Response(ModelsSerializer(comparison).data)

    @extend_schema(responses=ModelDifferenceSerializer(many=True))
    @action(detail=False)
    def differences(self, request: Request, slug: str) -> Response:
        """The pairs without a ruling on which models and people differ most, the worst first."""
        project = self.access.project
        listed = model_standings.open_differences(project, figures_of(project))
        shown = model_standings.differences_on(project, list(self.paginate_queryset(listed) or ()))
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)

    @extend_schema(request=ChosenPairsSerializer, responses=ChangedPairsSerializer)
    @action(methods=["POST"], detail=False)
    def refer(self, request: Request, slug: str) -> Response:
        """Put pairs at the front of the experts' queue."""
        ids = parse(request, ChosenPairsSerializer)["ids"]
        sent = referrals.refer(project=self.access.project, pair_ids=ids, actor=self.access.account)
        return Response({"pairs": sent})

    @extend_schema(request=ChosenPairsSerializer, responses=ChangedPairsSerializer)
    @action(methods=["POST"], detail=False)
    def recall(self, request: Request, slug: str) -> Response:
        """Take back pairs that were sent."""
        ids, access = parse(request, ChosenPairsSerializer)["ids"], self.access
        recalled = referrals.recall(project=access.project, pair_ids=ids, actor=access.account)
        return Response({"pairs": recalled})
