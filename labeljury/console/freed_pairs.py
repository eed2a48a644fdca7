"""Keeps the count of freed pairs, since taking it means reading whole batches."""

from collections.abc import Sequence

from annotation.db.revisions import revisions_of
from annotation.models import Batch, Project, Subject
from annotation.planning.free_pairs import left_unfinished
from annotation.planning.progress import BatchProgress
from labeljury.models import FreedPairs


def freed_pairs_of(project: Project, batches: Sequence[BatchProgress]) -> int:
    """Always up to date. `batches` are all of the project's."""
    ended = [of for of in batches if of.batch.state not in Batch.LIVE]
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
