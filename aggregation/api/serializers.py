from typing import Any

from rest_framework import serializers

from annotation.api.work_serializers import SpansField
from annotation.models import Speech
from annotation.people.public_links import audio_path


class VoteSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField(help_text="A name, for admins only.")
    audience = serializers.CharField()
    answer = serializers.CharField(source="label")
    reason = serializers.CharField(help_text="Why it does not count; empty if it does.")
    evidence = SpansField(help_text="`[start, end]` in the speech's text, in code points.")
    former_version = serializers.IntegerField(
        allow_null=True, help_text="The speech's version that was judged, unless it is the latest."
    )


class TallySerializer(serializers.Serializer[Any]):
    votes = serializers.IntegerField(help_text="The experts' counted votes, or else the others'.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Of those votes.")
    agreement = serializers.FloatField(
        allow_null=True, help_text="Theirs, on the side; on the label if none is positive."
    )
    by_experts = serializers.BooleanField()
    outvoted = serializers.IntegerField(help_text="Other counted votes, which the experts beat.")
    uncounted = serializers.IntegerField()


class SpeechToReadSerializer(serializers.ModelSerializer[Speech]):
    audio_url = serializers.SerializerMethodField()

    class Meta:
        model = Speech
        fields = ("topic", "context", "text", "audio_url")

    def get_audio_url(self, speech: Speech) -> str | None:
        return audio_path(self.context["access"].project.slug, speech)
