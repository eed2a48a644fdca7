"""Says what a change to a batch means, in whole sentences."""

from collections.abc import Collection, Iterator
from decimal import Decimal

from django.db.models import F, Sum

from annotation.currencies import exactly
from annotation.models import Batch, Unit
from annotation.wording import plural

STATES: dict[str, str] = {
    Batch.State.OPEN: "{batch} is open.",
    Batch.State.PAUSED: "{batch} is paused. Units in hand can be finished.",
    Batch.State.CLOSED: "{batch} is closed. Its votes count, and units in hand can be finished.",
    Batch.State.VOID: (
        "{batch} is void: its votes and tests count for nothing, and its annotators may judge its "
        "pairs again."
    ),
}


def describe_changes(before: Batch, batch: Batch, changed: Collection[str]) -> Iterator[str]:
    """Its units already have the new quota."""

    def money(amount: Decimal) -> str:
        return f"{exactly(amount, batch.project.currency):,} {batch.project.currency}"

    work = batch.units.filter(kind=Unit.Kind.WORK, is_withdrawn=False)
    left = work.aggregate(free=Sum(F("quota") - F("counted") - F("held"), default=0))["free"]
    left = max(left, 0)
    if "state" in changed:
        if before.state == Batch.State.VOID:
            yield f'Batch "{batch}" is no longer void.'
        yield STATES[batch.state].format(batch=f'Batch "{batch}"')
    if "quota" in changed:
        yield f"A unit gets {batch.quota_in_words} in place of {before.quota_in_words}."
    if "price" in changed:
        yield (
            f"A unit pays {money(batch.price)} in place of {money(before.price)}. Units that are "
            "in hand or done keep their price."
        )
    if "budget" in changed:
        yield (
            "It now has no budget."
            if batch.budget is None
            else f"Its budget is now {money(batch.budget)}."
        )
    if set(changed) == {"state"} or batch.state not in Batch.LIVE:
        return
    cost = left * batch.price
    yield f"What is still to be handed out, {plural(left, 'judgment')}, costs {money(cost)}."
    if batch.budget is not None and not batch.can_afford(cost):
        yield f"The budget is {money(batch.committed + cost - batch.budget)} short of that."
