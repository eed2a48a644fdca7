"""Matches a file's rows with the stored claims of one speech, of a topic's side, or of all."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Generic

from annotation.loading.ids import derived_claim_key
from annotation.loading.kept import Kept, differing, keep
from annotation.loading.order import Stored
from annotation.loading.report import Place, Report
from annotation.loading.rows import ClaimRow
from annotation.sentences.words import words_of

# Two claims that share this much of their words may be one claim in two spellings.
LEAST_OVERLAP = 0.5
# One slip spoils that share in a claim of so few words, whose letters are compared as well.
FEW_WORDS, LEAST_LIKENESS = 3, 0.75


class ClaimList(Generic[Stored]):
    """The claims of one speech, of one side of a topic, or of all, as a load adds to them."""

    def __init__(self, make: Callable[[], Stored], report: Report) -> None:
        self.by_key: dict[str, Stored] = {}
        self.by_fingerprint: dict[str, Stored] = {}
        self.new: list[Stored] = []
        self.edited: dict[Stored, Place] = {}
        # By a claim's id, the first row that stands for it.
        self.rows: dict[str, ClaimRow] = {}
        self.taken: list[Stored] = []
        self._make: Callable[[], Stored] = make
        self._report = report
        self._given_at: dict[str, Place] = {}
        self._added_without_id: list[ClaimRow] = []

    def index(self, claim: Stored) -> Stored:
        self.by_key[claim.claim_key] = claim
        self.by_fingerprint.setdefault(claim.fingerprint, claim)
        return claim

    def add(self, key: str, text: str, fingerprint: str) -> Stored:
        claim = self._make()
        claim.claim_key, claim.claim, claim.fingerprint = key, text, fingerprint
        self.new.append(claim)
        return self.index(claim)

    def merge(self, row: ClaimRow) -> Stored:
        """Find the row's claim by its id, or by its text where one side has none; else add it."""
        derived = derived_claim_key(row.fingerprint)
        twin = self.by_fingerprint.get(row.fingerprint)
        claim = self.by_key.get(row.key) if row.key else twin or self.by_key.get(derived)
        if claim is None and twin and twin.claim_key == derived:
            claim = self._rename(twin, row)
        if claim is None:
            if twin:
                self._report.warnings.append(
                    f'{row.place}: "{row.key}" has the same text as "{twin.claim_key}". '
                    "Annotators will be asked both."
                )
            claim = self.add(row.key or derived, row.text, row.fingerprint)
            if not row.key:
                self._added_without_id.append(row)
        elif earlier := self._given_at.get(claim.fingerprint):
            if claim.fingerprint != row.fingerprint:
                self._report.fault(
                    row.place,
                    f'the claim id "{row.key}" has another text in {earlier}. '
                    "Give each claim its own id.",
                )
        elif claim.claim != row.text:
            if self.by_fingerprint.get(claim.fingerprint) is claim:
                del self.by_fingerprint[claim.fingerprint]
            claim.claim, claim.fingerprint = row.text, row.fingerprint
            self._note_edit(self.index(claim), row.place)
        self._given_at.setdefault(claim.fingerprint, row.place)
        return claim

    def _rename(self, claim: Stored, row: ClaimRow) -> Stored:
        del self.by_key[claim.claim_key]
        claim.claim_key = row.key
        self._note_edit(claim, row.place)
        return self.index(claim)

    def _note_edit(self, claim: Stored, place: Place) -> None:
        if claim.pk:
            self.edited.setdefault(claim, place)

    def take(self, row: ClaimRow) -> Stored:
        """Merge a row of this very list, with its note and its kept columns."""
        claim = self.merge(row)
        self.taken.append(claim)
        first = self.rows.setdefault(claim.claim_key, row)
        conflicts = differing(first.kept, row.kept)
        if first.note and row.note and first.note != row.note:
            conflicts.append("note")
        if conflicts:
            self._report.fault(
                row.place,
                f'{first.place} has the same claim with another "{conflicts[0]}". '
                "Make them alike, or give each its own claim_id.",
            )
        note = row.note if first is row else row.note or None
        self.describe(claim, row.place, note=note, kept=row.kept)
        return claim

    def describe(self, claim: Stored, place: Place, *, note: str | None, kept: Kept | None) -> None:
        if keep(claim, kept) or note not in (None, claim.note):
            self._note_edit(claim, place)
        if note is not None:
            claim.note = note

    def in_stored_order(self) -> list[Stored]:
        """With the new ones last."""
        stored = [claim for claim in self.by_key.values() if claim.pk]
        return sorted(stored, key=lambda claim: (claim.place, claim.pk)) + self.new

    def has(self, key: str, fingerprint: str) -> bool:
        return key in self.by_key or fingerprint in self.by_fingerprint

    def is_given(self, claim: Stored) -> bool:
        """Whether a row that was merged stands for it."""
        return claim.fingerprint in self._given_at

    def warn_of_missed_corrections(self) -> None:
        """Without an id, nothing ties a corrected text to the claim that it should replace."""
        if not self._added_without_id:
            return
        stored = [claim for claim in self.by_key.values() if claim.pk and not claim.withdrawn_at]
        absent = {claim: set(words_of(claim.claim)) for claim in stored if not self.is_given(claim)}
        short = {one.claim.casefold(): one for one, of in absent.items() if len(of) <= FEW_WORDS}
        # Where the file repeats the rest of the list, the new rows stand in for the absent ones.
        takes_a_place = len(stored) > len(absent) == len(self._added_without_id)
        for row in self._added_without_id if absent else ():
            words = set(words_of(row.text))
            overlaps = {one: len(words & of) / (len(words | of) or 1) for one, of in absent.items()}
            likest = max(overlaps, key=overlaps.__getitem__)
            if respelt := get_close_matches(row.text.casefold(), short, 1, LEAST_LIKENESS):
                likest = short[respelt[0]]
            if respelt or takes_a_place or overlaps[likest] >= LEAST_OVERLAP:
                self._report.warnings.append(
                    f'{row.place}: "{row.text}" has no claim_id, so it is a new claim beside '
                    f'"{likest.claim}". To correct that one instead, give the row the claim_id '
                    f'"{likest.claim_key}". Once both are loaded, withdraw the wrong one.'
                )
            else:
                self._report.new_without_id.append(row.place)
