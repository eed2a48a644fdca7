"""Puts an export into a user's folder, which may hold earlier ones and may well be published."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from annotation.db.scratch import clear_unlocked_scratch, scratch_in
from annotation.errors import InputError
from annotation.tables import FORMATS
from annotation.wording import some_of
from labeljury.exports.files import AUDIO, CARD, CHECKSUMS, CROISSANT, TASK, describe
from labeljury.exports.tables import ROW_OF

TABLE_FILES = [f"{table}.{file_format}" for table in ROW_OF for file_format in FORMATS]
WITH_ANNOTATORS = ("answers", "annotators", "evidence")
PSEUDONYM = r"a-[0-9a-f]{12}"
CHUNK_ROWS = 20_000


@contextmanager
def staged_in(folder: Path, *, may_hold_names: bool = False) -> Iterator[Path]:
    """A hidden folder whose files move up into `folder` only once all of them are whole."""
    try:
        with scratch_in(folder, "export") as scratch:
            _check_card(folder)
            _clear_unlocked_scratch(folder)
            yield scratch
            written = {path.name for path in scratch.iterdir()}
            replaced = [
                *(name for name in TABLE_FILES if name in written),
                *_stale(folder, written),
            ]
            if not may_hold_names:
                _check_for_names(folder, replaced)
            _move_up(scratch, folder, replaced)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror or error}.") from None


def _check_card(folder: Path) -> None:
    if (folder / CARD).exists() and not (folder / CROISSANT).exists():
        raise InputError(
            f"{folder} has a {CARD} of its own, which the dataset card would replace. "
            "Choose another folder."
        )


def _clear_unlocked_scratch(folder: Path) -> None:
    # The card was the first file to move up, and the checksums the last to be written. A folder
    # with both is a whole export, which someone has kept.
    for either in (CARD, CHECKSUMS):
        clear_unlocked_scratch(folder, [*TABLE_FILES, CROISSANT, AUDIO.rstrip("/"), either])


def _stale(folder: Path, written: Collection[str]) -> list[str]:
    """Tables of the last export that would pass for part of this one, such as its splits.

    One that the user has changed, or that is in another format, stays.
    """
    if not (folder / CHECKSUMS).is_file():
        return []
    listed = (folder / CHECKSUMS).read_text("utf-8", "replace").splitlines()
    return [
        name
        for name in TABLE_FILES
        if name not in written and f"labels{Path(name).suffix}" in written
        if (folder / name).is_file() and f"{describe(folder, name).sha256}  {name}" in listed
    ]


def _check_for_names(folder: Path, replaced: Collection[str]) -> None:
    """The new card says that the folder holds no names, so that has to be true."""
    staying = [
        path
        for name in TABLE_FILES
        if Path(name).stem in WITH_ANNOTATORS
        for path in (folder / name, *folder.glob(f".????????/{name}"))
        if path.is_file() and (path.parent != folder or name not in replaced)
    ]
    if named := [str(path.relative_to(folder)) for path in staying if _gives_names(path)]:
        raise InputError(
            f"{folder} holds annotators' names, in {some_of(named)}, which would be published with "
            "this export. Move those files away, or choose another folder."
        )


def _gives_names(path: Path) -> bool:
    try:
        return any(not column.str.fullmatch(PSEUDONYM).all() for column in _annotators_in(path))
    except (ValueError, KeyError):  # It is no table of annotators.
        return False


def _annotators_in(path: Path) -> Iterator["pd.Series[str]"]:
    if path.suffix == ".parquet":
        yield pd.read_parquet(path, columns=["annotator"])["annotator"].astype(str)
        return
    with (
        pd.read_csv(path, usecols=["annotator"], na_filter=False, chunksize=CHUNK_ROWS)
        if path.suffix == ".csv"
        else pd.read_json(path, lines=True, chunksize=CHUNK_ROWS)
    ) as chunks:
        for chunk in chunks:
            yield chunk["annotator"].astype(str)


def _move_up(scratch: Path, folder: Path, replaced: Collection[str]) -> None:
    """Wherever this is cut short, no table lies beside the card of another export.

    That matters because the card is what warns of names.
    """
    recordings = sorted(scratch.glob(f"{AUDIO}*"))
    if recordings:
        (folder / AUDIO).mkdir(exist_ok=True)
    for path in recordings:
        path.replace(folder / AUDIO / path.name)
    for name in replaced:
        (folder / name).unlink(missing_ok=True)
    for name in (CROISSANT, CARD, CHECKSUMS, TASK, *TABLE_FILES):
        if (scratch / name).exists():
            (scratch / name).replace(folder / name)
