"""Checks each row of a file on its own, and turns the good ones into records."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from annotation import limits
from annotation.loading.ids import derived_speech_key
from annotation.loading.labels import GivenLabel, label_column
from annotation.loading.report import Place, Report
from annotation.sentences.words import fingerprint
from annotation.tables import Table

STANCES = {
    **dict.fromkeys(("pro", "for", "1", "+1", "1.0"), "pro"),
    **dict.fromkeys(("con", "against", "-1", "-1.0"), "con"),
}


@dataclass(frozen=True)
class ClaimRow:
    place: Place
    key: str
    text: str
    fingerprint: str
    speech: str = ""
    topic: str = ""
    stance: str = ""


@dataclass(frozen=True)
class SpeechRow:
    place: Place
    key: str
    topic: str
    text: str
    stance: str
    audio: str
    claims: list[ClaimRow]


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
    faulty: bool = False

    def fault(self, message: str) -> None:
        self.report.fault(self.place, message)
        self.faulty = True

    def __getitem__(self, column: str) -> str:
        return self.values.get(column, "")

    def text(self, column: str, limit: limits.Limit | int, *, required: bool = True) -> str:
        value = self[column]
        if required and not value:
            self.fault(f"{column} is empty. Fill it in, or remove the row.")
        elif len(value) > (limit if isinstance(limit, int) else limit.value):
            self.fault(f"{column} has {len(value):,} characters, more than {limit}. Shorten it.")
        return value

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

    def claim(self, *, speech: str = "", topic: str = "", stance: str = "") -> ClaimRow:
        text = self.text("claim", limits.CLAIM_CHARACTERS)
        key = self.key("claim_id", required=False)
        return ClaimRow(self.place, key, text, fingerprint(text), speech, topic, stance)


def _rows(table: Table, report: Report) -> Iterator[Cells]:
    columns = list(table.frame.columns)
    rows = zip(table.frame.index, table.frame.to_numpy(dtype=object).tolist(), strict=True)
    for row, values in report.track(list(rows), f"Checking {table.name}"):
        yield Cells(Place(table.name, row), dict(zip(columns, values, strict=True)), report)


def speech_rows(table: Table, report: Report) -> list[SpeechRow]:
    first: dict[str, SpeechRow] = {}
    for cells in _rows(table, report):
        key = cells.key("speech_id", required=False) or derived_speech_key(cells["text"])
        row = SpeechRow(
            place=cells.place,
            key=key,
            topic=cells.topic(required=False),
            text=cells.text("text", limits.SPEECH_CHARACTERS),
            stance=cells.stance(required=False),
            audio=cells["audio"],
            claims=_listed_claims(cells, key),
        )
        if cells.faulty:
            report.faulty_speeches.add(key)
        elif (earlier := first.setdefault(key, row)) is not row:
            if any(
                getattr(earlier, f) != getattr(row, f) for f in ("topic", "text", "stance", "audio")
            ):
                cells.fault(
                    f'row {earlier.place.row} has a different speech with the id "{key}". '
                    "Give each speech its own id."
                )
            earlier.claims.extend(row.claims)
    return list(first.values())


def _listed_claims(cells: Cells, speech: str) -> list[ClaimRow]:
    try:
        items = json.loads(cells["claims"] or "[]")
    except (ValueError, RecursionError):
        items = None
    claims = []
    for item in items if isinstance(items, list) else [None]:
        entry = item if isinstance(item, dict) else {"claim": item}
        text, key = entry.get("claim"), entry.get("claim_id")
        if not _is_storable(text) or not (key is None or type(key) is int or _is_storable(key)):
            cells.fault(
                'claims must be a list such as ["One claim.", {"claim_id": "c2", "claim": '
                '"Another."}]. Correct it, or put the claims in a file of their own.'
            )
            break
        values = {"claim": str(text).strip(), "claim_id": "" if key is None else str(key).strip()}
        inner = Cells(cells.place, values, cells.report)
        claim = inner.claim(speech=speech)
        if not inner.faulty:
            claims.append(claim)
    return claims


def _is_storable(value: object) -> bool:
    return isinstance(value, str) and not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in value)


def claim_rows(table: Table, report: Report) -> list[ClaimRow]:
    """A row that names a speech is a claim of that speech; one that does not, of its topic."""
    by_topic = "topic" in table.frame and bool(table.frame["topic"].ne("").any())
    rows = []
    for cells in _rows(table, report):
        if cells["speech_id"] or not by_topic:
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
        if cells["claim"] or not cells["claim_id"]:
            claim = cells.claim(speech=cells.speech())
        else:
            claim = ClaimRow(cells.place, cells.key("claim_id"), "", "", cells.speech())
        reason = cells.text("reason", limits.CLAIM_CHARACTERS, required=False)
        answer = GivenLabel(column, cells[column])
        if not cells.faulty:
            rows.append(KnownAnswerRow(claim, answer, reason, cells["sentence"]))
    return rows
