import uuid
from pathlib import Path

from django.conf import settings
from django.db import models

from annotation import world
from annotation.models.accounts import Account
from annotation.models.batches import Audience
from annotation.models.projects import Project


class Upload(models.Model):
    """Files sent from a browser or the API, on their way to being loaded."""

    class Kind(models.TextChoices):
        SPEECHES = "speeches"
        CLAIMS = "claims"
        TESTS = "tests"
        AUDIO = "audio"
        VOTES = "votes", "Earlier votes"
        REFERENCE = "reference", "A language model's answers"

    class State(models.TextChoices):
        NEW = "new", "Not loaded yet"
        LOADING = "loading"
        LOADED = "loaded"
        REFUSED = "refused"

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    author = models.ForeignKey(Account, models.SET_NULL, null=True, related_name="+")
    key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Names its folder.")
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.NEW)
    name = models.CharField(max_length=255, blank=True, help_text="Of the table file.")
    encoding = models.CharField(
        max_length=40, blank=True, help_text="Of the table file; empty if it is guessed."
    )
    recordings = models.PositiveIntegerField(default=0)
    rows = models.PositiveIntegerField(default=0)
    header = models.JSONField(default=list)
    first_rows = models.JSONField(default=list)
    columns = models.JSONField(default=dict, help_text="Our column -> the file's.")
    inner_columns = models.JSONField(
        null=True, help_text="Those that can be read from inside its JSON, such as meta.id."
    )
    keep = models.JSONField(null=True, help_text="The file's own columns that exports carry.")
    audience = models.CharField(max_length=10, choices=Audience, blank=True)
    replace = models.BooleanField(default=False, help_text="It may correct texts that were seen.")
    answers_stand = models.BooleanField(default=False, help_text="For the texts that it corrects.")
    corrections = models.JSONField(
        null=True, help_text="What `replace` would do, if the load was refused only for lack of it."
    )
    summary = models.TextField(blank=True)
    faults = models.JSONField(default=list)
    warnings = models.JSONField(default=list)
    created_at = models.DateTimeField(default=world.now)

    def __str__(self) -> str:
        return self.name or (
            "transcripts and recordings" if self.is_speech_files else "audio files"
        )

    @property
    def is_speech_files(self) -> bool:
        """Whether each transcript or recording is a speech, with no table."""
        return self.kind == self.Kind.SPEECHES and not self.name

    @property
    def awaits_decision(self) -> bool:
        return self.state == self.State.REFUSED and self.corrections is not None

    @property
    def folder(self) -> Path:
        return Path(settings.UPLOAD_DIR) / self.key.hex
