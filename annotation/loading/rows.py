"""Checks each row of a file on its own, and turns the good ones into records."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotation import limits
from annotation.loading.ids import DerivedKey, derived_speech_key
from annotation.loading.kept import Kept, differing, kept_as
from annotation.loading.labels import GivenLabel, label_column
from annotation.loading.layouts import is_list
from annotation.loading.report import Place, Report
from annotation.loading.transcripts import RowFiles
from annotation.sentences.words import fingerprint
from annotation.tables import Table
from annotation.tables.cells import NUL, SURROGATE, cell_text
from annotation.tables.structures import structure_in
from annotation.transcripts.cues import Cue
from annotation.wording import plural

STANCES = {
    **dict.fromkeys(("pro", "for", "1", "+1", "1.0"), "pro"),
    **dict.fromkeys(("con", "against", "-1", "-1.0"), "con"),
}


@dataclass(frozen=True)
class ClaimRow:
    """Without a speech and a topic, it is on the list that applies to every speech."""

    place: Place
    key: str
    text: str
    fingerprint: str
    speech: str = ""
    topic: str = ""
    stance: str = ""
    note: str | None = None  # None if the file has no such column.
    kept: Kept = field(default_factory=dict)


@dataclass(frozen=True)
class SpeechRow:
    place: Place
    key: str
    topic: str
    text: str
    stance: str
    audio: str
    claims: list[ClaimRow]
    context: str | None = None  # None if the file has no such column.
    kept: Kept = field(default_factory=dict)
    cues: Sequence[Cue] = ()


@dataclass(frozen=True)
class KnownAnswerRow:
    claim: ClaimRow
    answer: GivenLabel
    reason: str
    sentence: str


@dataclass
class Cells:
    """One row. Each reader reports what is wrong with its cell, and marks the row as faulty."""

    place: Place
    values: Mapping[str, str]
    report: Report
    own_columns: Kept = field(default_factory=dict)
    faulty: bool = False

    def fault(self, message: str) -> None:
        self.report.fault(self.place, message)
        self.faulty = True

    def __getitem__(self, column: str) -> str:
        return self.values.get(column, "")

    def text(self, column: str, limit: limits.Limit | int, *, required: bool = True) -> str:
        if required and not self[column]:
            self.fault(f"{column} is empty. Fill it in, or remove the row.")
        return self._checked(column, self[column], limit)

    def _checked(self, column: str, value: str, limit: limits.Limit | int) -> str:
        if NUL in value or SURROGATE.search(value):  # As JSON inside a cell may spell them.
            self.fault(f"{column} holds a NUL or a character that is not valid UTF-8. Retype it.")
        elif value and len(value) > (limit if isinstance(limit, int) else limit.value):
            self.fault(f"{column} has {len(value):,} characters, more than {limit}. Shorten it.")
        return value

    def aside(self, column: str, limit: limits.Limit) -> str | None:
        return self.text(column, limit, required=False) if column in self.values else None

    def kept(self) -> Kept:
        limit, columns = limits.SPEECH_CHARACTERS, self.own_columns.items()
        return {name: self._checked(name, value, limit) for name, value in columns}

    def key(self, column: str, *, required: bool = True) -> str:
        return self.text(column, limits.KEY_CHARACTERS, required=required)

    def speech(self) -> str:
        """The id of the speech that the row is about, which its text may stand for."""
        if self["text"] and not self["speech_id"]:
            return derived_speech_key(self["text"])
        return self.key("speech_id")

    def topic(self, *, required: bool) -> str:
        topic = self.text("topic", limits.TOPIC_CHARACTERS, required=required)
        return " ".join(unicodedata.normalize("NFC", topic).split())

    def stance(self, *, required: bool) -> str:
        value = self["stance"]
        if (value or required) and value.casefold() not in STANCES:
            self.fault(f'the stance "{value}" is not known. Write pro or con.')
        return STANCES.get(value.casefold(), "")

    def claim(
        self, *, speech: str = "", topic: str = "", stance: str = "", needs_text: bool = True
    ) -> ClaimRow:
        text = self.text("claim", limits.CLAIM_CHARACTERS, required=needs_text)
        key = self.key("claim_id", required=False)
        note, kept = self.aside("note", limits.NOTE_CHARACTERS), self.kept()
        if note is None and kept_as("note", kept) is not None:
            note = ""  # An earlier load may have shown it.
        return ClaimRow(self.place, key, text, fingerprint(text), speech, topic, stance, note, kept)


def _rows(table: Table, report: Report) -> Iterator[Cells]:
    ours = table.frame.to_numpy(dtype=object).tolist()
    kept = table.copies.reindex(table.frame.index).to_numpy(dtype=object).tolist()
    columns, kept_columns = list(table.frame.columns), list(table.copies.columns)
    rows = list(zip(table.frame.index, ours, kept, strict=True))
    for row, values, kept_values in report.track(rows, f"Checking {table.name}"):
        yield Cells(
            Place(table.name, row),
            dict(zip(columns, values, strict=True)),
            report,
            dict(zip(kept_columns, kept_values, strict=True)),
        )


def speech_rows(
    table: Table, files: RowFiles, report: Report, *, keep: Sequence[str] = ()
) -> list[SpeechRow]:
    """A row for each of the file's. `keep` names what to keep of the claims that they list."""
    rows = []
    for cells in _rows(table, report):
        if (completed := files.complete(cells.values, cells.place)) is None:
            continue
        cells.values, cues = completed
        key = cells.key("speech_id", required=False) or derived_speech_key(cells["text"])
        row = SpeechRow(
            place=cells.place,
            key=key,
            topic=cells.topic(required=False),
            text=cells.text("text", limits.SPEECH_CHARACTERS, required=not cells["audio"]),
            stance=cells.stance(required=False),
            audio=cells["audio"],
            claims=_listed_claims(cells, key, keep),
            context=cells.aside("context", limits.CONTEXT_CHARACTERS),
            kept=cells.kept(),
            cues=cues,
        )
        if cells.faulty:
            report.faulty_speeches.add(key)
        else:
            rows.append(row)
    if "speech_id" in table.frame and (bare := [r for r in rows if isinstance(r.key, DerivedKey)]):
        report.warnings.append(
            f"{table.name}: {plural(len(bare), 'row has', 'rows have')} no speech_id, so it is "
            f"derived from the text (the first is row {bare[0].place.row})."
        )
    return rows


def one_row_a_speech(
    rows: Sequence[SpeechRow], kept_on_claims: Collection[str], report: Report
) -> list[SpeechRow]:
    """A file may repeat a speech in a row for each claim. What varies there is the claims'."""
    first: dict[str, SpeechRow] = {}
    varying = set()
    for row in _told_apart(rows):
        if (earlier := first.setdefault(row.key, row)) is row:
            continue
        fields = ["topic", "stance", "audio", "context"]
        fields += [] if isinstance(row.key, DerivedKey) else ["text"]
        if any(getattr(earlier, name) != getattr(row, name) for name in fields):
            report.fault(
                row.place,
                f'row {earlier.place.row} has a different speech with the id "{row.key}". '
                "Give each speech its own id.",
            )
        for name in differing(earlier.kept, row.kept):
            if name not in kept_on_claims and name not in varying:
                report.fault(
                    row.place,
                    f'row {earlier.place.row} has the same speech with another "{name}", and only '
                    "one can be kept. Give each its own speech_id, or keep it with the claims.",
                )
            varying.add(name)
        earlier.claims.extend(row.claims)
    return [
        replace(row, kept={name: value for name, value in row.kept.items() if name not in varying})
        for row in first.values()
    ]


def _told_apart(rows: Sequence[SpeechRow]) -> Iterator[SpeechRow]:
    """Without ids, one text under two prompts or two topics is two speeches."""
    settings = Counter(key for key, _, _ in {(row.key, row.topic, row.context) for row in rows})
    for row in rows:
        if isinstance(row.key, DerivedKey) and settings[row.key] > 1:
            yield replace(row, key=derived_speech_key(row.text, row.topic, row.context or ""))
        else:
            yield row


def _listed_claims(cells: Cells, speech: str, keep: Sequence[str]) -> list[ClaimRow]:
    items = structure_in(cells["claims"] or "[]")
    claims = []
    for item in items if isinstance(items, list) else [None]:
        entry = item if isinstance(item, dict) else {"claim": item}
        text, key = entry.get("claim"), entry.get("claim_id")
        if not isinstance(text, str) or not (key is None or type(key) in (int, str)):
            cells.fault(
                'claims must be a list such as ["One claim.", {"claim_id": "c2", "claim": '
                '"Another."}]. Correct it, or put the claims in a file of their own.'
            )
            break
        values = {name: cell_text(value).strip() for name, value in entry.items()}
        kept = {name: values[name] for name in keep if name in values}
        if "note" in kept:
            del values["note"]
        inner = Cells(cells.place, values, cells.report, kept)
        claim = inner.claim(speech=speech)
        if not inner.faulty:
            claims.append(claim)
    return claims


def claim_rows(table: Table, report: Report) -> list[ClaimRow]:
    """A row is a claim of the speech that it names, or else of its topic, or else of all."""
    filled = {name for name, cells in table.frame.items() if cells.ne("").any()}
    is_for_all = is_list(table.frame)
    by_topic = "topic" in filled
    if filled.isdisjoint({"speech_id", "text"}) and by_topic != ("stance" in filled):
        has, lacks = ("topic", "stance") if by_topic else ("stance", "topic")
        report.fault(
            Place(table.name, None),
            f"has a {has} but no {lacks}, and the claims of a topic need both. Say which column "
            f"it is (--column {lacks}=YOUR_COLUMN). If the claims apply to every speech, leave "
            f"the {has} out (--column {has}=).",
        )
        report.unreadable.add("claims")
        return []
    rows = []
    for cells in _rows(table, report):
        if is_for_all:
            row = cells.claim()
        elif cells["speech_id"] or cells["text"] or not by_topic:
            row = cells.claim(speech=cells.speech())
        else:
            topic = cells.topic(required=True)
            row = cells.claim(topic=topic, stance=cells.stance(required=True))
        if not cells.faulty:
            rows.append(row)
    return rows


def known_answer_rows(table: Table, report: Report) -> list[KnownAnswerRow]:
    """A row with a claim_id needs no claim."""
    column = label_column(table, "answer")
    rows = []
    for cells in _rows(table, report):
        claim = cells.claim(speech=cells.speech(), needs_text=not cells["claim_id"])
        reason = cells.text("reason", limits.CLAIM_CHARACTERS, required=False)
        answer = GivenLabel(column, cells[column])
        if not cells.faulty:
            rows.append(KnownAnswerRow(claim, answer, reason, cells["sentence"]))
    return rows
