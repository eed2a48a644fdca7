"""What a project loads. A `key` is the user's own id, such as the `speech_id` of their files."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.urls import reverse

from annotation import world
from annotation.limits import KEY_CHARACTERS, NAME_CHARACTERS, TOPIC_CHARACTERS
from annotation.models.projects import Project
from annotation.sentences.splitting import Span
from annotation.task.definition import LABEL_KEY_CHARACTERS


class Stance(models.TextChoices):
    PRO = "pro"
    CON = "con"


class Audio(models.Model):
    """A recording, stored once under the digest of its content."""

    class State(models.TextChoices):
        UNCHECKED = "unchecked"  # An earlier release stored it without decoding.
        CONVERTING = "converting"
        READY = "ready"
        DAMAGED = "damaged"

    PENDING = (State.UNCHECKED, State.CONVERTING)

    digest = models.CharField(max_length=64, unique=True)
    content_type = models.CharField(max_length=40)
    extension = models.CharField(max_length=10)
    seconds = models.FloatField(null=True)
    state = models.CharField(max_length=10, choices=State, default=State.UNCHECKED, db_index=True)
    copy_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the mp3 that browsers get in its place, if any."
    )
    fault = models.TextField(blank=True, help_text="How it is damaged.")

    def __str__(self) -> str:
        return f"{self.digest}.{self.extension}"

    @property
    def path(self) -> Path:
        """The original, as it was loaded."""
        return Path(settings.AUDIO_DIR) / str(self)

    @property
    def copy_path(self) -> Path:
        return Path(settings.AUDIO_DIR) / "playable" / f"{self.copy_digest}.mp3"

    @property
    def is_pending(self) -> bool:
        return self.state in self.PENDING

    def playback_url(self, slug: str) -> str | None:
        """A URL always means the same bytes, so no cache and no range request can mix two files."""
        if self.state == self.State.DAMAGED:
            return None
        query = {"copy": self.copy_digest} if self.copy_digest else None
        return reverse("audio", args=[slug, self.digest], query=query)


class Withdrawable(models.Model):
    withdrawn_at = models.DateTimeField(
        null=True, help_text="Since then it is out of the work and the results."
    )
    withdrawal_reason = models.TextField(
        blank=True, default="", db_default="", help_text="For admins only."
    )

    class Meta:
        abstract = True


class MadeOnText(models.Model):
    """A correction stamps the rows of its speech, so whatever makes one need not know of it."""

    former_version = models.PositiveIntegerField(
        null=True, help_text="The speech's version that it was made on, unless that is the latest."
    )

    class Meta:
        abstract = True


class KeepsColumns(models.Model):
    kept = models.JSONField(
        null=True, help_text="The user's own columns, by name. They go to exports and nowhere else."
    )

    class Meta:
        abstract = True


class Speech(Withdrawable, KeepsColumns):
    project = models.ForeignKey(Project, models.CASCADE, related_name="speeches")
    key = models.CharField(max_length=KEY_CHARACTERS)
    topic = models.CharField(max_length=TOPIC_CHARACTERS, blank=True)
    stance = models.CharField(max_length=3, choices=Stance, blank=True)
    text = models.TextField(blank=True, help_text="Empty for a recording alone.")
    context = models.TextField(
        blank=True, default="", db_default="", help_text="A prompt or a source, shown above it."
    )
    cues = models.JSONField(null=True, help_text="When each line of a timed transcript is spoken.")
    audio = models.ForeignKey(Audio, models.PROTECT, null=True, related_name="speeches")
    version = models.PositiveIntegerField(
        default=1, db_default=1, help_text="Rises when its text or a claim of it is corrected."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="speech_key_once")]

    def __str__(self) -> str:
        return self.key


class InSentence(models.Model):
    """Points, if at all, to `speech.text[sentence_start:sentence_end]`."""

    sentence_start = models.PositiveIntegerField(null=True)
    sentence_end = models.PositiveIntegerField(null=True)

    class Meta:
        abstract = True

    @property
    def sentence(self) -> Span | None:
        start, end = self.sentence_start, self.sentence_end
        return None if start is None or end is None else Span(start, end)


class Claim(models.Model):
    claim_key = models.CharField(max_length=KEY_CHARACTERS)
    claim = models.TextField()
    note = models.TextField(
        blank=True, default="", db_default="", help_text="A definition, shown on request."
    )
    fingerprint = models.CharField(
        max_length=16, help_text="Equal for claims that differ only in case and spacing."
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.claim


class Ordered(models.Model):
    place = models.PositiveIntegerField(
        default=0, db_default=0, help_text="In its list. Equal places go by id."
    )

    class Meta:
        abstract = True


class TopicClaim(Claim, Ordered, Withdrawable, KeepsColumns):
    """A candidate for a topic's speeches of one stance, and a hidden test for the others.

    Without a topic, it is on the list that applies to every speech. Only such a one can be
    withdrawn, and the pairs that are withdrawn with it have the same `withdrawn_at`.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="topic_claims")
    topic = models.CharField(max_length=TOPIC_CHARACTERS, blank=True)
    stance = models.CharField(max_length=3, choices=Stance, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "topic", "stance", "claim_key"], name="topic_claim_once"
            )
        ]


class PairQuerySet(models.QuerySet["Pair"]):
    def in_use(self) -> "PairQuerySet":
        return self.filter(withdrawn_at=None, speech__withdrawn_at=None)


class Pair(Claim, Ordered, Withdrawable, KeepsColumns):
    """A speech with one candidate claim. A claim's id need only be unique within its speech."""

    speech = models.ForeignKey(Speech, models.CASCADE, related_name="pairs", db_index=False)
    from_topic = models.BooleanField(
        default=False,
        help_text="It exists only because of the speech's topic, or of the list for all.",
    )

    objects = PairQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["speech", "claim_key"], name="pair_once")]
        indexes = [
            models.Index(
                fields=["speech"],
                condition=models.Q(withdrawn_at__isnull=False),
                name="pair_withdrawn",
            )
        ]


class TextCorrection(models.Model):
    """What a speech, or one claim of it, read before a version."""

    class Part(models.TextChoices):
        TEXT = "text"
        CONTEXT = "context"
        NOTE = "note"

    project = models.ForeignKey(Project, models.CASCADE, related_name="text_corrections")
    speech = models.ForeignKey(Speech, models.CASCADE, related_name="corrections")
    pair = models.ForeignKey(Pair, models.CASCADE, null=True, related_name="corrections")
    version = models.PositiveIntegerField(help_text="The speech's first with the new text.")
    part = models.CharField(max_length=10, choices=Part, default=Part.TEXT, db_default=Part.TEXT)
    former_text = models.TextField()
    text = models.TextField()
    answers_stand = models.BooleanField(help_text="The two texts mean the same.")
    former_spans = models.JSONField(
        default=dict, help_text="Where the sentences of questions and tests were, by their ids."
    )
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"version {self.version} of {self.speech}"


class KnownAnswerQuerySet(models.QuerySet["KnownAnswer"]):
    def stated(self) -> "KnownAnswerQuerySet":
        """All but the settled pairs, which are never put into a unit and never give a label."""
        return self.exclude(origin=KnownAnswer.Origin.SETTLED)

    def in_force(self) -> "KnownAnswerQuerySet":
        return self.filter(retired_at=None, is_annulled=False)

    def settled(self) -> "KnownAnswerQuerySet":
        return self.filter(origin=KnownAnswer.Origin.SETTLED)


class KnownAnswer(Claim, InSentence, MadeOnText):
    """The right answer for a claim about a speech. It matches a pair by fingerprint.

    It may name a sentence that makes the claim, which the sentence scheme needs for a test.
    """

    class Origin(models.TextChoices):
        FILE = "file"
        EXPERTS = "experts"
        RULING = "ruling"
        OPPOSING_STANCE = "opposing_stance"
        SETTLED = "settled"

    speech = models.ForeignKey(Speech, models.CASCADE, related_name="known_answers", db_index=False)
    answer = models.CharField(max_length=LABEL_KEY_CHARACTERS)
    reason = models.TextField(blank=True)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.FILE)
    retired_at = models.DateTimeField(null=True)
    was_faulty = models.BooleanField(
        default=False, db_default=False, help_text="A refresh retired it, and no person."
    )
    is_annulled = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It rests on something that is withdrawn, void or corrected.",
    )
    voided_by = models.JSONField(null=True, help_text="The void batches whose votes made it.")
    is_confirmed = models.BooleanField(
        default=False, help_text="An admin stands by it, however many fail it."
    )
    pair = models.ForeignKey(
        Pair, models.CASCADE, null=True, related_name="settled", help_text="If the work settled it."
    )
    marks_after = models.PositiveBigIntegerField(
        default=0, help_text="A settled pair is a test only in judgments newer than this one."
    )

    objects = KnownAnswerQuerySet.as_manager()

    class Meta:
        constraints = [
            # A claim may have one stated answer, and be settled as well.
            models.UniqueConstraint(
                fields=["speech", "fingerprint", "marks_after"], name="known_answer_once"
            )
        ]
        indexes = [
            models.Index(fields=["speech"], condition=models.Q(was_faulty=True), name="test_faulty")
        ]

    def restate(self) -> None:
        """Its answer has just been given for the text as it is now. The caller saves it."""
        withdrawn = Pair.objects.filter(speech=self.speech_id, fingerprint=self.fingerprint)
        self.former_version = self.voided_by = None
        self.is_annulled = self.is_annulled and (
            Speech.objects.filter(pk=self.speech_id, withdrawn_at__isnull=False).exists()
            or withdrawn.filter(withdrawn_at__isnull=False).exists()
        )


class Reference(models.Model):
    """A language model, whose answers never vote but may turn up in an annotator's."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="references")
    name = models.CharField(max_length=NAME_CHARACTERS)
    is_asked = models.BooleanField(
        default=False, help_text="Its answers are to one recorded prompt, so no file adds to them."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="reference_once")]

    def __str__(self) -> str:
        return self.name


class ReferenceAnswer(MadeOnText):
    reference = models.ForeignKey(Reference, models.CASCADE, related_name="answers", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="+")
    label = models.CharField(max_length=LABEL_KEY_CHARACTERS)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reference", "pair"], name="reference_answer_once")
        ]

    def __str__(self) -> str:
        return self.label
