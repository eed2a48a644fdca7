"""The texts that a load would change although they are in a unit, and the admin's word on them."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotation.corrections.texts import correct_texts
from annotation.errors import Fault, FileError
from annotation.loading.report import EMPTIED, NewText, Report
from annotation.log import Actor
from annotation.models import Project, TextCorrection
from annotation.wording import plural


@dataclass(frozen=True)
class Replacing:
    """Leave to correct texts that annotators have seen. With a `version`, only those it names."""

    answers_stand: bool = False
    version: str | None = None


class SeenTextsError(FileError):
    """The files have no fault but that they change such texts without leave."""

    def __init__(self, faults: Sequence[Fault], texts: Sequence[NewText]) -> None:
        super().__init__(faults)
        self.texts = texts


def version_of(texts: Sequence[NewText]) -> str:
    """Equal for the same changes."""
    changes = sorted((one.speech, one.claim, str(one.part), one.before, one.after) for one in texts)
    return hashlib.sha256(repr(changes).encode()).hexdigest()[:32]


def refusals(texts: Sequence[NewText], replacing: Replacing | None) -> list[Fault]:
    if replacing and replacing.version in (None, version_of(texts)):
        return []
    return [Fault(*text.place, _refusal(text)) for text in texts if text.obstacle]


def warn_of_nothing_replaced(report: Report) -> None:
    if places := list(dict.fromkeys(report.new_without_id)):
        report.warnings.append(
            f"{plural(len(places), 'row has', 'rows have')} a new text and no id, and so replaced "
            f"nothing (the first is {places[0]}). To correct a stored text, give its row the "
            "speech_id or claim_id that exports show. Once both are loaded, withdraw the wrong one."
        )


def _refusal(text: NewText) -> str:
    if text.obstacle == EMPTIED:
        return (
            f"this would remove {_named(text)}, since {EMPTIED}. Fill it in, leave the column "
            "out, or load it as a correction (--replace)."
        )
    if not text.after:
        return (
            f"keeping this column would hide {_named(text)}, but {text.obstacle}. "
            "Load it as a correction (--replace), or do not keep the column."
        )
    return (
        f"this would change {_named(text)}, but {text.obstacle}. "
        "Load it as a correction (--replace), or under a new id."
    )


def _named(text: NewText) -> str:
    if not text.claim:
        return f'the {text.part} of speech "{text.speech}"'
    if text.part == TextCorrection.Part.NOTE:
        return f'the note of claim "{text.claim}" of speech "{text.speech}"'
    return f'claim "{text.claim}" ("{text.before}") of speech "{text.speech}"'


def correct(
    project: Project, texts: Sequence[NewText], *, answers_stand: bool, dry_run: bool, actor: Actor
) -> list[str]:
    """Returns what it does to the work, in sentences. Of unseen texts there is nothing to say."""
    by_verdict = defaultdict(list)
    for text in texts:
        # A program that saves the file again may respace every text, and that costs no answer.
        by_verdict[answers_stand or _words(text.before) == _words(text.after)].append(text)
    lines = []
    for verdict, alike in sorted(by_verdict.items()):
        new: dict[tuple[bool, str], dict[int, str]] = defaultdict(dict)
        for text in alike:
            new[bool(text.claim), text.part][text.pk] = text.after
        effect = correct_texts(
            project=project,
            speeches=new[False, TextCorrection.Part.TEXT],
            claims=new[True, TextCorrection.Part.TEXT],
            contexts=new[False, TextCorrection.Part.CONTEXT],
            notes=new[True, TextCorrection.Part.NOTE],
            cues={
                text.pk: text.cues
                for text in alike
                if (text.claim, text.part) == ("", TextCorrection.Part.TEXT)
            },
            answers_stand=verdict,
            actor=actor,
            dry_run=dry_run,
        )
        if any(text.obstacle for text in alike):
            lines += effect.lines
    return lines


def _words(text: str) -> list[str]:
    """Equal for texts that differ only in spacing, or in how their accents are composed."""
    return unicodedata.normalize("NFC", text).split()
