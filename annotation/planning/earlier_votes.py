"""Spares a unit the votes that its pairs have already, when it takes over from an earlier one.

Someone whose answers to all of its claims still count would add nothing. So they do not get the
unit, and its quota is one lower for each of them. An adaptive batch weighs earlier votes by itself.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Q

from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.models import Assignment, Batch, EarlierVoter, Judgment, Question, Unit
from annotation.planning.storing import PlannedUnit
from annotation.serving import slots
from annotation.serving.annulments import VERSION_JUDGED, Annulments
from annotation.serving.work_queue import forget_bookmarks
from annotation.task.definition import UNANSWERED

# A pair, and in the sentence scheme where its sentence starts.
Item = tuple[int | None, int | None]
LEAST_QUOTA = 1


class _Votes:
    """Those that count on some speeches, in the audience and the scheme of a batch."""

    def __init__(self, batch: Batch, speeches: Collection[int]) -> None:
        units = Unit.objects.filter(
            speech__in=speeches,
            kind=Unit.Kind.WORK,
            batch__audience=batch.audience,
            batch__scheme=batch.scheme,
        ).exclude(batch__state=Batch.State.VOID)
        self.claims: dict[int, dict[int, Item]] = defaultdict(dict)  # By unit and position.
        for unit, position, pair, test, start in Question.objects.filter(
            unit__in=units
        ).values_list("unit", "position", "pair", "test", "sentence_start"):
            if test is None:
                self.claims[unit][position] = pair, start
        self._voters: dict[Item, list[tuple[int, int]]] = defaultdict(list)
        annulments = Annulments(batch.project, speeches)
        for unit, speech, member, letters, version in Judgment.objects.filter(
            unit__in=units, exclusion=""
        ).values_list("unit", "unit__speech", "member", "answers", VERSION_JUDGED):
            for position, item in self.claims[unit].items():
                is_annulled = annulments.of_answer(speech=speech, pair=item[0], version=version)
                if letters[position] != UNANSWERED and not is_annulled:
                    self._voters[item].append((member, unit))

    def voters_on_all(self, items: Iterable[Item], *, before: int | None = None) -> set[int]:
        """With `before`, only by their votes in older units than that."""
        voters = [
            {member for member, unit in self._voters[item] if before is None or unit < before}
            for item in items
        ]
        return set.intersection(*voters) if voters else set()


def credit_planned_units(batch: Batch, planned: Sequence[PlannedUnit]) -> list[tuple[Unit, int]]:
    """Lower the quotas of a new batch's units, and return each with each of its earlier voters."""
    if batch.adaptive or not batch.takes_over:
        return []
    judged = Unit.objects.filter(batch__project=batch.project, batch__audience=batch.audience)
    speeches = set(judged.filter(counted__gt=0).values_list("speech", flat=True))
    by_speech = defaultdict(list)
    for one in planned:
        by_speech[one.unit.speech_id].append(one)
    found = []
    for some in in_chunks(sorted(speeches & by_speech.keys())):
        votes = _Votes(batch, some)
        for unit, asks in (one for speech in some for one in by_speech[speech]):
            voters = votes.voters_on_all(
                (ask.pair, ask.sentence.start if ask.sentence else None)
                for ask in asks
                if not ask.test
            )
            unit.credit, unit.quota = len(voters), max(batch.quota - len(voters), LEAST_QUOTA)
            found += [(unit, member) for member in sorted(voters)]
    return found


def credit_again(batches: Iterable[Batch], speeches: Collection[int]) -> None:
    """After a correction has changed which votes count. The caller holds the units' locks."""
    for batch in batches:
        if batch.adaptive or batch.imported or batch.state == Batch.State.VOID:
            continue
        units = batch.units.filter(speech__in=speeches, kind=Unit.Kind.WORK, is_withdrawn=False)
        if not batch.takes_over or not _follows_another(batch):
            units = units.filter(asks_again=True)
        if found := list(units.order_by("pk")):
            _credit(batch, found)


def _follows_another(batch: Batch) -> bool:
    return batch.project.batches.filter(audience=batch.audience, pk__lt=batch.pk).exists()


def _credit(batch: Batch, units: Sequence[Unit]) -> None:
    speeches = {unit.speech_id for unit in units}
    votes, of_units = _Votes(batch, speeches), Q(unit__batch=batch, unit__speech__in=speeches)
    stored, takers = defaultdict(set), defaultdict(set)
    for unit_id, member in EarlierVoter.objects.filter(of_units).values_list("unit", "member"):
        stored[unit_id].add(member)
    for unit_id, member in Assignment.objects.filter(of_units).values_list("unit", "member"):
        takers[unit_id].add(member)
    changed = []
    for unit in units:
        asked = (item for at, item in votes.claims[unit.pk].items() if at not in unit.omitted)
        voters = votes.voters_on_all(asked, before=unit.pk) - takers[unit.pk]
        if voters == stored[unit.pk]:
            continue
        unit.earlier_voters.all().delete()
        EarlierVoter.objects.bulk_create(EarlierVoter(unit=unit, member_id=of) for of in voters)
        # Work that is done or in hand keeps its place.
        begun = min(unit.counted + unit.held, unit.quota)
        unit.credit, unit.quota = len(voters), max(batch.quota - len(voters), begun, LEAST_QUOTA)
        changed.append(unit)
    if changed:
        update_columns(changed, ["credit", "quota"])
        slots.recount(changed)
        forget_bookmarks(Q(batch=batch))
