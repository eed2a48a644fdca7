"""Who may still take a unit.

A member may not if they have finished it or have votes on all its claims, have skipped its whole
speech or been tested on it, or are kept apart from a housemate who was given it. In an adaptive
batch they also may not if they or a housemate were given another unit with one of its pairs, unless
a correction has it asked again.

`units_open_to` says that in SQL, for one member who is waiting. `Takers` says it in memory, for a
refresh that asks about every member and unit.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.db.prepared import prepared
from annotation.models import (
    Assignment,
    Audience,
    Batch,
    EarlierVoter,
    Member,
    Question,
    Scheme,
    Unit,
)
from annotation.people.households import housemates
from annotation.serving.eligibility import audiences_of
from annotation.serving.quiz import shut_out_among


def units_open_to(member: int, *, apart: bool, adaptive: bool) -> QuerySet[Unit]:
    """`apart` also rules out their housemates' units, and `adaptive` looks at earlier rounds."""
    theirs = Assignment.objects.filter(member=member)
    units = (
        Unit.objects.filter(kind=Unit.Kind.WORK, is_withdrawn=False)
        .filter(~Exists(theirs.filter(unit=OuterRef("pk"), state__in=Assignment.FINISHED)))
        .filter(~Exists(EarlierVoter.objects.filter(unit=OuterRef("pk"), member=member)))
        .exclude(speech__in=theirs.filter(closes_speech=True).values("unit__speech"))
    )
    household = Q(unit__assignments__member=member)
    if apart:
        taken = Assignment.objects.filter(member__in=housemates(member), unit=OuterRef("pk"))
        units = units.filter(~Exists(taken))
        household |= Q(unit__assignments__member__in=housemates(member))
    if not adaptive:
        return units
    return units.filter(Q(batch__adaptive=False) | Q(asks_again=True) | ~_shares_a_pair(household))


def _shares_a_pair(given_to: Q) -> Exists:
    """With another unit that they were given. A second answer of theirs would add no vote."""
    asked_there = Question.objects.filter(
        given_to,
        unit__speech=OuterRef("speech"),
        unit__batch__scheme=Scheme.SPEECH,
        unit__is_withdrawn=False,
        pair__questions__unit=OuterRef("pk"),
    )
    return Exists(asked_there.exclude(unit=OuterRef("pk")))


def has_unit_for(member: Member, batch: Batch) -> bool:
    """Whether a unit with a free slot is open to them, whatever their standing and its budget."""
    return bool(_queued_unit(member=member.pk, batch=batch.pk, adaptive=batch.adaptive))


@prepared
def _queued_unit(*, member: int, batch: int, adaptive: bool) -> QuerySet[Unit, Any]:
    units = units_open_to(member, apart=True, adaptive=adaptive)
    queue = units.filter(batch=batch, queue_position__isnull=False)
    # From the back, where the fewest have been.
    return queue.order_by("-queue_position").values_list("pk")[:1]


def has_standing_for(member: Member, batch: Batch) -> bool:
    """Whether their work on it would count, unless a quiz has shut them out. It takes no query."""
    return (
        not member.has_used_up_units
        and batch.audience not in member.set_aside  # Work on probation does not count.
        and batch.audience in audiences_of(member)
    )


class Takers:
    """The `members` who could still add a counted judgment to an adaptive batch.

    `forgiven` are tests that are about to be retired, and `parting` are members, in twos, who are
    about to be kept apart.
    """

    def __init__(
        self,
        batch: Batch,
        members: Iterable[Member],
        forgiven: Collection[int] = (),
        parting: Collection[tuple[int, int]] = (),
    ) -> None:
        project = batch.project
        live = list(project.batches.filter(state__in=Batch.LIVE))
        able = [member for member in members if has_standing_for(member, batch)]
        shut_out = shut_out_among(able, live, forgiven) if batch.audience == Audience.CROWD else ()
        self._households = {
            member.pk: [member.pk, *housemates(member.pk)]
            for member in able
            if member.pk not in shut_out
        }
        for one, other in parting:
            self._households.get(one, []).append(other)
            self._households.get(other, []).append(one)
        self._pairs: dict[int, set[int]] = defaultdict(set)
        asked = Question.objects.filter(unit__batch__project=project, pair__isnull=False)
        for unit, pair in asked.filter(
            unit__batch__scheme=Scheme.SPEECH, unit__is_withdrawn=False
        ).values_list("unit", "pair"):
            self._pairs[unit].add(pair)
        self._asking_again = set(batch.units.filter(asks_again=True).values_list("pk", flat=True))
        self._taken: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        self._closed = set()
        for member, speech, unit, state, closes in Assignment.objects.filter(
            member__project=project
        ).values_list("member", "unit__speech", "unit", "state", "closes_speech"):
            self._taken[member, speech][unit] = state
            if closes:
                self._closed.add((member, speech))

    def pairs_shown(self, speech: int, *, unit: int | None = None) -> list[frozenset[int]]:
        """Each distinct set of pairs that a member has met in the speech, smallest first.

        Given a unit, that one is left out for a member who has yet to finish it.
        """
        found = {
            frozenset(
                pair
                for person in household
                for taken, state in self._taken.get((person, speech), {}).items()
                if (person, taken) != (member, unit) or state in Assignment.FINISHED
                if taken == unit or unit not in self._asking_again
                for pair in self._pairs[taken]
            )
            for member, household in self._households.items()
            if (member, speech) not in self._closed
        }
        return sorted(found, key=lambda pairs: (len(pairs), sorted(pairs)))

    def can_take(self, *, speech: int, unit: int) -> bool:
        return any(map(self._pairs[unit].isdisjoint, self.pairs_shown(speech, unit=unit)))
