"""A project as the stages of a refresh read it."""

from functools import cached_property

import pandas as pd
from django.db.models import Count, Q

from aggregation.labels.model_answers import read_advisers
from annotation.db.revisions import Revisions, revisions_of
from annotation.models import Member, Project, Subject
from annotation.snapshots.reading import read_leases, read_snapshot
from annotation.snapshots.snapshot import Snapshot
from labeljury.models import StageRun
from quality.scoring.separations import Two
from quality.scoring.verdicts import Verdict, stored_verdicts

# Apart from new work, only these change a snapshot.
IN_SNAPSHOT = (Subject.CONTENT, Subject.TESTS, Subject.UNITS, Subject.STANDINGS)


class State:
    """Each part is read when it is first asked for, so ask inside one transaction."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.retiring: set[int] = set()  # Tests that `Stage.foresee` has taken for retired.
        self.parting: list[Two] = []  # Members whom it has taken for separated.

    @cached_property
    def snapshot(self) -> Snapshot:
        return read_snapshot(self.project)

    @cached_property
    def advisers(self) -> pd.DataFrame | None:
        return read_advisers(self.project)

    @cached_property
    def leases(self) -> pd.DataFrame:
        return read_leases(self.project)

    @cached_property
    def members(self) -> dict[int, Member]:
        return {member.pk: member for member in self.project.members.order_by("pk")}

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return stored_verdicts(self.project)

    @cached_property
    def revisions(self) -> Revisions:
        return revisions_of(self.project)

    @cached_property
    def runs(self) -> dict[str, StageRun]:
        return {run.stage: run for run in self.project.stage_runs.all()}

    @cached_property
    def work(self) -> dict[str, int]:
        """Counted, since having each submission mark the project would queue them for one row."""
        judgments = self.project.judgments.aggregate(
            all=Count("exclusion"), counted=Count("exclusion", filter=Q(exclusion=""))
        )
        return judgments | {"superseded": self.project.superseded_judgments.count()}

    def times_published(self, stage: str) -> int:
        return self.runs[stage].number if stage in self.runs else 0

    def take_snapshot_from(self, earlier: "State", *, with_older_work: bool) -> None:
        """Save reading it again, unless a decision has changed it."""
        if "snapshot" not in vars(earlier):
            return
        is_decided_alike = all(earlier.revisions[of] == self.revisions[of] for of in IN_SNAPSHOT)
        if is_decided_alike and (with_older_work or earlier.work == self.work):
            self.snapshot, self.work = earlier.snapshot, earlier.work
