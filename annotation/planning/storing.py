"""Units as they are planned, and how they are stored."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation import world
from annotation.db.chunks import in_chunks
from annotation.db.staging import PendingRows
from annotation.models import Batch, KnownAnswer, Question, Unit
from annotation.planning.packing import Ranks, UnitPlan
from annotation.sentences.splitting import Span


class Ask(NamedTuple):
    """A question that is not stored yet."""

    pair: int | None
    test: KnownAnswer | None = None
    sentence: Span | None = None


class PlannedUnit(NamedTuple):
    unit: Unit
    asks: list[Ask]


def asks_of(plan: UnitPlan[KnownAnswer], ranks: Ranks | None) -> list[Ask]:
    tests = [(test.twin, Ask(test.pair, test.material)) for test in plan.tests]
    return in_stored_order([*((pair, Ask(pair)) for pair in plan.pairs), *tests], ranks)


def in_stored_order(worded: Sequence[tuple[int | None, Ask]], ranks: Ranks | None) -> list[Ask]:
    """Each comes with the pair that has its words. Among ranked pairs, any other goes anywhere."""
    if ranks is None:
        return [ask for _, ask in worded]
    by_rank = {ranks[pair]: ask for pair, ask in worded if pair is not None}
    asks = [by_rank[rank] for rank in sorted(by_rank)]
    for outsider in (ask for pair, ask in worded if pair is None):
        asks.insert(world.chance().randint(0, len(asks)), outsider)
    return asks


def add_units(rows: PendingRows, batch: Batch, planned: Sequence[PlannedUnit]) -> None:
    """Tests that were made for the occasion are stored with them."""
    rows.create(_new_tests(planned))
    for unit, _ in planned:
        unit.batch_id = batch.pk
    rows.create([unit for unit, _ in planned])
    names = ("unit_id", "position", "pair_id", "test_id", "sentence_start", "sentence_end")
    questions = [
        (unit.pk, position, pair, test.pk if test else None, *(span or (None, None)))
        for unit, asks in planned
        for position, (pair, test, span) in enumerate(asks)
    ]
    rows.add(Question, dict(zip(names, zip(*questions, strict=True), strict=True)))


def adopt_stored_tests(planned: Sequence[PlannedUnit]) -> None:
    """Use any test that someone else has stored since these units were planned with it."""
    new = {(test.speech_id, test.fingerprint): test for test in _new_tests(planned)}
    for speeches in in_chunks(sorted({speech for speech, _ in new})):
        stored = KnownAnswer.objects.stated().filter(speech__in=speeches)
        for speech, fingerprint, pk in stored.values_list("speech", "fingerprint", "pk"):
            if test := new.get((speech, fingerprint)):
                test.pk = pk


def _new_tests(planned: Sequence[PlannedUnit]) -> list[KnownAnswer]:
    tests = (ask.test for _, asks in planned for ask in asks if ask.test)
    return list({id(test): test for test in tests if test.pk is None}.values())
