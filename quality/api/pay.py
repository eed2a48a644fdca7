from typing import Any

import django_filters
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action, api_view
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import MemberName, Money, Resource, parse
from annotation.models import Assignment, Member
from annotation.people.access import Right, access_member, access_project, account_of
from quality.api.earnings import BalanceSerializer, EntrySerializer, UnitPaySerializer
from quality.models import LedgerEntry
from quality.pay import ledger, unit_pay, wages
from quality.pay.tallies import tallies_of


class WagesSerializer(serializers.Serializer[Any]):
    annotators = serializers.IntegerField()
    simulated = serializers.IntegerField(help_text="Their pay is in the sums, but is not money.")
    in_other_currency = serializers.IntegerField(
        help_text="Participants whose work is left out, since Prolific paid in another currency."
    )
    units = serializers.IntegerField()
    hours = serializers.FloatField()
    pay = Money()
    bonuses = Money()
    simulated_pay = Money(help_text="The part of `pay` and `bonuses` that is not money.")
    spent = Money(help_text="Pay and bonuses, without `simulated_pay`.")
    hourly_wage = Money(allow_null=True, help_text="The median annotator's, before bonuses.")
    hourly_wage_with_bonuses = Money(allow_null=True)
    is_under_floor = serializers.BooleanField()
    under_floor = serializers.IntegerField(help_text="Annotators whose own wage is.")


class BatchWagesSerializer(serializers.Serializer[Any]):
    batch = serializers.CharField(source="batch.name")
    wages = WagesSerializer()


class PaySerializer(serializers.Serializer[Any]):
    currency = serializers.CharField(source="wages.currency")
    floor = Money(source="wages.floor")
    wages = WagesSerializer()
    batches = BatchWagesSerializer(many=True)


class OfMemberSerializer(serializers.Serializer[Any]):
    annotator = MemberName(source="member")
    pseudonym = serializers.CharField(source="member.pseudonym")


class MemberBalanceSerializer(OfMemberSerializer):
    balance = BalanceSerializer()


class MemberUnitSerializer(OfMemberSerializer, UnitPaySerializer):
    batch = serializers.CharField(source="unit.batch.name")
    speech_id = serializers.CharField(source="unit.speech.key")


class LedgerEntrySerializer(OfMemberSerializer, EntrySerializer):
    id = serializers.IntegerField()
    bonus_round = serializers.IntegerField(source="bonus_round_id", allow_null=True)
    payout = serializers.IntegerField(source="payout_id", allow_null=True)


class PayCorrectionSerializer(serializers.Serializer[Any]):
    pseudonym = serializers.SlugField()
    amount = Money(help_text="Below 0 to take some back.")
    reason = serializers.CharField(help_text="The annotator reads it.")


class PayDecisionSerializer(serializers.Serializer[Any]):
    pseudonym = serializers.SlugField(write_only=True)
    assignments = serializers.ListField(child=serializers.UUIDField(), write_only=True)
    reason = serializers.CharField(
        default="", allow_blank=True, write_only=True, help_text="Withholding needs one."
    )
    amount = Money(read_only=True, help_text="The price of those units.")


class UnitFilters(django_filters.FilterSet):  # type: ignore[misc]
    pseudonym = django_filters.CharFilter("member__pseudonym")
    outcome = django_filters.ChoiceFilter(choices=unit_pay.Outcome.choices)


class LedgerFilters(django_filters.FilterSet):  # type: ignore[misc]
    pseudonym = django_filters.CharFilter("member__pseudonym")
    kind = django_filters.ChoiceFilter(choices=LedgerEntry.Kind.choices)
    payout = django_filters.NumberFilter(min_value=1, max_value=2**63 - 1)  # SQLite's limit.
    unpaid = django_filters.BooleanFilter("payout", "isnull")


@extend_schema(responses=PaySerializer)
@api_view(["GET"])
def summary(request: Request, slug: str) -> Response:
    """Pay, bonuses and the hourly wage, in all and in each batch."""
    access = access_project(account_of(request), slug, Right.MANAGE)
    project = access.project
    stints = tallies_of(project).stints
    shown = {
        "wages": wages.summarise(project, stints),
        "batches": [{"batch": batch, "wages": of} for batch, of in wages.by_batch(project, stints)],
    }
    return Response(PaySerializer(shown, context={"access": access}).data)


class Balances(Resource):
    """What each member with a line in the ledger has earned and is owed."""

    model = Member
    serializer_class = MemberBalanceSerializer
    filterset_fields = ("pseudonym",)

    def rows(self) -> QuerySet[Member]:
        entries = ledger.entries_of(self.access.project)
        return self.access.project.members.filter(pk__in=entries.values("member")).order_by("pk")

    def list(self, request: Request, slug: str) -> Response:
        def with_balances(members: Any) -> Any:
            balances = ledger.balances_by_member(LedgerEntry.objects.filter(member__in=members))
            return [{"member": member, "balance": balances[member.pk]} for member in members]

        return self.reply_page(with_balances)


class Units(ListModelMixin, Resource):
    """Submitted and skipped units, and what became of their pay."""

    model = Assignment
    serializer_class = MemberUnitSerializer
    filterset_class = UnitFilters

    def rows(self) -> QuerySet[Assignment]:
        return unit_pay.with_places(unit_pay.finished_units(self.access.project)).order_by("pk")

    @action(methods=["POST"], detail=False, serializer_class=PayDecisionSerializer)
    def withhold(self, request: Request, slug: str) -> Response:
        """Refuse pay for units that are earned but not paid out, or that are waiting."""
        return self.reply({"amount": unit_pay.withhold(**self._decision(request))})

    @action(methods=["POST"], detail=False, serializer_class=PayDecisionSerializer)
    def grant(self, request: Request, slug: str) -> Response:
        """Pay for withheld or late units. A budget that cannot cover them is raised."""
        return self.reply({"amount": unit_pay.grant(**self._decision(request))})

    def _decision(self, request: Request) -> dict[str, Any]:
        asked = parse(request, PayDecisionSerializer)
        return {
            "member": access_member(self.access, asked["pseudonym"]),
            "units": asked["assignments"],
            "reason": asked["reason"],
            "actor": self.access.account,
        }


class Ledger(ListModelMixin, Resource):
    """Every change to what a member is owed. Lines are only added."""

    model = LedgerEntry
    serializer_class = LedgerEntrySerializer
    filterset_class = LedgerFilters

    def rows(self) -> QuerySet[LedgerEntry]:
        entries = ledger.entries_of(self.access.project)
        return entries.select_related("member", "assignment", "payout").order_by("pk")

    @extend_schema(request=PayCorrectionSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Add a correction."""
        asked = parse(request, PayCorrectionSerializer)
        member = access_member(self.access, asked.pop("pseudonym"))
        return self.reply(ledger.correct(member=member, actor=self.access.account, **asked), 201)
