"""A member's own pay. The admin's resources add to these shapes."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Money, Resource, ToldField, parse
from annotation.models import Assignment
from annotation.people.access import Right, access_project, account_of
from quality.models import LedgerEntry
from quality.pay import ledger, payees, unit_pay


class BalanceSerializer(serializers.Serializer[Any]):
    work = Money()
    withheld = Money(help_text="Zero or below.")
    bonuses = Money()
    corrections = Money()
    earned = Money(help_text="The sum of those four.")
    paid_out = Money()
    owed = Money()


class EarningsSerializer(serializers.Serializer[Any]):
    currency = serializers.CharField(read_only=True)
    balance = BalanceSerializer(read_only=True)
    paypal = serializers.CharField(allow_blank=True, help_text="Where a PayPal payout goes.")


class UnitPaySerializer(serializers.Serializer[Any]):
    assignment = serializers.UUIDField(source="public_id")
    topic = serializers.CharField(source="unit.speech.topic", allow_blank=True)
    first_shown_at = serializers.DateTimeField()
    price = Money()
    outcome = serializers.ChoiceField(unit_pay.Outcome.choices)
    reason = serializers.CharField(help_text="The admin's, for their last decision on it.")


class EntrySerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(LedgerEntry.Kind.choices)
    amount = Money()
    assignment = serializers.UUIDField(source="assignment.public_id", allow_null=True)
    note = ToldField()
    created_at = serializers.DateTimeField()
    paid_out_at = serializers.DateTimeField(source="payout.created_at", allow_null=True)


@extend_schema(request=EarningsSerializer, responses=EarningsSerializer)
@api_view(["GET", "PUT"])
def earnings(request: Request, slug: str) -> Response:
    """What you have earned and are owed. PUT sets your PayPal address."""
    access = access_project(account_of(request), slug, Right.COLLECT)
    project, member = access.project, access.member
    if request.method == "PUT":
        payees.set_paypal(member=member, address=parse(request, EarningsSerializer)["paypal"])
    shown = {
        "currency": project.currency,
        "balance": ledger.balance_of(ledger.entries_of(project, member)),
        "paypal": payees.paypal_of(member),
    }
    return Response(EarningsSerializer(shown, context={"access": access}).data)


class OwnUnits(ListModelMixin, Resource):
    """Your submitted and skipped units and what became of their pay, newest first."""

    model = Assignment
    rights = (Right.COLLECT, Right.COLLECT)
    serializer_class = UnitPaySerializer

    def rows(self) -> QuerySet[Assignment]:
        return unit_pay.units_of(self.access.member)


class OwnEntries(ListModelMixin, Resource):
    """Your lines of the ledger, bonuses and corrections among them, newest first."""

    model = LedgerEntry
    rights = (Right.COLLECT, Right.COLLECT)
    serializer_class = EntrySerializer
    filterset_fields = ("kind",)

    def rows(self) -> QuerySet[LedgerEntry]:
        entries = ledger.entries_of(self.access.project, self.access.member)
        return entries.select_related("assignment", "payout").order_by("-pk")
