"""What the product's commands share: a ready database, plain errors and a few argument types."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeVar

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from annotation.errors import InputError
from annotation.wording import on_one_line
from labeljury.runtime.database import prepare_database

Item = TypeVar("Item")


class ProductCommand(BaseCommand):
    """Raises `InputError` for anything that is the user's to mend; `cli.main` prints it."""

    needs_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except OSError as error:
            raise InputError(f"{error.filename or 'Error'}: {error.strerror or error}.") from error

    def note(self, message: str) -> None:
        """Write to standard error, without the red that Django gives it."""
        self.stderr.write(message, style_func=str)

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.stderr.write(f"Warning: {on_one_line(warning)}", style_func=self.style.WARNING)

    def track(self, items: Collection[Item], /, description: str) -> Iterable[Item]:
        """A progress bar on a terminal, and a line for each step in a log."""
        if sys.stderr.isatty():
            return tqdm(items, desc=description, leave=False, unit="")
        self.note(f"{description}...")
        return items


def key_value(argument: str) -> tuple[str, str]:
    key, equals, value = argument.partition("=")
    if not equals or not key:
        raise ArgumentTypeError(f'"{argument}" needs the form NAME=VALUE')
    return key.strip(), value.strip()


def add_column_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--column",
        metavar="OURS=THEIRS",
        type=key_value,
        action="append",
        default=[],
        help="what the file calls a column, such as label=verdict. meta.id reaches into JSON, "
        "and A+B joins columns into an id. May be repeated",
    )


def add_encoding_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="that of every text file given, such as cp1252 or shift_jis (default: a guess)",
    )


def add_dry_run_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def effect_lines(lines: Sequence[str], *, dry_run: bool) -> list[str]:
    """What a correction did, or would do, as a terminal may show it."""
    if not lines:
        return ["Nothing needed changing."]
    ending = ["This was a dry run, so nothing has changed."] if dry_run else []
    return [*map(on_one_line, lines), *ending]


def site_url() -> str:
    return str(settings.PUBLIC_URL or "http://127.0.0.1:8000")
