from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Resource, parse
from annotation.limits import NAME_CHARACTERS
from annotation.wording import without_flags
from labeljury.asking import asks
from labeljury.asking.plans import MOST_SAMPLED, Plan, Wish, plan_ask
from labeljury.models import Ask, Outcome


class WishSerializer(serializers.Serializer[Any]):
    model = serializers.CharField(max_length=NAME_CHARACTERS, help_text="As its server knows it.")
    sample = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=1,
        max_value=MOST_SAMPLED,
        help_text="A number of pairs. Those that people have judged come first.",
    )
    retry = serializers.BooleanField(
        default=False, help_text="Also ask the pairs that got no answer before."
    )


class AskPlanSerializer(serializers.Serializer[Plan]):
    requests = serializers.SerializerMethodField()
    pairs = serializers.IntegerField()
    speeches = serializers.IntegerField()
    tokens = serializers.IntegerField(help_text="Roughly, of what is sent.")
    stored_as = serializers.CharField(help_text="The name of the reference.")
    prompt_version = serializers.CharField(source="prompt.version")
    instructions = serializers.CharField(source="prompt.instructions")
    notice = serializers.SerializerMethodField()

    def get_requests(self, plan: Plan) -> int:
        return len(plan.requests)

    def get_notice(self, plan: Plan) -> list[str]:
        return [without_flags(line) for line in plan.notice]


class AskSerializer(serializers.ModelSerializer[Ask]):
    model = serializers.CharField(source="model.name")
    prompt_version = serializers.CharField(source="model.prompt_version")
    reference = serializers.IntegerField(
        source="model.reference_id", allow_null=True, help_text="From its first answer on."
    )
    outcomes = serializers.DictField(
        child=serializers.IntegerField(),
        help_text=f"The number of pairs with each outcome: {', '.join(Outcome.values)}.",
    )

    class Meta:
        model = Ask
        fields = (
            *("id", "model", "sample", "retry", "prompt_version", "reference", "served_by"),
            *("state", "error", "created_at", "finished_at"),
            *("requests", "requests_done", "outcomes", "prompt_tokens", "completion_tokens"),
        )


class Asks(ListModelMixin, RetrieveModelMixin, Resource):
    """Runs of requests to a language model, on the server that the operator has set."""

    model = Ask
    serializer_class = AskSerializer
    filterset_fields = ("state",)

    def rows(self) -> QuerySet[Ask]:
        return asks.asks_of(self.access.project).order_by("pk")

    @extend_schema(request=WishSerializer, responses={202: AskSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Start asking, or resume. Texts leave this server. Read the ask until it has finished."""
        project, actor = self.access.project, self.access.account
        return self.reply(asks.queue_ask(project=project, plan=self._plan(), actor=actor), 202)

    @extend_schema(request=WishSerializer, responses=AskPlanSerializer)
    @action(detail=False, methods=["post"])
    def plan(self, request: Request, slug: str) -> Response:
        """What it would send. This sends nothing."""
        return Response(AskPlanSerializer(self._plan()).data)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def stop(self, request: Request, **route: Any) -> Response:
        """Send no more. The replies that are on their way are still stored."""
        ask = self.get_object()
        asks.stop_ask(ask=ask, actor=self.access.account)
        return self.reply(ask)

    def _plan(self) -> Plan:
        wish = Wish(**parse(self.request, WishSerializer))
        return plan_ask(project=self.access.project, wish=wish)
