"""Draws a random sample of the labels, and takes experts' blind answers to it."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from aggregation.adjudication.accuracy import Accuracy, accuracy_captions, on_exact_labels, on_sides
from aggregation.adjudication.rulings import check_label
from aggregation.adjudication.turns import take_turn
from aggregation.models import SampledPair, SpotCheck
from annotation import log, world
from annotation.db.transactions import locked, refuse_if_archived
from annotation.errors import ConflictError, InputError
from annotation.models import Account, Project
from annotation.wording import plural

USUAL_SIZE, LARGEST_SIZE = 100, 5000


@dataclass(frozen=True)
class SpotCheckResult:
    spot_check: SpotCheck
    size: int
    answered: int
    side: Accuracy | None
    exact: Accuracy | None

    @property
    def accuracies(self) -> list[Accuracy | None]:
        """One for each of `accuracy_captions`."""
        return [self.side, self.exact][: len(accuracy_captions(self.spot_check.project.task))]

    @property
    def waiting(self) -> int:
        return self.size - self.answered


def awaiting_spot_check(project: Project) -> QuerySet[SampledPair]:
    waiting = SampledPair.objects.filter(spot_check__project=project, answer="")
    return waiting.filter(pair__withdrawn_at=None, pair__speech__withdrawn_at=None).order_by("pk")


@transaction.atomic
def draw_spot_check(*, project: Project, size: int, actor: Account) -> SpotCheck:
    """Each label of the last refresh is equally likely to be drawn, whatever its source."""
    if not 1 <= size <= LARGEST_SIZE:
        raise InputError(f"A sample has from 1 to {LARGEST_SIZE:,} pairs.")
    refuse_if_archived(locked(Project.objects.all()).get(pk=project.pk))
    if awaiting_spot_check(project).exists():
        raise ConflictError("A spot check is under way. Finish it or end it first.")
    labels = list(project.pair_labels.order_by("pk").values_list("pair", "label"))
    if size > len(labels):
        found = plural(len(labels), "label")
        raise InputError(f"{project} has {found} so far. Choose a smaller sample, or wait.")
    spot_check = SpotCheck.objects.create(project=project, population=len(labels))
    drawn = world.chance().sample(labels, size)
    SampledPair.objects.bulk_create(
        SampledPair(spot_check=spot_check, pair_id=pair, label=label) for pair, label in drawn
    )
    log.record(project, actor, "Drew an audit sample", f"{size:,} of {len(labels):,} labels")
    return spot_check


def next_sampled(*, project: Project, account: Account) -> SampledPair | None:
    """None can be skipped: without its hard pairs, a sample would flatter the labels."""
    return take_turn(project, awaiting_spot_check(project), account)


def answer_sampled(*, sampled: SampledPair, answer: str, author: Account) -> None:
    """The first answer stands, and changes no label. A repeat is accepted."""
    refuse_if_archived(sampled.spot_check.project)
    check_label(sampled.spot_check.project, answer)
    row = SampledPair.objects.filter(pk=sampled.pk)
    row.filter(answer="").update(answer=answer, author=author)
    if not row.filter(answer=answer, author=author).exists():
        raise ConflictError("This pair has its answer already, or the spot check has ended.")


@transaction.atomic
def end_spot_check(*, spot_check: SpotCheck, actor: Account) -> None:
    """Stop early. The estimate rests on the answers so far."""
    refuse_if_archived(spot_check.project)
    if dropped := spot_check.sample.filter(answer="").delete()[0]:
        log.record(
            spot_check.project, actor, "Ended an audit", f"{plural(dropped, 'pair')} unanswered"
        )


def result_of(spot_check: SpotCheck) -> SpotCheckResult:
    in_use = spot_check.sample.filter(pair__withdrawn_at=None, pair__speech__withdrawn_at=None)
    sample = list(in_use.values_list("label", "answer"))
    answers = [(label, answer) for label, answer in sample if answer]
    task = spot_check.project.task
    side, exact = on_sides(task, answers), on_exact_labels(task, answers)
    return SpotCheckResult(spot_check, len(sample), len(answers), side, exact)
