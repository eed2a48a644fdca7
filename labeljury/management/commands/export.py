from argparse import ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import InputError
from annotation.models import Audience
from annotation.tables import FORMATS
from annotation.wording import plural
from labeljury.exports import ExportRequest, export, releases
from labeljury.exports.files import AUDIO
from labeljury.management.base import ProductCommand
from labeljury.projects.lifecycle import find_project
from labeljury.runtime.waiting import freeze_now


def _day(argument: str) -> date:
    try:
        return date.fromisoformat(argument)
    except ValueError:
        raise ArgumentTypeError(f'"{argument}" is not a date like 2027-01-31') from None


class Command(ProductCommand):
    help = "Write the dataset to a folder: labels, answers, annotators, speeches and a card."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("folder", metavar="DIR", type=Path)
        parser.add_argument("--format", choices=FORMATS, dest="file_format", help="default: csv")
        parser.add_argument("--batch", metavar="NAME", help="use only this batch's judgments")
        parser.add_argument("--audience", choices=Audience.values, help="use only this audience's")
        parser.add_argument("--audio", action="store_true", help="include the recordings")
        parser.add_argument(
            "--splits",
            action="store_true",
            help="add train, dev and test splits, by topic or else by speech",
        )
        parser.add_argument(
            "--pay",
            action="store_true",
            help="report pay in the card. Such a release is for admins",
        )
        kind = parser.add_mutually_exclusive_group()
        kind.add_argument(
            "--identify", action="store_true", help="give account names instead of pseudonyms"
        )
        kind.add_argument("--freeze", metavar="NAME", help="also keep it as a release")
        kind.add_argument("--release", metavar="NAME", help="write an earlier release instead")
        details = parser.add_argument_group("for publishing, Croissant requires")
        details.add_argument("--licence", "--license", metavar="NAME", help="such as cc-by-4.0")
        details.add_argument(
            "--licence-url", "--license-url", metavar="URL", help="unless it is a well-known one"
        )
        details.add_argument(
            "--creator",
            metavar="NAME",
            action="append",
            dest="creators",
            help="a person. May be repeated",
        )
        details.add_argument(
            "--organisation",
            "--organization",
            metavar="NAME",
            action="append",
            dest="organisations",
            help="beside or instead of a creator. May be repeated",
        )
        details.add_argument("--url", metavar="URL", help="the dataset's own page")
        details.add_argument(
            "--published", metavar="YYYY-MM-DD", type=_day, help="the date of publication"
        )

    def handle(self, *, slug: str, folder: Path, **options: Any) -> None:
        project = find_project(slug)
        given = {name: options[name] for name in (*releases.OPTIONS, "identify") if options[name]}
        request = ExportRequest(**given)
        if options["release"] is not None:
            if given:
                raise InputError("A release never changes, so --release takes no other option.")
            release = releases.find_release(project=project, name=options["release"])
            files = releases.unpack(release=release, folder=folder)
        elif options["freeze"] is not None:
            release = freeze_now(project, name=options["freeze"], request=request)
            self.note(f"Froze {release}. To write it again, use --release {release}.")
            files = releases.unpack(release=release, folder=folder)
        else:
            files = export(project=project, folder=folder, request=request)
        for file in files:
            if not file.name.startswith(AUDIO):
                rows = "" if file.rows is None else f": {plural(file.rows, 'row')}"
                self.stdout.write(f"{folder / file.name}{rows}")
        if not (request.is_for_publishing or request.identify or options["release"]):
            self.note(
                "This is a working copy. To publish it with valid Croissant metadata, add "
                "--licence, --creator, --url and --published."
            )
