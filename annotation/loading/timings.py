"""Plans the cues of speeches, which must always fit the text that is stored."""

from collections.abc import Mapping, Sequence

from annotation.loading.recordings import Recording
from annotation.loading.report import Report
from annotation.loading.rows import SpeechRow
from annotation.models import Speech
from annotation.transcripts.cues import Cue, cues_from
from annotation.transcripts.retiming import retimed
from annotation.wording import plural, some_of

# Whisper, for one, lets its last cue run on.
LONGEST_OVERRUN_SECONDS = 30


def cues_after(speech: Speech, row: SpeechRow, report: Report) -> list[Cue]:
    """Those of the row's transcript, or else the stored ones, fitted to the row's text."""
    stored = cues_from(speech.cues)
    if row.cues or not stored or row.text in ("", speech.text):
        return list(row.cues) or stored
    cues = retimed(speech.text, stored, row.text)
    if not cues:
        report.warnings.append(
            f'{row.place}: the text of speech "{speech}" changes so much that it loses its '
            "timings. Load a transcript of the new text to give it some."
        )
    return cues


def warn_of_unmatched_files(
    rows: Sequence[SpeechRow],
    speeches: Mapping[str, Speech],
    recordings: Mapping[str, Recording],
    report: Report,
) -> None:
    timed = {row.key for row in rows if row.cues}
    if silent := [k for k in sorted(timed) if k not in recordings and not speeches[k].audio_id]:
        report.warnings.append(
            f"{plural(len(silent), 'transcript has', 'transcripts have')} no recording "
            f"({some_of(silent)}). To have the text follow one, load audio of the same name."
        )
    if alone := [row.key for row in rows if not speeches[row.key].text and row.place.row]:
        report.warnings.append(
            f"{plural(len(alone), 'speech has', 'speeches have')} no text ({some_of(alone)}), so "
            "annotators will only listen. If a column holds it, name that (--column text=YOURS)."
        )
    for key, recording in recordings.items():
        last = max((cue.end_seconds for cue in cues_from(speeches[key].cues)), default=0)
        seconds = recording.audio.seconds
        if seconds and last > seconds + LONGEST_OVERRUN_SECONDS:
            report.warnings.append(
                f'{recording.place}: the transcript of speech "{key}" goes on for '
                f"{last - seconds:,.0f} seconds after its recording ends. Check that they match."
            )
