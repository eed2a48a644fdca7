"""Says what a correction changes. A preview makes the change and takes it back, so they agree."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal

from django.db import transaction
from django.db.models import F

from annotation.currencies import exactly
from annotation.db.chunks import in_chunks
from annotation.db.transactions import changing
from annotation.models import Batch, Judgment, KnownAnswer, Project, Question, Unit
from annotation.planning.free_pairs import left_unfinished
from annotation.planning.replanning import SPEECHES_AT_A_TIME, Holders, replan
from annotation.serving import recalls
from annotation.serving.annulments import VERSION_JUDGED, Annulments, letters_with
from annotation.task.definition import UNANSWERED
from annotation.wording import plural


@dataclass
class Effect:
    lines: list[str] = field(default_factory=list)  # Whole sentences. None if nothing changes.

    def __str__(self) -> str:
        return " ".join(self.lines)


@dataclass
class _Footing:
    """What a correction can change about some speeches."""

    answers: dict[int, int] = field(default_factory=dict)  # Judgment -> a bit for each that counts.
    annulled_tests: int = 0
    wanted: int = 0  # Judgments that live batches still ask for.
    cost: Decimal = Decimal(0)
    free_pairs: int = 0


@contextmanager
def trying(project: Project, *, dry_run: bool) -> Iterator[Effect]:
    """Hold the project's lock. A dry run leaves nothing behind but the effect's lines."""
    with changing(project):
        yield Effect()
        if dry_run:
            transaction.set_rollback(True)


@contextmanager
def replanning(project: Project, speeches: Collection[int], effect: Effect) -> Iterator[None]:
    """Around a change to these speeches' work, inside `trying`. It adds what follows from it."""
    recalls.lock_work(project, speeches)
    before = _footing(project, speeches)
    yield
    holders = replan(project, speeches)
    effect.lines += _differences(before, _footing(project, speeches), project.currency)
    effect.lines += _to_holders(holders, project.currency)


def _footing(project: Project, speeches: Collection[int]) -> _Footing:
    footing = _Footing()
    for some in in_chunks(sorted(speeches), SPEECHES_AT_A_TIME):
        footing.answers |= _counted_answers(project, some)
        footing.free_pairs += left_unfinished(project, some)
        tests = KnownAnswer.objects.filter(speech__in=some, retired_at=None)
        footing.annulled_tests += tests.filter(is_annulled=True).count()
        asking = Unit.objects.filter(
            speech__in=some, kind=Unit.Kind.WORK, is_withdrawn=False, batch__state__in=Batch.LIVE
        )
        for free, price in asking.values_list(F("quota") - F("counted"), "batch__price"):
            footing.wanted += free
            footing.cost += free * price
    return footing


def _counted_answers(project: Project, speeches: Collection[int]) -> dict[int, int]:
    """Of someone's answers to one question, only the latest counts."""
    annulments, questions = Annulments(project, speeches), defaultdict(list)
    asked = Question.objects.filter(unit__speech__in=speeches).order_by("unit", "position")
    for unit, pair, test, start in asked.values_list("unit", "pair", "test", "sentence_start"):
        questions[unit].append((pair, test, start))
    counted = Judgment.objects.filter(unit__speech__in=speeches, exclusion="").order_by("-pk")
    answered: dict[int, set[object]] = defaultdict(set)
    bits: dict[int, int] = defaultdict(int)
    for pk, member, unit, batch, speech, version, letters in counted.values_list(
        "pk", "member", "unit", "unit__batch", "unit__speech", VERSION_JUDGED, "answers"
    ):
        if annulments.of_unit(batch=batch, speech=speech):
            continue
        if speech in annulments.mixed_speeches:
            claims = [(pair, test) for pair, test, _ in questions[unit]]
            why = annulments.of_answers(claims, batch=batch, speech=speech, version=version)
            letters = letters_with("", letters, why)
        theirs = answered[member]
        for position, question in enumerate(questions[unit]):
            if letters[position] != UNANSWERED and question not in theirs:
                theirs.add(question)
                bits[pk] |= 1 << position
    return bits


def _only_in(one: dict[int, int], other: dict[int, int]) -> int:
    return sum((bits & ~other.get(judgment, 0)).bit_count() for judgment, bits in one.items())


def _differences(before: _Footing, after: _Footing, currency: str) -> Iterator[str]:
    if lost := _only_in(before.answers, after.answers):
        yield f"{plural(lost, 'answer stops', 'answers stop')} counting. All work stays paid."
    if regained := _only_in(after.answers, before.answers):
        yield f"{plural(regained, 'answer counts', 'answers count')} again."
    if (tests := before.annulled_tests - after.annulled_tests) < 0:
        yield f"{plural(-tests, 'test is', 'tests are')} no longer in force."
    elif tests:
        yield f"{plural(tests, 'test is', 'tests are')} in force again."
    cost = f"{exactly(abs(after.cost - before.cost), currency):,} {currency}"
    if (wanted := after.wanted - before.wanted) < 0:
        yield f"The batches ask for {plural(-wanted, 'judgment')} fewer, worth {cost}."
    elif wanted:
        yield f"The batches ask for {plural(wanted, 'more judgment')}, at a cost of {cost}."
    yield from freed_in_words(after.free_pairs - before.free_pairs)


def freed_in_words(freed: int) -> Iterator[str]:
    if freed > 0:
        yield f"{plural(freed, 'pair is', 'pairs are')} free for the next batch that you open."


def _to_holders(holders: Holders, currency: str) -> Iterator[str]:
    if recalled := holders.recalled:
        pay = exactly(holders.pay, currency)
        yield (
            f"{plural(len(recalled), 'person has', 'people have')} a unit in hand that is taken "
            f"back. They are told, and paid its price ({pay:,} {currency} in all)."
        )
    if told := holders.told:
        yield (
            f"{plural(len(told), 'person has', 'people have')} a unit in hand that loses a claim. "
            "They are told, and its price stays."
        )
