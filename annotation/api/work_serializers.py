import math
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.models import Consent, Scheme
from annotation.people.consent import in_full, notice_after
from annotation.serving.feedback import MAX_CHARACTERS
from annotation.serving.reasons import Reason, WorkState

MAX_INTEGER = 2**31 - 1


@extend_schema_field({"type": "object", "additionalProperties": {"type": "string"}})
class AnswersField(serializers.DictField):
    """Claim key -> label. The unit checks both, and names each one at fault."""


class EvidenceField(serializers.DictField):
    child = serializers.ListField(child=serializers.IntegerField())


@extend_schema_field(
    {"type": "array", "items": {"type": "array", "items": {"type": "integer"}, "maxItems": 2}}
)
class SpansField(serializers.ListField):
    """A `[start, end]` for each."""


class SecondsField(serializers.FloatField):
    def __init__(self, help_text: str) -> None:
        super().__init__(min_value=0, allow_null=True, required=False, help_text=help_text)

    def to_internal_value(self, data: Any) -> float:
        seconds = super().to_internal_value(data)
        if not math.isfinite(seconds):
            self.fail("invalid")
        return seconds


class ClaimSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    text = serializers.CharField()
    note = serializers.CharField(allow_blank=True, help_text="A definition, to show on request.")
    sentence = serializers.CharField(required=False, help_text="In the sentence scheme.")


class ChoiceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField(help_text="What to send as the answer.")
    caption = serializers.CharField()
    help = serializers.CharField(allow_blank=True)
    takes_evidence = serializers.BooleanField()


class AskedSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(help_text="The heading above the claims.")
    text_name = serializers.CharField(help_text="What to call the speech.")
    claim_name = serializers.CharField(help_text="What to call a claim.")
    language = serializers.CharField()
    scale = serializers.CharField(help_text="`nominal`, or `ordinal` if the labels are in order.")
    labels = ChoiceSerializer(many=True, help_text="Those that this unit offers, in order.")


class CueSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="In `text`, in code points.")
    end = serializers.IntegerField()
    start_seconds = serializers.FloatField(help_text="In the recording.")
    end_seconds = serializers.FloatField()
    speaker = serializers.CharField(allow_blank=True)


class ChangesSerializer(serializers.Serializer[Any]):
    notice = serializers.CharField(required=False, help_text="What an admin changed in the unit.")
    is_withdrawn = serializers.BooleanField(required=False, help_text="Take the next unit.")
    omitted = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Keys that need no answer now."
    )


class AssignmentSerializer(ChangesSerializer):
    id = serializers.UUIDField()
    topic = serializers.CharField(allow_blank=True)
    context = serializers.CharField(allow_blank=True, help_text="To show above the text.")  # type: ignore[assignment]
    scheme = serializers.ChoiceField(Scheme.choices)
    text = serializers.CharField(help_text="The speech, or a sentence-level unit's sentences.")
    audio_url = serializers.CharField(allow_null=True)
    sentences = SpansField(
        help_text="`[start, end]` in `text`, in code points. Empty if the unit takes no evidence."
    )
    cues = CueSerializer(many=True, help_text="The lines of a timed transcript. Otherwise empty.")
    expires_at = serializers.DateTimeField()
    claims = ClaimSerializer(many=True)
    labels = serializers.ListField(child=serializers.CharField(), help_text="The keys on offer.")
    task = AskedSerializer()
    guidelines_version = serializers.IntegerField()
    answers = AnswersField(help_text="The autosaved draft.")
    evidence = EvidenceField(help_text="The draft's evidence.")
    revision = serializers.IntegerField(help_text="The draft's revision.")


class TextSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(read_only=True)
    markdown = serializers.CharField()
    created_at = serializers.DateTimeField(read_only=True)


class ConsentSerializer(TextSerializer):
    notice = serializers.SerializerMethodField(
        help_text="What is recorded, which members read after the text. Empty if that quotes it."
    )

    def get_notice(self, consent: Consent) -> str:
        return notice_after(consent.markdown, consent.project.task)


class ConsentToAcceptSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    markdown = serializers.SerializerMethodField(help_text="With the notice of what is recorded.")
    created_at = serializers.DateTimeField()

    def get_markdown(self, consent: Consent) -> str:
        return in_full(consent.markdown, consent.project.task)


class AcceptanceSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(help_text="Of the text that was read.")


class ProspectSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField([state.value for state in WorkState])
    reason = serializers.ChoiceField(
        [reason.value for reason in Reason], required=False, help_text="In every state but `work`."
    )
    message = serializers.CharField(required=False, help_text="The reason, for the annotator.")


class OfferSerializer(ProspectSerializer):
    assignment = AssignmentSerializer(required=False)
    consent = ConsentToAcceptSerializer(required=False, help_text="The text to accept.")


class AmendmentSerializer(serializers.Serializer[Any]):
    answers = AnswersField()
    evidence = EvidenceField(
        required=False,
        help_text="Claim key -> places in `sentences`, from 0. Its label must take evidence.",
    )


class SubmissionSerializer(AmendmentSerializer):
    active_seconds = SecondsField("Time active so far, as the client saw it.")
    away_seconds = SecondsField("Time with the page out of sight or focus.")
    audio_seconds = SecondsField("Time with the audio playing.")
    copied_characters = serializers.IntegerField(
        min_value=0, max_value=MAX_INTEGER, allow_null=True, required=False
    )


class DraftSerializer(SubmissionSerializer):
    revision = serializers.IntegerField(
        min_value=1, max_value=MAX_INTEGER, help_text="One more than the revision it builds on."
    )


class SavedDraftSerializer(ChangesSerializer):
    accepted = serializers.BooleanField(help_text="False when a newer draft was already stored.")
    answers = AnswersField()
    evidence = EvidenceField()
    revision = serializers.IntegerField()
    holds_slot = serializers.BooleanField()
    expires_at = serializers.DateTimeField()


class SkipSerializer(serializers.Serializer[Any]):
    whole_speech = serializers.BooleanField(default=False)
    problem = serializers.CharField(default="", allow_blank=True, max_length=MAX_CHARACTERS)


class AllowanceSerializer(serializers.Serializer[Any]):
    skips_left = serializers.IntegerField(allow_null=True, help_text="Null if this skip is free.")
    warning = serializers.CharField(required=False, help_text="If the skip would shut you out.")


class ProblemSerializer(serializers.Serializer[Any]):
    problem = serializers.CharField(max_length=MAX_CHARACTERS)


class ReceiptSerializer(serializers.Serializer[Any]):
    state = serializers.CharField()


class CorrectionSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    text = serializers.CharField()
    sentence = serializers.CharField(help_text="Empty in the speech scheme.")
    given = serializers.CharField(help_text="A label's key.")
    answer = serializers.CharField(help_text="A label's key.")
    is_right = serializers.BooleanField()
    reason = serializers.CharField()


class SubmittedSerializer(ReceiptSerializer, ChangesSerializer):
    corrections = CorrectionSerializer(many=True, required=False, help_text="Of a test question.")
