import secrets
import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse

from annotation import world
from annotation.currencies import MOST_DECIMALS
from annotation.models.batches import Unit
from annotation.models.content import MadeOnText
from annotation.models.projects import Member, Project


def new_seed() -> str:
    return secrets.token_hex(16)


class Activity(models.Model):
    """What the browser says that it saw. It is context for an admin, and convicts no one."""

    active_seconds = models.FloatField(null=True)
    away_seconds = models.FloatField(null=True, help_text="With the tab out of sight or focus.")
    audio_seconds = models.FloatField(null=True, help_text="With the audio playing.")
    copied_characters = models.PositiveIntegerField(null=True, help_text="Of the speech's text.")

    class Meta:
        abstract = True


ACTIVITY_FIELDS = [field.name for field in Activity._meta.fields]


class Assignment(Activity, MadeOnText):
    """A member's hold on a unit. Its state changes only under the unit's row lock."""

    class State(models.TextChoices):
        HELD = "held"
        EXPIRED = "expired"
        SKIPPED = "skipped"
        SUBMITTED = "submitted"

    FINISHED = (State.SUBMITTED, State.SKIPPED)

    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    seed = models.CharField(
        max_length=32, default=new_seed, help_text="Secret source of its claims' keys and order."
    )
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="assignments", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="assignments", db_index=False)
    state = models.CharField(max_length=10, choices=State)
    closes_speech = models.BooleanField(
        default=False, help_text="The member skipped the whole speech, or is tested on it."
    )
    skips_free = models.BooleanField(
        default=False, help_text="An admin has excused its skip, which then counts against nobody."
    )
    first_shown_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    least_seconds = models.FloatField(
        default=0, help_text="Nobody could read and answer the unit sooner after its first showing."
    )
    guidelines_version = models.PositiveIntegerField()
    language = models.TextField(
        default="en", db_default="en", help_text="Its sentences are numbered by this one's rules."
    )
    price = models.DecimalField(max_digits=10, decimal_places=MOST_DECIMALS)
    funded = models.BooleanField(default=False, help_text="The batch's budget covers its price.")
    recalled_at = models.DateTimeField(
        null=True, help_text="Its unit was withdrawn in their hands. It is paid, submitted or not."
    )
    notice = models.TextField(
        blank=True, default="", db_default="", help_text="What an admin changed while they held it."
    )
    draft = models.JSONField(default=dict)
    draft_evidence = models.JSONField(default=dict, help_text="Claim key -> sentence numbers.")
    draft_revision = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "member"], name="assignment_once"),
            models.UniqueConstraint(
                fields=["member"], condition=Q(state="held"), name="member_holds_one_unit"
            ),
        ]
        indexes = [
            models.Index(fields=["member", "state"], name="assignment_by_member"),
            models.Index(
                fields=["member"],
                condition=Q(state="submitted", funded=False),
                name="assignment_unfunded",
            ),
            models.Index(fields=["state", "expires_at"], name="assignment_by_expiry"),
            models.Index(
                fields=["member"], condition=Q(closes_speech=True), name="assignment_closing"
            ),
        ]

    def __str__(self) -> str:
        return str(self.public_id)

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.public_id])

    @cached_property
    def question_count(self) -> int:
        return self.unit.questions.count()

    @property
    def is_finished(self) -> bool:
        return self.state in self.FINISHED


class Exclusion(models.TextChoices):
    """Why a judgment does not count. All but `SURPLUS` mean that it is set aside."""

    SURPLUS = "surplus"
    UNRELIABLE = "unreliable"
    LOW_QUALITY = "low_quality"
    FAILED_TESTS = "failed_tests"
    ADMIN = "admin"


class Judgment(Activity, MadeOnText):
    """A submitted assignment, or imported votes, with the answers that are in force.

    Only `exclusion` changes, unless an amendment leaves the former answers in `superseded`.
    """

    project = models.ForeignKey(Project, models.PROTECT, related_name="judgments", db_index=False)
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="judgments", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="judgments", db_index=False)
    assignment = models.OneToOneField(Assignment, models.PROTECT, null=True)
    answers = models.TextField(help_text="A label's letter for each question, in order.")
    evidence = models.JSONField(
        null=True, help_text="A `[position, start, end]` for each sentence marked for a question."
    )
    submitted_at = models.DateTimeField(default=world.now)
    seconds = models.FloatField(null=True, help_text="From first showing, on the server's clock.")
    guidelines_version = models.PositiveIntegerField(null=True)
    lost_slot = models.BooleanField(
        default=False, help_text="It came after its lease, when others held or filled every slot."
    )
    exclusion = models.CharField(max_length=20, choices=Exclusion, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "member"], name="judgment_once")]
        indexes = [
            models.Index(fields=["project", "exclusion"], name="judgment_by_project"),
            models.Index(fields=["member", "id"], name="judgment_by_member"),
        ]

    def __str__(self) -> str:
        return f"judgment {self.pk}"


class SupersededJudgment(models.Model):
    """What a judgment said before it was amended. It never votes, and never changes."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="superseded_judgments")
    judgment = models.ForeignKey(Judgment, models.PROTECT, related_name="superseded")
    answers = models.TextField()
    evidence = models.JSONField(null=True)
    submitted_at = models.DateTimeField()
    superseded_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"former answers of judgment {self.judgment_id}"


class Address(models.Model):
    """Where a judgment came from. Apart from it, so that it can expire while the judgment stays."""

    judgment = models.OneToOneField(Judgment, models.CASCADE, primary_key=True)
    address = models.CharField(max_length=64)
    is_hashed = models.BooleanField(
        default=False, help_text="Only its household's hash is left; nothing if it was exempt."
    )

    class Meta:
        indexes = [
            models.Index(fields=["judgment"], condition=Q(is_hashed=False), name="address_in_clear")
        ]

    def __str__(self) -> str:
        return f"address of judgment {self.pk}"


class Household(models.Model):
    """Members who share a digest may be one person, or may work together."""

    class Cause(models.TextChoices):
        ADDRESS = "address", "An address, an IPv6 /64 or a Prolific id"
        PAYEE = "payee", "A PayPal address"
        SUSPICION = "suspicion", "Signs of copying"

    project = models.ForeignKey(Project, models.CASCADE, related_name="households")
    member = models.ForeignKey(Member, models.CASCADE, related_name="households", db_index=False)
    digest = models.CharField(max_length=64)
    cause = models.CharField(max_length=10, choices=Cause, default=Cause.ADDRESS)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "digest"], name="household_once")]
        indexes = [models.Index(fields=["digest"], name="household_by_digest")]

    def __str__(self) -> str:
        return f"household of {self.member}"
