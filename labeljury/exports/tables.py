"""Writes a dataset's tables, counting on the way what its card reports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd
import pyarrow as pa

from annotation.models import TextCorrection
from annotation.tables import write_table
from labeljury.exports import schemas
from labeljury.exports.files import Drafts, File
from labeljury.exports.kept_columns import KeptColumns
from labeljury.exports.rows import Dataset
from labeljury.exports.splits import SHARES
from labeljury.exports.words import nouns_of

ROW_OF = {
    "labels": "A row per {speech} and {claim}, with their collective label",
    "answers": "A row per answer of an annotator, counted or not",
    "annotators": "A row per annotator and audience",
    "speeches": "A row per {speech}",
    "evidence": "A row per sentence that an annotator marked in support of an answer",
    "sentences": "A row per sentence and {claim} that were judged together, with their label",
    "corrections": "A row per correction of a text",
    "model_answers": "A row per answer of a language model, which never votes",
    **{split: f"The rows of labels in the {split} split" for split in SHARES},
}
WITH_KEPT_COLUMNS = ("labels", "answers", "speeches", "sentences", *SHARES)
COUNTED_COLUMNS = {
    "labels": ("label", "source", "complete", "votes"),
    "answers": ("reason", "is_test"),
}


@dataclass(frozen=True)
class Table:
    name: str
    contents: str
    schema: pa.Schema
    file: File
    counts: dict[str, Counter[Any]]  # How often each value occurs, in `COUNTED_COLUMNS`.

    @property
    def rows(self) -> int:
        return self.file.rows or 0


def write_tables(dataset: Dataset, drafts: Drafts) -> dict[str, Table]:
    request, task = dataset.request, dataset.task
    labels, answers, speeches = _main_schemas(dataset)
    kept = KeptColumns(dataset.project)

    def written(name: str, chunks: Iterable[pd.DataFrame], schema: pa.Schema) -> Table:
        counts: dict[str, Counter[object]] = {of: Counter() for of in COUNTED_COLUMNS.get(name, ())}
        file_name = f"{name}.{request.file_format}"
        chunks = _counting(chunks, counts)
        if name in WITH_KEPT_COLUMNS:
            chunks, schema = kept.added_to(chunks, schema)
        rows = write_table(
            chunks,
            drafts.open(file_name),
            schema=schema,
            file_format=request.file_format,
        )
        contents = ROW_OF[name].format_map(nouns_of(task)._asdict())
        return Table(name, contents, schema, drafts.describe(file_name, rows), counts)

    tables = [
        written("labels", dataset.labels(), labels),
        written("answers", dataset.answers(), answers),
        written("annotators", dataset.annotators(), schemas.annotators(task)),
        written("speeches", dataset.speeches(), speeches),
    ]
    optional = [
        ("evidence", dataset.evidence(), schemas.evidence(task, is_timed=dataset.has_timings))
    ]
    if task.yes_and_no:
        optional += [("sentences", dataset.sentences(), schemas.sentences(task, *task.yes_and_no))]
    corrections = schemas.corrections(task)
    if dataset.text_corrections.exclude(part=TextCorrection.Part.TEXT).exists():
        corrections = corrections.append(schemas.PART)
    optional += [("corrections", dataset.corrections(), corrections)]
    optional += [("model_answers", dataset.model_answers(), schemas.model_answers(task))]
    for name, chunks, schema in optional:
        if (first := next(chunks, None)) is not None:
            tables.append(written(name, chain([first], chunks), schema))
    if request.splits:
        tables += [written(split, dataset.labels(split), labels) for split in SHARES]
    return {table.name: table for table in tables}


def _main_schemas(dataset: Dataset) -> tuple[pa.Schema, pa.Schema, pa.Schema]:
    """Of labels, answers and speeches, with the columns that only some exports have."""
    request, task = dataset.request, dataset.task
    labels, answers, speeches = schemas.labels(task), schemas.answers(task), schemas.speeches(task)
    if dataset.text_corrections.exists():
        answers = answers.append(schemas.TEXT_VERSION)
    if request.splits:
        labels, speeches = labels.append(schemas.SPLIT), speeches.append(schemas.SPLIT)
    if request.audio:
        speeches = speeches.append(schemas.AUDIO)
    if dataset.has_contexts:
        speeches = speeches.append(schemas.CONTEXT)
    if dataset.has_notes:
        labels = labels.append(schemas.NOTE)
    if dataset.advice is not None:
        labels = labels.append(schemas.PEOPLE_LABEL)
    return labels, answers, speeches


def _counting(
    chunks: Iterable[pd.DataFrame], counts: dict[str, Counter[object]]
) -> Iterator[pd.DataFrame]:
    for chunk in chunks:
        for column, counter in counts.items():
            counter.update(chunk[column].value_counts().to_dict())
        yield chunk
