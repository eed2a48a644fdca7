import sys
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.utils import timezone
from tqdm import tqdm

from annotation import world
from annotation.currencies import in_currency
from annotation.errors import InputError
from annotation.models import Audience, Project
from annotation.planning.batch_options import DEFAULT_PRICE, BatchRequest
from annotation.planning.batches import open_batch
from annotation.task.definition import ORDINAL, Task
from annotation.wording import plural
from labeljury.management.base import ProductCommand
from labeljury.projects.lifecycle import find_project
from labeljury.runtime.waiting import await_refresh, refresh_now
from labeljury.simulation.annotator import Kind
from labeljury.simulation.crowd import USUAL_CHEATS, draw_crowd
from labeljury.simulation.outcome import Outcome, outcome_of
from labeljury.simulation.placeholders import add_placeholders
from labeljury.simulation.run import Simulation, judgments_wanted
from labeljury.simulation.truth import Truth

RANGES = {
    "annotators": (1, 5000),
    "bad": (0, 1),
    "seed": (0, 2**32),
    "speeches": (1, 100_000),
    "claims": (1, 1000),
    "most": (1, 10**9),
}
MOST_EXPERTS = 20
CHEATS = [kind.value for kind in Kind if kind not in (Kind.HONEST, Kind.EXPERT)]


class Command(ProductCommand):
    help = "Let a simulated crowd work through the open batches of a project without real work."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("slug", metavar="SLUG")
        add("--annotators", type=int, default=30, metavar="N", help="default: 30")
        add("--bad", type=float, default=0.3, metavar="SHARE", help="who cheat; default: 0.3")
        add(
            "--cheats",
            nargs="+",
            choices=CHEATS,
            default=USUAL_CHEATS,
            metavar="KIND",
            help=f"the kinds of cheat, taken in turn: {', '.join(CHEATS)}",
        )
        add("--seed", type=int, default=1, metavar="N", help="decides the crowd and the truth")
        add("--most", type=int, metavar="N", help="stop after this many judgments")
        add(
            "--speeches",
            type=int,
            metavar="N",
            help="first fill an empty project with this many stand-ins, and open a batch",
        )
        add("--claims", type=int, default=36, metavar="N", help="of a stand-in; default: 36")
        add("--fewest-claims", type=int, metavar="N", help="vary them, from N to --claims")
        add(
            "--opposing-tests",
            action="store_true",
            help="give the stand-ins no tests but the claims of the other side",
        )
        add("--live", action="store_true", help="leave each refresh to a running server's workers")

    def handle(self, *, slug: str, seed: int, live: bool, **options: Any) -> None:
        _check_ranges({**options, "seed": seed})
        project = find_project(slug)
        if Kind.SPOTTER in options["cheats"] and project.task.absent_key is None:
            raise InputError(
                "A spotter passes opposing-stance tests, which this project's task cannot have. "
                "Choose another cheat, such as gamer."
            )
        if options["speeches"]:
            with transaction.atomic(), world.simulated(clock=timezone.now, seed=seed):
                add_placeholders(
                    project=project,
                    speeches=options["speeches"],
                    claims=options["claims"],
                    fewest_claims=options["fewest_claims"],
                    opposing_tests=options["opposing_tests"],
                )
                price = in_currency(DEFAULT_PRICE, project.currency)
                open_batch(project=project, request=BatchRequest(name="simulated", price=price))
        if not (wanted := judgments_wanted(project)):
            raise InputError(
                f"{project} has no open work. Open a batch, or fill an empty project with "
                "--speeches N."
            )
        crowd = draw_crowd(
            size=options["annotators"],
            bad_share=options["bad"],
            experts=_experts_needed(project),
            cheats=[Kind(name) for name in options["cheats"]],
            seed=seed,
        )
        truth = Truth(seed)
        simulation = Simulation(
            project=project,
            crowd=crowd,
            truth=truth,
            refresh=await_refresh if live else refresh_now,
            # The workers keep the real time, which the simulation must not be behind.
            start=timezone.now() if live else None,
        )
        self.note(f"Simulating; {plural(wanted, 'judgment')} wanted...")
        with tqdm(unit=" judgments", leave=False, disable=not sys.stderr.isatty()) as bar:
            simulation.run(most=options["most"], on_judgment=bar.update)
        self._report(project.task, simulation.judgments, outcome_of(project, crowd, truth))

    def _report(self, task: Task, judgments: int, outcome: Outcome) -> None:
        write = self.stdout.write
        write(f"{'Simulated':<10}{'annotators':>12}{'stopped':>9}{'in channel':>12}{'units':>8}")
        for kind, fate in outcome.fates.items():
            write(
                f"{kind:<10}{fate.annotators:>12}{fate.stopped:>9}{fate.in_channel:>12}"
                f"{fate.units:>8}"
            )
        near = f" ({outcome.near_labels:,} by one step)" if task.scale == ORDINAL else ""
        write(
            f"{plural(judgments, 'judgment')} in this run; {outcome.spent} spent in all. "
            f"{plural(outcome.labels, 'label')}: {outcome.wrong_labels:,} wrong{near}, "
            f"{outcome.incomplete_labels:,} short of their quota."
        )


def _check_ranges(options: dict[str, Any]) -> None:
    for name, (least, most) in RANGES.items():
        if options[name] is not None and not least <= options[name] <= most:
            raise InputError(f"--{name} takes a number from {least:,} to {most:,}.")
    fewest, claims = options["fewest_claims"], options["claims"]
    if fewest is not None and not 1 <= fewest <= claims:
        raise InputError(f"--fewest-claims takes a number from 1 to {claims:,}, which is --claims.")


def _experts_needed(project: Project) -> int:
    quotas = project.batches.filter(audience=Audience.EXPERTS).values_list("quota", flat=True)
    return min(max(quotas, default=0), MOST_EXPERTS)
