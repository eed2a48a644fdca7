"""Tells `datasets.load_dataset` which file is which table, and each column's type."""

import json
from collections.abc import Mapping

import pyarrow as pa

from annotation.task.definition import ORDINAL
from labeljury.exports import schemas
from labeljury.exports.licences import OTHER, Licence, licence_of
from labeljury.exports.rows import Dataset
from labeljury.exports.splits import SHARES
from labeljury.exports.tables import Table

DTYPES = {
    schemas.TEXT: "string",
    schemas.FLAG: "bool",
    schemas.COUNT: "int64",
    schemas.NUMBER: "float64",
    schemas.TIME: "timestamp[us, tz=UTC]",
}
# `NA` is an id, not a missing value.
CSV_OPTIONS = ["  keep_default_na: false", '  na_values: [""]']
# The CSV reader refuses an empty cell in a column of integers or booleans.
CSV_DTYPES = {
    **dict.fromkeys(["guidelines", "copied_characters", "ring"], "float64"),
    **dict.fromkeys(["sentence_start", "sentence_end"], "float64"),
    "shared_ip": "string",
}


def front_matter(dataset: Dataset, tables: Mapping[str, Table]) -> str:
    request, task = dataset.request, dataset.task
    lines = [
        # Without a region, which the Hub refuses; in quotes, since YAML reads `no` as false.
        f'language: ["{task.language.partition("-")[0]}"]',
        "task_categories: [text-classification]",
        f"task_ids: [{'text-scoring' if task.scale == ORDINAL else 'multi-class-classification'}]",
    ]
    if request.licence:
        lines += _licence(licence_of(request.licence, request.licence_url))
    # An empty file cannot be loaded.
    listed = [table for table in tables.values() if table.rows and table.name not in SHARES]
    if listed:
        lines.append("configs:")
    for table in listed:
        parts = {"train": table}
        if request.splits and table.name == "labels":
            parts = {split: tables[split] for split in SHARES}
        lines += [f"- config_name: {table.name}", "  data_files:"]
        lines += [f"  - {{split: {split}, path: {of.file.name}}}" for split, of in parts.items()]
        if table.name == "labels":
            lines.append("  default: true")
        if request.file_format == "csv":
            lines += CSV_OPTIONS
        # Under `dataset_info` the types would come too late, once `007` had been read as 7.
        lines.append("  features:")
        for column in table.schema:
            dtype = _dtype(column, request.file_format)
            name = json.dumps(column.name, ensure_ascii=False)
            lines.append(f'  - {{name: {name}, dtype: "{dtype}"}}')
    return "\n".join(["---", *lines, "---"])


def _licence(licence: Licence) -> list[str]:
    values = {"license": licence.hub_id}
    if licence.hub_id == OTHER:
        values |= {"license_name": licence.hub_name, "license_link": licence.url}
    return [f"{key}: {json.dumps(of, ensure_ascii=False)}" for key, of in values.items() if of]


def _dtype(column: pa.Field, file_format: str) -> str:
    if file_format != "parquet" and column.type == schemas.TIME:
        return "string"
    if file_format == "csv" and column.name in CSV_DTYPES:
        return CSV_DTYPES[column.name]
    return DTYPES[column.type]
