"""Finds each speech's audio, checks it by content, and copies it into the data folder."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from annotation.db.disk import sync_file, sync_folder
from annotation.db.leftovers import reclaim
from annotation.errors import InputError
from annotation.limits import AUDIO_MB, MEGABYTE
from annotation.loading.media_names import (
    AUDIO_SUFFIXES,
    OTHER_AUDIO_SUFFIXES,
    path_inside,
    spellings,
)
from annotation.loading.report import Place, Report
from annotation.loading.rows import SpeechRow
from annotation.models import Audio, Leftover
from annotation.wording import plural, some_of


@dataclass(frozen=True)
class Recording:
    place: Place
    path: Path
    audio: Audio


def find_recordings(
    *, folder: Path, rows: Sequence[SpeechRow], by_name: Collection[str] | None, report: Report
) -> dict[str, Recording]:
    """Speech id -> the file its row names or, for ids in `by_name`, the file named after it."""
    if not folder.is_dir():
        report.fault(Place(str(folder), None), "is not a folder. Give --audio the audio's folder.")
        return {}
    named = {row.key: (row.place, row.audio) for row in rows if row.audio}
    if by_name is not None:
        named |= _named_after_speeches(folder, set(by_name) - set(named), named, report)
    recordings = {}
    for key, (place, name) in report.track(named.items(), "Checking audio") if named else ():
        if recording := recording_in(folder, name, place, report):
            recordings[key] = recording
    return recordings


def recording_in(folder: Path, name: str, place: Place, report: Report) -> Recording | None:
    """Nothing after a fault."""
    try:
        return _inspect(folder, name, place)
    except InputError as error:
        report.fault(place, f'the audio "{name}" {error}')
        return None


def _named_after_speeches(
    folder: Path, keys: set[str], named: dict[str, tuple[Place, str]], report: Report
) -> dict[str, tuple[Place, str]]:
    taken = {name for _, name in named.values()}
    files, other_files = defaultdict(list), defaultdict(list)
    for path in sorted(folder.iterdir()):
        if taken.intersection(spellings(path.name)) or path.name[0] == ".":
            continue
        stem = next((one for one in spellings(path.stem) if one in keys), path.stem)
        if path.suffix.lower() in AUDIO_SUFFIXES:
            files[stem].append(path.name)
        elif path.suffix.lower() in OTHER_AUDIO_SUFFIXES and stem in keys:
            other_files[stem].append(path.name)
    files = other_files | files
    if strays := [name for stem, names in files.items() if stem not in keys for name in names]:
        report.warnings.append(
            f"{plural(len(strays), 'audio file belongs', 'audio files belong')} to no speech "
            f"({some_of(strays)}). Name each after its speech's id, or in the audio column."
        )
    found = {}
    for key in keys.intersection(files):
        first, *others = files[key]
        if others:
            report.fault(Place(first, None), f"{others[0]} is for the same speech. Keep only one.")
        found[key] = (Place(first, None), first)
    return found


def _inspect(folder: Path, name: str, place: Place) -> Recording:
    try:
        path = path_inside(folder, name)
        if not path.is_file():
            raise InputError(
                f"is not in {folder}. Correct the name, or add the audio to the load (--audio DIR)."
            )
        size = path.stat().st_size
        if not size:
            raise InputError("is empty. Copy or download it again.")
        if size > AUDIO_MB.value * MEGABYTE:
            raise InputError(f"is larger than {AUDIO_MB}. Compress it, for example to mp3.")
        return Recording(place, path, _audio_in(path))
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check its name and access.") from None


def _audio_in(path: Path) -> Audio:
    from annotation.loading.audio_files import inspect_audio

    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    # So that repeating a load does not decode it all again.
    whole = Audio.objects.filter(state__in=[Audio.State.CONVERTING, Audio.State.READY])
    if stored := whole.filter(digest=digest).first():
        return stored
    info = inspect_audio(path)
    return Audio(
        digest=digest,
        content_type=info.content_type,
        extension=info.extension,
        seconds=info.seconds,
        state=Audio.State.READY if info.plays_everywhere else Audio.State.CONVERTING,
    )


@contextmanager
def staged(recordings: Collection[Recording], report: Report) -> Iterator[dict[Path, Path]]:
    """Copy new audio next to its final place, so that the load's transaction need only rename it.

    Yields copy -> final path. Copies that are not renamed by the end are deleted.
    """
    missing = {r.audio.path: r.path for r in recordings if not r.audio.path.exists()}
    copies = {}
    with ExitStack() as cleanup:
        if missing:
            settings.AUDIO_DIR.mkdir(parents=True, exist_ok=True)
            folder = cleanup.enter_context(TemporaryDirectory(dir=settings.AUDIO_DIR, prefix="."))
            for final, source in report.track(missing.items(), "Copying audio"):
                copy = shutil.copyfile(source, Path(folder) / final.name)
                sync_file(copy)
                copies[copy] = final
        yield copies


def put_in_place(recordings: Collection[Recording], copies: Mapping[Path, Path]) -> None:
    """Call in the load's transaction, with what `staged` has yielded."""
    stored = [one.audio for one in recordings]
    playable = [audio.copy_path for audio in stored if audio.copy_digest]
    reclaim(Leftover.Store.AUDIO, [*(audio.path for audio in stored), *playable])
    _rename(copies)
    # A file that needed no copy may since have gone with a deleted project.
    with staged(recordings, Report()) as late_copies:
        _rename(late_copies)


def _rename(copies: Mapping[Path, Path]) -> None:
    for copy, final in copies.items():
        if copy.exists():  # An earlier attempt of the same load may have renamed it.
            copy.replace(final)
    for folder in {final.parent for final in copies.values()}:
        sync_folder(folder)
