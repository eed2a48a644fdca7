from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, TypeVar

from annotation.errors import Fault
from annotation.loading.ids import DerivedKey
from annotation.models import Subject, TextCorrection
from annotation.transcripts.cues import Cue
from annotation.wording import plural, some_of

Item = TypeVar("Item")
ORDERS = "speeches' orders of claims"
SUBJECT_OF = {
    ORDERS: Subject.CONTENT,
    "claims for every speech": Subject.CONTENT,
    "speeches": Subject.CONTENT,
    "pairs": Subject.CONTENT,
    "topic claims": Subject.CONTENT,
    "tests": Subject.TESTS,
    "reference answers": Subject.REFERENCES,
    "votes": Subject.UNITS,
}
SINGULAR = {
    "speeches": "speech",
    "claims for every speech": "claim for every speech",
    ORDERS: "speech's order of claims",
}
# The obstacle to a change that would otherwise pass unseen.
EMPTIED = "its cell is empty"
# The obstacle to hiding a context or a note that may have come from another column.
OTHER_WORDS = "the kept column has other words"


class Tracker(Protocol):
    """Shows progress through `items` while handing them on."""

    def __call__(self, items: Collection[Item], /, description: str) -> Iterable[Item]: ...


def untracked(items: Collection[Item], /, description: str) -> Iterable[Item]:
    return items


class Place(NamedTuple):
    file: str
    row: int | None

    def __str__(self) -> str:
        return self.file if self.row is None else f"{self.file}, row {self.row}"


@dataclass(frozen=True)
class NewText:
    """A file's text, context or note for a speech, or for one claim of it, that is in a unit."""

    place: Place
    speech: str
    claim: str  # Its id, or nothing for the speech's own text.
    pk: int  # Of the pair, or else of the speech.
    before: str
    after: str
    obstacle: str  # Why it takes an admin's leave, if it does.
    part: str = TextCorrection.Part.TEXT
    cues: Sequence[Cue] = ()  # Of a speech's new text.


@dataclass
class Report:
    """What a load found and did, gathered as it goes so that every fault is listed at once."""

    track: Tracker = untracked
    faults: list[Fault] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    added: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    to_convert: int = 0
    new_texts: list[NewText] = field(default_factory=list)
    # What correcting those does to the work, in sentences.
    consequences: list[str] = field(default_factory=list)
    # The rows that have no id and resemble nothing stored, beside stored ones that no row names.
    new_without_id: list[Place] = field(default_factory=list)
    # What is already reported as faulty, so that rows which refer to it are not blamed as well.
    unreadable: set[str] = field(default_factory=set)
    faulty_speeches: set[str] = field(default_factory=set)

    @property
    def subjects(self) -> set[Subject]:
        """Those that the load revises."""
        return {SUBJECT_OF[things] for things in self.added + self.changed if things in SUBJECT_OF}

    def copy(self) -> "Report":
        """For one attempt at a load to add to."""
        return replace(
            self,
            faults=self.faults.copy(),
            warnings=self.warnings.copy(),
            added=self.added.copy(),
            changed=self.changed.copy(),
            new_texts=self.new_texts.copy(),
            new_without_id=self.new_without_id.copy(),
        )

    def fault(self, place: Place, message: str) -> None:
        self.faults.append(Fault(place.file, place.row, message))

    def unknown_speech(self, place: Place, key: str) -> None:
        if "speeches" in self.unreadable or key in self.faulty_speeches:
            return
        if isinstance(key, DerivedKey):
            self.fault(place, "no speech has this row's text. Load it first, or give a speech_id.")
        else:
            self.fault(place, f'no speech has the id "{key}". Load it first, or correct the id.')

    def unknown_claim(self, place: Place, speech: str, *, key: str, text: str = "") -> None:
        if "claims" not in self.unreadable:
            what, value = ("text", text) if text and not key else ("id", key)
            self.fault(
                place,
                f'speech "{speech}" has no claim with the {what} "{value}". '
                f"Load it first, or correct the {what}.",
            )

    def stay_withdrawn(self, names: Sequence[str], one: str, many: str) -> None:
        self.warnings.append(
            f"{plural(len(names), one, many)} withdrawn ({some_of(names)}). "
            "A load restores nothing: do that on the speech's page."
        )

    def summary(self, *, dry_run: bool = False) -> str:
        added, changed = ("Would add", "Would change") if dry_run else ("Added", "Changed")
        changes = f"\n{changed} {_listed(self.changed)}." if self.changed.total() else ""
        if self.to_convert:
            changes += (
                f"\nThe server {'would' if dry_run else 'will'} convert "
                f"{plural(self.to_convert, 'recording')} for browsers, in the background."
            )
        counts = f"{added} {_listed(self.added) or 'nothing new'}.{changes}"
        return "\n".join([counts, *self.consequences])


def _listed(counts: Counter[str]) -> str:
    return ", ".join(
        plural(number, SINGULAR.get(things, things.removesuffix("s")), things)
        for things, number in counts.items()
        if number
    )
