"""Plans the tests file. Loading another answer for the same claim corrects the test."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from annotation.errors import InputError
from annotation.loading.draft import Draft
from annotation.loading.ids import derived_claim_key
from annotation.loading.notes import give_tests_their_notes
from annotation.loading.report import Report
from annotation.loading.rows import ClaimRow, KnownAnswerRow
from annotation.models import KnownAnswer, Pair, Speech
from annotation.planning.known_answers import reason_for
from annotation.sentences.splitting import split_sentences
from annotation.sentences.words import words_of


@dataclass(frozen=True)
class _Test:
    """A row, once it is matched with the project's speeches, claims and labels."""

    speech: Speech
    claim: ClaimRow
    answer: str
    reason: str
    sentence: str


def plan_known_answers(draft: Draft, rows: Sequence[KnownAnswerRow], report: Report) -> None:
    language = draft.project.task.language
    first: dict[tuple[int, str], _Test] = {}
    new = []
    for row in _matched(draft, rows, report) if rows else ():
        speech, claim = row.speech, row.claim
        if (earlier := first.setdefault((speech.pk, claim.fingerprint), row)) is not row:
            if earlier.answer != row.answer:
                report.fault(
                    claim.place,
                    f'row {earlier.claim.place.row} answers this claim "{earlier.answer}". '
                    "Keep only the right one.",
                )
        elif known := draft.known_answers[speech.pk].get(claim.fingerprint):
            has_new_note = _correct_note(known, row, report)
            if known.is_annulled or has_new_note:
                draft.speeches_with_tests_back.add(speech.pk)
            is_corrected = _correct(known, row, _sentence(row, speech, language, report), report)
            if has_new_note or is_corrected:
                report.changed["tests"] += 1
                draft.changed_tests.append(known)
        else:
            known = draft.known_answers[speech.pk][claim.fingerprint] = KnownAnswer(
                speech=speech,
                claim_key=claim.key,
                claim=claim.text,
                note=claim.note or "",
                fingerprint=claim.fingerprint,
                answer=row.answer,
                reason=row.reason,
                **_sentence(row, speech, language, report),
            )
            new.append(known)
    give_tests_their_notes(draft, report)
    draft.rows.update(draft.changed_tests)
    draft.rows.create(new)
    report.added["tests"] += len(new)


def _matched(draft: Draft, rows: Sequence[KnownAnswerRow], report: Report) -> Iterator[_Test]:
    task = draft.project.task
    by_id = {(pair.speech_id, pair.claim_key): pair for pair in draft.pairs}
    by_text = {(pair.speech_id, pair.fingerprint): pair for pair in reversed(draft.pairs)}
    for row in rows:
        claim = row.claim
        speech = draft.speech_named(claim.speech, claim.place, report)
        try:
            answer = row.answer.key_under(task)
        except InputError as error:
            report.fault(claim.place, str(error))
            continue
        if row.sentence and not task.takes_evidence(answer):
            report.fault(
                claim.place, f"no sentence can show the answer {answer}. Leave that cell empty."
            )
        elif speech and claim.text:
            claim = replace(claim, key=derived_claim_key(claim.fingerprint))
            if pair := by_text.get((speech.pk, claim.fingerprint)):
                claim = _as_pair(claim, pair, report)
            yield _Test(speech, claim, answer, row.reason, row.sentence)
        elif speech and (pair := by_id.get((speech.pk, claim.key))):
            claim = replace(claim, text=pair.claim, fingerprint=pair.fingerprint)
            yield _Test(speech, _as_pair(claim, pair, report), answer, row.reason, row.sentence)
        elif speech:
            report.unknown_claim(claim.place, speech.key, key=claim.key)


def _as_pair(claim: ClaimRow, pair: Pair, report: Report) -> ClaimRow:
    if claim.note and claim.note != pair.note:
        report.fault(
            claim.place,
            "this test is one of the speech's claims, so it has that claim's note. "
            "Give the note in the claims file, and leave this cell empty.",
        )
    return replace(claim, note=None)


def _correct_note(known: KnownAnswer, row: _Test, report: Report) -> bool:
    """Say whether it has changed."""
    note = row.claim.note
    if note is None or note == known.note:
        return False
    if known.note:
        report.warnings.append(
            f"{row.claim.place}: the test's note {'changes' if note else 'is removed'}. "
            "The answers that it has had stay as they were marked."
        )
    known.note = note
    return True


def _sentence(row: _Test, speech: Speech, language: str, report: Report) -> dict[str, int]:
    """The fields that place the row's sentence, which any of its words in a row may stand for."""
    if not row.sentence:
        return {}
    quoted = f" {' '.join(words_of(row.sentence))} "
    holders = [
        (start, end, words)
        for start, end in split_sentences(speech.text, language)
        if quoted in (words := f" {' '.join(words_of(speech.text[start:end]))} ")
    ]
    whole = [holder for holder in holders if holder[2] == quoted]
    if whole or len(holders) == 1:
        start, end, _ = (whole or holders)[0]
        return {"sentence_start": start, "sentence_end": end}
    report.fault(
        row.claim.place,
        f'{len(holders)} sentences of speech "{speech}" have these words. Quote more of the one.'
        if holders
        else f'no one sentence of speech "{speech}" has these words. Copy them from its text.',
    )
    return {}


def _correct(known: KnownAnswer, row: _Test, sentence: Mapping[str, int], report: Report) -> bool:
    """Say whether it has changed."""
    reason = reason_for(
        row.answer, row.reason or None, old_answer=known.answer, old_reason=known.reason
    )
    if row.reason and not reason:
        # If it were only dropped, loading the same file again would bring it back.
        report.fault(
            row.claim.place,
            f"the answer changes from {known.answer} to {row.answer}, but the reason is still "
            "that of the old answer. Rewrite the reason, or leave it empty.",
        )
        return False
    given = (row.answer, reason, KnownAnswer.Origin.FILE)
    has_moved = any(getattr(known, name) != offset for name, offset in sentence.items())
    was_annulled = known.is_annulled
    known.restate()
    is_same = given == (known.answer, known.reason, known.origin) and not has_moved
    if is_same and known.is_annulled == was_annulled:
        return False
    if row.answer != known.answer:
        report.warnings.append(
            f"{row.claim.place}: the answer changes from {known.answer} to {row.answer}. "
            "Everyone who met this test will be scored again."
        )
        known.retired_at = None
    known.answer, known.reason, known.origin = given
    for name, offset in sentence.items():
        setattr(known, name, offset)
    return True
