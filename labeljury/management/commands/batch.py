from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.errors import InputError
from annotation.models import Project
from annotation.planning.batch_options import (
    CHANGING_OPTIONS,
    OPENING_OPTIONS,
    BatchRequest,
    Kind,
    Option,
    given,
)
from annotation.planning.batches import change_batch, find_batch, open_batch
from annotation.planning.known_answers import make_tests_from_experts
from annotation.planning.progress import BatchProgress, progress_of
from annotation.planning.savings import savings_of
from annotation.planning.sentence_plans import vectors_for
from annotation.wording import plural
from labeljury.management.base import ProductCommand, add_dry_run_option, effect_lines
from labeljury.projects.batch_requests import with_current_labels
from labeljury.projects.lifecycle import find_project
from labeljury.runtime.waiting import refresh_now


class Command(ProductCommand):
    help = "Release pairs to annotators, or change a batch."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        opening = actions.add_parser(
            "open", help="release the pairs that no batch of the audience has or has finished"
        )
        change = actions.add_parser("set", help="change a batch's quota, pay, budget or state")
        listing = actions.add_parser("list", help="print each batch's progress")
        listing.add_argument("slug", metavar="SLUG")
        tests = actions.add_parser(
            "make-tests", help="make tests of the pairs on which an expert batch was unanimous"
        )
        for action in (opening, change, tests):
            action.add_argument("slug", metavar="SLUG")
            action.add_argument("name", metavar="NAME")
        _add_options(opening, {key: of for key, of in OPENING_OPTIONS.items() if key != "name"})
        _add_options(change, CHANGING_OPTIONS)
        change.add_argument(
            "--no-budget", dest="lift_budget", action="store_true", help="Lift the budget."
        )
        add_dry_run_option(change)
        opening.add_argument(
            "--vectors",
            metavar="FILE",
            type=Path,
            help="A word2vec text file that ranks similar sentences, in place of TF-IDF.",
        )

    def handle(self, *, action: str, slug: str, **options: Any) -> None:
        project = find_project(slug)
        if action == "open":
            self._open(project, options)
        elif action == "set":
            self._set(project, options)
        elif action == "make-tests":
            made = make_tests_from_experts(batch=find_batch(project=project, name=options["name"]))
            self.stdout.write(f"Made {plural(made, 'test')}.")
        else:
            for progress in progress_of(list(project.batches.order_by("pk"))):
                self._show(progress)

    def _open(self, project: Project, options: dict[str, Any]) -> None:
        request = with_current_labels(project, BatchRequest.of(options), catch_up=refresh_now)
        if options["vectors"]:
            request = replace(request, vectors=vectors_for(project, options["vectors"]))
        opening = open_batch(project=project, request=request)
        least, greatest = opening.least_cost, opening.greatest_cost
        cost = f"{least:,} to {greatest:,}" if greatest > least else f"{least:,}"
        batch = opening.batch
        self.warn(opening.warnings)
        self.stdout.write(
            f"Opened {batch} for the {batch.audience}: {plural(opening.pairs, 'pair')} of "
            f"{plural(opening.speeches, 'speech', 'speeches')} in {plural(opening.units, 'unit')}, "
            f"{batch.quota_in_words} each, {cost} in all."
        )
        if (able := opening.annotators) < batch.first_quota:
            self.note(
                f"It takes at least {plural(batch.first_quota, 'person', 'people')} to finish it, "
                f"and {able} can work for the {batch.audience} so far. See: labeljury member --help"
            )

    def _set(self, project: Project, options: dict[str, Any]) -> None:
        changes = given(options, CHANGING_OPTIONS)
        if not changes and not options["lift_budget"]:
            raise InputError(
                "Nothing to change. Give --judgments, --pay, --budget, --no-budget or --state."
            )
        if "budget" in changes and options["lift_budget"]:
            raise InputError("Give either --budget or --no-budget.")
        batch = find_batch(project=project, name=options["name"])
        dry_run = options["dry_run"]
        effect = change_batch(
            batch=batch, lift_budget=options["lift_budget"], dry_run=dry_run, **changes
        )
        # Standard output is the batch's line, for programs to read.
        for line in effect_lines(effect.lines, dry_run=dry_run):
            self.note(line)
        self._show(*progress_of([batch]))

    def _show(self, progress: BatchProgress) -> None:
        batch, status = progress.batch, progress.status
        self.stdout.write(
            f"{batch} ({batch.audience}, {status.label.lower()}): {progress.complete:,} of "
            f"{plural(progress.units, 'unit')} complete, {progress.judged:,} of "
            f"{plural(progress.wanted, 'judgment')}."
        )
        if progress.is_held_up:
            self.note(f"  {status.meaning}")
        if saving := savings_of([batch]).get(batch.pk):
            self.stdout.write(f"  {saving}")


def _add_options(parser: ArgumentParser, options: Mapping[str, Option]) -> None:
    for argument, option in options.items():
        flag = f"--{option.name.replace('_', '-')}"
        taking: dict[str, Any]
        match option.kind:
            case Kind.TEXT:
                taking = {"metavar": "TEXT"}
            case Kind.TEXTS:
                flag, taking = f"--{option.one}", {"action": "append", "metavar": "TEXT"}
            case Kind.NUMBER:
                taking = {"type": int, "metavar": "N"}
            case Kind.MONEY:
                taking = {"metavar": "AMOUNT"}
            case Kind.CHOICE:
                taking = {"choices": [value for value, _ in option.choices]}
            case Kind.FLAG:
                taking = {"action": "store_true"}
        parser.add_argument(flag, dest=argument, help=f"{option.caption}. {option.help}", **taking)
