"""Ids and topics are optional, so a column under another name must not pass for a missing one."""

import re
from collections.abc import Collection

import pandas as pd

from annotation.loading.ids import derived_speech_key
from annotation.loading.report import Place, Report
from annotation.models import Speech
from annotation.tables import Table, clean_ids
from annotation.tables.building import paths_in, with_built_columns
from annotation.tables.headers import JOIN
from annotation.tables.structures import as_prose

_TEXT = (
    "(speech|text|doc|document|article|essay|interview|transcript|passage|story|paper|post|review"
    "|response|conversation|dialog|dialogue|recording|episode|file)"
)
_ID = r"[\W_]*(id|uid|uuid|key|no|nr|number)"
SPEECH_ID_NAME = re.compile(f"{_TEXT}?{_ID}", re.IGNORECASE)
SPEECH_NAME = re.compile(rf"{_TEXT}({_ID}|[\W_]*(name|title))?", re.IGNORECASE)
TOPIC_NAME = re.compile(r"(motion|debate|topic)([\W_]*(id|name|title))?", re.IGNORECASE)
ANY_ID_NAME = re.compile(r"(.*[\W_])?(?i:id)|.*[a-z](Id|ID)")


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


def check_list(others: Table, speeches: Collection[Speech], report: Report) -> bool:
    """Whether none of the `others` of a claims file ties its rows to a speech or a topic."""
    known: dict[str, set[str]] = {
        # The file may have only some of the columns that were joined into the ids.
        "speech_id": {part for of in speeches for part in (of.key, *of.key.split(JOIN))},
        "topic": {speech.topic for speech in speeches},
        "text": {derived_speech_key(speech.text) for speech in speeches if speech.text},
    }
    top = others.frame.head()
    paths = [path for name in top.columns for path in paths_in(name, top[name])]
    frame = with_built_columns(others.frame, paths)
    columns = [(str(name), cells[cells != ""]) for name, cells in frame.items()]
    guesses = [
        *((name, _by_values(cells, known)) for name, cells in columns if len(cells)),
        *((name, _by_name(name, cells)) for name, cells in columns if len(cells)),
    ]
    for name, ours in guesses:
        if ours:
            report.fault(
                Place(others.name, None),
                f"has no column speech_id or topic, so each claim would apply to every speech. "
                f'But "{name}" looks like the {ours}. Say that it is (--column {ours}={name}), '
                "or that the file is one list for every speech (--column speech_id=).",
            )
            return False
    return True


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
