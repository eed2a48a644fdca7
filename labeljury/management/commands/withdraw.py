from typing import Any

from django.core.management.base import CommandParser

from annotation.corrections.withdrawing import find_removable, restore, withdraw
from labeljury.management.base import ProductCommand, add_dry_run_option, effect_lines
from labeljury.projects.lifecycle import find_project
from labeljury.projects.unseen import delete_unseen


class Command(ProductCommand):
    help = "Take a speech or a claim out of the work and the results, or put it back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--speech", metavar="ID")
        parser.add_argument(
            "--claim",
            metavar="ID",
            help="only this claim of the speech; without --speech, a list's claim in every speech",
        )
        parser.add_argument("--reason", metavar="TEXT", default="", help="for the log")
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--undo", action="store_true", help="restore it")
        instead.add_argument(
            "--delete", action="store_true", help="delete it for good, if nobody has seen it"
        )
        add_dry_run_option(parser)

    def handle(self, *, slug: str, reason: str, dry_run: bool, **options: Any) -> None:
        target = find_removable(
            project=find_project(slug), speech_id=options["speech"], claim_id=options["claim"]
        )
        if options["undo"]:
            effect = restore(target=target, reason=reason, dry_run=dry_run)
        elif options["delete"]:
            effect = delete_unseen(target=target, reason=reason, dry_run=dry_run)
        else:
            effect = withdraw(target=target, reason=reason, dry_run=dry_run)
        for line in effect_lines(effect.lines, dry_run=dry_run):
            self.stdout.write(line)
