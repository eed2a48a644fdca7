"""What annotators tell the admins, and what admins tell them."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from annotation import world
from annotation.models.accounts import Account
from annotation.models.projects import Member, Project
from annotation.models.work import Assignment


class Feedback(models.Model):
    """One message from a member, and the admins' one reply."""

    class Kind(models.TextChoices):
        UNIT = "unit", gettext_lazy("About a unit")
        TASK = "task", gettext_lazy("About the task")
        APPEAL = "appeal", gettext_lazy("Appeal")

    member = models.ForeignKey(Member, models.CASCADE, related_name="feedback")
    kind = models.CharField(max_length=10, choices=Kind)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="feedback")
    text = models.TextField()
    asks_to_skip = models.BooleanField(default=False, help_text="Its skip was refused.")
    created_at = models.DateTimeField(default=world.now)
    reply = models.TextField(blank=True)
    is_unread = models.BooleanField(default=False, help_text="The member has yet to see the reply.")
    resolved_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member"],
                condition=Q(kind="appeal", resolved_at=None),
                name="one_open_appeal",
            )
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def skip(self) -> str:
        """What became of its unit's skip: `used`, `refused` or `returned`. Empty without one."""
        assignment = self.assignment
        if assignment is None or assignment.state == Assignment.State.SUBMITTED:
            return ""
        if assignment.skips_free:
            return "returned"
        if assignment.state == Assignment.State.SKIPPED:
            return "used"
        return "refused" if self.asks_to_skip else ""


class Announcement(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="announcements")
    text = models.TextField()
    channel_only = models.BooleanField(default=False)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return self.text
