"""The pairs that wait for a ruling: in groups by what a ruling is worth, and then by doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
from django.db.models import Count, Max, Q, QuerySet

from aggregation.adjudication.spot_checks import awaiting_spot_check
from aggregation.adjudication.turns import skipped_by, take_turn
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import DoubtfulPair, Label
from annotation.db.staging import PendingRows
from annotation.models import Account, Project
from annotation.task.definition import Task
from annotation.task.display import measured_on

LEAST_DOUBT = 0.1
# Every ruling brings a refresh, which fills the queue up again.
QUEUE_LENGTH = 1000
VOTED = (Label.Source.VOTES, Label.Source.EXPERTS)


class Place(NamedTuple):
    """A `DoubtfulPair` that is not stored yet."""

    pair_id: int
    project_id: int
    rank: int
    doubt: float
    about: str


@dataclass(frozen=True)
class Backlog:
    """How many pairs are in doubt and have no ruling."""

    queued: int
    held_for_spot_check: int
    has_more: bool  # The last refresh had no room for all, and the next one refills the queue.

    @property
    def in_doubt(self) -> int:
        return self.queued + self.held_for_spot_check


def rank_doubtful(project: Project, labels: pd.DataFrame) -> list[Place]:
    """Doubt is compared only within a group.

    A doubt about the side goes before one about the label within it, which is often a matter of
    taste. Pairs that may get more votes come last, since those may settle them.
    """
    task = project.task
    voted = labels[labels["source"].isin(VOTED)]
    negative = voted[[f"p_{key}" for key in task.negative_keys]]
    positive = voted[[f"p_{key}" for key in task.positive_keys]]
    against = negative.sum(axis=1)
    # Where no label is positive, all the weight is on one side, and this is 0.
    of_side = against.clip(upper=1 - against).round(6)
    is_negative = voted["label"].isin(task.negative_keys)
    of_label = _doubt_among(negative).where(is_negative, _doubt_among(positive))
    is_about_side = of_side >= LEAST_DOUBT
    pairs = pd.DataFrame(
        {
            "complete": voted["complete"],
            "is_about_side": is_about_side,
            "doubt": of_side.where(is_about_side, of_label),
        }
    )
    ranked = pairs[pairs["doubt"] >= LEAST_DOUBT].sort_values(
        list(pairs.columns), ascending=False, kind="stable"
    )
    first = ranked.head(QUEUE_LENGTH)[["is_about_side", "doubt"]]
    return [
        Place(
            pair_id=pair,
            project_id=project.pk,
            rank=rank,
            doubt=doubt,
            about=DoubtfulPair.About.SIDE if about_side else DoubtfulPair.About.LABEL,
        )
        for rank, (pair, about_side, doubt) in enumerate(first.itertuples(), start=1)
    ]


def _doubt_among(shares: pd.DataFrame) -> "pd.Series[float]":
    """The part of these labels' weight that is not on the likeliest of them."""
    return (1 - shares.max(axis=1) / shares.sum(axis=1)).round(6)


def group_caption(task: Task, about: str) -> str:
    if about == DoubtfulPair.About.REFERRAL:
        return "Sent by an admin"
    if about == DoubtfulPair.About.SIDE:
        return measured_on(task).capitalize()
    sides = (task.positive_keys, task.negative_keys)
    rivals = [task.captions[key] for keys in sides if len(keys) > 1 for key in keys]
    if len(rivals) == 2:
        return " or ".join(rivals)
    return "Which label within the side" if task.has_positive else "Which label"


def replace_queue(*, project: Project, queue: Sequence[Place]) -> None:
    project.doubtful_pairs.all().delete()
    rows = PendingRows()
    rows.add(DoubtfulPair, {name: [getattr(at, name) for at in queue] for name in Place._fields})
    rows.write()
    queue_referrals(project)


def queue_referrals(project: Project) -> None:
    """Put them in front. The caller holds the project's lock, so no newer one is missed."""
    referred = project.referrals.filter(pair__label__source__in=VOTED)
    places = [
        DoubtfulPair(project=project, pair_id=pair, rank=0, about=DoubtfulPair.About.REFERRAL)
        for pair in referred.values_list("pair", flat=True)
    ]
    DoubtfulPair.objects.bulk_create(
        places, update_conflicts=True, unique_fields=["pair"], update_fields=["rank", "about"]
    )


def queue_of(project: Project) -> QuerySet[DoubtfulPair]:
    """Without the pairs that wait for a spot check, whose votes must stay unseen."""
    return (
        project.doubtful_pairs.filter(_is_undecided(project))
        .exclude(_is_held(project))
        .order_by("rank", "pk")
    )


def backlog_of(project: Project) -> Backlog:
    is_undecided = _is_undecided(project)
    counts = project.doubtful_pairs.aggregate(
        ranked=Max("rank", default=0),
        undecided=Count("pk", filter=is_undecided),
        held=Count("pk", filter=is_undecided & _is_held(project)),
    )
    return Backlog(
        queued=counts["undecided"] - counts["held"],
        held_for_spot_check=counts["held"],
        has_more=counts["ranked"] >= QUEUE_LENGTH,
    )


def _is_undecided(project: Project) -> Q:
    is_in_use = Q(pair__withdrawn_at=None, pair__speech__withdrawn_at=None)
    return is_in_use & ~Q(pair__in=standing_rulings(project).values("pair"))


def _is_held(project: Project) -> Q:
    return Q(pair__in=awaiting_spot_check(project).values("pair"))


def next_doubtful(*, project: Project, account: Account) -> DoubtfulPair | None:
    return take_turn(project, queue_of(project).exclude(pair__in=skipped_by(account)), account)
