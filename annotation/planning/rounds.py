"""The later rounds of an adaptive batch: opening and withdrawing them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation import log
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.staging import PendingRows
from annotation.models import Batch, Subject, Unit
from annotation.planning.storing import PlannedUnit, add_units, adopt_stored_tests
from annotation.serving import slots
from annotation.wording import plural


@dataclass(frozen=True)
class RoundReview:
    """What one refresh decides about one adaptive batch."""

    batch: Batch
    reviewed: Sequence[int]  # Units whose speech has been looked at.
    stranded: Sequence[int]  # Later rounds' units that nobody is left to take.
    new_units: Sequence[PlannedUnit]
    lacking: Collection[int]  # Units of the speeches that need a round, and have nobody for it.


def apply_reviews(reviews: Sequence[RoundReview]) -> None:
    """The caller holds the project's lock."""
    reviews = [review for review in reviews if not _is_ruled_out(review)]
    lacked = Unit.objects.filter(batch__in=[of.batch for of in reviews], lacks_annotators=True)
    before = set(lacked.values_list("pk", flat=True))
    lacking = {unit for review in reviews for unit in review.lacking}
    reviewed = {unit for review in reviews for unit in review.reviewed}
    stranded = {unit for review in reviews for unit in review.stranded}
    # All at once, since a unit may not be locked after a batch.
    slots.lock_units(reviewed | stranded | (lacking ^ before))
    _update(reviewed, awaits_review=False)
    _update(lacking - before, lacks_annotators=True)
    _update(before - lacking, lacks_annotators=False)
    for review in reviews:
        _withdraw(review.batch, review.stranded)
        _open(review.batch, review.new_units)


def _is_ruled_out(review: RoundReview) -> bool:
    """By an admin, while it was being planned."""
    now = Batch.objects.get(pk=review.batch.pk)
    return now.state not in Batch.LIVE or now.quota < review.batch.quota


def _withdraw(batch: Batch, stranded: Sequence[int]) -> None:
    units = (Unit.objects.filter(pk__in=chunk) for chunk in in_chunks(stranded))
    if withdrawn := sum(map(withdraw_unstarted, units)):
        revise(batch.project_id, Subject.UNITS)
        detail = f"{batch}: nobody is left for {plural(withdrawn, 'unit')}"
        log.record(batch.project, log.AUTOMATIC, "Withdrew a round", detail)


def _open(batch: Batch, new_units: Sequence[PlannedUnit]) -> None:
    if not new_units:
        return
    slots.requeue([planned.unit for planned in new_units])
    adopt_stored_tests(new_units)
    rows = PendingRows()
    add_units(rows, batch, new_units)
    rows.write()
    revise(batch.project_id, Subject.UNITS)
    speeches = len({planned.unit.speech_id for planned in new_units})
    pairs = len({ask.pair for planned in new_units for ask in planned.asks if ask.pair})
    detail = (
        f"{batch}: {plural(pairs, 'doubtful pair')} of "
        f"{plural(speeches, 'speech', 'speeches')} in {plural(len(new_units), 'unit')}"
    )
    log.record(batch.project, log.AUTOMATIC, "Opened a round", detail)


def _update(unit_ids: Collection[int], **values: bool) -> None:
    for chunk in in_chunks(list(unit_ids)):
        Unit.objects.filter(pk__in=chunk).update(**values)


def withdraw_unstarted(units: QuerySet[Unit]) -> int:
    """Stop asking for what nobody holds or has judged. A late judgment is kept, as surplus."""
    return units.filter(counted=0, held=0, quota__gt=0).update(
        quota=0, queue_position=None, awaits_review=False
    )
