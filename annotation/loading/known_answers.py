"""Plans the tests file. Loading another answer for the same claim corrects the test."""

from collections.abc import Mapping, Sequence

from annotation.loading.draft import Draft
from annotation.loading.report import Report
from annotation.loading.rows import KnownAnswerRow, derived_key
from annotation.models import KnownAnswer, Speech
from annotation.planning.known_answers import reason_for
from annotation.sentences.splitting import split_sentences
from annotation.sentences.words import words_of


def plan_known_answers(draft: Draft, rows: Sequence[KnownAnswerRow], report: Report) -> None:
    speeches, language = draft.speeches, draft.project.task.language
    first: dict[tuple[int, str], KnownAnswerRow] = {}
    new = []
    for row in rows:
        claim = row.claim
        if claim.speech not in speeches:
            report.unknown_speech(claim.place, claim.speech)
            continue
        speech = speeches[claim.speech]
        if (earlier := first.setdefault((speech.pk, claim.fingerprint), row)) is not row:
            if earlier.answer != row.answer:
                report.fault(
                    claim.place,
                    f'row {earlier.claim.place.row} answers this claim "{earlier.answer}". '
                    "Keep only the right one.",
                )
        elif known := draft.known_answers[speech.pk].get(claim.fingerprint):
            if known.is_annulled:
                draft.speeches_with_tests_back.add(speech.pk)
            if _correct(known, row, _sentence(row, speech, language, report), report):
                draft.changed_tests.append(known)
        else:
            new.append(
                KnownAnswer(
                    speech=speech,
                    claim_key=derived_key(claim.fingerprint),
                    claim=claim.text,
                    fingerprint=claim.fingerprint,
                    answer=row.answer,
                    reason=row.reason,
                    **_sentence(row, speech, language, report),
                )
            )
    draft.rows.update(draft.changed_tests)
    draft.rows.create(new)
    report.added["tests"] += len(new)


def _sentence(row: KnownAnswerRow, speech: Speech, language: str, report: Report) -> dict[str, int]:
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


def _correct(
    known: KnownAnswer, row: KnownAnswerRow, sentence: Mapping[str, int], report: Report
) -> bool:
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
    report.changed["tests"] += 1
    return True
