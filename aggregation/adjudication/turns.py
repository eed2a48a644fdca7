"""Gives experts who work at the same time different pairs."""

from datetime import timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet

from aggregation.models import DoubtfulPair, SampledPair, Turn
from annotation import world
from annotation.db.transactions import locked, refuse_if_archived
from annotation.models import Account, Pair, Project

TURN = timedelta(minutes=20)

Waiting = TypeVar("Waiting", DoubtfulPair, SampledPair)


@transaction.atomic
def take_turn(project: Project, waiting: QuerySet[Waiting], account: Account) -> Waiting | None:
    """The first of these that is not with another expert. An expert holds one pair at a time."""
    refuse_if_archived(locked(Project.objects.all()).get(pk=project.pk))
    turns = Turn.objects.filter(pair__speech__project=project, skipped=False)
    turns.filter(account=account).delete()
    row = waiting.exclude(pair__in=turns.filter(ends_at__gt=world.now()).values("pair")).first()
    if row:
        values = {"ends_at": world.now() + TURN, "skipped": False}
        Turn.objects.update_or_create(pair=row.pair, account=account, defaults=values)
    return row


def skip(*, pair: Pair, account: Account) -> None:
    refuse_if_archived(pair.speech.project)
    values = {"ends_at": world.now(), "skipped": True}
    Turn.objects.update_or_create(pair=pair, account=account, defaults=values)


def skipped_by(account: Account) -> QuerySet[Turn, Any]:
    return Turn.objects.filter(account=account, skipped=True).values("pair")
