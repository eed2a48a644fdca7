import csv
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import FileError, InputError
from annotation.loading import Sources, load
from annotation.loading.differences import differences, in_words
from annotation.loading.replacing import Replacing, SeenTextsError
from annotation.loading.speech_files import is_speech_file
from annotation.models import Audience, Pair
from annotation.wording import on_one_line, plural
from labeljury.management.base import ProductCommand, add_column_option, add_encoding_option
from labeljury.projects.lifecycle import find_project

HOW_TO_REPLACE = (
    "\nWith --replace, their pairs are judged again. After a typo, add --answers-stand to keep the "
    "answers. Add --dry-run to see what would change."
)


class Command(ProductCommand):
    help = (
        "Load speeches, claims, tests, audio and earlier votes from CSV, TSV, JSON, JSON Lines, "
        "xlsx or Parquet. A load is all or nothing, and repeating it adds nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        def add_file(flag: str, columns: str) -> None:
            parser.add_argument(
                flag, metavar="FILE", type=Path, action="append", default=[], help=columns
            )

        parser.add_argument("slug", metavar="SLUG", nargs="?", help="the project; required")
        parser.add_argument(
            "--speeches",
            metavar="FILE",
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            help="a table: text or transcript or audio, [speech_id], [topic], [stance], [context], "
            "[claims]. Or WebVTT, SRT and audio files, or a folder or zip of them",
        )
        add_file(
            "--claims",
            "claim, [claim_id], [note]; with a speech_id, with a topic and a stance, or with "
            "neither for a list that applies to every speech. May be repeated",
        )
        add_file("--tests", "speech_id, claim or claim_id, answer, [note], [reason], [sentence]")
        parser.add_argument(
            "--audio",
            metavar="DIR",
            type=Path,
            help="the folder of the audio files, named in the audio column or after each speech_id",
        )
        add_file("--votes", "speech_id, claim_id, annotator, label")
        parser.add_argument("--audience", choices=Audience.values, help="who cast the votes")
        add_file("--reference", "a language model's answers: speech_id, claim_id, model, label")
        add_column_option(parser)
        parser.add_argument(
            "--keep",
            metavar="COLUMN,...",
            action="append",
            default=[],
            help="your own columns of speeches or claims, for the exports and not for annotators",
        )
        add_encoding_option(parser)
        parser.add_argument(
            "--replace",
            action="store_true",
            help="correct texts that annotators have already seen; their pairs are judged again",
        )
        parser.add_argument(
            "--answers-stand",
            action="store_true",
            help="with --replace: the meaning is the same, as after a typo, so the answers stay",
        )
        parser.add_argument("--dry-run", action="store_true", help="check, and change nothing")

    def handle(self, *, slug: str | None, dry_run: bool, **options: Any) -> None:
        project = find_project(slug or _slug_among(options["speeches"]))
        tables = [one for one in options["speeches"] if not (is_speech_file(one) or one.is_dir())]
        if 0 < len(tables) < len(options["speeches"]):
            raise InputError(
                f"--speeches takes a table, such as {tables[0].name}, or transcripts and "
                "recordings, but not both. Give their folder instead, or name them in the table."
            )
        sources = Sources(
            speeches=_only({"speeches": tables}, "speeches"),
            speech_files=[] if tables else options["speeches"],
            claims=options["claims"],
            tests=_only(options, "tests"),
            audio=options["audio"],
            votes=_only(options, "votes"),
            audience=options["audience"],
            reference=_only(options, "reference"),
            renames=dict(options["column"]),
            encoding=options["encoding"],
            keep=_names(options["keep"]),
        )
        if options["answers_stand"] and not options["replace"]:
            raise InputError("--answers-stand goes with --replace.")
        replacing = Replacing(options["answers_stand"]) if options["replace"] else None
        try:
            report = load(
                project=project,
                sources=sources,
                replacing=replacing,
                dry_run=dry_run,
                track=self.track,
            )
        except FileError as error:
            found = plural(len(error.faults), "fault")
            advice = HOW_TO_REPLACE if isinstance(error, SeenTextsError) else ""
            raise InputError(f"{error}\nFound {found}. Nothing was loaded.{advice}") from None

        self.warn(report.warnings)
        for difference in differences(report.new_texts) if replacing else ():
            self.stdout.write(on_one_line(in_words(difference)))
        self.stdout.write(report.summary(dry_run=dry_run))
        if not dry_run:
            speeches = plural(project.speeches.count(), "speech", "speeches")
            pairs = plural(Pair.objects.filter(speech__project=project).count(), "pair")
            self.stdout.write(f"{project} now has {speeches} and {pairs}.")


def _names(lists: list[str]) -> list[str]:
    """Each is a line of CSV, so that a name with a comma can be put in quotes."""
    names = (name.strip() for row in csv.reader(lists, skipinitialspace=True) for name in row)
    return list(dict.fromkeys(filter(None, names)))


def _slug_among(speeches: list[Path]) -> str:
    """`--speeches` takes every word after it, and the last may be the project."""
    if len(speeches) < 2:
        raise InputError("Name the project to load into: labeljury load SLUG ...")
    return str(speeches.pop())


def _only(options: dict[str, Any], name: str) -> Path | None:
    # argparse would keep the last one, and the user would believe that all were loaded.
    if len(options[name]) > 1:
        raise InputError(f"--{name} takes one file. Load the others one after another.")
    return options[name][0] if options[name] else None
