from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, ToldField, parse
from annotation.models import Announcement, Feedback
from annotation.people.access import Right
from annotation.serving import feedback


class FeedbackSerializer(serializers.ModelSerializer[Feedback]):
    assignment = serializers.UUIDField(source="assignment.public_id", allow_null=True)
    reply = ToldField(allow_blank=True, required=False)
    skip = serializers.CharField(help_text="Of its unit: used, refused, returned or empty.")

    class Meta:
        model = Feedback
        fields: tuple[str, ...] = (
            "kind",
            "assignment",
            "text",
            "skip",
            "created_at",
            "reply",
            "resolved_at",
        )


class NewFeedbackSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    appeal = serializers.BooleanField(default=False, help_text="While you are shut out of work.")


class AnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    class Meta:
        model = Announcement
        fields = ("id", "text", "channel_only", "created_at")
        read_only_fields = ("created_at",)


class OwnFeedback(ListModelMixin, Resource):
    """Your messages to the admins and their replies, newest first."""

    model = Feedback
    rights = (Right.BELONG, Right.BELONG)
    serializer_class = FeedbackSerializer
    filterset_fields = ("kind",)

    def rows(self) -> QuerySet[Feedback]:
        return feedback.messages_of(self.access.member)

    @extend_schema(request=NewFeedbackSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Comment on the task, or appeal. To comment on a unit, use its assignment's `report`."""
        asked = parse(request, NewFeedbackSerializer)
        send = feedback.appeal if asked["appeal"] else feedback.comment
        return self.reply(send(member=self.access.member, text=asked["text"]), 201)


class Announcements(ListModelMixin, Resource):
    """What the admins have announced to you, newest first. Admins see them all."""

    model = Announcement
    rights = (Right.VISIT, Right.MANAGE)
    serializer_class = AnnouncementSerializer

    def rows(self) -> QuerySet[Announcement]:
        if self.access.manages:
            return self.access.project.announcements.order_by("-pk")
        return feedback.announcements_for(self.access.member)

    def create(self, request: Request, slug: str) -> Response:
        """Post an announcement."""
        asked = parse(request, AnnouncementSerializer)
        posted = feedback.announce(project=self.access.project, actor=self.access.account, **asked)
        return self.reply(posted, 201)

    def destroy(self, request: Request, **route: Any) -> Response:
        """Withdraw an announcement."""
        feedback.withdraw(announcement=self.get_object(), actor=self.access.account)
        return Response(status=204)
