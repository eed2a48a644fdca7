from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import MemberName, Money, Resource, parse
from quality.models import Payout
from quality.pay import payout_files, payouts
from quality.pay.tallies import tallies_of


class PayoutSerializer(serializers.ModelSerializer[Payout]):
    class Meta:
        model = Payout
        exclude = ("project", "author")


class NewPayoutSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(Payout.Format.choices)
    study = serializers.IntegerField(required=False, allow_null=True, help_text="For Prolific.")


class DueSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(Payout.Format.choices, source="route.format")
    study = serializers.IntegerField(source="route.study.pk", allow_null=True)
    people = serializers.IntegerField()
    total = Money()
    shared_payees = serializers.ListField(
        child=serializers.ListField(child=MemberName()),
        help_text="For each PayPal address that several accounts gave, their names.",
    )


class Payouts(ListModelMixin, RetrieveModelMixin, Resource):
    """Ledger entries that were handed over to be paid, newest first."""

    model = Payout
    serializer_class = PayoutSerializer

    def rows(self) -> QuerySet[Payout]:
        return self.access.project.payouts.order_by("-pk")

    @extend_schema(responses=DueSerializer(many=True))
    @action(detail=False, filter_backends=[])
    def due(self, request: Request, slug: str) -> Response:
        """What each kind of payout could pay now. Plain CSV and PayPal reach the same people."""
        project = self.access.project
        page = self.paginate_queryset(payouts.dues(project, tallies_of(project).balances))
        shown = DueSerializer(page, many=True, context=self.get_serializer_context())
        return self.get_paginated_response(shown.data)

    @extend_schema(request=NewPayoutSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Mark what is owed as paid out."""
        asked = parse(request, NewPayoutSerializer)
        payout = payouts.make_payout(
            project=self.access.project, actor=self.access.account, **asked
        )
        return self.reply(payout, 201)

    @extend_schema(responses={(200, "text/csv"): bytes})
    @action(detail=True)
    def file(self, request: Request, **route: Any) -> FileResponse:
        """The payout's file. Downloading it again pays nothing new."""
        file, name = payout_files.file_of(self.get_object())
        return FileResponse(file, as_attachment=True, filename=name)
