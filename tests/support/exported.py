"""A project's export, as a researcher would read it."""

import tempfile
from pathlib import Path

import pandas as pd

from labeljury.exports import ExportRequest, export


def exported(project, **options):
    """Each table by its name. Empty cells are empty texts."""
    with tempfile.TemporaryDirectory() as folder:
        export(
            project=project, folder=Path(folder), request=ExportRequest(identify=True, **options)
        )
        tables = Path(folder).glob("*.csv")
        return {path.stem: pd.read_csv(path, keep_default_na=False) for path in tables}


def labels_of(project):
    """(speech, claim) -> (label, votes, complete)."""
    labels = exported(project)["labels"]
    votes = labels.filter(regex="^n_").sum(axis="columns")
    return {
        (row.speech_id, row.claim_id): (row.label, count, row.complete)
        for row, count in zip(labels.itertuples(), votes, strict=True)
    }


def reasons_of(project):
    """How many answers have each reason."""
    return exported(project)["answers"]["reason"].value_counts().to_dict()
