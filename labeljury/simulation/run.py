"""Runs a simulated crowd through the real leasing and submission code, on a clock of its own."""

import heapq
import random
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count

from django.db.models import Avg, F, Max, Q, Sum
from django.db.models.functions import Length
from django.utils import timezone

from annotation import world
from annotation.models import Batch, Project, Unit
from annotation.serving import unproven
from annotation.serving.reasons import Reason
from labeljury.simulation.annotator import Annotator, Kind, Pace, Setting
from labeljury.simulation.enlisting import enlist
from labeljury.simulation.page import CHARACTERS_A_WORD
from labeljury.simulation.truth import Truth
from labeljury.simulation.worker import Worker

ARRIVALS_WITHIN = timedelta(minutes=20)
ASK_AGAIN_AFTER = timedelta(seconds=30)
# Once nobody has worked for this long, no wait for checks is going to end.
GIVE_UP_AFTER = unproven.PATIENCE + 2 * ASK_AGAIN_AFTER
# A real server is seconds behind, which would take a refresh for each unit. Here one comes soon
# after anyone finishes a second unit that no refresh has seen, and otherwise after a few minutes.
SHORT_LAG, LONG_LAG = timedelta(seconds=10), timedelta(minutes=5)

# Someone's doings. It yields how long they take, or None to sleep until after the next refresh.
Story = Iterator[timedelta | None]


class Simulation:
    """The crowd works until nobody is given a unit. Everything happens in the order of its time.

    `lag` replaces both of the usual delays of a refresh.
    """

    def __init__(
        self,
        *,
        project: Project,
        crowd: Sequence[Annotator],
        truth: Truth,
        refresh: Callable[[Project], None] = lambda project: None,
        start: datetime | None = None,
        lag: timedelta | None = None,
    ) -> None:
        self.judgments = 0
        self._project, self._refresh, self._lag = project, refresh, lag
        self._seed = truth.seed + project.judgments.count()
        self._chance = random.Random(self._seed)
        last = project.judgments.aggregate(at=Max("submitted_at"))["at"]
        self.now = max(filter(None, [last, start or _start_to_end_now(project, len(crowd))]))
        members = enlist(project=project, accounts={one.name: one.kind for one in crowd})
        self.workers = [
            Worker(
                one, project=project, member=members[one.name].pk, truth=truth, chance=self._chance
            )
            for one in crowd
        ]
        self._agenda: list[tuple[datetime, int, Story]] = []  # A heap.
        self._order = count()  # Settles ties in it.
        self._asleep: list[Story] = []
        self._refresh_at: datetime | None = None
        self._unseen: set[Worker] = set()  # Those with work that no refresh has seen.
        self._in_hand = 0
        self._last_worked_at = self.now

    def run(
        self,
        *,
        most: int | None = None,
        until: Callable[[], bool] = lambda: False,
        on_judgment: Callable[[], object] = lambda: None,
    ) -> None:
        """Nobody begins a unit beyond the `most` judgments of this run, or once `until` holds."""

        def is_enough() -> bool:
            return until() or (most is not None and self.judgments + self._in_hand >= most)

        self._asleep = []
        for worker in self.workers:
            delay = worker.annotator.arrives_after
            if delay is None:
                delay = ARRIVALS_WITHIN * self._chance.random()
            self._plan(self._story_of(worker, is_enough, on_judgment), delay)
        with world.simulated(clock=lambda: self.now, seed=self._seed):
            while self._agenda or self._refresh_at:
                if self._refresh_at and not (
                    self._agenda and self._agenda[0][0] < self._refresh_at
                ):
                    self.now = self._refresh_at
                    self._refresh_and_wake()
                else:
                    self.now, _, story = heapq.heappop(self._agenda)
                    self._plan(story, next(story))

    def _plan(self, story: Story, delay: timedelta | None) -> None:
        if delay is None:
            self._asleep.append(story)
        else:
            heapq.heappush(self._agenda, (self.now + delay, next(self._order), story))

    def _refresh_and_wake(self) -> None:
        """It may reopen units or promote people, so those who were turned away ask again."""
        self._refresh_at, self._unseen = None, set()
        self._refresh(self._project)
        while self._asleep:
            self._plan(self._asleep.pop(), ASK_AGAIN_AFTER * self._chance.random())

    def _story_of(
        self, worker: Worker, is_enough: Callable[[], bool], on_judgment: Callable[[], object]
    ) -> Story:
        while True:
            if is_enough():
                yield None
                continue
            offer = worker.ask()
            if offer.assignment:
                submitted = worker.submitted
                self._in_hand += 1
                for seconds in worker.work_on(offer.assignment):
                    yield timedelta(seconds=seconds)
                self._in_hand -= 1
                self._note_work(worker)
                if worker.submitted > submitted:
                    self.judgments += 1
                    on_judgment()
            elif offer.reason == Reason.BEING_CHECKED and self._may_go_on():
                delay = ASK_AGAIN_AFTER
                if worker.annotator.kind == Kind.HONEST:
                    # They look less often as the wait drags on. Cheats keep asking.
                    delay = max(delay, worker.waited / 2)
                worker.waited += delay
                yield delay
            else:
                yield None

    def _note_work(self, worker: Worker) -> None:
        due = self.now + (self._lag or (SHORT_LAG if worker in self._unseen else LONG_LAG))
        self._refresh_at = min(due, self._refresh_at or due)
        self._unseen.add(worker)
        self._last_worked_at = self.now

    def _may_go_on(self) -> bool:
        return self._in_hand > 0 or self.now < self._last_worked_at + GIVE_UP_AFTER


def judgments_wanted(project: Project) -> int:
    """Before any work has to be replaced."""
    units = Unit.objects.filter(
        batch__project=project, batch__state=Batch.State.OPEN, kind=Unit.Kind.WORK
    )
    return int(units.aggregate(left=Sum(F("quota") - F("counted"), default=0))["left"])


def _start_to_end_now(project: Project, annotators: int) -> datetime:
    mean = project.speeches.aggregate(
        characters=Avg(Length("text"), default=0),
        seconds=Avg("audio__seconds", filter=Q(text=""), default=0),
    )
    words = mean["characters"] / CHARACTERS_A_WORD
    usual_unit = Pace().seconds_for(Setting(words_to_read=words, seconds_to_hear=mean["seconds"]))
    # Roughly: part of the crowd will be shut out, and their work done again.
    working = 1.5 * judgments_wanted(project) / annotators * timedelta(seconds=usual_unit)
    return timezone.now() - ARRIVALS_WITHIN - working
