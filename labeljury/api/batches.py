from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Money, Resource, parse
from annotation.db.transactions import consistent_read
from annotation.models import Audience, Batch, Scheme
from annotation.planning.batch_options import (
    CHANGING_OPTIONS,
    OPENING_OPTIONS,
    BatchRequest,
    Kind,
    Option,
)
from annotation.planning.batch_plans import plan_batch
from annotation.planning.batches import change_batch, open_batch
from annotation.planning.known_answers import make_tests_from_experts
from annotation.planning.progress import BatchStatus, progress_of
from annotation.planning.savings import Saving, savings_of
from labeljury.api.corrections import TrialSerializer
from labeljury.projects.batch_requests import with_current_labels
from labeljury.runtime.waiting import await_refresh_briefly


class BatchSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="batch.pk")
    name = serializers.CharField(source="batch.name")
    audience = serializers.ChoiceField(Audience.choices, source="batch.audience")
    state = serializers.ChoiceField(
        Batch.State.choices, source="batch.state", help_text="What an admin chose."
    )
    status = serializers.ChoiceField(BatchStatus.choices, help_text="What has become of it.")
    imported = serializers.BooleanField(source="batch.imported")
    labels = serializers.CharField(source="batch.labels")
    judgments = serializers.IntegerField(source="batch.quota", help_text="The quota of a unit.")
    adaptive = serializers.BooleanField(source="batch.adaptive")
    scheme = serializers.ChoiceField(Scheme.choices, source="batch.scheme")
    sentences = serializers.CharField(source="batch.sentences", help_text="How they were chosen.")
    top = serializers.IntegerField(source="batch.top", allow_null=True)
    vectors = serializers.CharField(source="batch.vectors", help_text="Empty for TF-IDF.")
    pay = Money(source="batch.price")
    budget = Money(source="batch.budget", allow_null=True)
    quiz_units = serializers.IntegerField(source="batch.quiz_units")
    opened_at = serializers.DateTimeField(source="batch.opened_at")
    units = serializers.IntegerField()
    complete_units = serializers.IntegerField(source="complete")
    wanted_judgments = serializers.IntegerField(source="wanted")
    counted_judgments = serializers.IntegerField(source="judged")
    leases = serializers.IntegerField(source="leased")


def _field(argument: str, option: Option) -> "serializers.Field[Any, Any, Any, Any]":
    described: dict[str, Any] = {
        "source": None if argument == option.name else argument,
        "help_text": f"{option.caption}. {option.help}".strip(),
        "required": argument == "name",
        "allow_null": option.may_be_none,
    }
    match option.kind:
        case Kind.TEXT:
            return serializers.CharField(**described)
        case Kind.TEXTS:
            return serializers.ListField(child=serializers.CharField(), **described)
        case Kind.NUMBER:
            return serializers.IntegerField(**described)
        case Kind.MONEY:
            return Money(**described)
        case Kind.CHOICE:
            return serializers.ChoiceField(option.choices, **described)
        case Kind.FLAG:
            return serializers.BooleanField(**described)


class NewBatchSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {of.name: _field(argument, of) for argument, of in OPENING_OPTIONS.items()}


class BatchPlanSerializer(serializers.Serializer[Any]):
    speeches = serializers.IntegerField()
    pairs = serializers.IntegerField()
    units = serializers.IntegerField()
    least_cost = Money()
    greatest_cost = Money()
    warnings = serializers.ListField(child=serializers.CharField())


class OpenedBatchSerializer(BatchSerializer):
    warnings = serializers.ListField(child=serializers.CharField())


class BatchChangeSerializer(serializers.Serializer[Any]):
    """A budget of null lifts it."""

    def get_fields(self) -> dict[str, Any]:
        options = {of.name: _field(argument, of) for argument, of in CHANGING_OPTIONS.items()}
        return options | TrialSerializer().get_fields()


class ChangedBatchSerializer(BatchSerializer):
    effect = serializers.ListField(child=serializers.CharField(), help_text="In sentences.")


class SavingSerializer(serializers.Serializer[Any]):
    speeches = serializers.IntegerField(help_text="Those settled; the figures cover only these.")
    fixed_quota = serializers.IntegerField(help_text="What the batch is compared with.")
    fixed_judgments = serializers.IntegerField()
    judgments = serializers.IntegerField()
    judgments_saved = serializers.IntegerField()
    money_saved = Money()


class MadeTestsSerializer(serializers.Serializer[Any]):
    tests = serializers.IntegerField(help_text="How many are new.")


class Batches(Resource):
    """Pairs released to an audience, and how far they have come."""

    model = Batch
    serializer_class = BatchSerializer
    filterset_fields = ("name", "audience", "state")

    def rows(self) -> QuerySet[Batch]:
        return self.access.project.batches.order_by("pk")

    def list(self, request: Request, slug: str) -> Response:
        return self.reply_page(progress_of)

    def retrieve(self, request: Request, **route: Any) -> Response:
        return self.reply(progress_of([self.get_object()])[0])

    @extend_schema(request=NewBatchSerializer, responses=BatchPlanSerializer)
    @action(methods=["POST"], detail=False)
    def plan(self, request: Request, slug: str) -> Response:
        """Work out a batch's size, cost and warnings without opening it."""
        wanted = self._wanted(request)
        with consistent_read():
            plan = plan_batch(project=self.access.project, request=wanted)
        return Response(BatchPlanSerializer(plan, context=self.get_serializer_context()).data)

    @extend_schema(request=NewBatchSerializer, responses={201: OpenedBatchSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Open a batch."""
        wanted = self._wanted(request)
        plan = open_batch(project=self.access.project, request=wanted, actor=self.access.account)
        batch = self.get_serializer(progress_of([plan.batch])[0]).data
        return Response({**batch, "warnings": plan.warnings}, 201)

    @extend_schema(request=BatchChangeSerializer, responses=ChangedBatchSerializer)
    def partial_update(self, request: Request, **route: Any) -> Response:
        """Pause, close, void or reopen the batch, or change its quota, pay or budget."""
        batch, changes = self.get_object(), parse(request, BatchChangeSerializer)
        lifts_budget = "budget" in changes and changes["budget"] is None
        effect = change_batch(
            batch=batch, lift_budget=lifts_budget, actor=self.access.account, **changes
        )
        changed = self.get_serializer(progress_of([batch])[0]).data
        return Response({**changed, "effect": effect.lines})

    @extend_schema(responses=SavingSerializer)
    @action(methods=["GET"], detail=True)
    def savings(self, request: Request, **route: Any) -> Response:
        """What this adaptive batch has saved against a fixed quota."""
        batch = self.get_object()
        saving = savings_of([batch]).get(batch.pk, Saving(batch))
        return Response(SavingSerializer(saving, context=self.get_serializer_context()).data)

    @extend_schema(request=None, responses=MadeTestsSerializer)
    @action(methods=["POST"], detail=True, url_path="make-tests")
    def make_tests(self, request: Request, **route: Any) -> Response:
        """Make tests from the pairs on which this expert batch was unanimous."""
        made = make_tests_from_experts(batch=self.get_object(), actor=self.access.account)
        return Response({"tests": made})

    def _wanted(self, request: Request) -> BatchRequest:
        wanted = BatchRequest.of(parse(request, NewBatchSerializer))
        return with_current_labels(self.access.project, wanted, catch_up=await_refresh_briefly)
