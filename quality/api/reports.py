from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin

from annotation.api.base import Resource
from annotation.people.access import Right
from quality.models import GroupReport, MissedTest


class GroupReportSerializer(serializers.ModelSerializer[GroupReport]):
    figures = serializers.DictField(help_text="Of all the work.")
    counted_figures = serializers.DictField(help_text="Without the work that is set aside.")

    class Meta:
        model = GroupReport
        fields = ("audience", "speeches", "figures", "counted_figures", "pending_share")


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
