import secrets
from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy

from annotation import world
from annotation.currencies import MOST_DECIMALS
from annotation.defaults import PRIVATE_NETWORKS
from annotation.limits import NAME_CHARACTERS
from annotation.models.accounts import Account
from annotation.task.definition import ALL_LABELS, YES_OR_NO, Task, task_from_json
from annotation.task.shipped import CLAIMS

LABEL_SET_CHOICES = [(name, name) for name in (ALL_LABELS, YES_OR_NO)]


def default_task() -> str:
    return CLAIMS.as_json()


def between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Project(models.Model):
    slug = models.SlugField(unique=True)
    title = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=world.now)
    archived_at = models.DateTimeField(null=True)
    guidelines_version = models.PositiveIntegerField(default=0)
    consent_version = models.PositiveIntegerField(default=0, help_text="0 while it asks for none.")
    open_sign_up = models.BooleanField(default=False)
    scored_through = models.PositiveBigIntegerField(
        default=0, help_text="The newest judgment that the annotators' levels take into account."
    )

    task_json = models.TextField(default=default_task)
    labels = models.CharField(max_length=10, choices=LABEL_SET_CHOICES, default=ALL_LABELS)
    max_claims = models.PositiveSmallIntegerField(default=20, validators=between(1, 20))
    hidden_tests = models.PositiveSmallIntegerField(default=2, validators=between(0, 2))
    evidence = models.BooleanField(default=True)
    lease_minutes = models.FloatField(default=60, validators=between(0.01, 10_080))
    quiz_units = models.PositiveSmallIntegerField(default=3, validators=between(1, 20))
    test_unit_share = models.FloatField(default=0.1, validators=between(0, 0.5))
    min_test_accuracy = models.FloatField(default=0.75, validators=between(0, 1))

    # Stored here, but read and checked by the apps above.
    method = models.CharField(max_length=30, default="auto")
    tolerance = models.PositiveIntegerField(default=15, validators=between(0, 1_000_000))
    advice = models.BooleanField(default=False)
    policy = models.CharField(max_length=30, default="calibrated")
    min_units = models.PositiveSmallIntegerField(default=3, validators=between(0, 10_000))
    min_seconds = models.FloatField(
        null=True,
        blank=True,
        validators=between(0, 86_400),
        help_text="Empty: by the unit's length.",
    )
    min_sentence_seconds = models.FloatField(default=1.5, validators=between(0, 3600))
    min_accept_rate = models.FloatField(default=0.05, validators=between(0, 1))
    max_accept_rate = models.FloatField(default=0.95, validators=between(0, 1))
    min_kappa = models.FloatField(default=0.1, validators=between(-1, 1))
    max_kappa = models.FloatField(default=0.9, validators=between(-1, 1))
    max_test_failure = models.FloatField(default=0.5, validators=between(0, 1))
    min_peers = models.PositiveSmallIntegerField(default=5, validators=between(1, 1000))
    peer_overlap = models.PositiveSmallIntegerField(default=20, validators=between(0, 10_000))
    exempt_networks = models.TextField(default=PRIVATE_NETWORKS, blank=True)
    auto_promote = models.BooleanField(default=False)
    promote_min_units = models.PositiveSmallIntegerField(default=10, validators=between(1, 10_000))
    promote_min_kappa = models.FloatField(default=0.5, validators=between(-1, 1))
    watch_tests = models.PositiveSmallIntegerField(default=20, validators=between(0, 1000))
    watch_failures = models.PositiveSmallIntegerField(default=8, validators=between(1, 1000))
    currency = models.CharField(
        max_length=3,
        default="USD",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", "Give three capitals, such as USD or EUR.")],
    )
    min_hourly_wage = models.DecimalField(
        max_digits=10,
        decimal_places=MOST_DECIMALS,
        default=Decimal("8.00"),
        validators=between(0, 100_000),
    )

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @property
    def task(self) -> Task:
        return task_from_json(self.task_json)

    @task.setter
    def task(self, task: Task) -> None:
        self.task_json = task.as_json()

    @property
    def task_meaning(self) -> str:
        """What the results depend on. It changes with no caption, help or word."""
        task = self.task
        return f"{task.scale}: {' '.join(task.keys)}; positive: {' '.join(task.positive_keys)}"


class Role(models.TextChoices):
    ANNOTATOR = "annotator", gettext_lazy("Annotator")
    EXPERT = "expert", gettext_lazy("Expert")
    RESEARCHER = "researcher", gettext_lazy("Researcher")
    ADMIN = "admin", gettext_lazy("Admin")


def new_pseudonym() -> str:
    # Random rather than derived, so that no key or list of names can turn it back.
    return f"a-{secrets.token_hex(6)}"


# `Member.in_channel`, in SQL.
IN_CHANNEL = models.Q(is_promoted=True, is_active=True, role=Role.ANNOTATOR)


class MemberQuerySet(models.QuerySet["Member"]):
    def can_work(self) -> "MemberQuerySet":
        return self.filter(is_active=True).exclude(origin=Member.Origin.IMPORTED)

    def in_channel(self) -> "MemberQuerySet":
        return self.filter(IN_CHANNEL)


class Member(models.Model):
    class Origin(models.TextChoices):
        ACCOUNT = "account"
        IMPORTED = "imported"
        SIMULATED = "simulated"
        PROLIFIC = "prolific"

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    account = models.ForeignKey(Account, models.PROTECT, null=True, related_name="memberships")
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.ACCOUNT)
    name = models.CharField(max_length=NAME_CHARACTERS)
    pseudonym = models.CharField(max_length=20, default=new_pseudonym)
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    is_active = models.BooleanField(default=True, help_text="Off once removed. Their work stays.")
    awaits_link = models.BooleanField(
        default=False, help_text="Shut out until a new password link: an outsider may know theirs."
    )
    is_promoted = models.BooleanField(
        default=False, help_text="To the channel. They are in it while they annotate here."
    )
    is_suspended = models.BooleanField(default=False, help_text="They get no work of any kind.")
    consent_version = models.PositiveIntegerField(default=0, help_text="The last they accepted.")
    set_aside = models.JSONField(
        default=dict, help_text="The member's standing: audience -> why their work is set aside."
    )
    vouched_for = models.JSONField(
        default=list, help_text="The audiences in which an admin has ruled them reliable."
    )
    probation = models.JSONField(
        default=dict, help_text="Audience -> units that they may still take while set aside."
    )
    is_proven = models.BooleanField(
        default=False, help_text="At the last refresh, their answers showed that they do not guess."
    )
    rushed_ago = models.JSONField(
        default=list, help_text="For each recent unit that came too fast, the units done since."
    )
    paused_at = models.DateTimeField(null=True, help_text="For their pace, until an admin looks.")
    units_left = models.PositiveSmallIntegerField(
        null=True, help_text="Of a Prolific participant's study. Empty for no limit."
    )
    joined_at = models.DateTimeField(default=world.now)
    erased_at = models.DateTimeField(null=True, help_text="Since then, only the pseudonym is left.")
    erased_name = models.CharField(
        max_length=32, blank=True, help_text="Its keyed hash, so that no load brings it back."
    )

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="member_name_once"),
            models.UniqueConstraint(fields=["project", "account"], name="member_account_once"),
            models.UniqueConstraint(fields=["project", "pseudonym"], name="member_pseudonym_once"),
        ]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of_name(name: str) -> str:
        return salted_hmac("erased name", name, algorithm="sha256").hexdigest()[:32]

    @property
    def is_simulated(self) -> bool:
        """Their pay is not money: it is never owed, and takes nothing from a budget."""
        return self.origin == self.Origin.SIMULATED

    @property
    def in_channel(self) -> bool:
        """Someone who is removed or given another role leaves it, until that is undone."""
        return self.is_promoted and self.is_active and self.role == Role.ANNOTATOR

    @property
    def is_bounded(self) -> bool:
        """Whether the limits on pace, skips and unchecked work apply to them."""
        return self.role == Role.ANNOTATOR and self.project.policy != "off"

    @property
    def is_paused(self) -> bool:
        return self.paused_at is not None and self.is_bounded

    @property
    def is_unproven(self) -> bool:
        return self.is_bounded and not self.is_proven and not self.vouched_for

    @property
    def has_used_up_units(self) -> bool:
        return self.units_left == 0

    @property
    def owes_consent(self) -> bool:
        return self.consent_version < self.project.consent_version
