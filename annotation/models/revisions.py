from django.db import models

from annotation.models.projects import Project


class Subject(models.TextChoices):
    """A kind of decision, whose changes are counted so that what is derived can tell it is old."""

    CONTENT = "content", "Speeches and pairs"
    TESTS = "tests", "Known answers, and which are retired"
    REFERENCES = "references", "Models' answers"
    ADDRESSES = "addresses", "Addresses that were erased, and payees"
    UNITS = "units", "Units and their quotas"
    OVERRIDES = "overrides", "Levels that admins set"
    STANDINGS = "standings", "Whose work is set aside"
    RULINGS = "rulings", "Experts' rulings"
    FUNDING = "funding", "Late work that an admin agreed to pay for"
    STUDIES = "studies", "Studies on Prolific"


class Revision(models.Model):
    """How often a subject has changed in a project. It is written under the project's lock."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="revisions", db_index=False)
    subject = models.CharField(max_length=20)
    number = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "subject"], name="revision_once")]

    def __str__(self) -> str:
        return f"revision {self.number} of the {self.subject}"
