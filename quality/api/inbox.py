from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import MemberName, Resource, parse
from annotation.api.feedback import FeedbackSerializer
from annotation.models import Feedback
from annotation.serving.feedback import inbox_of
from quality.channel import appeals


class InboxSerializer(FeedbackSerializer):
    annotator = MemberName(source="member")
    pseudonym = serializers.CharField(source="member.pseudonym")
    speech_id = serializers.CharField(source="assignment.unit.speech.key", allow_null=True)

    class Meta(FeedbackSerializer.Meta):
        fields = ("id", "annotator", "pseudonym", "speech_id", *FeedbackSerializer.Meta.fields)


class ReplySerializer(serializers.Serializer[Any]):
    reply = serializers.CharField(
        required=False, allow_blank=True, help_text="An appeal needs one."
    )
    reinstate = serializers.BooleanField(
        required=False,
        help_text="End a pause, or undo a suspension and overrule a level.",
    )
    return_skip = serializers.BooleanField(
        required=False, help_text="Give back the skip that the message explains."
    )


class InboxFilters(django_filters.FilterSet):  # type: ignore[misc]
    waiting = django_filters.BooleanFilter("resolved_at", "isnull")
    pseudonym = django_filters.CharFilter("member__pseudonym")

    class Meta:
        model = Feedback
        fields = ("kind",)


class Inbox(ListModelMixin, Resource):
    """Members' comments and appeals, oldest first."""

    model = Feedback
    serializer_class = InboxSerializer
    filterset_class = InboxFilters

    def rows(self) -> QuerySet[Feedback]:
        return inbox_of(self.access.project).order_by("pk")

    @extend_schema(request=ReplySerializer)
    @action(methods=["POST"], detail=True)
    def answer(self, request: Request, **route: Any) -> Response:
        """Resolve it, with a reply or without."""
        message = self.get_object()
        appeals.answer(
            message=message, actor=self.access.account, **parse(request, ReplySerializer)
        )
        return self.reply(message)
