"""Keeps a refresh's labels in full, in blocks, so that an export can stream them.

`Label` rows leave the probabilities out: those move at every refresh, and rewriting every row
would hold up the annotators.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
from django.db.models import QuerySet

from aggregation.labels.advice_table import advice_table
from aggregation.labels.labelling import compute_labels
from aggregation.labels.sentence_labels import compute_sentence_labels
from aggregation.models import Ruling
from aggregation.rules.advice import Worth
from annotation.models import Project
from labeljury.models import TableBlock
from labeljury.refresh.state import State

BLOCK_ROWS = 20_000
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


@dataclass(frozen=True)
class LabelTables:
    to_store: dict[str, pd.DataFrame]
    """By `TableBlock.Table`. Those of labels have a `pair` column, in ascending order."""
    by_people: pd.DataFrame
    """The labels without advice, by pair."""


def label_tables(state: State, rulings: QuerySet[Ruling]) -> LabelTables:
    project, snapshot, advisers = state.project, state.snapshot, state.advisers
    sentences = compute_sentence_labels(snapshot, project)
    labels = by_people = compute_labels(snapshot, project, sentences, rulings)
    tables = {}
    if advisers is not None:
        worths: list[Worth] = []
        labels = compute_labels(snapshot, project, sentences, rulings, advisers, worths.append)
        labels["people_label"] = by_people["label"]
        # The first step, between the sides, is the one that is reported.
        names = advisers.columns.tolist()
        tables[TableBlock.Table.ADVICE.value] = advice_table(worths[0], names, labels)
    tables[TableBlock.Table.LABELS] = labels.reset_index()
    if snapshot.questions["is_sentence"].any():
        tables[TableBlock.Table.SENTENCES] = sentences
    return LabelTables(tables, by_people)


def in_blocks(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """An empty table has one block, which keeps its columns."""
    starts = range(0, max(len(frame), 1), BLOCK_ROWS)
    return (frame.iloc[start : start + BLOCK_ROWS] for start in starts)


def pack_tables(project: Project, tables: Mapping[str, pd.DataFrame]) -> list[TableBlock]:
    """Unsaved."""
    return [
        TableBlock(project_id=project.pk, table=name, rows=_packed(block))
        for name, frame in tables.items()
        for block in in_blocks(frame)
    ]


def _packed(frame: pd.DataFrame) -> bytes:
    table, sink = pa.Table.from_pandas(frame, nthreads=1), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=_COMPRESSED) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def replace_tables(*, project: Project, blocks: Sequence[TableBlock]) -> None:
    project.table_blocks.all().delete()
    TableBlock.objects.bulk_create(blocks, batch_size=1)


def stored_table(project: Project, table: str) -> Iterator[pd.DataFrame]:
    """Read inside one `consistent_read`."""
    blocks = project.table_blocks.filter(table=table).order_by("pk")
    for block in list(blocks.values_list("pk", flat=True)):
        yield pa.ipc.open_stream(blocks.get(pk=block).rows).read_pandas(use_threads=False)


def labels_in_blocks(project: Project) -> pd.DataFrame:
    return pd.concat(stored_table(project, TableBlock.Table.LABELS)).set_index("pair")
