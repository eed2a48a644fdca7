"""Where an export gets its levels and labels: from the last refresh, or ahead of the next one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from aggregation.labels.standing_rulings import standing_rulings
from annotation.models import Audience, Project
from annotation.snapshots.reading import read_snapshot
from annotation.snapshots.snapshot import Snapshot
from labeljury.exports.request import ExportRequest
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import foresee
from labeljury.refresh.stages.reports import Reports
from labeljury.refresh.state import State
from labeljury.refresh.stored_tables import in_blocks, label_tables, stored_table
from quality.models import GroupReport
from quality.scoring.verdicts import Verdict, stored_verdicts


@dataclass(frozen=True)
class Results:
    verdicts: Sequence[Verdict]
    reports: Sequence[GroupReport]
    blocks_of: Callable[[str], Iterator[pd.DataFrame]]  # By `TableBlock.Table`.
    snapshot_of: Callable[[Sequence[int]], Snapshot]  # By speech ids.


def results_for(project: Project, request: ExportRequest) -> Results:
    """Reloads `project`. The caller holds a `consistent_read`. Either way gives the same."""
    project.refresh_from_db()
    if request.is_limited or is_stale(project):
        return _foreseen(project, request)
    return Results(
        verdicts=stored_verdicts(project),
        reports=list(project.group_reports.order_by("audience")),
        blocks_of=partial(stored_table, project),
        snapshot_of=partial(read_snapshot, project),
    )


def _foreseen(project: Project, request: ExportRequest) -> Results:
    """This takes the memory of a refresh, since the statistics need all the votes at once."""
    state, rulings = State(project), standing_rulings(project)
    foresee(state)
    if request.is_limited:
        batches = request.batches(project)
        _limit(state, [batch.pk for batch in batches])
        rulings = rulings.filter(pair__questions__unit__batch__in=batches).distinct()
        if request.audience in (Audience.CROWD, Audience.CHANNEL):
            rulings = rulings.none()
    tables = label_tables(state, rulings).to_store
    return Results(
        verdicts=state.verdicts,
        reports=Reports().prepare(state),
        blocks_of=lambda name: in_blocks(tables.get(name, pd.DataFrame())),
        snapshot_of=state.snapshot.of_speeches,
    )


def _limit(state: State, batches: list[int]) -> None:
    state.snapshot = state.snapshot.of_batches(batches)
    judgments = pd.concat([state.snapshot.judgments, state.snapshot.annulled])
    present = set(zip(judgments["member"], judgments["audience"], strict=True))
    state.verdicts = [v for v in state.verdicts if (v.score.member_id, v.score.audience) in present]
