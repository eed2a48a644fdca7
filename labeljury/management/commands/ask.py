import sys
import time
from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from annotation.errors import InputError
from annotation.wording import plural
from labeljury.asking import asks
from labeljury.asking.plans import Wish, plan_ask
from labeljury.asking.running import run_ask
from labeljury.management.base import ProductCommand
from labeljury.models import Ask
from labeljury.projects.lifecycle import find_project

LOG_SECONDS = 30


class Command(ProductCommand):
    help = (
        "Put a project's task to a language model, and store its answers. Needs "
        "LABELJURY_MODEL_URL, and LABELJURY_MODEL_KEY if that server has a key. Run it again to "
        "resume."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--model", metavar="NAME", required=True, help="as its server knows it")
        parser.add_argument(
            "--sample",
            metavar="N",
            type=int,
            help="only N pairs, the same for every model, first those that people have judged",
        )
        parser.add_argument(
            "--retry", action="store_true", help="also the pairs that got no answer before"
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what would be sent")
        parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")

    def handle(self, *, slug: str, model: str, dry_run: bool, yes: bool, **options: Any) -> None:
        project, wish = find_project(slug), Wish(model.strip(), options["sample"], options["retry"])
        if not dry_run:
            asks.outwait_killed_ask(project, wish.model)
            asks.refuse_if_under_way(project, wish.model)
        plan = plan_ask(project=project, wish=wish)
        self.stdout.write("\n".join(plan.notice))
        self.stdout.flush()
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was sent.")
        elif plan.requests:
            if sys.stdin.isatty() and not yes:
                _confirm()
            self._run(asks.start_ask(project=project, plan=plan))

    def _run(self, ask: Ask) -> None:
        logged_at = -float("inf")
        with tqdm(total=ask.requests, unit=" requests", leave=False, disable=None) as bar:

            def show(ask: Ask) -> None:
                nonlocal logged_at
                bar.update()
                if bar.disable and time.monotonic() > logged_at + LOG_SECONDS:
                    self.note(f"{ask.requests_done:,} of {plural(ask.requests, 'request')}...")
                    logged_at = time.monotonic()

            run_ask(ask, show)
        self.stdout.write("\n".join(_results(ask)))
        if ask.state != Ask.State.DONE:
            cause = ask.error or "It was stopped in the console, or the project was archived."
            raise InputError(f"{cause}\nWhat was answered is kept. Run it again to resume.")


def _confirm() -> None:
    try:
        answer = input("Send them? [y/N] ")
    except EOFError:
        answer = ""
    if answer.strip().lower() not in ("y", "yes"):
        raise InputError("Nothing was sent.")


def _results(ask: Ask) -> Iterator[str]:
    stored_as = f", stored as “{ask.model.reference}”" if ask.answered else ""
    yield (
        f"{ask.requests_done:,} of {plural(ask.requests, 'request')} gave "
        f"{plural(ask.answered, 'answer')}{stored_as}."
    )
    if unanswered := ask.unanswered:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in unanswered.items())
        yield f"{plural(sum(unanswered.values()), 'pair')} got no answer: {reasons}."
    yield f"Tokens used: {ask.prompt_tokens:,} sent and {ask.completion_tokens:,} received."
