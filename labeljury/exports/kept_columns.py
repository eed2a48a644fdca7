"""The user's own columns, which `load --keep` stored on speeches and pairs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from django.db.models import QuerySet

from annotation.db.chunks import in_chunks
from annotation.limits import MEGABYTE
from annotation.loading.kept import Kept, differing
from annotation.models import Pair, Project, Speech
from annotation.tables.writing import FORMULA
from labeljury.exports import schemas
from labeljury.exports.words import nouns_of

PREFIX = "kept_"
# A speech's values are repeated in each of its rows, so long ones make for fewer rows at a time.
CHUNK_CHARACTERS = 20 * MEGABYTE


class _Column(NamedTuple):
    given_name: str
    of_speeches: bool
    of_pairs: bool


@dataclass
class _Survey:
    of_speeches: set[str] = field(default_factory=set)
    of_pairs: set[str] = field(default_factory=set)
    # Some pair has another value than its speech, so these are two columns of one name.
    ambiguous: set[str] = field(default_factory=set)
    widest: int = 1

    def columns(self) -> Iterator[tuple[str, _Column]]:
        """With the name that each would like."""
        for name in sorted(self.of_speeches | self.of_pairs):
            if name in self.ambiguous:
                yield f"speech_{name}", _Column(name, of_speeches=True, of_pairs=False)
                yield name, _Column(name, of_speeches=False, of_pairs=True)
            else:
                yield name, _Column(name, name in self.of_speeches, name in self.of_pairs)


class KeptColumns:
    """Each has one name in all the tables, whatever the options of the export."""

    def __init__(self, project: Project) -> None:
        self._project = project
        survey = _survey(project)
        self._rows_at_a_time = max(1, CHUNK_CHARACTERS // survey.widest)
        taken = {name.casefold() for name in schemas.joinable_names(project.task)}
        self._columns: dict[str, _Column] = {}
        # Those that can have their own name go first, so that a renamed one never takes it.
        for wanted, column in sorted(
            survey.columns(),
            key=lambda one: one[0].casefold() in taken or one[0] != one[1].given_name,
        ):
            name = wanted
            while name.casefold() in taken or re.match(FORMULA, name):
                name = PREFIX + name
            taken.add(name.casefold())
            self._columns[name] = column

    def added_to(
        self, chunks: Iterable[pd.DataFrame], schema: pa.Schema
    ) -> tuple[Iterable[pd.DataFrame], pa.Schema]:
        """For rows with a `speech_id`. Those with a `claim_id` also have the id of their `pair`."""
        by_pair = "claim_id" in schema.names
        columns = {name: of for name, of in self._columns.items() if by_pair or of.of_speeches}
        if not columns:
            return chunks, schema
        nouns = nouns_of(self._project.task)
        for name, column in columns.items():
            owner = nouns.speech if column.of_speeches else nouns.claim
            # Not called hidden: it may also be a text, or have been shown before it was kept.
            meaning = f"The {owner}'s “{column.given_name}” in the loaded files"
            schema = schema.append(pa.field(name, schemas.TEXT, metadata={"meaning": meaning}))
        step = self._rows_at_a_time
        parts = (rows.iloc[at : at + step] for rows in chunks for at in range(0, len(rows), step))
        return (self._with(columns, rows, by_pair=by_pair) for rows in parts), schema

    def _with(
        self, columns: Mapping[str, _Column], rows: pd.DataFrame, *, by_pair: bool
    ) -> pd.DataFrame:
        speeches: dict[str, Kept] = {}
        pairs: dict[int, Kept] = {}
        for keys in in_chunks(rows["speech_id"].unique().tolist()):
            speeches |= _kept_by("key", self._project.speeches.filter(key__in=keys))
        for ids in in_chunks(rows["pair"].unique().tolist()) if by_pair else ():
            pairs |= _kept_by("pk", Pair.objects.filter(pk__in=ids))
        added = rows.copy(deep=False)
        for name, column in columns.items():
            values = pd.Series(None, index=rows.index, dtype="str")
            if column.of_speeches:
                values = _looked_up(rows["speech_id"], speeches, column.given_name)
            if column.of_pairs and by_pair:
                values = _looked_up(rows["pair"], pairs, column.given_name).fillna(values)
            added[name] = values
        return added


def _kept_by(key: str, holders: QuerySet[Speech] | QuerySet[Pair]) -> Iterator[tuple[Any, Kept]]:
    return holders.filter(kept__isnull=False).values_list(key, "kept").iterator()


def _looked_up(ids: "pd.Series[Any]", kept: Mapping[Any, Kept], name: str) -> "pd.Series[str]":
    return ids.map({key: values[name] for key, values in kept.items() if name in values}).astype(
        "str"
    )


def _survey(project: Project) -> _Survey:
    survey = _Survey()
    speeches = dict(_kept_by("pk", project.speeches.all()))
    for kept in speeches.values():
        survey.of_speeches.update(kept)
        survey.widest = max(survey.widest, _width(kept))
    for speech, kept in _kept_by("speech", Pair.objects.filter(speech__project=project)):
        survey.of_pairs.update(kept)
        survey.ambiguous.update(differing(kept, speeches.get(speech, {})))
        survey.widest = max(survey.widest, _width(kept))
    return survey


def _width(kept: Kept) -> int:
    return sum(map(len, kept.values()))
