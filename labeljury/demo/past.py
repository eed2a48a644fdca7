"""Gives the demo a past: simulated experts, a simulated crowd, and a channel that grew from it.

Every level and suspicion in it is the policy's own verdict on that work.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone

from annotation import world
from annotation.models import Audience, Project
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import open_batch
from annotation.task.shipped import CLAIMS
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from labeljury.refresh.stages import URGENT
from labeljury.simulation.annotator import Annotator, Kind
from labeljury.simulation.crowd import draw_crowd
from labeljury.simulation.run import Simulation
from labeljury.simulation.truth import Truth
from quality.channel.candidates import current_candidates
from quality.channel.membership import promote
from quality.models import Policy

SEED = 3
# Model-labelled: for each speech, the numbers of its explicit claims and of its implicit ones.
MENTIONS = {
    "cars-pro": ((1, 4, 5, 9, 10, 16), (11, 12, 13, 14, 17)),
    "cars-con": ((27, 28, 35, 38, 40), (23, 24, 26, 31, 33, 41)),
    "homework-pro": ((4, 10, 11), (2, 7, 8)),
    "homework-con": ((17, 21, 22), (15, 19, 23)),
    "week-pro": ((1, 2, 11), (4, 5, 10)),
    "week-con": ((18, 19, 21), (17, 22, 23)),
}
HONEST, EXPERTS, PROMOTED = 10, 3, 3
CHEATS = (Kind.CLICKER, Kind.CONSTANT, *[Kind.RING] * 5)
LATE_COPIERS = 2  # The last of those, who make a ring of their own.
DURATION = timedelta(hours=3)


def simulate_past(project: Project) -> None:
    """The crowd's quota is above its size, so that every unit still has room for a visitor."""
    size, now = HONEST + len(CHEATS), timezone.now() - DURATION
    people = draw_crowd(
        size=size, bad_share=len(CHEATS) / size, cheats=CHEATS, experts=EXPERTS, seed=SEED
    )
    copiers = [one for one in people if one.kind == Kind.RING][-LATE_COPIERS:]
    with world.simulated(clock=lambda: now, seed=SEED):
        open_batch(project=project, request=BatchRequest(name="first", quota=size + 5))
        request = BatchRequest(name="experts", audience=Audience.EXPERTS, quota=EXPERTS, sample=2)
        open_batch(project=project, request=request)

        # The policy comes in only afterwards, so that the first ring leaves all its evidence.
        change_settings(project=project, settings={"policy": Policy.OFF})
        now = _work(project, [one for one in people if one not in copiers], now)
        change_settings(project=project, settings={"policy": Policy.CALIBRATED})
        # These two are scored as they go, so the first signs of copying part them.
        together = [replace(one, arrives_after=timedelta(0)) for one in copiers]
        now = _work(project, together, now, between=_score)

        best = [candidate.member for candidate in current_candidates(project)[:PROMOTED]]
        promote(project=project, members=best, reason="Among the best of the simulated crowd.")
        request = BatchRequest(name="channel", audience=Audience.CHANNEL, quota=PROMOTED)
        open_batch(project=project, request=request)
        names = {member.name for member in best}
        now = _work(project, [one for one in people if one.name in names], now)
        refresh(project)


def _work(
    project: Project,
    crowd: Sequence[Annotator],
    start: datetime,
    between: Callable[[Project], None] = lambda project: None,
) -> datetime:
    """Return the time at which they are done."""
    simulation = Simulation(
        project=project, crowd=crowd, truth=_truth(), refresh=between, start=start
    )
    simulation.run()
    return simulation.now


def _score(project: Project) -> None:
    refresh(project, stages=URGENT)


def _truth() -> Truth:
    labels = {
        (speech, f"{speech.partition('-')[0]}-{number:02}"): label
        for speech, numbers in MENTIONS.items()
        for label, of_label in zip(CLAIMS.positive_keys, numbers, strict=True)
        for number in of_label
    }
    return Truth(SEED, labels)
