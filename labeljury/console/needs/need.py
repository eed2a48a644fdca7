import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db import models
from django.urls import reverse

from annotation.currencies import exactly
from annotation.models import Member
from labeljury.console.overview import Overview
from labeljury.console.status import Status, status_of
from labeljury.models import Dismissal


class Urgency(models.TextChoices):
    STOPPED = "stopped", "Stopped"  # Work, or a part of the server, cannot go on.
    WAITING = "waiting", "Waiting"  # Someone waits for an admin.
    ADVICE = "advice", "Worth a look"


@dataclass(frozen=True, kw_only=True)
class Need:
    """One line of the list.

    `subjects` name the things that it is about, such as members. A subject that an admin has not
    met before is what makes a line news: for the digest, and after the line was dismissed.
    """

    kind: str
    urgency: Urgency
    text: str
    remedy: str
    url: str
    subjects: Collection[object] = ("",)
    may_be_dismissed: bool = False  # It can be true for good, with nothing more to be done.
    is_mailed: bool = True

    @cached_property
    def marks(self) -> set[str]:
        return {mark(self.kind, subject) for subject in self.subjects}

    @property
    def id(self) -> str:
        """It changes with the subjects, so that nobody dismisses what they have not seen."""
        return hashlib.sha256(repr(sorted(self.marks)).encode()).hexdigest()[:16]


def mark(kind: str, subject: object) -> str:
    return f"{kind} {subject}"


class Survey(Overview):
    """What the finders of needs share."""

    @cached_property
    def status(self) -> Status:
        return status_of(self.project)

    @cached_property
    def members(self) -> list[Member]:
        return list(self.project.members.order_by("pk"))

    @cached_property
    def dismissed(self) -> set[str]:
        return set(Dismissal.objects.filter(project=self.project).values_list("mark", flat=True))

    def not_dismissed(self, kind: str, subjects: Iterable[object]) -> list[object]:
        return [subject for subject in subjects if mark(kind, subject) not in self.dismissed]

    def url(self, route: str, *arguments: object, **query: str) -> str:
        return reverse(route, args=[self.project.slug, *arguments], query=query)

    def money(self, amount: Decimal) -> str:
        return f"{exactly(amount, self.project.currency):,} {self.project.currency}"
