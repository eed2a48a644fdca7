"""Speeches given with no table: transcripts and recordings, or a folder or zip of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotation import limits
from annotation.errors import FileError, InputError
from annotation.loading import media_names
from annotation.loading.media_names import Folders, audio_among, speech_key_of, transcript_among
from annotation.loading.recordings import Recording, recording_in
from annotation.loading.report import Place, Report
from annotation.loading.rows import SpeechRow
from annotation.loading.transcripts import transcript_in
from annotation.loading.zips import is_zip, unpacked
from annotation.transcripts.reading import Transcript
from annotation.wording import plural, some_of

PREVIEWED = ("speech_id", "audio", "text")


@dataclass(frozen=True)
class SpeechFiles:
    key: str
    transcript: Path | None
    audio: Path | None
    folders: dict[Path, Path]  # A file -> the folder that was given, which it must not lead out of.

    @property
    def place(self) -> Place:
        return Place((self.transcript or self.audio or Path()).name, None)

    def read(self, encoding: str | None, report: Report) -> Transcript | None:
        """Nothing after a fault."""
        if self.transcript is None:
            return Transcript("", [])
        folder, name = self._located(self.transcript)
        return transcript_in([folder], name, self.place, encoding, report)

    def listen(self, report: Report) -> Recording | None:
        if self.audio is None:
            return None
        return recording_in(*self._located(self.audio), Place(self.audio.name, None), report)

    def _located(self, path: Path) -> tuple[Path, str]:
        return self.folders[path], str(path.relative_to(self.folders[path]))


def is_speech_file(path: Path) -> bool:
    """By its name alone."""
    return media_names.is_transcript(path) or media_names.is_audio(path) or is_zip(path)


def find_speech_files(paths: Sequence[Path], report: Report) -> list[SpeechFiles]:
    """A file that is given by itself brings those of the same name beside it."""
    folders: dict[Path, Path] = {}
    listed = Folders()
    for path in paths:
        if path.is_dir():
            folders |= dict.fromkeys(_files_under(path), path)
        elif path.is_file():
            beside = listed.named(speech_key_of(path), path.parent)
            is_transcript = media_names.is_transcript(path)
            others = (one for one in beside if media_names.is_transcript(one) != is_transcript)
            folders |= dict.fromkeys([path, *others], path.parent)
        else:
            place, folder = Place(path.name, None), path.absolute().parent
            report.fault(place, f"there is no such file in {folder}. Check the path.")
    found, left_out = [], []
    for key, files in media_names.by_speech(folders).items():
        try:
            speech = SpeechFiles(key, transcript_among(files), audio_among(files), folders)
        except InputError as error:
            report.fault(Place(files[0].name, None), str(error))
            report.faulty_speeches.add(key)
            continue
        if speech.transcript or speech.audio:
            found.append(speech)
        else:
            left_out += [file.name for file in files]
    if not found and not report.faults:
        report.fault(
            Place(paths[0].name or str(paths[0]), None),
            "holds no transcript (.vtt or .srt) and no recording. Give a table by itself.",
        )
    elif left_out:
        report.warnings.append(
            f"{plural(len(left_out), 'file is', 'files are')} left out, as neither a transcript "
            f"nor a recording ({some_of(left_out)})."
        )
    return found


def _files_under(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        if not path.is_dir() and not media_names.is_hidden(path.relative_to(folder)):
            yield path


def first_speeches(
    paths: Sequence[Path], count: int, encoding: str | None
) -> tuple[int, list[list[str]], list[str]]:
    """How many there are, the `PREVIEWED` cells of the first few, and warnings about those."""
    report, rows = Report(), []
    with unpacked(paths) as folders:
        speeches = find_speech_files(folders, report)
        for files in speeches[:count]:
            text, _ = files.read(encoding, report) or ("", [])
            rows.append([files.key, files.audio.name if files.audio else "", text])
    if report.faults:
        raise FileError(report.faults)
    return len(speeches), rows, report.warnings


def read_speech_files(
    paths: Sequence[Path], *, audio_folder: Path | None, encoding: str | None, report: Report
) -> tuple[list[SpeechRow], dict[str, Recording]]:
    """With the recordings that were among the files. A row names one that is in `audio_folder`."""
    speeches = find_speech_files(paths, report)
    if not speeches:
        report.unreadable.add("speeches")
    rows, recordings, listed = [], {}, Folders()
    for files in report.track(speeches, "Reading transcripts and recordings"):
        transcript = files.read(encoding, report)
        if not 0 < len(files.key) <= limits.KEY_CHARACTERS or not files.key.isprintable():
            report.fault(files.place, "has a name that cannot be a speech's id. Rename it.")
            transcript = None
        if transcript is None:
            report.faulty_speeches.add(files.key)
            continue
        apart = listed.named(files.key, audio_folder) if audio_folder else []
        try:
            audio = audio_among(apart)
        except InputError as error:
            report.fault(files.place, str(error))
            continue
        name = audio.name if audio else ""
        text, cues = transcript
        rows.append(
            SpeechRow(
                files.place,
                files.key,
                topic="",
                text=text,
                stance="",
                audio=name,
                claims=[],
                cues=cues,
            )
        )
        if not audio and (recording := files.listen(report)):
            recordings[files.key] = recording
    return rows, recordings
