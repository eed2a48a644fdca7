"""Units as they are planned, and how they are stored."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection

from annotation.models import Batch, KnownAnswer, Question, Unit
from annotation.sentences.splitting import Span
from annotation.table_statistics import analyze_after_commit
from annotation.unit_plans import UnitPlan


class Ask(NamedTuple):
    """A question that is not stored yet."""

    pair: int | None
    test: KnownAnswer | None = None
    sentence: Span | None = None


class PlannedUnit(NamedTuple):
    unit: Unit
    asks: list[Ask]


def asks_of(plan: UnitPlan[KnownAnswer]) -> list[Ask]:
    return [*map(Ask, plan.pairs), *(Ask(test.pair, test.material) for test in plan.tests)]


def store_units(planned: Sequence[PlannedUnit]) -> None:
    """Tests that were made for the occasion are saved with them."""
    tests = (ask.test for each in planned for ask in each.asks if ask.test)
    KnownAnswer.objects.bulk_create({id(t): t for t in tests if t.pk is None}.values())
    Unit.objects.bulk_create((each.unit for each in planned), batch_size=2000)
    # Not `bulk_create`, which is several times slower, while the project's lock is held.
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO annotation_question"
            " (unit_id, position, pair_id, test_id, sentence_start, sentence_end)"
            " VALUES (%s, %s, %s, %s, %s, %s)",
            [
                (each.unit.pk, position, pair, test.pk if test else None, *(span or (None, None)))
                for each in planned
                for position, (pair, test, span) in enumerate(each.asks)
            ],
        )
    questions = sum(len(each.asks) for each in planned)
    analyze_after_commit(Batch, Unit, Question, KnownAnswer, rows_written=questions)
