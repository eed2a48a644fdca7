from typing import Any

import django_filters
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.api.labels import WithPapersNames
from annotation.models import Audience
from annotation.people.access import Right
from annotation.serving.eligibility import MAX_PROBATION_UNITS, give_probation
from quality.models import LEVEL_CHOICES, Score
from quality.scoring.cited_items import cited_reasons
from quality.scoring.history import MarkedJudgment, judgments_of, marked
from quality.scoring.scores import MEASURES
from quality.scoring.verdicts import OVERRIDE_LEVELS, explained, overrule, stored_scores


class MeasuresSerializer(serializers.ModelSerializer[Score]):
    class Meta:
        model = Score
        fields = (
            *MEASURES,
            "ring",
            "skips",
            "skip_rate",
            "quiz_units",
            "quiz_units_passed",
            "quiz_claims",
            "quiz_claims_passed",
        )


class AnnotatorSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField(source="name", help_text="A name, for admins only.")
    pseudonym = serializers.CharField(source="verdict.score.member.pseudonym")
    audience = serializers.ChoiceField(Audience.choices, source="verdict.score.audience")
    level = serializers.ChoiceField(LEVEL_CHOICES, source="verdict.level", help_text="In force.")
    policy_level = serializers.ChoiceField(
        LEVEL_CHOICES, source="verdict.score.policy_level", help_text="Before any override."
    )
    reasons = serializers.ListField(child=serializers.CharField())
    suspected = serializers.BooleanField(
        source="verdict.score.suspected", help_text="Signs of copying, too few to convict."
    )
    paper_level = serializers.ChoiceField(LEVEL_CHOICES, source="verdict.score.paper_level")
    paper_reasons = serializers.ListField(child=serializers.CharField())
    set_aside = serializers.CharField(
        source="verdict.exclusion", help_text="Why their work is; empty while it counts."
    )
    measures = MeasuresSerializer(source="verdict.score")


class MarkedJudgmentSerializer(WithPapersNames):
    speech_id = serializers.CharField(source="judgment.unit.speech.key")
    batch = serializers.CharField(source="judgment.unit.batch.name")
    kind = serializers.CharField(source="judgment.unit.kind")
    submitted_at = serializers.DateTimeField(source="judgment.submitted_at")
    seconds = serializers.FloatField(source="judgment.seconds", allow_null=True)
    active_seconds = serializers.FloatField(source="judgment.active_seconds", allow_null=True)
    away_seconds = serializers.FloatField(source="judgment.away_seconds", allow_null=True)
    audio_seconds = serializers.FloatField(source="judgment.audio_seconds", allow_null=True)
    copied_characters = serializers.IntegerField(
        source="judgment.copied_characters", allow_null=True
    )
    reason = serializers.CharField(help_text="Why it does not count.")
    answers = serializers.IntegerField()
    positive = serializers.SerializerMethodField(help_text="Null where no label is positive.")
    mentioned = serializers.IntegerField(
        source="positive", required=False, help_text="`positive`, for the paper's labels."
    )
    agreed = serializers.IntegerField(help_text="With the pair's label.")
    tests = serializers.IntegerField()
    tests_failed = serializers.IntegerField()

    papers_names = ("mentioned",)

    def get_positive(self, row: MarkedJudgment) -> int | None:
        return row.positive if self.context["access"].project.task.has_positive else None


class CitedItemSerializer(serializers.Serializer[Any]):
    speech_id = serializers.CharField(source="pair.speech.key")
    claim_id = serializers.CharField(source="pair.claim_key")
    claim = serializers.CharField(source="pair.claim")
    sentence = serializers.CharField(help_text="Empty in the speech scheme.")
    answer = serializers.CharField(help_text="The annotator's.")


class ReasonSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()
    items = CitedItemSerializer(many=True)


class LevelSerializer(serializers.Serializer[Any]):
    level = serializers.ChoiceField(
        [level.value for level in OVERRIDE_LEVELS],
        allow_blank=True,
        help_text="Empty hands it back to the policy.",
    )
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)


class ProbationSerializer(serializers.Serializer[Any]):
    units = serializers.IntegerField(
        min_value=0, max_value=MAX_PROBATION_UNITS, help_text="0 ends it."
    )


class AnnotatorFilters(django_filters.FilterSet):  # type: ignore[misc]
    level = django_filters.ChoiceFilter(choices=LEVEL_CHOICES)
    pseudonym = django_filters.CharFilter("member__pseudonym")

    class Meta:
        model = Score
        fields = ("audience", "paper_level", "suspected")


class Annotators(Resource):
    """Levels and measures at the last refresh: a row for each annotator and audience."""

    model = Score
    rights = (Right.READ, Right.MANAGE)
    serializer_class = AnnotatorSerializer
    filterset_class = AnnotatorFilters

    def rows(self) -> QuerySet[Score]:
        return stored_scores(self.access.project).order_by("member", "audience")

    def list(self, request: Request, slug: str) -> Response:
        return self.reply_page(lambda scores: explained(self.access, scores))


class Annotator(Resource):
    """One annotator in one audience."""

    model = Score
    rights = (Right.READ, Right.MANAGE)
    serializer_class = AnnotatorSerializer
    lookup_field = "audience"
    lookup_value_converter = "slug"

    def rows(self) -> QuerySet[Score]:
        return stored_scores(self.access.project).filter(member__pseudonym=self.kwargs["pseudonym"])

    def retrieve(self, request: Request, **route: Any) -> Response:
        return self.reply(explained(self.access, [self.get_object()])[0])

    @extend_schema(responses=MarkedJudgmentSerializer(many=True))
    @action(detail=True)
    def judgments(self, request: Request, audience: str, **route: Any) -> Response:
        """Their judgments, newest first."""
        member = get_object_or_404(self.rows(), audience=audience).member
        page = self.paginate_queryset(self.filter_queryset(judgments_of(member, audience)))
        rows, context = marked(list(page or ())), self.get_serializer_context()
        shown = MarkedJudgmentSerializer(rows, many=True, context=context)
        return self.get_paginated_response(shown.data)

    @extend_schema(responses=ReasonSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def reasons(self, request: Request, **route: Any) -> Response:
        """Each reason for their level, with the pairs that it rests on."""
        [row] = explained(self.access, [self.get_object()])
        page = self.paginate_queryset(cited_reasons(row))
        return self.get_paginated_response(ReasonSerializer(page, many=True).data)

    @extend_schema(request=LevelSerializer)
    @action(methods=["POST"], detail=True)
    def level(self, request: Request, audience: str, **route: Any) -> Response:
        """Overrule the policy. The decision outlasts every refresh."""
        member, decision = self.get_object().member, parse(request, LevelSerializer)
        overrule(member=member, audience=audience, actor=self.access.account, **decision)
        return self.retrieve(request)

    @extend_schema(request=ProbationSerializer, responses=ProbationSerializer)
    @action(methods=["POST"], detail=True)
    def probation(self, request: Request, audience: str, **route: Any) -> Response:
        """Let someone whose work is set aside take a few more units."""
        member, asked = self.get_object().member, parse(request, ProbationSerializer)
        give_probation(member=member, audience=audience, actor=self.access.account, **asked)
        return Response(asked)
