"""Describes a dataset in Croissant 1.0 (https://mlcommons.org/croissant/)."""

import json
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from annotation.models import Audio
from labeljury.exports import schemas
from labeljury.exports.card import Card, summary_of, votes_for_a_pair
from labeljury.exports.files import AUDIO
from labeljury.exports.licences import licence_of
from labeljury.exports.publication import Publication
from labeljury.exports.rows import Dataset
from labeljury.exports.tables import Table

_TERMS = (
    "citeAs column equivalentProperty extract field fileProperty fileObject fileSet format "
    "includes isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated "
    "replace samplingRate separator source subField transform"
)
# Validators expect the specification's whole context, used or not.
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
MEDIA_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonlines",
    "parquet": "application/x-parquet",
}
DATA_TYPES = {
    schemas.TEXT: "sc:Text",
    schemas.FLAG: "sc:Boolean",
    schemas.COUNT: "sc:Integer",
    schemas.NUMBER: "sc:Float",
    schemas.TIME: "sc:Date",
}


def croissant_of(
    dataset: Dataset, tables: Mapping[str, Table], recordings: Sequence[Audio], card: Card
) -> str:
    request = dataset.request
    files = [_file(table, MEDIA_TYPES[request.file_format]) for table in tables.values()]
    if recordings:
        types = sorted({recording.content_type for recording in recordings})
        audio = {"@id": "audio", "name": "audio", "encodingFormat": types, "includes": f"{AUDIO}*"}
        files.append({"@type": "cr:FileSet", **audio})
    metadata = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        # Also in a working copy, since readers take it for the version of the format.
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": dataset.project.slug,
        "description": f"{dataset.project.title}: {summary_of(dataset.task, tables)}",
        "inLanguage": dataset.task.language,
        **_publication(request),
        **_annotation(dataset, tables, card),
        "distribution": files,
        "recordSet": [_record_set(table) for table in tables.values() if table.rows],
    }
    return json.dumps(metadata, indent=2, ensure_ascii=False) + "\n"


def _publication(of: Publication) -> dict[str, Any]:
    return _given(
        {
            "license": licence_of(of.licence, of.licence_url).url or of.licence,
            "url": of.url,
            "creator": [
                *({"@type": "sc:Person", "name": name} for name in of.creators),
                *({"@type": "sc:Organization", "name": name} for name in of.organisations),
            ],
            "datePublished": of.published and of.published.isoformat(),
        }
    )


def _annotation(dataset: Dataset, tables: Mapping[str, Table], card: Card) -> dict[str, Any]:
    """The fields of the Responsible AI extension, in the card's own words."""
    protocol = [*card.warnings, *map(card.section, ("Task", "Method", "Guidelines"))]
    analysis = ("Labels", "Agreement", "Audit", "Annotators and exclusions")
    return _given(
        {
            "rai:dataAnnotationProtocol": "\n\n".join(protocol),
            # Nobody has told us where imported votes were collected.
            "rai:dataAnnotationPlatform": dataset.has_own_work
            and [f"labeljury {version('labeljury')}"],
            "rai:dataAnnotationAnalysis": list(map(card.section, analysis)),
            "rai:annotationsPerItem": votes_for_a_pair(tables["labels"]),
        }
    )


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _file(table: Table, media_type: str) -> dict[str, Any]:
    return {
        "@type": "cr:FileObject",
        "@id": table.file.name,
        "name": table.file.name,
        "contentUrl": table.file.name,
        "contentSize": f"{table.file.size} B",
        "encodingFormat": media_type,
        "sha256": table.file.sha256,
    }


def _record_set(table: Table) -> dict[str, Any]:
    return {
        "@type": "cr:RecordSet",
        "@id": table.name,
        "name": table.name,
        "description": table.contents,
        "field": [
            {
                "@type": "cr:Field",
                "@id": f"{table.name}/{quote(column.name, safe='')}",
                "name": column.name,
                "description": schemas.meaning_of(column),
                "dataType": DATA_TYPES[column.type],
                "source": {
                    "fileObject": {"@id": table.file.name},
                    "extract": {"column": column.name},
                },
            }
            for column in table.schema
        ],
    }
