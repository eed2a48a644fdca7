from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin

from annotation.api.base import Resource
from annotation.people.access import Right
from quality.models import GroupReport, MissedTest
from quality.scoring.group_work import names_in


class PairwiseKappaSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField()
    other = serializers.CharField()
    items = serializers.IntegerField(help_text="The pairs that both answered.")
    agreed = serializers.IntegerField(help_text="Those on which they gave the same side.")
    kappa = serializers.FloatField()
    weighted_kappa = serializers.FloatField(
        allow_null=True, help_text="With quadratic weights, where labels are in order or numbers."
    )


class GroupReportSerializer(serializers.ModelSerializer[GroupReport]):
    figures = serializers.DictField(help_text="Of all the work.")
    counted_figures = serializers.DictField(help_text="Without the work that is set aside.")
    kappas = serializers.SerializerMethodField(
        help_text="Of each two annotators, on all the work. Those who share the most come first."
    )
    kappas_complete = serializers.BooleanField(help_text="False if `kappas` was cut short.")

    class Meta:
        model = GroupReport
        fields = (
            "audience",
            "speeches",
            "figures",
            "counted_figures",
            "pending_share",
            "kappas",
            "kappas_complete",
        )

    @extend_schema_field(PairwiseKappaSerializer(many=True))
    def get_kappas(self, report: GroupReport) -> list[dict[str, Any]]:
        access = self.context["access"]
        return report.kappas(names_in(access.project, access.name_field))


class MissedTestSerializer(serializers.ModelSerializer[MissedTest]):
    id = serializers.IntegerField(source="pk", help_text="The test's.")
    speech_id = serializers.CharField(source="test.speech.key")
    claim = serializers.CharField(source="test.claim")
    answer = serializers.CharField(source="test.answer")

    class Meta:
        model = MissedTest
        exclude = ("test", "project")


class GroupReports(ListModelMixin, Resource):
    """Agreement in each audience, as in the paper's Table 1."""

    model = GroupReport
    rights = (Right.READ, Right.MANAGE)
    serializer_class = GroupReportSerializer
    filterset_fields = ("audience",)

    def rows(self) -> QuerySet[GroupReport]:
        return self.access.project.group_reports.defer("heat_map").order_by("audience")


class MissedTests(ListModelMixin, Resource):
    """Tests that someone failed. Jurors are reliable as judged without tests, or by an override."""

    model = MissedTest
    rights = (Right.READ, Right.MANAGE)
    serializer_class = MissedTestSerializer

    def rows(self) -> QuerySet[MissedTest]:
        missed = self.access.project.missed_tests.select_related("test__speech")
        return missed.defer("test__speech__text", "test__speech__cues").order_by(
            "-jurors_failed", "-failed", "pk"
        )
