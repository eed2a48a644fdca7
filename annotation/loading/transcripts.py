"""Reads the transcript that a row of the speeches file names, and finds its recording."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotation import limits
from annotation.errors import FileError, InputError
from annotation.loading.media_names import (
    Folders,
    audio_among,
    is_transcript,
    path_inside,
    speech_key_of,
    transcript_among,
)
from annotation.loading.report import Place, Report
from annotation.transcripts.cues import Cue
from annotation.transcripts.reading import Transcript, read_transcript
from annotation.transcripts.retiming import retimed
from annotation.wording import plural, some_of

_FILE_NAME = re.compile(r"\S{1,250}\.(?:vtt|srt)", re.IGNORECASE)


def transcript_in(
    folders: Sequence[Path], name: str, place: Place, encoding: str | None, report: Report
) -> Transcript | None:
    """From the first folder that has it. Nothing after a fault."""
    try:
        paths = (path_inside(folder, name) for folder in folders)
        path = next((path for path in paths if path.is_file()), None)
        if path is None:
            raise InputError(f"is not in {folders[-1]}. Correct the name, or add the file.")
        transcript, warnings = read_transcript(path, encoding=encoding)
        if len(transcript.text) > limits.SPEECH_CHARACTERS.value:
            raise InputError(
                f"has {len(transcript.text):,} characters, more than {limits.SPEECH_CHARACTERS}."
            )
    except FileError as error:
        report.faults += error.faults
    except InputError as error:
        report.fault(place, f'the transcript "{name}" {error}')
    except OSError as error:
        report.fault(place, f'the transcript "{name}" cannot be read ({error.strerror}).')
    else:
        report.warnings += warnings
        return transcript
    return None


def warn_of_unread(folder: Path, untimed_speeches: Collection[str], report: Report) -> None:
    """A transcript among the audio never takes the place of a text unless it is asked to."""
    transcripts = filter(is_transcript, sorted(folder.glob("[!.]*")))
    if unread := [path.name for path in transcripts if speech_key_of(path) in untimed_speeches]:
        report.warnings.append(
            f"{plural(len(unread), 'transcript', 'transcripts')} among the audio went unread "
            f"({some_of(unread)}). Load them as the speeches, or name them in a transcript column."
        )


@dataclass
class RowFiles:
    """Fills in what a row leaves to its files: its text, its recording and its id."""

    table_folder: Path
    audio_folder: Path
    encoding: str | None
    report: Report
    _listed: Folders = field(default_factory=Folders)
    _read: dict[str, Transcript | None] = field(default_factory=dict)

    def complete(
        self, values: Mapping[str, str], place: Place
    ) -> tuple[Mapping[str, str], list[Cue]] | None:
        """The row's cells and its cues, or nothing after a fault."""
        try:
            if completed := self._complete(values, place):
                return completed
        except InputError as error:
            self.report.fault(place, str(error))
        name = _as_path(values.get("transcript") or values.get("audio", ""))
        self.report.faulty_speeches.add(values.get("speech_id") or speech_key_of(name))
        return None

    def _complete(
        self, values: Mapping[str, str], place: Place
    ) -> tuple[Mapping[str, str], list[Cue]] | None:
        key, text, name, audio = (
            values.get(column, "") for column in ("speech_id", "text", "transcript", "audio")
        )
        if not name and _FILE_NAME.fullmatch(text):
            name, text = text, ""
        if not is_transcript(Path(name)):
            if text:
                return values, []
            if name:
                raise InputError(
                    "transcript must name a .vtt or .srt file. If that column holds the text "
                    "itself, say so (--column text=transcript)."
                )
            name = self._name_of(transcript_among(self._beside(audio, key)))
        audio = audio or self._name_of(audio_among(self._beside(name, key)))
        if not key and not text and (name or audio):
            key = speech_key_of(_as_path(name or audio))
        cues: list[Cue] = []
        if name:
            if (transcript := self._transcript(name, place)) is None:
                return None
            cues = retimed(*transcript, text) if text else transcript.cues
            if not cues:
                raise InputError(f'the text is not that of "{name}". Leave one of the two empty.')
            text = text or transcript.text
        return {**values, "speech_id": key, "text": text, "audio": audio}, cues

    def _transcript(self, name: str, place: Place) -> Transcript | None:
        # A table with a row for each claim names a file many times.
        if name not in self._read:
            folders = [self.table_folder, self.audio_folder]
            self._read[name] = transcript_in(folders, name, place, self.encoding, self.report)
        return self._read[name]

    def _beside(self, name: str, key: str) -> list[Path]:
        """The files in the audio's folder that are named like this one, or else after the id."""
        path, root = _as_path(name), self.audio_folder
        places = [(key, root)]
        if name and not path.is_absolute() and ".." not in path.parts:
            places[:0] = [(speech_key_of(path), folder) for folder in (root / path.parent, root)]
        others = (
            [one for one in self._listed.named(*place) if one.name != path.name] for place in places
        )
        return next(filter(None, others), [])

    def _name_of(self, path: Path | None) -> str:
        return str(path.relative_to(self.audio_folder)) if path else ""


def _as_path(name: str) -> Path:
    return Path(name.replace("\\", "/"))
