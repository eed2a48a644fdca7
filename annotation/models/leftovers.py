from pathlib import Path

from django.conf import settings
from django.db import models


class Leftover(models.Model):
    """A file or folder whose row is deleted, and which has yet to be removed from the disk."""

    class Store(models.TextChoices):
        """Each value names the setting that says where the store is."""

        AUDIO = "AUDIO_DIR"
        UPLOADS = "UPLOAD_DIR"
        RELEASES = "RELEASE_DIR"

        @property
        def folder(self) -> Path:
            return Path(getattr(settings, self.value))

    store = models.CharField(max_length=20, choices=Store)
    name = models.CharField(max_length=100, help_text="Its path inside the store.")

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> Path:
        return self.Store(self.store).folder / self.name
