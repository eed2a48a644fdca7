from typing import Any

from rest_framework import serializers

from annotation.api.base import Money
from labeljury.console.overview import Outlook


class DisputedClaimSerializer(serializers.Serializer[Any]):
    claim = serializers.CharField()
    pairs = serializers.IntegerField()
    disputed = serializers.IntegerField(help_text="Pairs with an agreement of at most 0.6.")
    agreement = serializers.FloatField()


class ResultsSerializer(serializers.Serializer[Any]):
    speeches = serializers.IntegerField()
    pairs = serializers.IntegerField()
    complete_pairs = serializers.IntegerField()
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="Label -> pairs.")
    agreement = serializers.FloatField(allow_null=True)
    surplus = serializers.IntegerField(help_text="Judgments.")
    set_aside = serializers.IntegerField(help_text="Judgments.")
    disputed = DisputedClaimSerializer(many=True)


class SpendingSerializer(serializers.Serializer[Any]):
    spent = Money(source="pay.spent", help_text="Pay and bonuses, paid out or not.")
    simulated_pay = Money(source="pay.simulated_pay", help_text="It is no part of `spent`.")
    owed = Money(help_text="The part of `spent` that is in no payout yet.")
    still_to_spend = Money()
    saved = Money(source="money_saved", help_text="By adaptive batches.")


class OverviewSerializer(serializers.Serializer[Any]):
    outlook = serializers.ChoiceField(
        Outlook.choices, help_text="`stopped` means that work is left and no batch is doing it."
    )
    wanted_judgments = serializers.IntegerField(source="wanted")
    counted_judgments = serializers.IntegerField(source="judged")
    judgments_saved = serializers.IntegerField(help_text="By adaptive batches.")
    judgments_per_hour = serializers.FloatField(allow_null=True)
    seconds_left = serializers.FloatField(allow_null=True)
    money = SpendingSerializer(source="*", required=False)
    is_stale = serializers.BooleanField(
        source="freshness.is_stale", help_text="Scores and labels are waiting for a refresh."
    )
    refreshed_at = serializers.DateTimeField(source="freshness.refreshed_at", allow_null=True)
    results = ResultsSerializer(source="summary", allow_null=True, help_text="As of that refresh.")
