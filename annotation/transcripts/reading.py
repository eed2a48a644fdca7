"""Makes a speech's text, and its cues, of a WebVTT or SRT file."""

from pathlib import Path
from typing import NamedTuple

from annotation.errors import Fault, FileError, InputError
from annotation.limits import MEGABYTE
from annotation.tables.reading import read_text
from annotation.transcripts.captions import read_captions
from annotation.transcripts.cues import Cue
from annotation.transcripts.rolling import passages_of
from annotation.transcripts.speakers import utterances_of

# Over ten hours of the wordiest kind, which times each word.
LARGEST_MB = 20


class Transcript(NamedTuple):
    text: str
    cues: list[Cue]


def read_transcript(path: Path, *, encoding: str | None = None) -> tuple[Transcript, list[str]]:
    """With warnings about the file; or raise `FileError`."""
    if path.is_file() and path.stat().st_size > LARGEST_MB * MEGABYTE:
        message = f"is larger than {LARGEST_MB} MB, which no transcript is. Check the file."
        raise FileError([Fault(path.name, None, message)])
    content, warnings = read_text(path, encoding=encoding)
    try:
        return transcript_of(content), warnings
    except InputError as error:
        raise FileError([Fault(path.name, None, str(error))]) from None


def transcript_of(content: str) -> Transcript:
    """A cue is a line. A turn is a paragraph, and so starts a sentence."""
    cues: list[Cue] = []
    pieces, length = [], 0
    for said in utterances_of(passages_of(read_captions(content))):
        gap = "" if not cues else "\n\n" if said.opens_turn else "\n"
        line = f"{said.speaker}: {said.words}" if said.opens_turn and said.speaker else said.words
        start = length + len(gap)
        length = start + len(line)
        pieces += [gap, line]
        cues.append(Cue(start, length, said.start, said.end, said.speaker))
    if not cues:
        raise InputError("has times, but no words. Check the file.")
    return Transcript("".join(pieces), cues)
