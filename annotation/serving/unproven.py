"""Gives annotators who have yet to show that they work the units on which that can be seen.

A unit checks its annotator once others have answered it, or if it has a test other than a claim of
the opposing stance, which can be passed without reading. Two limits bound the rest, and neither
holds up someone who works alone.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation import world
from annotation.db.chunks import in_chunks
from annotation.models import (
    Assignment,
    Batch,
    Judgment,
    KnownAnswer,
    Member,
    Project,
    Question,
    Unit,
)
from annotation.people.households import housemates
from annotation.serving.eligibility import audiences_of
from annotation.serving.marking import is_marked

# Of units that no refresh has scored, and of units in a row that nothing checks.
MAX_UNCHECKED = 6
# One other answer says little, since either of the two may be the one who guesses.
OTHER_ANSWERS = 2
# A refresh that is less far behind than this is on its way, and holds nobody up.
SCORING_DELAY = timedelta(minutes=1)
# Someone who has been idle for longer is not about to answer anything. Nobody waits longer, either.
PATIENCE = timedelta(minutes=10)
# How far past the queue's head a unit with tests is looked for.
UNITS_SEARCHED = 50


def with_checks(
    batches: QuerySet[Any],
    *,
    member: int,
    queue: QuerySet[Unit],
    active_until: datetime,
    absent_key: str,
) -> QuerySet[Any]:
    """Annotate what `choose` reads. `queue` is what the member may take of each batch, in order.

    A lease that ends after `active_until` is that of someone at work.
    """
    batches = batches.alias(head_position=Subquery(queue.values("queue_position")[:1]))
    # Later rounds hold only the doubtful pairs, on which agreement is not measured.
    answered = queue.filter(counted__gt=0, round=1)
    tested = queue.filter(
        _has_a_test(OuterRef("pk"), absent_key),
        queue_position__lt=OuterRef("head_position") + UNITS_SEARCHED,
    )
    theirs = Judgment.objects.filter(member=member).order_by("-pk")
    unchecked = Judgment.objects.filter(
        ~_has_a_test(OuterRef("unit"), absent_key),
        pk__in=theirs.values("pk")[:MAX_UNCHECKED],
        unit__batch__state=Batch.State.OPEN,
        unit__round=1,
        unit__counted__lte=OTHER_ANSWERS,
        unit__counted__lt=F("unit__quota"),
    )
    # Adding 0 hides the batch's index, which would mean a long walk.
    at_work = (
        Assignment.objects.filter(state=Assignment.State.HELD, expires_at__gt=active_until)
        .alias(of_batch=F("unit__batch") + 0)
        .filter(of_batch__in=unchecked.values("unit__batch"))
        .exclude(member__in=housemates(member))
    )
    at_the_limit = slice(MAX_UNCHECKED - 1, MAX_UNCHECKED)
    annotated: QuerySet[Any] = batches.annotate(
        checkable=Coalesce(Subquery(answered.values("pk")[:1]), Subquery(tested.values("pk")[:1])),
        unchecked=Subquery(unchecked.values("member").annotate(count=Count("pk")).values("count")),
        others_are_at_work=Exists(at_work),
        last_judged_at=Subquery(theirs.values("submitted_at")[:1]),
        earliest_watched=Subquery(theirs.values("pk")[at_the_limit]),
        earliest_watched_at=Subquery(theirs.values("submitted_at")[at_the_limit]),
    )
    return annotated


def _has_a_test(unit: OuterRef, absent_key: str) -> Exists:
    tests = Question.objects.filter(is_marked(absent_key), unit=unit)
    return Exists(tests.exclude(test__origin=KnownAnswer.Origin.OPPOSING_STANCE))


def active_until(project: Project) -> datetime:
    """Any sign of life extends a lease, so its end tells when its holder was last at work."""
    return world.now() + timedelta(minutes=project.lease_minutes) - PATIENCE


def choose(member: Member, batch: Any, *, of_last_speech: int | None, head: int) -> int | None:
    """Their next unit of the batch, or None if they have to wait for their work to be checked."""
    if _awaits_scoring(member, batch):
        return None
    if batch.unchecked != MAX_UNCHECKED:
        return of_last_speech or batch.checkable or head
    if batch.checkable:
        return int(batch.checkable)
    will_be_checked = batch.others_are_at_work and world.now() < batch.last_judged_at + PATIENCE
    return None if will_be_checked else of_last_speech or head


def _awaits_scoring(member: Member, batch: Any) -> bool:
    """This is what bounds a cheat while the workers are down or busy."""
    if (batch.earliest_watched or 0) <= member.project.scored_through:
        return False
    if world.now() < batch.earliest_watched_at + SCORING_DELAY:
        return False
    others = Member.objects.filter(project=member.project_id).exclude(pk=member.pk)
    return others.filter(Exists(Judgment.objects.filter(member=OuterRef("pk")))).exists()


def note_scoring(project: Project, *, through: int, proven: Collection[int]) -> None:
    """The caller holds the project's lock, and no unit's yet."""
    project.scored_through = through
    project.save(update_fields=["scored_through"])
    before = set(project.members.filter(is_proven=True).values_list("pk", flat=True))
    for is_proven, changing in ((True, set(proven) - before), (False, before - set(proven))):
        for members in in_chunks(sorted(changing)):
            Member.objects.filter(pk__in=members).update(is_proven=is_proven)


def waiting_for_scores(project: Project) -> list[Member]:
    """All who `_awaits_scoring` holds up. Unlike the other wait, this one has no end of its own."""
    theirs = Judgment.objects.filter(member=OuterRef("pk")).order_by("-pk")
    earliest_watched = theirs[MAX_UNCHECKED - 1 : MAX_UNCHECKED]
    others = Judgment.objects.filter(project=project).exclude(member=OuterRef("pk"))
    behind = (
        project.members.can_work()
        .filter(is_proven=False)
        .alias(
            watched=Subquery(earliest_watched.values("pk")),
            watched_at=Subquery(earliest_watched.values("submitted_at")),
        )
        .filter(watched__gt=project.scored_through, watched_at__lte=world.now() - SCORING_DELAY)
        .filter(Exists(others))
    )
    return [member for member in behind if member.is_unproven and audiences_of(member)]
