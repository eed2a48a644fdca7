"""Opens the files of a load, and checks that each has the columns of its kind."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from annotation.errors import FileError, InputError
from annotation.loading.layouts import LAYOUTS, Layout
from annotation.loading.likely_columns import check_for_speech_ids
from annotation.loading.report import Place, Report
from annotation.tables import Table, clean_ids, read_table
from annotation.tables.cells import lookalike_warnings
from annotation.task.definition import Task

ID_COLUMNS = ["speech_id", "claim_id", "annotator"]


@dataclass
class FileReader:
    renames: Mapping[str, str]
    task: Task
    report: Report
    encoding: str | None = None
    _renamed: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        known = dict.fromkeys(name for layout in LAYOUTS.values() for name in layout.columns)
        if unknown := [name for name in self.renames if name not in known]:
            raise InputError(
                f'--column takes OURS=THEIRS, and "{unknown[0]}" is not a column of ours. '
                f"Ours are: {', '.join(known)}."
            )

    def read(self, path: Path, kind: str) -> Table | None:
        """The file's columns of its kind, or nothing if it lacks one that is needed."""
        layout = LAYOUTS[kind]
        renames = {ours: theirs for ours, theirs in self.renames.items() if ours in layout.columns}
        try:
            [table] = [
                read_table(file, columns=layout.columns, renames=renames, encoding=self.encoding)
                for file in self.report.track([path], f"Reading {path.name}")
            ]
        except FileError as error:
            self.report.faults += error.faults
            self.report.unreadable.add(kind)
            return None
        self._renamed |= table.renamed
        self.report.faults += table.faults
        self.report.warnings += [f"{table.name}: {warning}" for warning in table.warnings]
        if not (self._has_columns(table, layout) and self._has_its_ids(table, kind)):
            self.report.unreadable.add(kind)
            return None
        if table.frame.empty and not table.faults:
            self.report.fault(Place(table.name, None), "has a header but no rows. Add some.")
        frame = table.frame.filter(layout.columns)
        for name in frame.columns.intersection([*ID_COLUMNS, "stance"]):
            frame[name] = clean_ids(frame[name])
        for name in frame.columns.intersection([*ID_COLUMNS, "model"]):
            doubts = lookalike_warnings(name, pd.Index(frame[name].unique()))
            self.report.warnings += [f"{table.name}: {doubt}" for doubt in doubts]
        return replace(table, frame=frame)

    def check_renames(self) -> None:
        """A mistyped header for an optional column would otherwise drop that column silently."""
        for ours, theirs in self.renames.items():
            if theirs and ours not in self._renamed:
                self.report.fault(
                    Place(f"--column {ours}={theirs}", None),
                    f'no file that takes "{ours}" has a column "{theirs}". Correct the name.',
                )

    def _has_its_ids(self, table: Table, kind: str) -> bool:
        if kind != "speeches" or "speech_id" in table.frame or "speech_id" in self.renames:
            return True
        others = table.frame.drop(columns=LAYOUTS[kind].columns, errors="ignore")
        return check_for_speech_ids(table, others, self.report)

    def _has_columns(self, table: Table, layout: Layout) -> bool:
        if missing := layout.missing_from(table.frame.columns):
            wanted = layout.offered_under(self.task)
            self.report.fault(
                Place(table.name, None),
                f"has no column {', '.join(missing)}. It needs {wanted}, and has "
                f"{', '.join(table.frame.columns) or 'none'}. Rename a column, or say which "
                f"one is meant (--column {missing[0]}=YOUR_COLUMN).",
            )
        return not missing
