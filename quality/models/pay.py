"""The ledger, and what adds to it or pays it out. Only payees and lines identify anyone."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from annotation import world
from annotation.currencies import MOST_DECIMALS
from annotation.models import Account, Assignment, Judgment, Member, Project, Study


class Payee(models.Model):
    """Where a member wants their money. Apart from the ledger, so that it can be erased."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="payee")
    paypal = models.EmailField()

    def __str__(self) -> str:
        return f"payee {self.pk}"


class Payout(models.Model):
    """Ledger entries that were handed over to be paid. Its file is made from its lines."""

    class Format(models.TextChoices):
        CSV = "csv", "Plain CSV"
        PAYPAL = "paypal", "PayPal"
        PROLIFIC = "prolific", "Prolific"

    project = models.ForeignKey(Project, models.PROTECT, related_name="payouts")
    format = models.CharField(max_length=10, choices=Format)
    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="payouts")
    currency = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField(default=2, help_text="Of the amounts in its file.")
    total = models.DecimalField(max_digits=16, decimal_places=MOST_DECIMALS)
    people = models.PositiveIntegerField()
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=world.now)
    cancelled_at = models.DateTimeField(null=True, help_text="Its money then became owed again.")
    awaits_download = models.BooleanField(default=False, help_text="So it cannot have been sent.")

    def __str__(self) -> str:
        return f"payout {self.pk}"

    def ordered_lines(self) -> "models.QuerySet[PayoutLine]":
        return self.lines.select_related("member").order_by("member")


class PayoutLine(models.Model):
    """A member's part of a payout, with their name and address as they were when it was made."""

    class Gap(models.TextChoices):
        ERASED = "erased", "Erased since"
        # Only in a payout that is older than its lines, which were then made from the ledger.
        NO_ADDRESS = "no_address", "Address not known"

    payout = models.ForeignKey(Payout, models.CASCADE, related_name="lines", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="payout_lines")
    amount = models.DecimalField(max_digits=16, decimal_places=MOST_DECIMALS)
    name = models.TextField()
    recipient = models.TextField(blank=True, help_text="A PayPal address or a Prolific id.")
    gap = models.CharField(
        max_length=10, choices=Gap, blank=True, help_text="Why it no longer says who was paid."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["payout", "member"], name="payout_line_once")
        ]

    def __str__(self) -> str:
        return f"line of {self.payout}"

    @property
    def is_in_file(self) -> bool:
        """A plain file can name someone by their pseudonym. A platform needs an address."""
        return not self.gap or self.payout.format == Payout.Format.CSV


class BonusRound(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="bonus_rounds")
    budget = models.DecimalField(max_digits=14, decimal_places=MOST_DECIMALS)
    note = models.TextField(blank=True, help_text="Annotators read it beside their bonus.")
    version = models.PositiveIntegerField(default=1, help_text="Rises with each adjustment.")
    created_at = models.DateTimeField(default=world.now)
    approved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=Q(approved_at=None), name="one_draft_round"
            )
        ]

    def __str__(self) -> str:
        return f"bonus round {self.pk}"

    def ranked_shares(self) -> "models.QuerySet[BonusShare]":
        return self.shares.select_related("member").order_by("-merit", "member")


class BonusShare(models.Model):
    round = models.ForeignKey(BonusRound, models.CASCADE, related_name="shares", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="bonus_shares")
    units = models.PositiveIntegerField()
    merit = models.FloatField(help_text="The units, each worth its annotator's agreement.")
    amount = models.DecimalField(max_digits=14, decimal_places=MOST_DECIMALS)
    is_fixed = models.BooleanField(default=False, help_text="An admin chose the amount.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "member"], name="share_once")]

    def __str__(self) -> str:
        return f"{self.amount} of {self.round}"

    @property
    def quality(self) -> float:
        return self.merit / self.units


class RewardedWork(models.Model):
    """Its key is the judgment, so that no two rounds can reward one."""

    judgment = models.OneToOneField(
        Judgment, models.PROTECT, primary_key=True, related_name="reward"
    )
    round = models.ForeignKey(BonusRound, models.CASCADE, related_name="work")

    def __str__(self) -> str:
        return f"judgment {self.pk} in {self.round}"


class LedgerEntry(models.Model):
    """A change to what a member is owed. Rows are only added, and no amount is ever changed."""

    class Kind(models.TextChoices):
        WORK = "work"
        WITHHELD = "withheld"
        RESTORED = "restored"
        DECLINED = "declined"  # A late submission beyond the budget. Its amount is 0.
        BONUS = "bonus", gettext_lazy("Bonus")
        CORRECTION = "correction", gettext_lazy("Correction")

    member = models.ForeignKey(Member, models.PROTECT, related_name="ledger", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    amount = models.DecimalField(max_digits=14, decimal_places=MOST_DECIMALS)
    assignment = models.ForeignKey(Assignment, models.PROTECT, null=True, related_name="ledger")
    bonus_round = models.ForeignKey(BonusRound, models.PROTECT, null=True, related_name="entries")
    note = models.TextField(blank=True, help_text="The member reads it.")
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=world.now)
    payout = models.ForeignKey(Payout, models.PROTECT, null=True, related_name="entries")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment"], condition=Q(kind="work"), name="work_earns_once"
            ),
            models.UniqueConstraint(
                fields=["bonus_round", "member"], condition=Q(kind="bonus"), name="bonus_once"
            ),
        ]
        indexes = [models.Index(fields=["member", "id"], name="ledger_by_member")]

    def __str__(self) -> str:
        return f"{self.kind} {self.amount}"


class Tally(models.Model):
    """A member's sums, kept for the pages that show everyone's. Derived: no money moves by it."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="tally")
    version = models.JSONField(help_text="The newest rows that it takes in.")
    balance = models.JSONField()
    stints = models.JSONField()

    def __str__(self) -> str:
        return f"tally {self.pk}"
