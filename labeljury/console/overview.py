"""How far a project has come, what it has cost, and what a new one still lacks."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cached_property

from django.db import models
from django.urls import reverse

from annotation import world
from annotation.models import Assignment, Batch, KnownAnswer, Pair, Project, Role, Unit
from annotation.planning.progress import BatchProgress, BatchStatus, progress_of
from annotation.planning.savings import Saving, savings_of
from labeljury.console.freed_pairs import freed_pairs_of
from labeljury.refresh.freshness import Freshness, freshness_of
from labeljury.refresh.summary import Summary, stored_summary
from quality.pay.dues import total_owed
from quality.pay.tallies import Tallies, tallies_of
from quality.pay.wages import PaySummary, summarise

# The first few judgments would otherwise promise an absurd pace.
SHORTEST_SPAN = timedelta(minutes=5)


class Outlook(models.TextChoices):
    NOT_BEGUN = "not_begun"
    UNDER_WAY = "under_way"
    STOPPED = "stopped"
    FINISHED = "finished"


class Overview:
    """Each part is read when it is first asked for."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def batches(self) -> list[BatchProgress]:
        return progress_of(list(self.project.batches.order_by("pk")))

    @cached_property
    def live_batches(self) -> list[BatchProgress]:
        return [of for of in self.batches if of.batch.state in Batch.LIVE]

    @cached_property
    def freshness(self) -> Freshness:
        return freshness_of(self.project)

    @cached_property
    def summary(self) -> Summary | None:
        """As of the last refresh."""
        return stored_summary(self.project)

    @cached_property
    def savings(self) -> list[Saving]:
        """Of the adaptive batches."""
        batches = [of.batch for of in self.batches if of.status != BatchStatus.VOID]
        return list(savings_of(batches).values())

    @cached_property
    def freed_pairs(self) -> int:
        """Those that a closed or void batch left unfinished, and no later one has taken."""
        return freed_pairs_of(self.project, self.batches)

    @property
    def outlook(self) -> Outlook:
        if any(of.is_under_way for of in self.batches):
            return Outlook.UNDER_WAY
        if self.freed_pairs or any(of.is_held_up for of in self.batches):
            return Outlook.STOPPED
        return Outlook.FINISHED if self.judged else Outlook.NOT_BEGUN

    @property
    def judged(self) -> int:
        return sum(of.judged for of in self.batches)

    @property
    def wanted(self) -> int:
        """A closed batch wants no more than it has, since its other pairs are free for the next."""
        return self.judged + sum(of.wanted - of.judged for of in self.live_batches)

    @property
    def judgments_per_hour(self) -> float | None:
        """Over the latest counted judgments, up to now, so that it falls while nobody works."""
        if not self.summary or self.summary["recent_since"] is None:
            return None
        span = world.now() - datetime.fromtimestamp(self.summary["recent_since"], UTC)
        return self.summary["recent_judgments"] / (max(span, SHORTEST_SPAN) / timedelta(hours=1))

    @property
    def seconds_left(self) -> float | None:
        pace = self.judgments_per_hour
        if not pace or self.outlook == Outlook.STOPPED:
            return None
        return 3600 * (self.wanted - self.judged) / pace

    @cached_property
    def tallies(self) -> Tallies:
        return tallies_of(self.project)

    @cached_property
    def pay(self) -> PaySummary:
        return summarise(self.project, self.tallies.stints)

    @cached_property
    def owed(self) -> Decimal:
        return total_owed(self.project, self.tallies.balances)

    @cached_property
    def still_to_spend(self) -> Decimal:
        """A unit in someone's hands keeps its price, also if its batch is closed or repriced."""
        in_hand = Assignment.objects.filter(
            member__project=self.project, state=Assignment.State.HELD, recalled_at=None
        )
        prices = in_hand.filter(unit__kind=Unit.Kind.WORK).values_list("price", flat=True)
        untaken = (of.batch.price * of.free_slots for of in self.live_batches)
        return sum([*prices, *untaken], Decimal(0))

    @property
    def judgments_saved(self) -> int:
        return sum(saving.judgments_saved for saving in self.savings)

    @property
    def money_saved(self) -> Decimal:
        return sum((saving.money_saved for saving in self.savings), Decimal(0))


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    url: str
    is_done: bool
    is_optional: bool = False


def first_steps(overview: Overview) -> list[Step]:
    """What a new project needs before work can begin."""
    project = overview.project

    def url(name: str, query: str = "") -> str:
        return reverse(name, args=[project.slug]) + query

    return [
        Step(
            "Upload speeches",
            "The long texts: a table with a column named text, and audio if you have it.",
            url("uploads", "?kind=speeches"),
            project.speeches.exists(),
        ),
        Step(
            "Upload claims",
            "What is judged against them: each speech's own claims, or a list that they share.",
            url("uploads", "?kind=claims"),
            Pair.objects.filter(speech__project=project).exists(),
        ),
        Step(
            "Add tests",
            "Claims with known answers. An expert batch can make them for you later.",
            url("uploads", "?kind=tests"),
            KnownAnswer.objects.stated().filter(speech__project=project).exists(),
            is_optional=True,
        ),
        Step(
            "Adapt the guidelines",
            "The project starts with a general text.",
            url("guidelines"),
            project.guidelines_version > 1,
            is_optional=True,
        ),
        Step(
            "Invite annotators or experts",
            "Send them a link. No mail server is needed.",
            url("invitations"),
            project.members.can_work().filter(role__in=[Role.ANNOTATOR, Role.EXPERT]).exists(),
        ),
        Step(
            "Open a batch",
            "You see what it will cost first.",
            url("new-batch"),
            any(not progress.batch.imported for progress in overview.batches),
        ),
    ]
