import io
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
from django.core.management.base import CommandParser

from aggregation.rules import DEFAULT_METHOD, DEFAULT_TOLERANCE, METHODS
from annotation.db.scratch import clear_unlocked_scratch, scratch_in
from annotation.errors import InputError
from annotation.tables import FORMATS, write_table
from annotation.wording import on_one_line, plural
from labeljury.management.base import ProductCommand, add_column_option, add_encoding_option
from labeljury.standalone.aggregating import ALL, aggregate

DECIMALS = 6


class Command(ProductCommand):
    help = "Turn a file of votes (item, annotator, label, or a platform's export) into labels."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--method",
            metavar="NAME",
            choices=(*METHODS, ALL),
            default=DEFAULT_METHOD,
            help=f"{', '.join(METHODS)} (the default), or {ALL} to compare them",
        )
        parser.add_argument(
            "--tolerance",
            metavar="N",
            type=int,
            default=DEFAULT_TOLERANCE,
            help="how often greedy-consensus lets an annotator disagree (default: %(default)s)",
        )
        parser.add_argument(
            "--gold", metavar="FILE", type=Path, help="right answers (item, label) to score by"
        )
        parser.add_argument(
            "--reference",
            metavar="FILE",
            type=Path,
            action="append",
            default=[],
            help="language models' answers (item, model, label), to take as advice. May be "
            "repeated",
        )
        add_column_option(parser)
        add_encoding_option(parser)
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            type=Path,
            help=f"ending in .{', .'.join(FORMATS)}; without it, CSV goes to standard output",
        )

    def handle(self, *, file: Path, method: str, output: Path | None, **options: Any) -> None:
        if output:
            _check_output(output, inputs=[file, options["gold"], *options["reference"]])
        result = aggregate(
            file,
            method,
            tolerance=options["tolerance"],
            gold=options["gold"],
            references=options["reference"],
            columns=dict(options["column"]),
            encoding=options["encoding"],
            warn=lambda message: self.warn([message]),
            note=lambda message: self.note(on_one_line(message)),
        )
        if output:
            _save(result, output)
        if method == ALL:
            self.stdout.write(result.to_string(index=False, formatters={"accuracy": _percent}))
        elif output:
            self.stdout.write(f"{output}: {_summary(result)}")
        else:
            self._print_csv(result)
            self.note(_summary(result))

    def _print_csv(self, result: pd.DataFrame) -> None:
        _write(result, content := io.BytesIO(), "csv")
        if hasattr(self.stdout, "buffer"):  # UTF-8, whatever the terminal's encoding.
            self.stdout.buffer.write(content.getvalue())
            self.stdout.flush()
        else:
            self.stdout.write(content.getvalue().decode())


def _percent(share: float) -> str:
    return f"{share:.2%}"


def _summary(result: pd.DataFrame) -> str:
    ties = plural(int(result["tie"].sum()), "tie")
    summary = f"{plural(len(result), 'label')} by {result.attrs['method']}, {ties}."
    if "accuracy" not in (score := result.attrs):
        return summary
    counts = f"{score['right']:,} of {score['scored']:,}"
    summary = f"{summary} Accuracy: {_percent(score['accuracy'])} ({counts})."
    if "people_accuracy" in score:
        return f"{summary} Without advice: {_percent(score['people_accuracy'])}."
    return summary


def _format_of(output: Path) -> str:
    return output.suffix.lower().removeprefix(".")


def _check_output(output: Path, *, inputs: list[Path | None]) -> None:
    if _format_of(output) not in FORMATS:
        raise InputError(f"{output}: end the name with one of .{', .'.join(FORMATS)}.")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is being read, and would be lost. Give -o another name.")


def _save(result: pd.DataFrame, output: Path) -> None:
    """A failure leaves an earlier file as it was."""
    try:
        with scratch_in(output.parent, output.name) as scratch:
            clear_unlocked_scratch(output.parent, [output.name])
            unfinished = scratch / output.name
            _write(result, unfinished, _format_of(output))
            unfinished.replace(output)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}.") from None


def _write(result: pd.DataFrame, target: Path | BinaryIO, file_format: str) -> None:
    schema = pa.Schema.from_pandas(result, preserve_index=False).remove_metadata()
    write_table([result.round(DECIMALS)], target, schema=schema, file_format=file_format)
