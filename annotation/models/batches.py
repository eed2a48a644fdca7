from decimal import Decimal

from django.db import models
from django.db.models import F, Q

from annotation import world
from annotation.currencies import MOST_DECIMALS
from annotation.defaults import FIRST_QUOTA
from annotation.models.content import InSentence, KnownAnswer, MadeOnText, Pair, Speech
from annotation.models.projects import LABEL_SET_CHOICES, Member, Project, between
from annotation.wording import plural

MAX_QUOTA = 1000
# A test question's, since everyone may get it.
NO_QUOTA = 10**9


class Audience(models.TextChoices):
    CROWD = "crowd"
    CHANNEL = "channel"
    EXPERTS = "experts"


class Scheme(models.TextChoices):
    SPEECH = "speech"
    SENTENCE = "sentence"


class SentenceChoice(models.TextChoices):
    ALL = "all", "All sentences"
    SIMILAR = "similar", "The sentences most similar to the claim"
    MENTIONED = "mentioned", "All sentences of the pairs found positive at speech level"


class Batch(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"
        VOID = "void"

    LIVE = (State.OPEN, State.PAUSED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=100)
    audience = models.CharField(max_length=10, choices=Audience)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    labels = models.CharField(max_length=10, choices=LABEL_SET_CHOICES)
    is_in_order = models.BooleanField(
        default=False, db_default=False, help_text="Its units show their claims unshuffled."
    )
    imported = models.BooleanField(default=False, help_text="It holds votes collected elsewhere.")
    quota = models.PositiveIntegerField("judgments", validators=between(1, MAX_QUOTA))
    adaptive = models.BooleanField(
        default=False, help_text="Its quota is the most that a pair gets, over several rounds."
    )
    scheme = models.CharField(max_length=10, choices=Scheme, default=Scheme.SPEECH)
    sentences = models.CharField(max_length=10, choices=SentenceChoice, blank=True)
    top = models.PositiveSmallIntegerField(
        null=True, validators=between(1, 100), help_text="How many similar sentences a pair has."
    )
    vectors = models.CharField(
        max_length=255, blank=True, help_text="The word-vector file's name; empty for TF-IDF."
    )
    price = models.DecimalField(
        "pay",
        max_digits=10,
        decimal_places=MOST_DECIMALS,
        default=Decimal("0.50"),
        validators=between(0, 10_000),
    )
    budget = models.DecimalField(
        max_digits=14, decimal_places=MOST_DECIMALS, null=True, validators=between(0, 10**9)
    )
    committed = models.DecimalField(
        max_digits=14,
        decimal_places=MOST_DECIMALS,
        default=Decimal(0),
        help_text="Reserved or earned by people. Kept only while there is a budget.",
    )
    quiz_units = models.PositiveSmallIntegerField(
        default=0, help_text="Test questions in its entry quiz; 0 where it has none."
    )
    most_test_units = models.PositiveIntegerField(
        default=0, help_text="Test questions that one annotator may get, the quiz included."
    )
    takes_over = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It got only free pairs, so no earlier batch goes on asking about them.",
    )
    queue_end = models.PositiveBigIntegerField(default=0, help_text="The last position given out.")
    opened_at = models.DateTimeField(default=world.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="batch_name_once"),
            models.CheckConstraint(
                condition=Q(budget=None) | Q(committed__lte=F("budget")), name="batch_within_budget"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def first_quota(self) -> int:
        return min(self.quota, FIRST_QUOTA) if self.adaptive else self.quota

    @property
    def quota_in_words(self) -> str:
        most = plural(self.quota, "judgment")
        return f"{self.first_quota} to {most}" if self.first_quota < self.quota else most

    def can_afford(self, price: Decimal) -> bool:
        return self.budget is None or self.committed + price <= self.budget


class Unit(MadeOnText):
    class Kind(models.TextChoices):
        WORK = "work"
        TEST = "test", "Test question"

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="units")
    speech = models.ForeignKey(Speech, models.PROTECT, related_name="units")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.WORK)
    round = models.PositiveSmallIntegerField(default=1)
    awaits_review = models.BooleanField(
        default=False, help_text="No refresh has yet decided whether another round follows it."
    )
    lacks_annotators = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Its speech is still in doubt, but nobody is left to take another round.",
    )
    is_withdrawn = models.BooleanField(
        default=False,
        db_default=False,
        help_text="It has nothing left to ask, or its batch is void. It is in no queue or total.",
    )
    omitted = models.JSONField(default=list, help_text="The positions that it no longer asks.")
    asks_again = models.BooleanField(
        default=False, db_default=False, help_text="A correction left its pairs short of answers."
    )
    credit = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Its earlier voters, by whom its quota is lower."
    )
    quota = models.PositiveIntegerField()
    counted = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    queue_position = models.PositiveBigIntegerField(
        null=True, help_text="Empty while it has no free slot. A reopened unit goes to the back."
    )

    class Meta:
        indexes = [
            models.Index(
                fields=["batch", "queue_position"],
                condition=Q(queue_position__isnull=False),
                name="unit_queue",
            ),
            models.Index(
                fields=["batch", "queue_position"],
                condition=Q(queue_position__isnull=False, counted__gt=0),
                name="unit_queue_answered",
            ),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(counted__lte=F("quota")), name="unit_within_quota")
        ]

    def __str__(self) -> str:
        return f"unit {self.pk}"

    @property
    def has_free_slot(self) -> bool:
        return self.counted + self.held < self.quota

    @property
    def belongs_in_queue(self) -> bool:
        return self.kind == self.Kind.WORK and self.has_free_slot and not self.is_withdrawn


class Question(InSentence):
    """One line of a unit. With a known answer it is a test, whether or not it is also a pair.

    In a test unit, a line without one is filler. In the sentence scheme, so is a line whose
    sentence the known answer says nothing about.
    """

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="questions", db_index=False)
    position = models.PositiveSmallIntegerField(help_text="Its letter in a judgment's answers.")
    pair = models.ForeignKey(Pair, models.PROTECT, null=True, related_name="questions")
    test = models.ForeignKey(KnownAnswer, models.PROTECT, null=True, related_name="questions")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "position"], name="question_position_once"),
            models.CheckConstraint(
                condition=Q(pair__isnull=False) | Q(test__isnull=False), name="question_has_a_claim"
            ),
        ]

    def __str__(self) -> str:
        return f"question {self.position} of unit {self.unit_id}"


class EarlierVoter(models.Model):
    """Their answers to all of the unit's claims still count, so it is not given to them."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="earlier_voters", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "member"], name="earlier_voter_once")
        ]

    def __str__(self) -> str:
        return f"earlier voter on unit {self.unit_id}"


class Bookmark(models.Model):
    """No unit up to this position of the batch's queue is left for the member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    position = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "batch"], name="bookmark_once")]

    def __str__(self) -> str:
        return f"bookmark at {self.position}"
