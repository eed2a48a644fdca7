from django.db import models

from annotation import world
from annotation.models import Account, Pair, Project, Scheme
from annotation.models.content import InSentence
from annotation.task.definition import LABEL_KEY_CHARACTERS


class Label(InSentence):
    """A pair's collective answer at the last refresh. Derived: it can always be rebuilt.

    Its sentence is the likeliest to make the claim, of those judged in the sentence scheme.
    """

    class Source(models.TextChoices):
        VOTES = "votes"
        EXPERTS = "experts"
        TEST = "test"
        RULING = "ruling"

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="pair_labels", db_index=False)
    label = models.CharField(max_length=LABEL_KEY_CHARACTERS)
    label_before_advice = models.CharField(
        max_length=LABEL_KEY_CHARACTERS, blank=True, help_text="Empty unless advice changed it."
    )
    source = models.CharField(max_length=10, choices=Source)
    agreement = models.FloatField(null=True)
    tie = models.BooleanField()
    complete = models.BooleanField()
    scheme = models.CharField(
        max_length=10,
        choices=Scheme,
        default=Scheme.SPEECH,
        help_text="Sentences give the label only to a pair that has no other.",
    )
    sentences_judged = models.PositiveIntegerField(default=0)
    sentences_positive = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["project", "sentences_judged"], name="label_by_project")]

    def __str__(self) -> str:
        return self.label

    @property
    def people_label(self) -> str:
        return self.label_before_advice or self.label


class Ruling(models.Model):
    """An expert's decision on a pair. It is the label, whatever the votes say."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="rulings")
    label = models.CharField(max_length=LABEL_KEY_CHARACTERS)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    text_version = models.PositiveIntegerField(default=1, help_text="The speech's, at the time.")
    ruled_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return self.label

    @property
    def in_words(self) -> str:
        return f"{self.project.task.captions[self.label]}. {self.reason}".strip()


class DoubtfulPair(models.Model):
    """A place in the experts' queue at the last refresh. Derived: it can always be rebuilt."""

    class About(models.TextChoices):
        SIDE = "side"  # Positive or not.
        LABEL = "label"  # Which label of that side; of them all, where none is positive.
        REFERRAL = "referral"  # An admin sent it. Its rank is 0.

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True, related_name="doubt")
    project = models.ForeignKey(Project, models.CASCADE, related_name="doubtful_pairs")
    rank = models.PositiveIntegerField()
    doubt = models.FloatField(null=True, help_text="The weight of the other answers.")
    about = models.CharField(max_length=12, choices=About)

    def __str__(self) -> str:
        return f"number {self.rank} in the queue"


class Referral(models.Model):
    """An admin's decision that the experts rule on a pair, even if its votes are not in doubt."""

    pair = models.OneToOneField(Pair, models.CASCADE, primary_key=True)
    project = models.ForeignKey(Project, models.CASCADE, related_name="referrals")

    def __str__(self) -> str:
        return f"referral of pair {self.pk}"


class Turn(models.Model):
    """Keeps a pair from other experts for a while, or from the one who skipped it for good."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="+", db_index=False)
    account = models.ForeignKey(Account, models.CASCADE, related_name="turns")
    ends_at = models.DateTimeField()
    skipped = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "account"], name="turn_once")]

    def __str__(self) -> str:
        return f"turn of {self.account}"


class SpotCheck(models.Model):
    """A random sample of the labels, which experts answer without seeing them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="spot_checks")
    population = models.PositiveIntegerField(help_text="The labels that it was drawn from.")
    drawn_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"spot check of {self.drawn_at:%Y-%m-%d}"


class SampledPair(models.Model):
    """Ids follow the order of the draw, so the answered ones are a random sample as well."""

    spot_check = models.ForeignKey(SpotCheck, models.CASCADE, related_name="sample")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="+")
    label = models.CharField(max_length=LABEL_KEY_CHARACTERS, help_text="When it was drawn.")
    answer = models.CharField(max_length=LABEL_KEY_CHARACTERS, blank=True)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"sampled pair {self.pk}"
