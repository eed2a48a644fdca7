from typing import Any

import django_filters
from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import MemberName, Resource, parse
from annotation.models import Member
from annotation.people.access import Right, access_member, access_project
from quality.channel import membership
from quality.channel.candidates import current_candidates
from quality.models import ChannelEvent


class ChannelEventSerializer(serializers.ModelSerializer[ChannelEvent]):
    annotator = MemberName(source="member")
    pseudonym = serializers.CharField(source="member.pseudonym")
    in_channel = serializers.BooleanField(source="member.in_channel", help_text="Now.")

    class Meta:
        model = ChannelEvent
        fields = (
            "annotator",
            "pseudonym",
            "in_channel",
            "kind",
            "reason",
            "automatic",
            "created_at",
        )


class CandidateSerializer(serializers.Serializer[Any]):
    annotator = MemberName(source="member")
    pseudonym = serializers.CharField(source="member.pseudonym")
    units = serializers.IntegerField(source="score.work_units")
    consensus_kappa = serializers.FloatField(source="score.consensus_kappa", allow_null=True)
    merit = serializers.FloatField(source="score.merit", help_text="Units times that kappa.")
    obstacle = serializers.CharField(help_text="Why the rule would not promote them, if so.")


class StepSerializer(serializers.Serializer[Any]):
    pseudonym = serializers.SlugField()
    step = serializers.ChoiceField(membership.STEPS, help_text="The last two are for a suspension.")
    reason = serializers.CharField(required=False, allow_blank=True, max_length=2000)


class StandingSerializer(serializers.Serializer[Any]):
    in_channel = serializers.BooleanField()
    is_suspended = serializers.BooleanField()


class ChannelCopySerializer(serializers.Serializer[Any]):
    project = serializers.SlugField(write_only=True, help_text="Another one that you run.")
    joined = serializers.IntegerField(read_only=True)


class ChannelFilters(django_filters.FilterSet):  # type: ignore[misc]
    pseudonym = django_filters.CharFilter("member__pseudonym")
    in_channel = django_filters.BooleanFilter(method="by_channel")

    class Meta:
        model = ChannelEvent
        fields = ("kind",)

    def by_channel(
        self, rows: QuerySet[ChannelEvent], name: str, is_in: bool
    ) -> QuerySet[ChannelEvent]:
        of_members = Q(member__in=Member.objects.in_channel())
        return rows.filter(of_members if is_in else ~of_members)


class Channel(ListModelMixin, Resource):
    """The latest step of everyone who has ever been in the channel."""

    model = ChannelEvent
    serializer_class = ChannelEventSerializer
    filterset_class = ChannelFilters

    def rows(self) -> QuerySet[ChannelEvent]:
        return (
            membership.latest_events(self.access.project).select_related("member").order_by("-pk")
        )

    @extend_schema(request=StepSerializer, responses={200: StandingSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Promote or remove an annotator, or confirm or undo a suspension."""
        asked = parse(request, StepSerializer)
        member = access_member(self.access, asked.pop("pseudonym"))
        membership.take_step(member=member, actor=self.access.account, **asked)
        return Response(StandingSerializer(member).data)

    @extend_schema(responses=CandidateSerializer(many=True))
    @action(detail=False, filter_backends=[])
    def candidates(self, request: Request, slug: str) -> Response:
        """Reliable annotators outside the channel, with the most high-quality work first."""
        page = self.paginate_queryset(current_candidates(self.access.project))
        shown = CandidateSerializer(page, many=True, context=self.get_serializer_context())
        return self.get_paginated_response(shown.data)

    @extend_schema(request=ChannelCopySerializer, responses=ChannelCopySerializer)
    @action(methods=["POST"], detail=False)
    def copy(self, request: Request, slug: str) -> Response:
        """Bring in another project's channel."""
        account = self.access.account
        source = access_project(
            account, parse(request, ChannelCopySerializer)["project"], Right.MANAGE
        )
        joined = membership.copy_channel(
            project=self.access.project, source=source.project, actor=account
        )
        return Response({"joined": joined})


class ChannelHistory(ListModelMixin, Resource):
    """Every step into and out of the channel, newest first."""

    model = ChannelEvent
    serializer_class = ChannelEventSerializer
    filterset_class = ChannelFilters

    def rows(self) -> QuerySet[ChannelEvent]:
        events = ChannelEvent.objects.filter(member__project=self.access.project)
        return events.select_related("member").order_by("-pk")
