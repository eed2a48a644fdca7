"""Stores a simulated crowd's judgments directly, since serving 300,000 would take an hour."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotation.db.chunks import in_chunks
from annotation.models import Address, Assignment, Batch, Judgment, Member, Project, Question
from annotation.task.paper import NO_MENTION
from labeljury.simulation.perception import draw_perception, draw_signals

CROWD = 200
TIME_APART = timedelta(minutes=1)
Work = list[tuple[int, Member, str]]  # A unit, who judged it, and their letters.


def fill(slug: str) -> None:
    """Complete the project's one batch with a new crowd."""
    project = Project.objects.get(slug=slug)
    crowd = Member.objects.bulk_create(
        Member(project=project, name=f"sim-{n}", origin=Member.Origin.SIMULATED)
        for n in range(CROWD)
    )
    judge(project.batches.get(), crowd)


@transaction.atomic
def judge(batch: Batch, crowd: Sequence[Member]) -> None:
    """Fill every quota. As in real crowds, a few annotators do much of the work."""
    chance = np.random.default_rng(1)
    perception = draw_perception(chance, len(crowd))
    keenness = 1 / np.arange(10, len(crowd) + 10)
    shares = keenness / keenness.sum()
    units = list(batch.units.order_by("pk").values_list("pk", flat=True))
    began = timezone.now() - TIME_APART * len(units) * batch.quota
    moments = (began + TIME_APART * number for number in count())
    for chunk in in_chunks(units):
        work: Work = []
        for unit, tests in _signals_of_tests(chunk).items():
            signals = np.where(tests, tests, draw_signals(chance, len(tests)))
            for who in chance.choice(len(crowd), batch.quota, replace=False, p=shares):
                says = perception.says_positive(chance, np.full(len(tests), who), signals)
                letters = np.where(says, chance.choice(["e", "i"], len(tests)), "n")
                work.append((unit, crowd[who], "".join(letters)))
        _store(batch, work, moments, chance)
    batch.units.update(counted=batch.quota, queue_position=None)


def _signals_of_tests(units: Sequence[int]) -> dict[int, list[int]]:
    """By unit and question: a clear signal for a test, and 0 for a claim."""
    signals = defaultdict(list)
    questions = Question.objects.filter(unit__in=units).order_by("unit", "position")
    for unit, answer in questions.values_list("unit", "test__answer"):
        signals[unit].append(0 if answer is None else -2 if answer == NO_MENTION else 2)
    return signals


def _store(
    batch: Batch, work: Work, moments: Iterator[datetime], chance: np.random.Generator
) -> None:
    assignments, judgments = [], []
    for (unit, member, letters), at in zip(work, moments, strict=False):
        both = {"unit_id": unit, "member": member, "guidelines_version": 1}
        seconds = chance.uniform(120, 600)
        assignments.append(
            Assignment(
                **both,
                state=Assignment.State.SUBMITTED,
                first_shown_at=at - timedelta(seconds=seconds),
                expires_at=at,
                price=batch.price,
                funded=True,
            )
        )
        judgments.append(
            Judgment(
                **both,
                project_id=batch.project_id,
                assignment=assignments[-1],
                answers=letters,
                submitted_at=at,
                seconds=seconds,
                active_seconds=chance.uniform(80, 120),
            )
        )
    Assignment.objects.bulk_create(assignments)
    Address.objects.bulk_create(
        Address(judgment=judgment, address=f"2001:db8:{judgment.member_id:x}::1")
        for judgment in Judgment.objects.bulk_create(judgments)
    )
