"""Keeps the count of freed pairs, since taking it means reading whole batches."""

from collections.abc import Sequence

from django.db.models import F, Q

from annotation.db.revisions import revisions_of
from annotation.models import Batch, Pair, Project, Subject, Unit
from annotation.planning.progress import BatchProgress
from labeljury.models import FreedPairs


def freed_pairs_of(project: Project, batches: Sequence[BatchProgress]) -> int:
    """Always up to date. `batches` are all of the project's."""
    ended = [of for of in batches if of.batch.state not in Batch.LIVE]
    if all(of.batch.imported for of in ended):
        return 0
    revisions = revisions_of(project)
    version = {
        "revisions": [revisions[Subject.CONTENT], revisions[Subject.UNITS]],
        "ended": [[of.batch.pk, of.batch.state, of.units, of.complete, of.judged] for of in ended],
    }
    stored = FreedPairs.objects.filter(project=project).first()
    if stored is None or stored.version != version:
        stored = FreedPairs(project=project, version=version, pairs=left_unfinished(project))
        FreedPairs.objects.bulk_create(
            [stored],
            update_conflicts=True,
            unique_fields=["project"],
            update_fields=["version", "pairs"],
        )
    return stored.pairs


def left_unfinished(project: Project) -> int:
    units = Unit.objects.filter(batch__project=project, kind=Unit.Kind.WORK)
    is_short = Q(counted__lt=F("quota")) | Q(is_withdrawn=True)
    loose = units.filter(is_short, batch__imported=False).exclude(batch__state__in=Batch.LIVE)
    return Pair.objects.in_use().filter(questions__unit__in=loose).distinct().count()
