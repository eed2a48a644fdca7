"""Compares what a simulated campaign produced with its truth."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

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
    wrong_labels: int  # On their side, or on the exact label where none is positive.
    near_labels: int  # Those of the wrong ones that are listed next to the true label.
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
    task, place = project.task, project.task.answer_keys.index
    steps_off = []
    for speech, mark, speech_id, claim_id, label in labels:
        true = truth.signal(task, Claim(speech_id, claim_id, known.get((speech, mark)))).label
        if not task.agree(true, label):
            steps_off.append(abs(place(true) - place(label)))
    return Outcome(
        labels=len(labels),
        wrong_labels=len(steps_off),
        near_labels=steps_off.count(1),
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
