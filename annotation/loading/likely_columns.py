"""Ids and topics are optional, so a column under another name must not pass for a missing one."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain, product

import pandas as pd

from annotation.loading.ids import derived_speech_key, has_derived_key
from annotation.loading.report import Place, Report
from annotation.models import Speech
from annotation.tables import Table, clean_ids
from annotation.tables.building import paths_in, with_built_columns
from annotation.tables.headers import JOIN, is_spelling_of
from annotation.tables.structures import as_prose
from annotation.wording import some_of

_TEXT = (
    "(speech|text|doc|document|article|essay|interview|transcript|passage|story|paper|post|review"
    "|response|conversation|dialog|dialogue|recording|episode|file)"
)
_ID = r"[\W_]*(id|uid|uuid|key|no|nr|number)"
BARE_ID_NAME = re.compile(f"{_ID}|code", re.IGNORECASE)
SPEECH_ID_NAME = re.compile(f"{_TEXT}?{_ID}", re.IGNORECASE)
SPEECH_NAME = re.compile(rf"{_TEXT}({_ID}|[\W_]*(name|title))?", re.IGNORECASE)
TOPIC_NAME = re.compile(r"(motion|debate|topic)([\W_]*(id|name|title))?", re.IGNORECASE)
ANY_ID_NAME = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z](Id|ID)")

Columns = list[tuple[str, pd.Series]]


@dataclass
class Doubts:
    """What may be a list or may not, which only the project's speeches can tell."""

    # Of the claims files that name neither a speech nor a topic, the columns that are not ours.
    beside_lists: list[Table] = field(default_factory=list)
    beside_speeches: pd.DataFrame = field(default_factory=pd.DataFrame)
    # The file, the column and the values of each speech_id that may be a claim's id.
    named_ids: list[tuple[str, str, list[str]]] = field(default_factory=list)

    def note_ids(self, file: str, column: str, ids: pd.Series) -> None:
        """The user's choice of a speech_id holds for every file, also for a list with an `id`."""
        if ids.is_unique and BARE_ID_NAME.fullmatch(column):
            self.named_ids.append((file, column, ids[ids != ""].tolist()))


def check_named_ids(doubts: Doubts, speeches: Collection[str], report: Report) -> None:
    for file, column, ids in doubts.named_ids if "speeches" not in report.unreadable else ():
        remedy = (
            "If the file is a list for every speech, load it by itself after the speeches, and "
            f"say only that the column names each claim (--column claim_id={column})."
        )
        if unknown := [id for id in ids if id not in speeches and id not in report.faulty_speeches]:
            report.fault(
                Place(file, None),
                f'"{column}" was read as the speech_id, but has ids that no speech has '
                f"({some_of(unknown, 3)}). {remedy} If not, load those speeches first.",
            )
            report.faulty_speeches.update(unknown)
        else:
            report.warnings.append(
                f'{file}: "{column}" was read as the speech_id, so each claim is for one speech '
                f"only. {remedy}"
            )


def check_for_speech_ids(table: Table, others: pd.DataFrame, report: Report) -> bool:
    """Whether a speeches file without a speech_id has none among its `others` either."""
    texts = table.frame.filter(["text", "transcript", "audio"]).iloc[:, 0]
    for name, cells in others.items():
        if SPEECH_ID_NAME.fullmatch(str(name)) and _tells_apart(cells, texts):
            report.fault(
                Place(table.name, None),
                f'has no column speech_id, but "{name}" looks like one. Say that it is '
                f"(--column speech_id={name}), or that ids are to be derived from the texts "
                "(--column speech_id=).",
            )
            return False
    return True


def _tells_apart(cells: pd.Series, texts: pd.Series) -> bool:
    return bool(cells.ne("").all() and texts.groupby(cells).nunique().eq(1).all())


def check_lists(doubts: Doubts, speeches: Collection[Speech], report: Report) -> bool:
    """Whether no other column of a would-be list ties its rows to a speech or a topic."""
    faults = len(report.faults)
    for others in doubts.beside_lists:
        columns = _filled_columns(others.frame)
        ties = chain(_ties_to_ours(columns, speeches), _ties_to_theirs(columns, doubts, speeches))
        if tie := next(ties, None):
            report.fault(
                Place(others.name, None),
                "has no column speech_id or topic, so each claim would apply to every speech. "
                f"But {tie}, or load this file by itself and say that it is one list for every "
                "speech (--column speech_id=).",
            )
    return len(report.faults) == faults


def _filled_columns(frame: pd.DataFrame) -> Columns:
    """With those inside its JSON, and each without its empty cells."""
    top = frame.head()
    paths = [path for name in top.columns for path in paths_in(name, top[name])]
    built = with_built_columns(frame, paths).items()
    return [(str(name), cells[cells != ""]) for name, cells in built if cells.ne("").any()]


def _ties_to_theirs(
    columns: Columns, doubts: Doubts, speeches: Collection[Speech]
) -> Iterator[str]:
    """To a column of the speeches' file, or to what the speeches have stored."""
    stored = pd.DataFrame([{"context": of.context, **(of.kept or {})} for of in speeches])
    theirs = [*_filled_columns(doubts.beside_speeches), *_filled_columns(stored.fillna(""))]
    for (name, cells), (other, of_speeches) in product(columns, theirs):
        values, wanted = set(clean_ids(cells)), set(clean_ids(of_speeches))
        is_namesake = is_spelling_of(name, other)
        # Unrelated columns often share small numbers, and what all speeches have picks none out.
        shared = [value for value in values & wanted if is_namesake or not value.isdecimal()]
        is_constant = len(wanted) == 1 and len(of_speeches) == len(speeches) > 1
        if is_constant or len(shared) <= min(len(values), len(wanted)) / 2:
            continue
        remedy = "Give the file a column speech_id, or a column text with each speech's text"
        if is_namesake and of_speeches.is_unique and all(map(has_derived_key, speeches)):
            remedy = f"Load both files with it as the speech_id (--column speech_id={name})"
        yield f'"{name}" has the same values as the column "{other}" of the speeches. {remedy}'


def _ties_to_ours(columns: Columns, speeches: Collection[Speech]) -> Iterator[str]:
    known: dict[str, set[str]] = {
        # The file may have only some of the columns that were joined into the ids.
        "speech_id": {part for of in speeches for part in (of.key, *of.key.split(JOIN))},
        "topic": {speech.topic for speech in speeches},
        "text": {derived_speech_key(speech.text) for speech in speeches if speech.text},
    }
    guesses = [
        *((name, _by_values(cells, known)) for name, cells in columns),
        *((name, _by_name(name, cells)) for name, cells in columns),
    ]
    for name, ours in guesses:
        if ours:
            yield f'"{name}" looks like the {ours}. Say that it is (--column {ours}={name})'


def _by_values(cells: pd.Series, known: dict[str, set[str]]) -> str | None:
    values = clean_ids(cells).drop_duplicates()
    for ours, wanted in known.items():
        given = values.map(as_prose).map(derived_speech_key) if ours == "text" else values
        found = given.isin(wanted).sum()
        # The file may also speak of speeches that are yet to be loaded.
        if found > min(len(values), len(wanted)) / 2:
            return ours
    return None


def _by_name(name: str, cells: pd.Series) -> str | None:
    if TOPIC_NAME.fullmatch(name):
        return "topic"
    # A claim's own id would be in one row only.
    is_shared_id = ANY_ID_NAME.fullmatch(name) and not cells.is_unique
    return "speech_id" if is_shared_id or SPEECH_NAME.fullmatch(name) else None
