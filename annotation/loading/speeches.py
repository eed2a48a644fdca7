"""Plans speeches and their audio. Of what annotators have seen, only texts can change."""

from collections.abc import Mapping, Sequence
from copy import copy

from annotation.loading.draft import Draft
from annotation.loading.kept import keep, kept_as
from annotation.loading.recordings import Recording
from annotation.loading.report import EMPTIED, OTHER_WORDS, NewText, Place, Report
from annotation.loading.rows import SpeechRow
from annotation.loading.timings import cues_after, warn_of_unmatched_files
from annotation.loading.usage import Use
from annotation.models import Speech, TextCorrection
from annotation.tables.structures import as_prose
from annotation.transcripts.cues import cues_from


def plan_speeches(
    draft: Draft, rows: Sequence[SpeechRow], recordings: Mapping[str, Recording], report: Report
) -> None:
    """An empty topic, stance or text leaves a stored one alone."""
    new, changed, moved = [], {speech.pk: speech for speech in draft.renamed}, set()
    for row in rows:
        speech = draft.speeches.get(row.key)
        if speech is None:
            speech = draft.speeches[row.key] = Speech(
                project=draft.project,
                key=row.key,
                topic=row.topic,
                stance=row.stance,
                text=row.text,
                context=row.context or "",
                kept=row.kept or None,
                cues=list(row.cues) or None,
            )
            new.append(speech)
            draft.new_to_their_side.add(speech.key)
            continue
        # Filling in a stance changes nothing that anyone saw, and no test was built on it.
        changes_side = bool(row.stance and speech.stance) and row.stance != speech.stance
        moves = changes_side or row.topic not in ("", speech.topic)
        side = (speech.topic, speech.stance)
        hidden = _hide_context(draft, speech, row, report) | _hide_topic(draft, speech, row, report)
        if hidden | _update_context(draft, speech, row, report) | keep(speech, row.kept):
            changed[speech.pk] = speech
        if _update(draft, speech, row, report, moves=moves):
            changed[speech.pk] = speech
            if side != (speech.topic, speech.stance):
                draft.new_to_their_side.add(speech.key)
            if moves:
                moved.add(speech.pk)
    report.added["speeches"] += len(new)
    report.changed["speeches"] += len(changed)
    if withdrawn := [row.key for row in rows if draft.speeches[row.key].withdrawn_at]:
        report.stay_withdrawn(withdrawn, "speech stays", "speeches stay")
    _remove_topic_pairs(draft, moved)
    warn_of_unmatched_files(rows, draft.speeches, recordings, report)
    with_new_audio = _attach_audio(draft, recordings, report)
    draft.rows.update([speech for speech in (*changed.values(), *with_new_audio) if speech.pk])
    draft.rows.create(new)


def _update(draft: Draft, speech: Speech, row: SpeechRow, report: Report, *, moves: bool) -> bool:
    """Say whether it has changed."""
    given = (row.topic or speech.topic, row.stance or speech.stance, row.text or speech.text)
    cues = cues_after(speech, row, report)
    if given == (speech.topic, speech.stance, speech.text) and cues == cues_from(speech.cues):
        return False
    is_reworded = row.text not in ("", speech.text)
    is_in_batch = (moves or is_reworded) and draft.usage.has(Use.SPEECH_IN_BATCH, speech=speech.pk)
    if moves and is_in_batch:
        _refuse(report, row.place, speech, "topic or stance", "it is already in a batch")
        return False
    if is_reworded and is_in_batch:
        obstacle = _obstacle(draft, speech)
        text = NewText(
            row.place, speech.key, "", speech.pk, speech.text, row.text, obstacle, cues=cues
        )
        report.new_texts.append(text)
    elif is_reworded:
        _forget_sentences(draft, speech, row.place, report)
    speech.topic, speech.stance, speech.text = given
    speech.cues = cues or None
    return True


def _update_context(draft: Draft, speech: Speech, row: SpeechRow, report: Report) -> bool:
    """Say whether it has changed. A file without that column leaves it alone."""
    if row.context is None or row.context == speech.context:
        return False
    if not row.context or draft.usage.has(Use.SPEECH_IN_BATCH, speech=speech.pk):
        obstacle = _obstacle(draft, speech) if row.context else EMPTIED
        texts, part = (speech.context, row.context), TextCorrection.Part.CONTEXT
        report.new_texts.append(
            NewText(row.place, speech.key, "", speech.pk, *texts, obstacle, part)
        )
    speech.context = row.context
    return True


def _hide_context(draft: Draft, speech: Speech, row: SpeechRow, report: Report) -> bool:
    """Say whether it loses a context whose column is now kept."""
    kept = kept_as("context", row.kept) if speech.context and row.context is None else None
    if kept is None:
        return False
    is_same = as_prose(kept) == speech.context
    if not is_same or draft.usage.has(Use.SPEECH_IN_BATCH, speech=speech.pk):
        obstacle = _obstacle(draft, speech) if is_same else OTHER_WORDS
        texts, part = (speech.context, ""), TextCorrection.Part.CONTEXT
        report.new_texts.append(
            NewText(row.place, speech.key, "", speech.pk, *texts, obstacle, part)
        )
    speech.context = ""
    return True


def _hide_topic(draft: Draft, speech: Speech, row: SpeechRow, report: Report) -> bool:
    """Say whether it loses a topic whose column is now kept."""
    if row.topic or not speech.topic or not kept_as("topic", row.kept):
        return False
    if speech.topic in draft.topics_with_claims:
        why = "that topic has claims, which the speech would lose"
    elif draft.usage.has(Use.SPEECH_SEEN, speech=speech.pk):
        why = "annotators have already seen it"
    else:
        speech.topic = ""
        return True
    report.fault(
        row.place,
        f'keeping this column would hide the topic of speech "{speech}", but {why}. Do not keep '
        "the column, or withdraw the speech and load it under a new id.",
    )
    return False


def _obstacle(draft: Draft, speech: Speech) -> str:
    if draft.usage.has(Use.SPEECH_SEEN, speech=speech.pk):
        return "annotators have already worked on it"
    if draft.usage.has(Use.SPEECH_IN_SENTENCE_BATCH, speech=speech.pk):
        return "its sentences are already in a batch"
    return ""


def _forget_sentences(draft: Draft, speech: Speech, place: Place, report: Report) -> None:
    located = [known for known in draft.known_answers[speech.pk].values() if known.sentence]
    for known in located:
        known.sentence_start = known.sentence_end = None
    draft.changed_tests += located
    if located:
        report.warnings.append(
            f'{place}: the text of speech "{speech}" changes, so its tests lose their '
            "sentences unless a tests file gives them again."
        )


def _remove_topic_pairs(draft: Draft, speeches: set[int]) -> None:
    of_topics = (pair for pair in draft.pairs if pair.from_topic and not pair.withdrawn_at)
    listed = {claim.fingerprint for claim in draft.topic_claims if not claim.topic}
    removed = {p.pk for p in of_topics if p.speech_id in speeches and p.fingerprint not in listed}
    draft.removed_pairs += sorted(removed)
    draft.pairs = [pair for pair in draft.pairs if pair.pk not in removed]
    for pk in removed:
        draft.pair_names.pop(pk, None)


def _attach_audio(
    draft: Draft, recordings: Mapping[str, Recording], report: Report
) -> list[Speech]:
    """Return the speeches that get another recording."""
    attached, new = {}, []
    for key, recording in recordings.items():
        speech, digest = draft.speeches[key], recording.audio.digest
        if speech.audio_id and digest in draft.audio and speech.audio_id == draft.audio[digest].pk:
            continue
        is_heard = speech.audio_id and speech.audio_id not in draft.damaged_audio
        if is_heard and draft.usage.has(Use.SPEECH_SEEN, speech=speech.pk):
            _refuse(
                report, recording.place, speech, "audio", "annotators have already worked on it"
            )
            continue
        if digest not in draft.audio:
            draft.audio[digest] = copy(recording.audio)
            new.append(draft.audio[digest])
        (report.changed if speech.audio_id else report.added)["recordings"] += 1
        attached[key] = draft.audio[digest]
    report.to_convert = len({audio.digest for audio in attached.values() if audio.is_pending})
    draft.rows.create(new)
    for key, audio in attached.items():
        draft.speeches[key].audio = audio
    return [draft.speeches[key] for key in attached]


def _refuse(report: Report, place: Place, speech: Speech, what: str, why: str) -> None:
    report.fault(
        place,
        f'this would change the {what} of speech "{speech}", but {why}. '
        "Only its text can be corrected. Restore the original, or withdraw the speech and load "
        "the new version under a new id.",
    )
