from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.adjudication import rulings, turns
from aggregation.adjudication.cases import Case, cases_of, open_pairs
from aggregation.adjudication.queue import backlog_of, next_doubtful, queue_of
from aggregation.api.serializers import SpeechToReadSerializer, VoteSerializer
from aggregation.models import DoubtfulPair
from annotation.api.base import Resource, parse
from annotation.api.labels import LabelField
from annotation.models import Pair
from annotation.people.access import Right

PAPERS_ABOUT: dict[str, str] = {
    DoubtfulPair.About.SIDE: "mention",
    DoubtfulPair.About.LABEL: "explicitness",
}


class CaseSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="pair.pk")
    speech_id = serializers.CharField(source="pair.speech.key")
    claim_id = serializers.CharField(source="pair.claim_key")
    claim = serializers.CharField(source="pair.claim")
    note = serializers.CharField(source="pair.note")
    votes = VoteSerializer(many=True)


class DoubtfulSerializer(CaseSerializer):
    doubt = serializers.FloatField(
        source="pair.doubt.doubt",
        allow_null=True,
        help_text="The weight of the other answers. A `referral` may have none.",
    )
    about = serializers.SerializerMethodField(
        help_text="`side` or `label`; under the paper's labels, `mention` or `explicitness`. "
        "`referral` if an admin sent it."
    )
    current_label = serializers.CharField(
        source="pair.label.people_label", help_text="Without advice."
    )
    complete = serializers.BooleanField(source="pair.label.complete")

    def get_about(self, case: Case) -> str:
        about = case.pair.doubt.about
        return PAPERS_ABOUT.get(about, about) if case.task.has_papers_labels else about


class DoubtfulToReadSerializer(DoubtfulSerializer):
    question = serializers.CharField(source="task.question")
    speech = SpeechToReadSerializer(source="pair.speech")


class BacklogSerializer(serializers.Serializer[Any]):
    in_doubt = serializers.IntegerField()
    queued = serializers.IntegerField()
    held_for_spot_check = serializers.IntegerField()
    has_more = serializers.BooleanField(help_text="The queue was full, so others may be in doubt.")


class RulingSerializer(CaseSerializer):
    answer = serializers.CharField(source="pair.ruling.label")
    reason = serializers.CharField(source="pair.ruling.reason")
    as_test = serializers.BooleanField(source="is_test")
    author = serializers.CharField(source="ruler", help_text="A name, for admins only.")
    ruled_at = serializers.DateTimeField(source="pair.ruling.ruled_at")
    is_outdated = serializers.BooleanField(
        source="has_outdated_ruling", help_text="It was given on a former text, and is no label."
    )


class NewRulingSerializer(serializers.Serializer[Any]):
    speech_id = serializers.CharField(source="speech")
    claim_id = serializers.CharField(source="claim")
    answer = LabelField(source="label")
    reason = serializers.CharField(
        default="", allow_blank=True, max_length=rulings.REASON_CHARACTERS
    )
    as_test = serializers.BooleanField(default=False)
    replace = serializers.BooleanField(default=False, help_text="Overrule another expert.")


class Cases(Resource):
    model = Pair
    rights = (Right.RULE, Right.RULE)

    def list(self, request: Request, slug: str) -> Response:
        return self.reply_page(lambda pairs: cases_of(pairs, self.access))


class Queue(Cases):
    """The pairs that wait for a ruling.

    Those that an admin sent come first, then those that are `complete`, then those `about` the
    side, then the greatest `doubt`.
    """

    serializer_class = DoubtfulSerializer

    def rows(self) -> QuerySet[Pair]:
        waiting = queue_of(self.access.project).values("pair")
        return open_pairs(self.access).filter(pk__in=waiting).order_by("doubt__rank", "pk")

    @action(detail=False, serializer_class=BacklogSerializer, filter_backends=[])
    def backlog(self, request: Request, slug: str) -> Response:
        """How many pairs are in doubt, with those that a spot check keeps out of the queue."""
        return self.reply(backlog_of(self.access.project))

    @extend_schema(request=None, responses={200: DoubtfulToReadSerializer, 204: None})
    @action(methods=["POST"], detail=False, serializer_class=DoubtfulToReadSerializer)
    def next(self, request: Request, slug: str) -> Response:
        """Take the first pair that no other expert has open. 204 if none is left."""
        while doubtful := next_doubtful(project=self.access.project, account=self.access.account):
            # A refresh may have taken it out of the queue just now.
            if pair := self.rows().filter(pk=doubtful.pk).first():
                return self.reply(cases_of([pair], self.access)[0])
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(methods=["POST"], detail=True)
    def skip(self, request: Request, **route: Any) -> Response:
        """Leave this pair to other experts."""
        turns.skip(pair=self.get_object(), account=self.access.account)
        return Response(status=204)


class Rulings(Cases):
    """Experts' decisions, newest first. Each is its pair's label from the next refresh on."""

    serializer_class = RulingSerializer

    def rows(self) -> QuerySet[Pair]:
        ruled = open_pairs(self.access).filter(ruling__isnull=False)
        return ruled.order_by("-ruling__ruled_at", "pk")

    @extend_schema(request=NewRulingSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Rule on a pair of the queue, or change a ruling. An admin can rule on any pair."""
        given = parse(request, NewRulingSerializer, context=self.get_serializer_context())
        pair = get_object_or_404(
            open_pairs(self.access), speech__key=given.pop("speech"), claim_key=given.pop("claim")
        )
        pair.ruling = rulings.rule(pair=pair, author=self.access.account, **given)
        return self.reply(cases_of([pair], self.access)[0], 201)

    def destroy(self, request: Request, **route: Any) -> Response:
        """Hand the pair back to its votes."""
        rulings.withdraw(ruling=self.get_object().ruling, actor=self.access.account)
        return Response(status=204)
