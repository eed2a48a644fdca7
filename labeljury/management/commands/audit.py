from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from aggregation.rules import DEFAULT_METHOD, METHODS
from annotation.defaults import PRIVATE_NETWORKS
from annotation.errors import InputError
from annotation.wording import on_one_line
from labeljury.management.base import ProductCommand, add_column_option, add_encoding_option
from labeljury.standalone.auditing import FILES, MODELS, audit, refuse_to_replace
from quality.audit.judging import CALIBRATED, POLICIES
from quality.audit.sentences import in_sentences
from quality.stats.alt_test import DEFAULT_EPSILON
from quality.stats.scales import SCALES


class Command(ProductCommand):
    help = (
        "Check the annotators in a file of votes (item, annotator, label, or a platform's export)."
    )
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "-o",
            "--output",
            metavar="DIR",
            type=Path,
            required=True,
            help=f"for {', '.join(FILES)}, and with references {MODELS}",
        )
        parser.add_argument(
            "--policy",
            choices=POLICIES,
            default=CALIBRATED,
            help="how levels are decided (default: %(default)s); the paper's is always shown too",
        )
        parser.add_argument(
            "--positive",
            metavar="LABEL,...",
            action="append",
            help="reduce answers to these labels against the rest, and apply the accept-rate rule",
        )
        add_column_option(parser)
        add_encoding_option(parser)
        parser.add_argument(
            "--min-seconds",
            metavar="N",
            type=float,
            help="the least time for a page (default: 60, or under calibrated a third of the "
            "annotators' usual time if that is less)",
        )
        parser.add_argument(
            "--reference",
            metavar="FILE",
            type=Path,
            action="append",
            default=[],
            help="a language model's answers (item, label, and model if it holds several), to "
            "test whether it may replace the people, and to find those who paste them",
        )
        parser.add_argument(
            "--scale",
            choices=SCALES,
            help="for alpha and the models' test; the last two need labels that are numbers "
            "(default: nominal)",
        )
        parser.add_argument(
            "--epsilon",
            metavar="N",
            type=float,
            default=DEFAULT_EPSILON,
            help="how far a model may fall short of a person, for being cheaper: 0.2 against "
            "experts, less against a crowd (default: %(default)s)",
        )
        parser.add_argument(
            "--method",
            metavar="NAME",
            choices=METHODS,
            default=DEFAULT_METHOD,
            help=f"the rule for labels.csv: {', '.join(METHODS)} (the default)",
        )
        parser.add_argument(
            "--exempt-networks",
            metavar="NETWORK,...",
            default=PRIVATE_NETWORKS,
            help="addresses that never count as shared (default: the private ranges)",
        )

    def handle(self, *, file: Path, output: Path, reference: list[Path], **options: Any) -> None:
        _check_output(output, inputs=[file, *reference])
        refuse_to_replace(output, (*FILES, MODELS) if reference else FILES)
        result = audit(
            file,
            policy=options["policy"],
            positive=options["positive"],
            columns=dict(options["column"]),
            encoding=options["encoding"],
            min_seconds=options["min_seconds"],
            method=options["method"],
            references=reference,
            scale=options["scale"],
            epsilon=options["epsilon"],
            exempt_networks=options["exempt_networks"],
            warn=lambda message: self.warn([message]),
            note=self._say,
        )
        result.save(output)
        for line in in_sentences(result.summary):
            self._say(line)
        self.stdout.write(f"Wrote {', '.join(result.files)} to {output}.")

    def _say(self, line: str) -> None:
        self.stdout.write(on_one_line(line))
        self.stdout.flush()


def _check_output(folder: Path, *, inputs: list[Path]) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give -o a folder.")
    for written in filter(Path.exists, (folder / name for name in (*FILES, MODELS))):
        if any(path.exists() and written.samefile(path) for path in inputs):
            raise InputError(f"{written} is being read, and would be lost. Give -o another folder.")
