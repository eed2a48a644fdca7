"""Opens the files of a load, and checks that each has the columns of its kind."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import product
from pathlib import Path

import pandas as pd

from annotation.errors import FileError, InputError
from annotation.limits import KEPT_COLUMNS, NAME_CHARACTERS
from annotation.loading.layouts import (
    DISPENSABLE,
    HIDABLE,
    KEEPING,
    LAYOUTS,
    PROSE,
    SHOWN,
    Layout,
    is_list,
)
from annotation.loading.likely_columns import Doubts, check_for_speech_ids
from annotation.loading.report import Place, Report
from annotation.tables import Table, clean_ids, read_table
from annotation.tables.cells import lookalike_warnings
from annotation.tables.headers import draws_on, is_spelling_of
from annotation.task.definition import Task

ID_COLUMNS = ["speech_id", "claim_id", "annotator"]
# Of a speeches file. A would-be list is compared with the project's own ids and texts.
NO_TIES = ["speech_id", "text", "stance", "claims"]


@dataclass
class FileReader:
    renames: Mapping[str, str]
    task: Task
    report: Report
    encoding: str | None = None
    keep: Sequence[str] = ()
    doubts: Doubts = field(default_factory=Doubts)
    _renamed: set[str] = field(default_factory=set)
    _kept: set[str] = field(default_factory=set)
    _keepable: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        known = dict.fromkeys(name for layout in LAYOUTS.values() for name in layout.columns)
        if unknown := [name for name in self.renames if name not in known]:
            raise InputError(
                f'--column takes OURS=THEIRS, and "{unknown[0]}" is not a column of ours. '
                f"Ours are: {', '.join(known)}."
            )
        if len(self.keep) > KEPT_COLUMNS.value:
            raise InputError(f"There are more columns to keep than {KEPT_COLUMNS}.")
        if any(len(name) > NAME_CHARACTERS for name in self.keep):
            raise InputError(f"A kept column's name may have up to {NAME_CHARACTERS} characters.")

    def read(self, path: Path, kind: str, *, has_audio: bool = False) -> Table | None:
        """The file's columns of its kind, or nothing if it lacks one that is needed."""
        layout = LAYOUTS[kind]
        ours = [name for name in layout.columns if not self._is_unwanted(name)]
        try:
            [table] = [
                read_table(
                    file,
                    columns=ours,
                    renames={name: theirs for name, theirs in self.renames.items() if theirs},
                    copies=self.keep if kind in KEEPING else (),
                    prose=PROSE,
                    encoding=self.encoding,
                )
                for file in self.report.track([path], f"Reading {path.name}")
            ]
        except FileError as error:
            self.report.faults += error.faults
            self.report.unreadable.add(kind)
            return None
        self._renamed |= table.renamed
        self._keepable.update(table.frame.columns if kind in KEEPING else ())
        self._kept.update(table.copies.columns)
        self.report.faults += table.faults
        self.report.warnings += [f"{table.name}: {warning}" for warning in table.warnings]
        # With a folder of audio, the ids name the recordings and their transcripts.
        is_whole = (has_audio and "speech_id" in table.frame) or self._has_columns(table, layout)
        is_clear = is_whole and self._has_two_ids(table) and self._may_hide(table, kind)
        if not (is_clear and self._may_lack_ids(table, kind, ours)):
            self.report.unreadable.add(kind)
            return None
        if table.frame.empty and not table.faults:
            self.report.fault(Place(table.name, None), "has a header but no rows. Add some.")
        frame = table.frame.filter(ours)
        for name in frame.columns.intersection([*ID_COLUMNS, "stance"]):
            frame[name] = clean_ids(frame[name])
        if kind == "speeches":
            self.doubts.beside_speeches = table.frame.drop(columns=NO_TIES, errors="ignore")
        elif kind == "claims" and "speech_id" in table.renamed and "claim_id" not in frame:
            self.doubts.note_ids(table.name, self.renames["speech_id"], frame["speech_id"])
        for name in frame.columns.intersection([*ID_COLUMNS, "model"]):
            alike = lookalike_warnings(name, pd.Index(frame[name].unique()))
            self.report.warnings += [f"{table.name}: {warning}" for warning in alike]
        return replace(table, frame=frame)

    def _is_unwanted(self, ours: str) -> bool:
        """Annotators never see a kept column, even if it happens to be called note or topic."""
        if ours in self.renames:
            return ours in DISPENSABLE and not self.renames[ours]
        return ours in HIDABLE and self._is_kept(ours)

    def _is_kept(self, name: str) -> bool:
        return any(is_spelling_of(name, kept) for kept in self.keep)

    def _may_hide(self, table: Table, kind: str) -> bool:
        """Whether the file can be loaded without the kept columns that annotators would see."""
        place, faults = Place(table.name, None), len(self.report.faults)
        for ours, kept in product(SHOWN.get(kind, ()), table.copies.columns):
            if ours in table.renamed:
                if draws_on(self.renames[ours], kept):
                    self.report.warnings.append(
                        f'{place}: annotators will see the kept column "{kept}", since you also '
                        f"chose it as the {ours}."
                    )
            elif ours not in HIDABLE and is_spelling_of(ours, kept):
                self.report.fault(
                    place,
                    f'"{kept}" cannot be kept from annotators, since it is what they judge. '
                    "Do not keep it: exports have it already.",
                )
        is_by_topic = kind == "claims" and is_list(table.frame.filter(["speech_id", "text"]))
        if is_by_topic and "topic" not in self.renames and self._keeps_a_topic(table):
            self.report.fault(
                place,
                "its topics would tie the claims to speeches, but a kept topic is hidden and ties "
                "nothing. Do not keep it, or give each claim a speech_id. If the claims apply to "
                "every speech, leave the topic out (--column topic=).",
            )
        return len(self.report.faults) == faults

    def _keeps_a_topic(self, table: Table) -> bool:
        kept = table.copies.items()
        return any(is_spelling_of(str(name), "topic") and of.ne("").any() for name, of in kept)

    def _has_two_ids(self, table: Table) -> bool:
        """Whether the speech's id and the claim's are not taken from one column."""
        if not {"speech_id", "claim_id"} <= table.renamed:
            return True
        theirs = self.renames["claim_id"]
        if is_one := is_spelling_of(theirs, self.renames["speech_id"]):
            self.report.fault(
                Place(table.name, None),
                f'"{theirs}" cannot be both the speech_id and the claim_id. Load the speeches '
                "first. Then load this file by itself, and say only that the column names each "
                f"claim, as in a list for every speech (--column claim_id={theirs}), or only that "
                f"it names each row's speech (--column speech_id={theirs}).",
            )
        return not is_one

    def check_renames(self) -> None:
        """A mistyped header for an optional column would otherwise drop that column silently."""
        for ours, theirs in self.renames.items():
            if theirs and ours not in self._renamed:
                self.report.fault(
                    Place(f"--column {ours}={theirs}", None),
                    f'no file that takes "{ours}" has a column "{theirs}". Correct the name.',
                )

    def check_keep(self, on_claims: Collection[str]) -> None:
        """`on_claims` were found on claims, which a speeches file may list inside a cell."""
        for name in self.keep if self.report.unreadable.isdisjoint(KEEPING) else ():
            if name not in self._kept and name not in on_claims:
                likely = get_close_matches(name, sorted(self._keepable), n=1)
                self.report.fault(
                    Place(f"--keep {name}", None),
                    f'no file of speeches or claims has a column "{name}". '
                    + (f'Is it "{likely[0]}"?' if likely else "Correct the name."),
                )

    def _may_lack_ids(self, table: Table, kind: str, ours: list[str]) -> bool:
        """An empty name for speech_id is the user's word that a file which has none needs none."""
        frame = table.frame
        if "speech_id" in frame or self.renames.get("speech_id") == "":
            return True
        others = frame.drop(columns=LAYOUTS[kind].columns, errors="ignore")
        if kind == "speeches":
            unkept = [name for name in others.columns if not self._is_kept(name)]
            return check_for_speech_ids(table, others[unkept], self.report)
        if kind == "claims" and is_list(frame.filter(ours)):
            self.doubts.beside_lists.append(Table(table.name, others))
        return True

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
