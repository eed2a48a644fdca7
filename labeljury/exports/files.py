"""The files of an export, and their checksums."""

import hashlib
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from io import BufferedIOBase, BufferedRandom
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

CARD, CROISSANT, CHECKSUMS, AUDIO = "README.md", "croissant.json", "SHA256SUMS", "audio/"
# Not `task.toml`, which the user may well have in the folder already.
TASK = "labeljury-task.toml"


@dataclass(frozen=True)
class File:
    name: str  # Its path within the export, with forward slashes.
    size: int
    sha256: str
    rows: int | None = None


def describe(folder: Path, name: str) -> File:
    with (folder / name).open("rb") as file:
        return _described(file, name)


def _described(stream: BufferedIOBase, name: str, rows: int | None = None) -> File:
    stream.seek(0)
    digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return File(name, stream.tell(), digest, rows)


def write_text(folder: Path, name: str, text: str) -> File:
    (folder / name).write_bytes(text.encode())
    return describe(folder, name)


def write_checksums(folder: Path, files: Iterable[File]) -> File:
    """In the form that `sha256sum --check` reads."""
    return write_text(folder, CHECKSUMS, "".join(f"{file.sha256}  {file.name}\n" for file in files))


class Drafts:
    """Files that have no name until `put_in_place`, so that a killed process leaves none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._streams: dict[str, BufferedRandom] = {}

    def open(self, name: str) -> BinaryIO:
        self._streams[name] = TemporaryFile(dir=self._folder)  # noqa: SIM115
        return self._streams[name]

    def describe(self, name: str, rows: int) -> File:
        return _described(self._streams[name], name, rows)

    def put_in_place(self) -> None:
        for name, stream in self._streams.items():
            stream.seek(0)
            with stream, (self._folder / name).open("wb") as file:
                shutil.copyfileobj(stream, file)

    def close(self) -> None:
        for stream in self._streams.values():
            stream.close()
