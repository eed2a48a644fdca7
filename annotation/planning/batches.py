"""Opens a batch, and changes its quota, price, budget or state."""

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from decimal import Decimal

from django.db.models import F
from django.db.models.functions import Greatest, Least

from annotation import log
from annotation.currencies import exactly
from annotation.db.bulk_changes import OutdatedPlanError
from annotation.db.revisions import revise, revisions_of
from annotation.db.staging import PendingRows
from annotation.db.transactions import changing, consistent_read, locked
from annotation.db.validation import check_decimals, check_fields
from annotation.errors import ConflictError, InputError
from annotation.log import COMMAND_LINE, Actor
from annotation.models import (
    Assignment,
    Batch,
    EarlierVoter,
    Member,
    Project,
    Subject,
    Unit,
)
from annotation.planning.batch_changes import describe_changes
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batch_plans import BatchPlan, plan_batch
from annotation.planning.earlier_votes import LEAST_QUOTA
from annotation.planning.effects import Effect, freed_in_words, replanning, trying
from annotation.planning.free_pairs import left_unfinished
from annotation.planning.known_answers import note_voiding
from annotation.planning.rounds import withdraw_unstarted
from annotation.planning.storing import add_units
from annotation.serving import recalls, slots
from annotation.wording import plural

PLANS_WITHOUT_THE_LOCK = 2


class CostChangedError(ConflictError):
    """A batch would not cost what the admin was shown."""


def open_batch(
    *,
    project: Project,
    request: BatchRequest,
    seen_cost: str | None = None,
    actor: Actor = COMMAND_LINE,
) -> BatchPlan:
    """Planning a large batch takes seconds, for which annotators on SQLite should not wait.

    `seen_cost` is the `cost_in_words` of the plan that the admin agreed to.
    """
    for _ in range(PLANS_WITHOUT_THE_LOCK):
        with suppress(OutdatedPlanError):
            return _plan_and_store(project, request, seen_cost, actor)
    with changing(project):
        return _plan_and_store(project, request, seen_cost, actor)


def _plan_and_store(
    project: Project, request: BatchRequest, seen_cost: str | None, actor: Actor
) -> BatchPlan:
    with consistent_read():
        project.refresh_from_db()
        basis, plan = _basis(project), plan_batch(project=project, request=request)
    if seen_cost not in (None, plan.cost_in_words):
        raise CostChangedError(f"The batch would now cost {plan.cost_in_words}.")
    batch, rows = plan.batch, PendingRows()
    batch.queue_end = plan.units
    rows.create([batch])
    add_units(rows, batch, [*plan.work_units, *plan.test_units])
    rows.create([EarlierVoter(unit_id=unit.pk, member_id=of) for unit, of in plan.earlier_voters])
    with rows.staged() as write, changing(project, Subject.UNITS):
        if _basis(project) != basis:
            raise OutdatedPlanError
        write()
        log.record(
            project,
            actor,
            "Opened a batch",
            f"{batch}, for the {batch.audience}: {plural(plan.units, 'unit')}, "
            f"{batch.quota_in_words} each at {exactly(batch.price, project.currency)}",
        )
        return replace(plan, batch=project.batches.get(name=batch.name))


def _basis(project: Project) -> list[object]:
    """All that a plan depends on."""
    revisions = revisions_of(project)
    settings = (
        "task_json",
        "labels",
        "max_claims",
        "hidden_tests",
        "quiz_units",
        "test_unit_share",
    )
    return [
        *(revisions[subject] for subject in (Subject.CONTENT, Subject.TESTS, Subject.UNITS)),
        *(getattr(project, name) for name in settings),
        project.currency,
    ]


def find_batch(*, project: Project, name: str) -> Batch:
    if batch := project.batches.filter(name=name).first():
        return batch
    names = ", ".join(project.batches.order_by("pk").values_list("name", flat=True)) or "none"
    raise InputError(f'{project} has no batch named "{name}". Its batches: {names}.')


def change_batch(
    *,
    batch: Batch,
    quota: int | None = None,
    price: Decimal | str | None = None,
    budget: Decimal | str | None = None,
    state: str | None = None,
    lift_budget: bool = False,
    actor: Actor = COMMAND_LINE,
    dry_run: bool = False,
) -> Effect:
    """Apply what is given. No work and no pay is lost. Afterwards `batch` is as it is stored."""
    asked = {"quota": quota, "price": price, "budget": budget, "state": state}
    wanted: dict[str, object] = {name: value for name, value in asked.items() if value is not None}
    if lift_budget:
        wanted["budget"] = None
    if batch.imported and (wanted.keys() - {"state"} or state in Batch.LIVE):
        raise InputError(f'"{batch}" holds imported votes. It can only be void or closed.')
    project = batch.project
    try:
        with trying(project, dry_run=dry_run) as effect:
            _change(batch, wanted, effect, actor)
    finally:
        batch.refresh_from_db()
    return effect


def _change(batch: Batch, wanted: Mapping[str, object], effect: Effect, actor: Actor) -> None:
    project = batch.project
    speeches = set(batch.units.values_list("speech", flat=True))
    recalls.lock_work(project, speeches)
    batch.refresh_from_db(from_queryset=locked(Batch.objects.all()))
    before = copy(batch)
    for name, value in wanted.items():
        setattr(batch, name, value)
    check_fields(batch, [name for name, value in wanted.items() if value is not None])
    changed = [name for name in wanted if getattr(batch, name) != getattr(before, name)]
    if not changed:
        return
    if "price" in changed:
        check_decimals(batch.price, project.currency, name="pay")
    if "budget" in changed and batch.budget is not None:
        check_decimals(batch.budget, project.currency, name="budget")
        _count_committed(batch)
    batch.save(update_fields=[*(name for name in changed if name != "state"), "committed"])
    if "quota" in changed:
        _apply_quota(batch)
    effect.lines += describe_changes(before, batch, changed)
    if "state" in changed:
        _apply_state(before, batch, speeches, effect)
    listed = ", ".join(f"{name} {_in_words(batch, name)}" for name in changed)
    touches_votes = Batch.State.VOID in (before.state, batch.state)
    detail = f"{batch}: {listed}. {effect}" if touches_votes else f"{batch}: {listed}"
    log.record(project, actor, "Changed a batch", detail)


def _apply_quota(batch: Batch) -> None:
    work = batch.units.filter(kind=Unit.Kind.WORK, round=1)
    quota = Greatest(batch.first_quota - F("credit"), LEAST_QUOTA)
    work.update(quota=quota, counted=Least("counted", quota))
    slots.recount(list(work.order_by("pk")))
    # The next refresh opens again whichever of them the new quota allows.
    withdraw_unstarted(batch.units.filter(round__gt=1))
    revise(batch.project_id, Subject.UNITS)


def _apply_state(before: Batch, batch: Batch, speeches: set[int], effect: Effect) -> None:
    if before.state in Batch.LIVE and batch.state != Batch.State.VOID:
        # Pausing, going on and closing change no unit.
        free = left_unfinished(batch.project)
        batch.save(update_fields=["state"])
        effect.lines += freed_in_words(left_unfinished(batch.project) - free)
        return
    with replanning(batch.project, speeches, effect):
        batch.save(update_fields=["state"])
        if Batch.State.VOID in (before.state, batch.state):
            note_voiding(batch)


def _in_words(batch: Batch, name: str) -> str:
    value = getattr(batch, name)
    if isinstance(value, Decimal):
        value = exactly(value, batch.project.currency)
    return "lifted" if value is None else str(value)


def _count_committed(batch: Batch) -> None:
    funded = Assignment.objects.filter(unit__batch=batch, funded=True).exclude(
        member__origin=Member.Origin.SIMULATED
    )
    batch.committed = sum(funded.values_list("price", flat=True), Decimal(0))
    if not batch.can_afford(Decimal(0)):
        committed = _in_words(batch, "committed")
        raise InputError(f"{committed} is already earned or reserved: no budget can be lower.")
