"""Which transcripts and recordings belong together, by their files' names."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from babel.localedata import exists as is_locale

from annotation.errors import InputError

TRANSCRIPT_SUFFIXES = (".vtt", ".srt")
AUDIO_SUFFIXES = {".mp3", ".wav", ".ogg", ".opus", ".m4a", ".flac"}
# These count only for a speech with none of the above, since the audio may have been made of them.
OTHER_AUDIO_SUFFIXES = {
    *(".3gp", ".m4b", ".mp2", ".mp4", ".mpga", ".oga", ".ogx", ".spx", ".wave"),
    *(".aac", ".aif", ".aiff", ".amr", ".caf", ".webm", ".wma"),  # To be refused, not overlooked.
}
_ZOOMS_SUFFIXES = {".transcript", ".cc"}


def is_transcript(path: Path) -> bool:
    return path.suffix.lower() in TRANSCRIPT_SUFFIXES


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES | OTHER_AUDIO_SUFFIXES


def is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def speech_key_of(path: Path) -> str:
    """`talk` for talk.vtt, and also for talk.en.vtt, talk.mp3.vtt and talk.transcript.vtt."""
    stem = Path(path.stem)
    added = stem.suffix.lower()
    language = added.removeprefix(".").partition("-")[0]
    is_added = is_audio(stem) or added in _ZOOMS_SUFFIXES or (language and is_locale(language))
    return unicodedata.normalize("NFC", stem.stem if is_added else stem.name).strip()


def transcript_among(paths: Sequence[Path]) -> Path | None:
    """Whisper saves both formats, and only WebVTT can name voices."""
    found = [path for path in paths if is_transcript(path)]
    as_vtt = {path.with_suffix("") for path in found if path.suffix.lower() == ".vtt"}
    return _only(
        [p for p in found if p.suffix.lower() == ".vtt" or p.with_suffix("") not in as_vtt]
    )


def audio_among(paths: Sequence[Path]) -> Path | None:
    usual = [path for path in paths if path.suffix.lower() in AUDIO_SUFFIXES]
    return _only(usual or [path for path in paths if is_audio(path)])


def _only(paths: Sequence[Path]) -> Path | None:
    if len(paths) > 1:
        one, other = (Path(path.parent.name, path.name) for path in paths[:2])
        raise InputError(f"{one} and {other} are for the same speech. Rename or remove one.")
    return paths[0] if paths else None


def spellings(name: str) -> list[str]:
    """A Mac stores the accents of a file's name apart from their letters, and a table does not."""
    return [name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)]


def path_inside(folder: Path, name: str) -> Path:
    """Where the name leads, which may be to no file, but never out of the folder."""
    paths = [folder / one for one in spellings(name.replace("\\", "/"))]
    try:
        # Before Python 3.13, `Path.resolve` raises RuntimeError at a loop of links.
        path = Path(os.path.realpath(next(filter(os.path.lexists, paths), paths[0])))
    except UnicodeEncodeError:
        raise InputError("has a name that this locale cannot spell. Set LANG=C.UTF-8.") from None
    if not path.is_relative_to(folder.resolve()):
        raise InputError(f"lies outside {folder}. Move it there, or give its folder (--audio).")
    return path


def by_speech(paths: Iterable[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in sorted(paths):
        groups[speech_key_of(path)].append(path)
    return groups


@dataclass
class Folders:
    """Lists each folder once."""

    _listed: dict[Path, dict[str, list[Path]]] = field(default_factory=dict)

    def named(self, key: str, folder: Path) -> list[Path]:
        if folder not in self._listed:
            self._listed[folder] = by_speech(folder.glob("[!.]*"))
        return self._listed[folder].get(key, [])
