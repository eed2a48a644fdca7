"""What an expert may see of the pairs that they rule on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from aggregation.adjudication.queue import group_caption
from aggregation.adjudication.spot_checks import awaiting_spot_check
from aggregation.labels.pair_votes import Tally, Vote, tally_of, votes_on
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import DoubtfulPair, Ruling
from annotation.models import Exclusion, KnownAnswer, Pair
from annotation.people.access import Access
from annotation.serving.annulments import OUTDATED, VOID
from annotation.task.definition import Task

FROM_RULING = KnownAnswer.Origin.RULING


@dataclass(frozen=True)
class Case:
    task: Task
    pair: Pair
    votes: list[Vote]
    ruler: str  # Who gave its ruling, as the reader may know them; empty if unknown.
    is_test: bool  # Whether its ruling serves as one.
    has_outdated_ruling: bool  # It was given on a former text, and is no longer the label.

    @property
    def group(self) -> str:
        """The part of the queue that it stands in, in words."""
        about = group_caption(self.task, self.pair.doubt.about)
        is_referred = self.pair.doubt.about == DoubtfulPair.About.REFERRAL
        return (
            about
            if is_referred or self.pair.label.complete
            else f"{about}, with votes still missing"
        )

    @property
    def tally(self) -> Tally:
        return tally_of(self.task, self.votes)


def open_pairs(
    access: Access, among: QuerySet[Ruling] | QuerySet[DoubtfulPair] | None = None
) -> QuerySet[Pair]:
    """Experts annotate too, so only an admin can open a pair that was never put before them.

    Starting from a few rows `among` which to look spares a walk through all the project's pairs.
    """
    pairs = Pair.objects.filter(speech__project=access.project)
    if among is not None:
        pairs = Pair.objects.filter(
            pk__in=among.filter(project=access.project).values_list("pair", flat=True)
        )
    if not access.manages:
        turns = access.account.turns.values("pair")
        pairs = pairs.filter(Q(doubt__isnull=False) | Q(ruling__isnull=False) | Q(pk__in=turns))
    open_pairs = pairs.in_use().exclude(pk__in=awaiting_spot_check(access.project).values("pair"))
    return open_pairs.select_related("speech", "label", "doubt", "ruling").defer(
        "speech__text", "speech__cues"
    )


def cases_of(pairs: Sequence[Pair], access: Access) -> list[Case]:
    ids = [pair.pk for pair in pairs]
    votes = votes_on(access.project, pairs, name_field=access.name_field)
    rulings = Ruling.objects.filter(pair__in=ids)
    outdated = set(
        rulings.exclude(pk__in=standing_rulings(access.project)).values_list("pk", flat=True)
    )
    if access.manages:
        rulers = dict(rulings.values_list("pair", "author__username"))
    else:
        members = rulings.filter(author__memberships__project=access.project)
        rulers = dict(members.values_list("pair", "author__memberships__pseudonym"))
        # Experts learn nobody's level, and only their own tests: they may meet the others at work.
        votes = {pk: list(map(_without_level, of_pair)) for pk, of_pair in votes.items()}
        rulings = rulings.filter(author=access.account)
    may_know_of_test = set(rulings.values_list("pair", flat=True))
    tests = KnownAnswer.objects.filter(
        speech__in={pair.speech_id for pair in pairs}, origin=FROM_RULING, retired_at=None
    )
    tested = set(tests.values_list("speech", "fingerprint"))
    return [
        Case(
            access.project.task,
            pair,
            votes[pair.pk],
            rulers.get(pair.pk) or "",
            pair.pk in may_know_of_test and (pair.speech_id, pair.fingerprint) in tested,
            pair.pk in outdated,
        )
        for pair in pairs
    ]


def _without_level(vote: Vote) -> Vote:
    is_set_aside = vote.reason not in ("", "superseded", Exclusion.SURPLUS, VOID, OUTDATED)
    return replace(vote, reason="set_aside") if is_set_aside else vote
