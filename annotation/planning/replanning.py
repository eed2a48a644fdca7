"""Brings tests and units into line with the corrections in force.

It works from what is stored, not from what has just changed, so an undo needs no code of its own.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from django.db.models import Exists, OuterRef, QuerySet

from annotation.db.bulk_writes import update_columns
from annotation.db.chunks import in_chunks
from annotation.db.revisions import revise
from annotation.db.staging import PendingRows
from annotation.db.transactions import changing
from annotation.models import Assignment, Batch, KnownAnswer, Project, Question, Subject, Unit
from annotation.planning.earlier_votes import credit_again
from annotation.planning.hidden_tests import ASSUMED, MaterialFinder
from annotation.planning.omissions import Omissions, omissions_in
from annotation.planning.storing import PlannedUnit, add_units, adopt_stored_tests, asks_of
from annotation.serving import recalls, slots
from annotation.serving.annulments import OUTDATED, Annulments
from annotation.stock_sentences import CLAIMS_DROPPED

SPEECHES_AT_A_TIME = 200


@dataclass
class Holders:
    recalled: list[Assignment] = field(default_factory=list)
    pay: Decimal = Decimal(0)  # For those units, but for any that an earlier recall paid.
    told: list[Assignment] = field(default_factory=list)


def replan(project: Project, speeches: Collection[int]) -> Holders:
    """The caller holds the project's lock, and has called `recalls.lock_work` for the speeches."""
    holders, batches = Holders(), project.batches.in_bulk()
    to_ask_again: dict[tuple[Batch, int], list[int]] = {}
    for some in in_chunks(sorted(speeches), SPEECHES_AT_A_TIME):
        annulments = Annulments(project, some)
        outdated = _annul_tests(some, annulments)
        of_speeches = Unit.objects.filter(speech__in=some)
        # Those that are still needed are made again below.
        is_begun = Exists(Assignment.objects.filter(unit=OuterRef("pk")))
        of_speeches.filter(~is_begun, asks_again=True).delete()
        _ask_in_place(outdated, of_speeches.filter(~is_begun, batch__is_in_order=True))
        units = list(of_speeches.order_by("pk"))
        for unit in units:
            unit.batch = batches[unit.batch_id]
        omissions = omissions_in(units, annulments)
        _omit(project, units, omissions, holders)
        to_ask_again |= omissions.to_ask_again
    if to_ask_again:
        _ask_again(project, to_ask_again)
    for some in in_chunks(sorted(speeches), SPEECHES_AT_A_TIME):
        credit_again(batches.values(), some)
    revise(project.pk, Subject.CONTENT, Subject.TESTS, Subject.UNITS)
    return holders


def bring_tests_back(project: Project, speeches: Collection[int]) -> None:
    """Call once tests have been given again or got a note, so that their units ask them again."""
    if speeches:
        with changing(project):
            recalls.lock_work(project, speeches)
            replan(project, speeches)


def _annul_tests(speeches: Sequence[int], annulments: Annulments) -> list[int]:
    """Returns those whose answer was given for a former text."""
    changed, outdated = [], []
    for test in KnownAnswer.objects.filter(speech__in=speeches):
        # A claim of the other side is absent whatever the speech's words.
        version = None if test.origin == ASSUMED else test.former_version
        reason = annulments.of_answer(
            speech=test.speech_id, pair=test.pair_id, test=test.pk, version=version
        )
        outdated += [test.pk] if reason == OUTDATED else []
        if test.is_annulled != bool(reason or test.voided_by):
            test.is_annulled = not test.is_annulled
            changed.append(test)
    update_columns(changed, ["is_annulled"])
    return outdated


def _ask_in_place(tests: Sequence[int], units: QuerySet[Unit]) -> None:
    """A pair that has lost its test would otherwise leave its order for a unit of its own."""
    for some in in_chunks(tests):
        asked = Question.objects.filter(test__in=some, pair__isnull=False, unit__in=units)
        asked.update(test=None)


def _omit(project: Project, units: Sequence[Unit], omissions: Omissions, holders: Holders) -> None:
    changed, leaving, shrinking, mended = [], [], [], []
    for unit in units:
        omitted = sorted(omissions.positions.get(unit.pk, ()))
        is_withdrawn = unit.pk in omissions.withdrawn_units
        if (omitted, is_withdrawn) == (unit.omitted, unit.is_withdrawn):
            continue
        if is_withdrawn:
            leaving.append(unit.pk)
        elif not unit.is_withdrawn and set(omitted) - set(unit.omitted):
            shrinking.append(unit.pk)
        else:
            mended.append(unit.pk)
        unit.omitted, unit.is_withdrawn = omitted, is_withdrawn
        changed.append(unit)
    update_columns(changed, ["omitted", "is_withdrawn"])
    recalled, told = recalls.leases_on(leaving), recalls.leases_on(shrinking)
    holders.pay += sum(lease.price for lease in recalled if not lease.recalled_at)
    recalls.recall(project, recalled)
    recalls.tell(told, CLAIMS_DROPPED)
    recalls.forget_notices(mended)
    slots.recount(changed)
    holders.recalled += recalled
    holders.told += told


def _ask_again(project: Project, pairs: dict[tuple[Batch, int], list[int]]) -> None:
    """In new units of the same batch, which those whose answers are outdated may take too."""
    finder, used = MaterialFinder(project), Counter[int]()
    speeches = project.speeches.defer("text", "cues").in_bulk({speech for _, speech in pairs})
    room = project.max_claims - project.hidden_tests
    by_batch: dict[Batch, list[PlannedUnit]] = defaultdict(list)
    for (batch, speech_id), of_speech in pairs.items():
        speech = speeches[speech_id]
        plans = finder.plan_units(
            batch,
            of_speech,
            finder.for_asking_again(speech, of_speech, units=math.ceil(len(of_speech) / room)),
            used,
        )
        alike = {"quota": batch.first_quota, "awaits_review": batch.adaptive, "asks_again": True}
        by_batch[batch] += [
            PlannedUnit(
                Unit(batch=batch, speech=speech, **alike), asks_of(plan, finder.ranks_in(batch))
            )
            for plan in plans
        ]
    for batch, planned in sorted(by_batch.items(), key=lambda item: item[0].pk):
        slots.requeue([unit for unit, _ in planned])
        adopt_stored_tests(planned)
        rows = PendingRows()
        add_units(rows, batch, planned)
        rows.write()
