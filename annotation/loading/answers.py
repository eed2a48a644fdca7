"""Checks the rows of a file in which someone answers the project's pairs."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from annotation.errors import InputError
from annotation.limits import NAME_CHARACTERS
from annotation.loading.draft import Draft
from annotation.loading.ids import derived_speech_key
from annotation.loading.labels import GivenLabel, label_column
from annotation.loading.report import Place, Report
from annotation.sentences.words import fingerprint
from annotation.tables import Table


class AnswerRow(NamedTuple):
    place: Place
    pair: int
    name: str
    label: str


def checked_answers(draft: Draft, table: Table, who: str, report: Report) -> Iterator[AnswerRow]:
    """The good rows; the others are reported. `who` is the column that says who answered."""
    column = label_column(table, "label")
    names = ["speech_id", "text", "claim_id", "claim", who, column]
    frame = table.frame.reindex(columns=names, fill_value="")
    labels, label_faults = {}, {}
    for text in frame[column].unique():
        try:
            labels[text] = GivenLabel(column, text).key_under(draft.project.task)
        except InputError as error:
            label_faults[text] = str(error)
    key_of_text, fingerprint_of = cache(derived_speech_key), cache(fingerprint)
    by_id = {(pair.speech, pair.claim_key): pk for pk, pair in draft.pair_names.items()}
    by_text = {(of.speech, of.fingerprint): pk for pk, of in reversed(draft.pair_names.items())}
    cells = (frame[name].tolist() for name in names)
    for row, speech_id, speech_text, claim_id, claim, name, text in zip(
        report.track(frame.index, f"Checking {table.name}"), *cells, strict=True
    ):
        place = Place(table.name, row)
        is_named = 0 < len(name) <= NAME_CHARACTERS
        if text in label_faults:
            report.fault(place, label_faults[text])
        if not is_named:
            report.fault(place, f"{who} must be a name of 1 to {NAME_CHARACTERS} characters.")
        key = speech_id or (speech_text and key_of_text(speech_text))
        if not (speech := draft.speech_named(key, place, report)):
            continue
        if claim_id or not claim:
            pair = by_id.get((speech.pk, claim_id))
        else:
            pair = by_text.get((speech.pk, fingerprint_of(claim)))
        if pair is None:
            report.unknown_claim(place, speech.key, key=claim_id, text=claim)
        elif text in labels and is_named:
            yield AnswerRow(place, pair, name, labels[text])
