"""What the last refresh found about groups and tests. Derived: it can be rebuilt."""

from collections.abc import Mapping
from typing import Any

from django.db import models

from annotation.models import Audience, KnownAnswer, Project


class GroupReport(models.Model):
    """One audience's column of the paper's Table 1."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="group_reports")
    audience = models.CharField(max_length=10, choices=Audience)
    speeches = models.PositiveIntegerField()
    figures = models.JSONField(help_text="`GroupFigures` of all the work.")
    counted_figures = models.JSONField(help_text="The same, without the work that is set aside.")
    pending_share = models.FloatField(null=True, help_text="Of the counted answers.")
    heat_map = models.JSONField()
    kappa_table = models.JSONField(default=dict, help_text="Its `rows`, and `is_complete`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "audience"], name="group_report_once")
        ]

    def __str__(self) -> str:
        return f"report on the {self.audience}"

    @property
    def claims_per_speech(self) -> float | None:
        return self.figures["items"] / self.speeches if self.speeches else None

    @property
    def kappas_complete(self) -> bool:
        return bool(self.kappa_table.get("is_complete", True))

    def kappas(self, names: Mapping[int, str]) -> list[dict[str, Any]]:
        """The kappa of each two annotators, who go by these names."""
        return [
            row | {"annotator": names[row["annotator"]], "other": names[row["other"]]}
            for row in self.kappa_table.get("rows", ())
        ]


class MissedTest(models.Model):
    """A test that someone failed. `Verdict.is_juror` says who its jurors are."""

    test = models.OneToOneField(
        KnownAnswer, models.CASCADE, primary_key=True, related_name="misses"
    )
    project = models.ForeignKey(Project, models.CASCADE, related_name="missed_tests")
    answered = models.PositiveIntegerField()
    failed = models.PositiveIntegerField()
    jurors = models.PositiveIntegerField()
    jurors_failed = models.PositiveIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["project", "-jurors_failed", "-failed"], name="most_missed_first")
        ]

    def __str__(self) -> str:
        return f"failed by {self.failed} of {self.answered}"
