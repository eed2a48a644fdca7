from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from django.core.management.base import CommandParser

from aggregation.labels.comparison import (
    Comparison,
    compare_schemes,
    differing_pairs,
    require_schemes,
)
from annotation.errors import InputError
from annotation.models import Project
from annotation.tables.writing import write_table
from annotation.task.definition import Task
from annotation.wording import plural
from labeljury.console.template_tags import percent
from labeljury.management.base import ProductCommand
from labeljury.projects.lifecycle import find_project
from labeljury.refresh.freshness import is_stale
from labeljury.runtime.waiting import refresh_now

# Column -> where it comes from, and its type.
COLUMNS = {
    "speech_id": ("pair__speech__key", pa.string()),
    "claim_id": ("pair__claim_key", pa.string()),
    "claim": ("pair__claim", pa.string()),
    "speech_label": ("label", pa.string()),
    "sentences_judged": ("sentences_judged", pa.int64()),
    "sentences_positive": ("sentences_positive", pa.int64()),
    "sentence": ("likeliest", pa.string()),
    "sentence_start": ("sentence_start", pa.int64()),
    "sentence_end": ("sentence_end", pa.int64()),
}


class Command(ProductCommand):
    help = "Compare speech-level and sentence-level labels, on the pairs that have both."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            type=Path,
            help="write the pairs that differ to this .csv, .jsonl or .parquet file",
        )

    def handle(self, *, slug: str, output: Path | None, **options: Any) -> None:
        project = find_project(slug)
        require_schemes(project)
        if is_stale(project):
            refresh_now(project)
        comparison = compare_schemes(project)
        if not comparison.pairs:
            raise InputError(
                f"No pair of {project} has a label in both schemes yet. It takes a batch of each: "
                "see --scheme in labeljury batch open --help"
            )
        if output:
            _write_differences(project, output)
        self.stdout.write(_report(project.task, comparison))
        if comparison.differing and not output:
            self.note("To list those pairs, add -o FILE.")


def _report(task: Task, of: Comparison) -> str:
    table = pd.DataFrame([of.positive, of.negative], index=["Positive", "Negative"])
    return (
        f"{table.rename(columns=task.captions).rename_axis(columns='Sentences').to_string()}\n\n"
        f"Positive pairs: {percent(of.speech_positive_share)} at speech level, "
        f"{percent(of.sentence_positive_share)} at sentence level.\n"
        f"{task.positive_name.capitalize()} at speech level: {percent(of.confirmed_share)} of the "
        f"sentence-level positives, {percent(of.missed_share)} of the negatives.\n"
        f"The schemes differ on {of.differing:,} of {plural(of.pairs, 'pair')}."
    )


def _write_differences(project: Project, path: Path) -> None:
    rows = differing_pairs(project).values_list(*(lookup for lookup, _ in COLUMNS.values()))
    write_table(
        [pd.DataFrame(list(rows), columns=list(COLUMNS))],
        path,
        schema=pa.schema([(name, kind) for name, (_, kind) in COLUMNS.items()]),
        file_format=path.suffix.removeprefix(".").lower() or "csv",
    )
