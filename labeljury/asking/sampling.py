"""Chooses the pairs of a sample, whose purpose is to compare models with people."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, F
from django.db.models.functions import Substr

from annotation.models import Project
from annotation.task.definition import UNANSWERED
from labeljury.models import AskedPair

# The alternative annotator test needs two people on a pair.
ENOUGH_PEOPLE = 2


class Candidate(NamedTuple):
    pk: int
    speech: int
    speech_key: str
    claim_key: str


def sample_of(project: Project, pairs: Sequence[Candidate], size: int) -> set[int]:
    """The first pairs of one order, so a larger sample holds a smaller one.

    Pairs that people have judged come first. Among them, those that models were asked come first,
    so that new judgments do not move the sample away from the answers that were paid for. A
    digest of the user's own ids decides the rest.
    """
    people = _people_per_pair(project)
    asked = AskedPair.objects.filter(model__project=project).values_list("pair")
    models = Counter(dict(asked.annotate(Count("pk"))))

    def rank(pair: Candidate) -> tuple[int, int, bytes]:
        lot = hashlib.sha256(f"{pair.speech_key}\0{pair.claim_key}".encode()).digest()
        return -min(people[pair.pk], ENOUGH_PEOPLE), -models[pair.pk], lot

    return {pair.pk for pair in sorted(pairs, key=rank)[:size]}


def _people_per_pair(project: Project) -> Counter[int]:
    answers = project.judgments.filter(exclusion="").annotate(
        pair=F("unit__questions__pair"),
        letter=Substr("answers", F("unit__questions__position") + 1, 1),
    )
    given = answers.exclude(letter=UNANSWERED).values_list("pair")
    return Counter(dict(given.annotate(Count("member", distinct=True))))
