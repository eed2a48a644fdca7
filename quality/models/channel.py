from django.db import models

from annotation import world
from annotation.models import Account, Member


class ChannelEvent(models.Model):
    """A step in a member's history with the channel. Rows are only added."""

    class Kind(models.TextChoices):
        PROMOTED = "promoted"
        REMOVED = "removed"
        SUSPENDED = "suspended"
        CONFIRMED = "confirmed", "Suspension confirmed"
        REINSTATED = "reinstated"

    member = models.ForeignKey(Member, models.CASCADE, related_name="channel_events")
    kind = models.CharField(max_length=12, choices=Kind)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False)
    by_level = models.BooleanField(
        default=False, help_text="A suspension for their level, or its end when that recovered."
    )
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return f"{self.member}: {self.kind}"

    @property
    def in_words(self) -> str:
        return f"{self.get_kind_display()} on {self.created_at:%Y-%m-%d %H:%M:%S} UTC"
