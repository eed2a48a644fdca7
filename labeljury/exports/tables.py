"""Writes a dataset's tables, counting on the way what its card reports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from annotation.tables import write_table
from labeljury.exports import schemas
from labeljury.exports.files import Drafts, File
from labeljury.exports.rows import Dataset
from labeljury.exports.splits import SHARES

ROW_OF = {
    "labels": "A row per pair of a speech and a claim, with its collective label",
    "answers": "A row per answer of an annotator, counted or not",
    "annotators": "A row per annotator and audience",
    "speeches": "A row per speech",
    "evidence": "A row per sentence that an annotator marked in support of a claim",
    "sentences": "A row per sentence and claim that were judged together, with their label",
    "corrections": "A row per correction of a speech's or a claim's text",
    **{split: f"The rows of labels in the {split} split" for split in SHARES},
}
COUNTED_COLUMNS = {
    "labels": ("label", "source", "complete", "votes"),
    "answers": ("reason", "is_test"),
}


@dataclass(frozen=True)
class Table:
    name: str
    schema: pa.Schema
    file: File
    counts: dict[str, Counter[Any]]  # How often each value occurs, in `COUNTED_COLUMNS`.

    @property
    def rows(self) -> int:
        return self.file.rows or 0


def write_tables(dataset: Dataset, drafts: Drafts) -> dict[str, Table]:
    request = dataset.request
    labels, answers, speeches = schemas.LABELS, schemas.ANSWERS, schemas.SPEECHES
    if dataset.text_corrections.exists():
        answers = answers.append(schemas.TEXT_VERSION)
    if request.splits:
        labels, speeches = labels.append(schemas.SPLIT), speeches.append(schemas.SPLIT)
    if request.audio:
        speeches = speeches.append(schemas.AUDIO)

    def written(name: str, chunks: Iterable[pd.DataFrame], schema: pa.Schema) -> Table:
        counts: dict[str, Counter[object]] = {of: Counter() for of in COUNTED_COLUMNS.get(name, ())}
        file_name = f"{name}.{request.file_format}"
        rows = write_table(
            _counting(chunks, counts),
            drafts.open(file_name),
            schema=schema,
            file_format=request.file_format,
        )
        return Table(name, schema, drafts.describe(file_name, rows), counts)

    tables = [
        written("labels", dataset.labels(), labels),
        written("answers", dataset.answers(), answers),
        written("annotators", dataset.annotators(), schemas.ANNOTATORS),
        written("speeches", dataset.speeches(), speeches),
    ]
    for name, chunks, schema in (
        ("evidence", dataset.evidence(), schemas.EVIDENCE),
        ("sentences", dataset.sentences(), schemas.SENTENCES),
        ("corrections", dataset.corrections(), schemas.CORRECTIONS),
    ):
        if (first := next(chunks, None)) is not None:
            tables.append(written(name, chain([first], chunks), schema))
    if request.splits:
        tables += [written(split, dataset.labels(split), labels) for split in SHARES]
    return {table.name: table for table in tables}


def _counting(
    chunks: Iterable[pd.DataFrame], counts: dict[str, Counter[object]]
) -> Iterator[pd.DataFrame]:
    for chunk in chunks:
        for column, counter in counts.items():
            counter.update(chunk[column].value_counts().to_dict())
        yield chunk
