"""Finds the unit that a member should get next. It takes no locks: `leasing` checks again."""

from datetime import datetime
from functools import partial
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, JSONArray

from annotation.db.prepared import prepared
from annotation.models import (
    Assignment,
    Audience,
    Batch,
    Bookmark,
    Household,
    Judgment,
    Member,
    Unit,
)
from annotation.people.households import housemates
from annotation.serving import quiz, unproven
from annotation.serving.takers import units_open_to

# A bookmark moves only after this many positions, which saves a write on most requests.
BOOKMARK_STRIDE = 25


class Queue:
    """The project's open and paused batches, as one member sees them at one moment."""

    def __init__(self, member: Member, household: str = "") -> None:
        self._member = member
        survey = partial(
            _survey,
            project=member.project_id,
            member=member.pk,
            household=household,
            is_unproven=member.is_unproven,
            active_until=unproven.active_until(member.project),
            absent_key=member.project.task.absent_key or "",
        )
        found = survey(apart=False, adaptive=False)
        # These two rules are costly to plan, and seldom apply.
        self._apart = any(batch.has_housemate for batch in found)
        self._adaptive = any(batch.adaptive for batch in found)
        if self._apart or self._adaptive:
            found = survey(apart=self._apart, adaptive=self._adaptive)
        self.awaits_checks = False  # Whether that is why `choose_unit` gave them nothing.
        self.batches = sorted(found, key=lambda b: (b.audience != Audience.CHANNEL, b.pk))
        self.may_hold_a_unit = all(batch.holds_a_unit for batch in found)
        self.is_new_household = bool(household) and any(not b.knows_household for b in found)

    def choose_unit(self, batches: list[Any]) -> int | None:
        """Prefer work they began, then more of the speech they just read, then the queue's head.

        Someone unproven gets a unit that checks them instead of the head.
        A test question takes the place of a new speech, so nobody is tested once no work is left.
        """
        serving = [b for b in batches if b.state == Batch.State.OPEN and b.can_afford(b.price)]
        if unit_id := self._unfinished_unit(serving):
            return unit_id
        # A speech read for another batch must not lead past this one's entry quiz.
        going_on = [
            batch
            for batch in serving
            if batch.of_last_speech and (not batch.quiz_units or batch.last_batch == batch.pk)
        ]
        for batch in [*going_on, *(batch for batch in serving if batch not in going_on)]:
            if unit_id := self._unit_of(batch, batch.of_last_speech if batch in going_on else None):
                return unit_id
        return None

    def _unit_of(self, batch: Any, of_last_speech: int | None) -> int | None:
        if not batch.head:
            return of_last_speech
        head, position = batch.head
        self._move_bookmark(batch, position)
        unit_id = of_last_speech or head
        if self._member.is_unproven:
            unit_id = unproven.choose(self._member, batch, of_last_speech=of_last_speech, head=head)
            self.awaits_checks |= unit_id is None
        if unit_id in (None, of_last_speech) or not batch.quiz_units:
            return unit_id
        return quiz.test_unit_due(self._member, batch) or unit_id

    def may_get_a_round(self) -> Q:
        """The units that another round could follow, which the member could then take."""
        if not self._adaptive:
            return Q(awaits_review=True)
        # A speech that ran out of annotators gets its next round once a refresh sees a new one.
        member = self._member
        met = Assignment.objects.filter(member__in=[member.pk, *housemates(member.pk)])
        return Q(awaits_review=True) | (
            Q(lacks_annotators=True)
            & ~Q(speech__in=met.values("unit__speech"))
            & ~Q(batch__audience__in=list(member.set_aside))
        )

    def open_to_member(self) -> QuerySet[Unit]:
        return units_open_to(self._member.pk, apart=self._apart, adaptive=self._adaptive)

    def _unfinished_unit(self, serving: list[Any]) -> int | None:
        if not any(batch.has_unfinished for batch in serving):
            return None
        units = self.open_to_member().filter(pk__in=_unfinished(self._member.pk).values("unit"))
        # Narrowed to the batches here: in SQL, that tempts the planner to walk a whole queue.
        rank = {batch.pk: place for place, batch in enumerate(serving)}
        found = [
            (rank[batch], pk) for pk, batch in units.values_list("pk", "batch") if batch in rank
        ]
        return min(found)[1] if found else None

    def _move_bookmark(self, batch: Any, head_position: int) -> None:
        # The bookmark spares a prolific member a walk over every open unit that they have judged.
        if head_position - batch.bookmarked > BOOKMARK_STRIDE:
            Bookmark.objects.bulk_create(
                [Bookmark(member=self._member, batch=batch, position=head_position - 1)],
                update_conflicts=True,
                unique_fields=["member", "batch"],
                update_fields=["position"],
            )


@prepared
def _survey(
    *,
    project: int,
    member: int,
    household: str,
    active_until: datetime,
    absent_key: str,
    is_unproven: bool,
    apart: bool,
    adaptive: bool,
) -> QuerySet[Any]:
    """The live batches, each with all that choosing a unit takes. It is one statement."""
    available = units_open_to(member, apart=apart, adaptive=adaptive).filter(
        queue_position__isnull=False
    )
    last = Judgment.objects.filter(member=member, assignment__isnull=False).order_by("-pk")
    # Adding 0 hides the batch's and the id's indexes, either of which would mean a long walk.
    of_last_speech = (
        available.alias(of_batch=F("batch") + 0)
        .filter(speech=Subquery(last.values("unit__speech")[:1]), of_batch=OuterRef("pk"))
        .order_by(F("pk") + 0)
    )
    queue = available.filter(batch=OuterRef("pk"), queue_position__gt=OuterRef("bookmarked"))
    queue = queue.order_by("queue_position")
    bookmark = Bookmark.objects.filter(member=member, batch=OuterRef("pk")).values("position")
    batches = (
        Batch.objects.filter(project=project, state__in=Batch.LIVE)
        .annotate(bookmarked=Coalesce(Subquery(bookmark), 0, output_field=Bookmark.position.field))
        .annotate(
            head=Subquery(queue.values(at=JSONArray("pk", "queue_position"))[:1]),
            of_last_speech=Subquery(of_last_speech.values("pk")[:1]),
            last_batch=Subquery(last.values("unit__batch")[:1]),
            has_unfinished=Exists(_unfinished(member)),
            holds_a_unit=Exists(
                Assignment.objects.filter(member=member, state=Assignment.State.HELD)
            ),
            has_housemate=Exists(housemates(member)),
            knows_household=Exists(Household.objects.filter(member=member, digest=household)),
        )
    )
    if is_unproven:
        return unproven.with_checks(
            batches, member=member, queue=queue, active_until=active_until, absent_key=absent_key
        )
    return batches


def _unfinished(member: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        member=member, state=Assignment.State.EXPIRED, unit__queue_position__isnull=False
    )


def forget_bookmarks(bookmarks: Q) -> None:
    """Call when units that a member was barred from open to them again."""
    Bookmark.objects.filter(bookmarks).delete()
