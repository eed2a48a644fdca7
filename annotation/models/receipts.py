from django.db import models


class Receipt(models.Model):
    """A form that was sent, so that a repeat of it does not act again. It names nobody."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(db_index=True)
    is_answered = models.BooleanField(default=False)
    sealed_reply = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["created_at"],
                condition=models.Q(sealed_reply__isnull=False),
                name="receipt_with_reply",
            )
        ]

    def __str__(self) -> str:
        return f"receipt {self.pk}"
