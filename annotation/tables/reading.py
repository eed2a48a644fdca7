"""Reading a table file, whatever its format, into a frame of text; or a text file whole."""

import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa

from annotation.errors import Fault, FileError
from annotation.limits import MEGABYTE, TABLE_MB
from annotation.tables.building import built_column, may_be_built
from annotation.tables.cells import NUL, TEXT, is_blank, text_array
from annotation.tables.decoding import as_text, codec_named
from annotation.tables.delimited import read_delimited
from annotation.tables.headers import Vocabulary, cleaned, locate, name_columns
from annotation.tables.parquet import read_parquet
from annotation.tables.raw import RawTable, UnreadableError
from annotation.tables.records import is_json, read_json
from annotation.tables.structures import as_prose
from annotation.tables.workbook import read_workbook

FOREIGN_FORMATS = {
    b"\xd0\xcf\x11\xe0": "is an xls or password-protected workbook. Save it as plain xlsx or CSV.",
    b"\x1f\x8b": "is packed with gzip. Unpack it first.",
    b"%PDF": "is a PDF document. Save the table as CSV or xlsx.",
}


@dataclass(frozen=True)
class Table:
    name: str
    """The file's name, for messages."""
    frame: pd.DataFrame
    """Stripped text, "" for an empty cell, indexed by the row numbers that a person sees."""
    warnings: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    """The rows that could not be read. They are not in the frame."""
    renamed: frozenset[str] = frozenset()
    """The columns that were found through `renames`."""
    copies: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Those of `copies` that the file has, as they stand and under the names asked for."""


def read_table(
    path: Path,
    *,
    columns: Collection[str],
    renames: Mapping[str, str] | None = None,
    copies: Sequence[str] = (),
    prose: Collection[str] = (),
    encoding: str | None = None,
    keyed: bool = False,
) -> Table:
    """Read CSV, TSV, JSON, JSON Lines, xlsx or Parquet; raise `FileError` if nothing can be read.

    Headers that spell one of `columns` in any way get that name, and the others keep their own.
    `renames` maps names in `columns` to headers, and is ignored where the file lacks the header.
    It and `copies` may name a column to be built, such as `meta.id` or `A+B`. In the columns of
    `prose`, a list of sentences is one text. Without `encoding`, that of a text file is guessed.
    With `keyed`, a JSON object whose keys are ids gives the columns `key` and `value`.
    """
    vocabulary = Vocabulary(columns, renames or {})
    codec = codec_named(encoding)
    with _faults_of(path):
        _check_file(path)
        raw = _read_raw(path, vocabulary, codec, keyed=keyed)
        for ours, theirs in vocabulary.renames.items():
            _build(raw, theirs, is_prose=ours in prose)
        for theirs in copies:
            _build(raw, theirs, is_prose=False)
        return _finish(path.name, raw, vocabulary, copies, prose)


def read_text(path: Path, *, encoding: str | None = None) -> tuple[str, list[str]]:
    """The text of a file that is no table, and warnings about it; or raise `FileError`."""
    with _faults_of(path), TemporaryDirectory() as folder:
        # Copied, because a pipe can be read only once.
        copy = Path(folder, "text")
        copy.write_bytes(path.read_bytes())
        source = as_text(copy, codec_named(encoding))
        with source.open(newline=None) as file:
            return file.read(), [f"{path.name}: {warning}" for warning in source.warnings()]


@contextmanager
def _faults_of(path: Path) -> Iterator[None]:
    name = path.name or str(path)
    try:
        yield
        return
    except UnreadableError as error:
        fault = Fault(name, error.row, str(error))
    except FileNotFoundError:
        folder = path.absolute().parent
        fault = Fault(name, None, f"there is no such file in {folder}. Check the path.")
    except OSError as error:
        fault = Fault(name, None, f"cannot be read ({error.strerror}). Check the path and access.")
    raise FileError([fault])


def _check_file(path: Path) -> None:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise UnreadableError("is a folder. Name a file in it.")
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("is a pipe or a device. Save its content to a file first.")
    if status.st_size > TABLE_MB.value * MEGABYTE:
        raise UnreadableError(f"is larger than {TABLE_MB}. Split it into parts.")


def _read_raw(path: Path, vocabulary: Vocabulary, codec: str, *, keyed: bool) -> RawTable:
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PK\x03\x04"):
        return read_workbook(path, vocabulary)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    for signature, refusal in FOREIGN_FORMATS.items():
        if start.startswith(signature):
            raise UnreadableError(refusal)

    source = as_text(path, codec)
    if is_json(source):
        raw = read_json(source, vocabulary, keyed=keyed)
    else:
        raw = read_delimited(source, vocabulary)
    raw.warnings[:0] = source.warnings()
    return raw


def _lookup(raw: RawTable, name: str) -> "pd.Series[str] | None":
    position = locate(name, cleaned(raw.header), exact_wins=True)
    return None if position is None else pd.Series(pd.array(raw.columns[position], dtype="str"))


def _build(raw: RawTable, name: str, *, is_prose: bool) -> None:
    """A column that is really called so wins."""
    if may_be_built(name) and name not in cleaned(raw.header):
        built = built_column(name, partial(_lookup, raw), is_prose=is_prose)
        if built is not None:
            raw.header = [*raw.header, name]
            raw.columns.append(pa.chunked_array([pa.array(built.tolist(), TEXT)]))


def _finish(
    name: str, raw: RawTable, vocabulary: Vocabulary, copies: Sequence[str], prose: Collection[str]
) -> Table:
    naming = name_columns(raw.header, vocabulary)
    frame = pd.DataFrame(
        {
            column: pd.array(raw.columns[position], dtype="str")
            for column, position in naming.positions.items()
            if not _is_margin(raw, position)
        },
        index=pd.Index(raw.row_numbers.to_numpy(), name="row"),
        copy=False,
    )
    for column in frame.columns.intersection(list(prose)):
        if frame[column].str.startswith("[").any():
            frame[column] = pd.array(text_array(list(map(as_prose, frame[column]))), dtype="str")
    found = {theirs: cells for theirs in copies if (cells := _lookup(raw, theirs)) is not None}
    copied = pd.DataFrame({theirs: cells.array for theirs, cells in found.items()}, frame.index)
    unstorable = _unstorable_rows(frame)
    unwanted = frame.eq("").all(axis="columns") | frame.index.isin(list(unstorable))
    faults = sorted((raw.faults | unstorable).items())
    return Table(
        name=name,
        frame=frame[~unwanted] if unwanted.any() else frame,
        warnings=(*raw.warnings, *naming.warnings),
        faults=tuple(Fault(name, row, message) for row, message in faults),
        renamed=naming.renamed,
        copies=copied[~unwanted],
    )


def _is_margin(raw: RawTable, position: int) -> bool:
    """Whether a column has neither a name nor a value."""
    return is_blank([raw.header[position]]) and is_blank(raw.columns[position].unique().to_pylist())


def _unstorable_rows(frame: pd.DataFrame) -> dict[int, str]:
    return {
        row: (
            f"{column} holds a NUL or a character that is not valid UTF-8. "
            "Retype it, and save the file as UTF-8."
        )
        for column, cells in frame.items()
        for row in frame.index[cells.str.contains(NUL, regex=False)]
    }
