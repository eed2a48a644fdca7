"""Compares what a simulated campaign produced with its truth."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from annotation.labels import NO_MENTION
from annotation.models import KnownAnswer, Member, Project
from labeljury.simulation.annotator import Annotator, Kind
from labeljury.simulation.truth import Claim, Truth
from quality.pay.wages import pay_summary


@dataclass(frozen=True)
class Fate:
    """Of all the annotators of one kind."""

    annotators: int
    stopped: int  # Paused, suspended or set aside in some audience, on every account.
    in_channel: int
    units: int


@dataclass(frozen=True)
class Outcome:
    labels: int
    wrong_labels: int  # On mentioned or not.
    incomplete_labels: int
    spent: Decimal  # Had the simulated annotators been paid.
    fates: dict[Kind, Fate]


def outcome_of(project: Project, crowd: Sequence[Annotator], truth: Truth) -> Outcome:
    tests = KnownAnswer.objects.stated().filter(speech__project=project)
    known = {
        (s, f): answer for s, f, answer in tests.values_list("speech", "fingerprint", "answer")
    }
    labels = project.pair_labels.values_list(
        "pair__speech", "pair__fingerprint", "pair__speech__key", "pair__claim_key", "label"
    )
    wrong = sum(
        (truth.signal(Claim(speech_id, claim_id, known.get((speech, mark)))) < 0)
        != (label == NO_MENTION)
        for speech, mark, speech_id, claim_id, label in labels
    )
    return Outcome(
        labels=len(labels),
        wrong_labels=wrong,
        incomplete_labels=project.pair_labels.filter(complete=False).count(),
        spent=pay_summary(project).total,
        fates=_fates(project, crowd),
    )


def _fates(project: Project, crowd: Sequence[Annotator]) -> dict[Kind, Fate]:
    members = {member.name: member for member in project.members.all()}
    units = Counter(project.judgments.values_list("member__name", flat=True))
    people = defaultdict(list)
    for one in crowd:
        people[one.kind].append([members[name] for name in one.accounts if name in members])
    return {
        kind: Fate(
            annotators=len(of_kind),
            stopped=sum(all(map(is_stopped, accounts)) for accounts in of_kind),
            in_channel=sum(any(one.in_channel for one in accounts) for accounts in of_kind),
            units=sum(units[one.name] for accounts in of_kind for one in accounts),
        )
        for kind in Kind
        if (of_kind := people[kind])
    }


def is_stopped(member: Member) -> bool:
    return bool(member.set_aside) or member.is_suspended or member.is_paused
