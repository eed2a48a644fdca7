"""The pairs that wait for a ruling: in groups by what a ruling is worth, and then by doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
from django.db.models import Count, Q, QuerySet

from aggregation.adjudication.spot_checks import awaiting_spot_check
from aggregation.adjudication.turns import skipped_by, take_turn
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import DoubtfulPair, Label
from annotation.db.staging import PendingRows
from annotation.labels import NO_MENTION
from annotation.models import Account, Project

LEAST_DOUBT = 0.1
# Every ruling brings a refresh, which fills the queue up again.
QUEUE_LENGTH = 1000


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

    A doubt about the mention goes before one about explicitness, which is often a matter of taste.
    Pairs that may get more votes come last, since those may settle them.
    """
    voted = labels[labels["source"].isin([Label.Source.VOTES, Label.Source.EXPERTS])]
    against, finer = voted["p_no_mention"], voted[["p_explicit", "p_implicit"]]
    of_mention = against.clip(upper=1 - against).round(6)
    of_explicitness = (finer.min(axis=1) / finer.sum(axis=1)).round(6)
    is_about_mention = (of_mention >= LEAST_DOUBT) | (voted["label"] == NO_MENTION)
    pairs = pd.DataFrame(
        {
            "complete": voted["complete"],
            "is_about_mention": is_about_mention,
            "doubt": of_mention.where(is_about_mention, of_explicitness),
        }
    )
    ranked = pairs[pairs["doubt"] >= LEAST_DOUBT].sort_values(
        list(pairs.columns), ascending=False, kind="stable"
    )
    first = ranked.head(QUEUE_LENGTH)[["is_about_mention", "doubt"]]
    return [
        Place(
            pair_id=pair,
            project_id=project.pk,
            rank=rank,
            doubt=doubt,
            about=DoubtfulPair.About.MENTION if mention else DoubtfulPair.About.EXPLICITNESS,
        )
        for rank, (pair, mention, doubt) in enumerate(first.itertuples(), start=1)
    ]


def replace_queue(*, project: Project, queue: Sequence[Place]) -> None:
    project.doubtful_pairs.all().delete()
    rows = PendingRows()
    rows.add(DoubtfulPair, {name: [getattr(at, name) for at in queue] for name in Place._fields})
    rows.write()


def queue_of(project: Project) -> QuerySet[DoubtfulPair]:
    """Without the pairs that wait for a spot check, whose votes must stay unseen."""
    return (
        project.doubtful_pairs.filter(_is_undecided(project))
        .exclude(_is_held(project))
        .order_by("rank")
    )


def backlog_of(project: Project) -> Backlog:
    is_undecided = _is_undecided(project)
    counts = project.doubtful_pairs.aggregate(
        ranked=Count("pk"),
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
