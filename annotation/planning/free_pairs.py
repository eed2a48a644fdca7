"""Which pairs a batch has, and which are free for the next one of the same audience."""

from collections.abc import Collection, Iterable

from django.db.models import F, Q

from annotation.db.chunks import in_chunks
from annotation.models import Batch, Pair, Project, Question, Unit


def taken_pairs(batches: Iterable[Batch], speeches: Collection[int] | None = None) -> set[int]:
    """Those that a live batch asks about, or that a closed one finished."""
    taken: set[int] = set()
    for batch in batches:
        units = Unit.objects.filter(batch=batch, kind=Unit.Kind.WORK, is_withdrawn=False)
        if speeches is not None:
            units = units.filter(speech__in=speeches)
        is_settled = batch.state in Batch.LIVE or batch.imported
        has, unfinished = set(), set()
        by_unit = {
            pk: (omitted, counted < quota and not is_settled)
            for pk, omitted, counted, quota in units.values_list(
                "pk", "omitted", "counted", "quota"
            )
        }
        asked = Question.objects.filter(unit__in=units, pair__isnull=False)
        for unit, position, pair in asked.values_list("unit", "position", "pair"):
            omitted, is_short = by_unit[unit]
            if position not in omitted:
                has.add(pair)
                if is_short:
                    unfinished.add(pair)
        taken |= has - unfinished
    return taken


def left_unfinished(project: Project, speeches: Collection[int] | None = None) -> int:
    """How many pairs have been in a batch, though none has finished them or is asking them."""
    batches = list(project.batches.all())
    is_short = Q(counted__lt=F("quota"), batch__imported=False) & ~Q(batch__state__in=Batch.LIVE)
    is_loose = is_short | Q(is_withdrawn=True) | ~Q(omitted=[])
    loose = Unit.objects.filter(is_loose, batch__in=batches, kind=Unit.Kind.WORK)
    if speeches is not None:
        loose = loose.filter(speech__in=speeches)
    left = 0
    for some in in_chunks(sorted(set(loose.values_list("speech", flat=True)))):
        asked = Question.objects.filter(unit__in=loose.filter(speech__in=some))
        pairs = Pair.objects.in_use().filter(pk__in=asked.values("pair"))
        left += len(set(pairs.values_list("pk", flat=True)) - taken_pairs(batches, some))
    return left
