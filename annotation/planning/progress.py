"""How far a project's batches have come, and what each is doing now."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from django.db import models
from django.db.models import Count, F, Q, Sum
from django.db.models.functions import Greatest

from annotation.models import Audience, Batch, Judgment, Member, Unit
from annotation.serving.quiz import shut_out_among
from annotation.serving.takers import has_standing_for, has_unit_for


class BatchStatus(models.TextChoices):
    """What has become of a batch. `Batch.State` is only what an admin chose for it."""

    OPEN = "open"
    PAUSED = "paused"
    ARCHIVED = "archived"
    BUDGET_SPENT = "budget_spent", "Budget spent"
    NEEDS_PEOPLE = "needs_people", "Needs more people"
    AWAITING_REFRESH = "awaiting_refresh", "Awaiting a refresh"
    COMPLETE = "complete"
    CLOSED_UNFINISHED = "closed_unfinished", "Closed unfinished"
    VOID = "void"
    EMPTY = "empty", "No units left"
    IMPORTED = "imported"

    @property
    def meaning(self) -> str:
        return MEANINGS[self]


MEANINGS = {
    BatchStatus.OPEN: "Work on it can go on.",
    BatchStatus.PAUSED: "It hands out no units until an admin reopens it.",
    BatchStatus.ARCHIVED: "It hands out no units while its project is archived.",
    BatchStatus.BUDGET_SPENT: "Work has stopped, because its budget cannot pay for another unit.",
    BatchStatus.NEEDS_PEOPLE: "Nobody in the project can take the work that is left.",
    BatchStatus.AWAITING_REFRESH: "The next refresh decides whether it needs another round.",
    BatchStatus.COMPLETE: "Every quota is met.",
    BatchStatus.CLOSED_UNFINISHED: "It was closed with work left undone.",
    BatchStatus.VOID: "It is void: its votes and tests count for nothing, and its pay stays.",
    BatchStatus.EMPTY: "All of its pairs were withdrawn or deleted.",
    BatchStatus.IMPORTED: "It holds votes that were collected elsewhere.",
}
UNDER_WAY = (BatchStatus.OPEN, BatchStatus.AWAITING_REFRESH)
HELD_UP = (
    BatchStatus.PAUSED,
    BatchStatus.ARCHIVED,
    BatchStatus.BUDGET_SPENT,
    BatchStatus.NEEDS_PEOPLE,
)


@dataclass(frozen=True)
class UnitTotals:
    """Of the units that are asked for: no test question, and none that was withdrawn."""

    units: int = 0
    complete: int = 0
    wanted: int = 0
    judged: int = 0
    leased: int = 0
    free_slots: int = 0
    awaiting_review: int = 0
    lacking_annotators: int = 0


class Workforce:
    """A project's members and their quiz results, read once however many batches ask."""

    def __init__(self, project_id: int) -> None:
        self._project_id = project_id

    @cached_property
    def members(self) -> list[Member]:
        """The newest first, since they have most often something left to take."""
        members = Member.objects.filter(project=self._project_id).can_work()
        return list(members.prefetch_related("project").order_by("-pk"))

    @cached_property
    def _shut_out_by_quiz(self) -> set[int]:
        live = Batch.objects.filter(project=self._project_id, state__in=Batch.LIVE)
        return shut_out_among(self.members, list(live))

    def may_add_votes(self, member: Member, batch: Batch) -> bool:
        if not has_standing_for(member, batch):
            return False
        return batch.audience != Audience.CROWD or member.pk not in self._shut_out_by_quiz

    def can_go_on_with(self, batch: Batch) -> bool:
        return any(
            self.may_add_votes(member, batch) and has_unit_for(member, batch)
            for member in self.members
        )


@dataclass(frozen=True, kw_only=True)
class BatchProgress(UnitTotals):
    batch: Batch
    workforce: Workforce

    @cached_property
    def status(self) -> BatchStatus:
        batch = self.batch
        is_full = self.complete == self.units
        if batch.state == Batch.State.VOID:
            return BatchStatus.VOID
        if not self.units:
            return BatchStatus.EMPTY
        if batch.imported:
            return BatchStatus.IMPORTED
        if is_full and not self.awaiting_review and not self.lacking_annotators:
            return BatchStatus.COMPLETE
        if batch.state == Batch.State.CLOSED:
            return BatchStatus.CLOSED_UNFINISHED
        if is_full and self.awaiting_review:
            return BatchStatus.AWAITING_REFRESH
        if batch.state == Batch.State.PAUSED:
            return BatchStatus.PAUSED
        return self._status_with_work_left()

    def _status_with_work_left(self) -> BatchStatus:
        if self.batch.project.archived_at:
            return BatchStatus.ARCHIVED
        if self.complete == self.units:
            return BatchStatus.NEEDS_PEOPLE  # For another round.
        if not self.free_slots:
            return BatchStatus.OPEN  # All that is left is in people's hands.
        if not self.batch.can_afford(self.batch.price):
            return BatchStatus.BUDGET_SPENT
        can_go_on = self.workforce.can_go_on_with(self.batch)
        return BatchStatus.OPEN if can_go_on else BatchStatus.NEEDS_PEOPLE

    @property
    def people_short(self) -> int:
        """How many more people it takes at least, if all who may work on it did all they can."""
        batch, members = self.batch, self.workforce.members
        may_vote = (one.pk for one in members if self.workforce.may_add_votes(one, batch))
        able = set(islice(may_vote, batch.first_quota))
        if len(able) >= batch.first_quota or not self.free_slots:
            return 0
        voters = Judgment.objects.filter(unit__batch=batch, exclusion="").values_list("member")
        return max(batch.first_quota - len(able | {pk for (pk,) in voters.distinct()}), 0)

    @property
    def is_under_way(self) -> bool:
        return self.status in UNDER_WAY

    @property
    def is_held_up(self) -> bool:
        """It has work left, which will not be done until an admin acts."""
        return self.status in HELD_UP


def progress_of(batches: Sequence[Batch]) -> list[BatchProgress]:
    """Of batches of one project."""
    if not batches:
        return []
    # A later round that was withdrawn has a quota of 0.
    asked = Unit.objects.filter(kind=Unit.Kind.WORK, is_withdrawn=False, quota__gt=0)
    rows = (
        asked.filter(batch__in=batches)
        .values("batch")
        .annotate(
            units=Count("pk"),
            complete=Count("pk", filter=Q(counted=F("quota"))),
            wanted=Sum("quota"),
            judged=Sum("counted"),
            leased=Sum("held"),
            free_slots=Sum(Greatest(F("quota") - F("counted") - F("held"), 0)),
            awaiting_review=Count("pk", filter=Q(awaits_review=True)),
            lacking_annotators=Count("pk", filter=Q(lacks_annotators=True)),
        )
    )
    totals: dict[object, dict[str, Any]] = {row.pop("batch"): row for row in map(dict, rows)}
    workforce = Workforce(batches[0].project_id)
    return [
        BatchProgress(batch=batch, workforce=workforce, **totals.get(batch.pk, {}))
        for batch in batches
    ]
