"""Unpacks a zip of transcripts and recordings, for as long as a load needs them."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings

from annotation.db.scratch import scratch_in
from annotation.errors import Fault, FileError, InputError
from annotation.limits import MEGABYTE, UPLOAD_MB

_NAMED_IN_UTF8 = 0x800


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


@contextmanager
def unpacked(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """The same paths, with a folder of the same name in the place of each zip."""
    with ExitStack() as cleanup:

        def folder_of(path: Path) -> Path:
            scratch = cleanup.enter_context(scratch_in(Path(settings.UPLOAD_DIR), uuid4().hex))
            try:
                return _unpack(path, scratch / path.name)
            except InputError as error:
                raise FileError([Fault(path.name, None, str(error))]) from None

        yield [folder_of(path) if is_zip(path) and path.is_file() else path for path in paths]


def _unpack(path: Path, folder: Path) -> Path:
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as packed:
            members = packed.infolist()
            # No member is read past the size that it declares.
            if sum(member.file_size for member in members) > UPLOAD_MB.value * MEGABYTE:
                raise InputError(f"unpacks to more than {UPLOAD_MB}. Load it in parts.")
            for member in members:
                # A Mac writes names in UTF-8 without saying so.
                if not member.flag_bits & _NAMED_IN_UTF8:
                    with suppress(UnicodeError):
                        member.filename = member.filename.encode("cp437").decode()
                packed.extract(member, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise InputError("is not a whole zip file. Copy or download it again.") from None
    except RuntimeError:
        raise InputError("has a password or a rare compression. Unpack it first.") from None
    except OSError as error:
        raise InputError(f"cannot be unpacked ({error.strerror}).") from None
    return folder
