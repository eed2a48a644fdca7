from collections.abc import Iterator
from typing import Any

import django_filters
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from aggregation.api.serializers import TallySerializer, VoteSerializer
from aggregation.labels.pair_votes import tally_of, votes_on
from aggregation.models import Label
from annotation.api.base import Resource
from annotation.api.labels import LabelFilter
from annotation.models import Audio, Pair, Speech
from annotation.people.access import Access, Right
from annotation.people.public_links import audio_path
from labeljury.api.corrections import Withdrawing
from labeljury.refresh.freshness import labels_are_outdated


class SpeechSerializer(serializers.ModelSerializer[Speech]):
    speech_id = serializers.CharField(source="key")
    audio_url = serializers.SerializerMethodField()
    audio_state = serializers.ChoiceField(
        Audio.State.choices, source="audio.state", allow_null=True
    )
    audio_fault = serializers.CharField(
        source="audio.fault", default="", help_text="How the recording is damaged."
    )

    class Meta:
        model = Speech
        fields = (
            "speech_id",
            "topic",
            "stance",
            "text",
            "context",
            "kept",
            "audio_url",
            "audio_state",
            "audio_fault",
            "version",
            "withdrawn_at",
        )

    def get_audio_url(self, speech: Speech) -> str | None:
        return audio_path(self.context["access"].project.slug, speech)


class SpeechFilters(django_filters.FilterSet):  # type: ignore[misc]
    speech_id = django_filters.CharFilter("key")
    audio_state = django_filters.ChoiceFilter("audio__state", choices=Audio.State.choices)

    class Meta:
        model = Speech
        fields = ("topic", "stance")


class Speeches(ListModelMixin, Withdrawing):
    """The speeches, in the order in which they were loaded."""

    model = Speech
    rights = (Right.READ, Right.MANAGE)
    serializer_class = SpeechSerializer
    filterset_class = SpeechFilters

    def rows(self) -> QuerySet[Speech]:
        return self.access.project.speeches.select_related("audio").order_by("pk")


class CollectiveLabelSerializer(serializers.ModelSerializer[Label]):
    people_label = serializers.CharField(help_text="What the label would be without advice.")

    class Meta:
        model = Label
        fields = (
            "label",
            "people_label",
            "source",
            "agreement",
            "tie",
            "complete",
            "scheme",
            "sentences_judged",
            "sentences_positive",
        )


class PairSerializer(serializers.Serializer[Any]):
    speech_id = serializers.CharField(source="pair.speech.key")
    claim_id = serializers.CharField(source="pair.claim_key")
    claim = serializers.CharField(source="pair.claim")
    note = serializers.CharField(source="pair.note")
    kept = serializers.JSONField(source="pair.kept", allow_null=True, help_text="Your own columns.")
    withdrawn_at = serializers.DateTimeField(allow_null=True, help_text="Its own, or its speech's.")
    result = CollectiveLabelSerializer(allow_null=True)
    is_outdated = serializers.BooleanField(help_text="A decision has been made since `result`.")
    tally = TallySerializer()
    votes = VoteSerializer(many=True)


class PairFilters(django_filters.FilterSet):  # type: ignore[misc]
    speech_id = django_filters.CharFilter("speech__key")
    topic = django_filters.CharFilter("speech__topic")
    label = LabelFilter("label__label")
    complete = django_filters.BooleanFilter("label__complete")


class Pairs(Resource):
    """Each pair with its label at the last refresh, and its votes."""

    model = Pair
    rights = (Right.READ, Right.MANAGE)
    serializer_class = PairSerializer
    filterset_class = PairFilters

    def rows(self) -> QuerySet[Pair]:
        pairs = Pair.objects.filter(speech__project=self.access.project)
        return (
            pairs.select_related("speech", "label")
            .defer("speech__text", "speech__cues")
            .order_by("pk")
        )

    def list(self, request: Request, slug: str) -> Response:
        return self.reply_page(lambda pairs: [*_with_votes(pairs, self.access)])


def _with_votes(pairs: list[Pair], access: Access) -> Iterator[dict[str, object]]:
    votes = votes_on(access.project, pairs, name_field=access.name_field)
    is_outdated = labels_are_outdated(access.project)
    for pair in pairs:
        withdrawn_at = pair.withdrawn_at or pair.speech.withdrawn_at
        yield {
            "pair": pair,
            "withdrawn_at": withdrawn_at,
            "result": None if withdrawn_at else getattr(pair, "label", None),
            "is_outdated": is_outdated,
            "tally": tally_of(access.project.task, votes[pair.pk]),
            "votes": votes[pair.pk],
        }
