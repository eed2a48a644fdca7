from django.db import models

from annotation import world
from annotation.models import Account, Audience, Member
from quality.stats.levels import Level

LEVEL_CHOICES = [(level.value, level.replace("_", " ").capitalize()) for level in Level]


class Policy(models.TextChoices):
    CALIBRATED = "calibrated"
    PAPER = "paper"
    OFF = "off"


class Score(models.Model):
    """A member's measures in one audience at the last refresh. Derived: it can be rebuilt."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="scores", db_index=False)
    audience = models.CharField(max_length=10, choices=Audience)
    policy_level = models.CharField(
        max_length=12, choices=LEVEL_CHOICES, help_text="Before any admin's override."
    )
    reasons = models.JSONField(default=list)
    paper_level = models.CharField(max_length=12, choices=LEVEL_CHOICES)
    paper_reasons = models.JSONField(default=list)
    is_juror = models.BooleanField(
        help_text="Reliable as judged without tests, so can judge those."
    )
    is_proven = models.BooleanField(help_text="Their agreement shows that they do not guess.")
    ring = models.PositiveIntegerField(null=True, help_text="Shared by those who copy together.")
    suspected = models.BooleanField(
        default=False, help_text="There are signs of copying, but too few to convict."
    )

    units = models.PositiveIntegerField()
    answers = models.PositiveIntegerField(help_text="Tests aside.")
    peers = models.PositiveIntegerField()
    kappa = models.FloatField(null=True)
    max_kappa = models.FloatField(null=True)
    consensus_kappa = models.FloatField(null=True)
    tests = models.PositiveIntegerField(help_text="Hidden tests and test questions' claims.")
    tests_failed = models.PositiveIntegerField()
    test_failure = models.FloatField(null=True)
    accept_rate = models.FloatField(null=True)
    mean_seconds = models.FloatField(null=True)
    median_seconds = models.FloatField(null=True)
    shared_ip = models.BooleanField(null=True)
    shared_payee = models.BooleanField(default=False)
    skips = models.PositiveIntegerField(default=0)
    skip_rate = models.FloatField(default=0, help_text="Of the units skipped or submitted.")
    # Their own thresholds, which differ from the project's after sentence-level work.
    min_seconds = models.FloatField(null=True)
    min_accept_rate = models.FloatField(null=True)

    quiz_units = models.PositiveIntegerField(default=0)
    quiz_units_passed = models.PositiveIntegerField(default=0)
    quiz_claims = models.PositiveIntegerField(default=0)
    quiz_claims_passed = models.PositiveIntegerField(default=0)
    fails_quiz = models.BooleanField(default=False)

    suspension_waits = models.BooleanField(
        default=False, help_text="It set a channel member aside by rules that had since changed."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "audience"], name="score_once")]

    def __str__(self) -> str:
        return f"{self.member} in the {self.audience}: {self.policy_level}"

    @property
    def work_units(self) -> int:
        return self.units - self.quiz_units

    @property
    def merit(self) -> float:
        """The amount of high-quality work: units, each worth its agreement beyond chance."""
        return self.work_units * max(self.consensus_kappa or 0, 0)

    @property
    def hidden_tests(self) -> int:
        return self.tests - self.quiz_claims

    @property
    def hidden_tests_failed(self) -> int:
        return self.tests_failed - (self.quiz_claims - self.quiz_claims_passed)

    @property
    def quiz_accuracy(self) -> float | None:
        return self.quiz_claims_passed / self.quiz_claims if self.quiz_claims else None


class Override(models.Model):
    """An admin's word on a member's level. Rows are only added; the newest is in force."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="overrides")
    audience = models.CharField(max_length=10, choices=Audience)
    level = models.CharField(
        max_length=12, choices=LEVEL_CHOICES, blank=True, help_text="Empty lifts the override."
    )
    note = models.TextField(blank=True)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"{self.member} in the {self.audience}: {self.level or 'by the policy'}"


class Separation(models.Model):
    """Two members whose answers were too alike. It outlasts the suspicion, unless it is lifted."""

    one = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    other = models.ForeignKey(Member, models.CASCADE, related_name="+", help_text="The later id.")
    evidence = models.JSONField(help_text="The `Reason` against `one` at that time.")
    created_at = models.DateTimeField(default=world.now)
    lifted_at = models.DateTimeField(null=True, help_text="No refresh then separates them again.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["one", "other"], name="separation_once")]

    def __str__(self) -> str:
        return f"separation of {self.one} and {self.other}"
