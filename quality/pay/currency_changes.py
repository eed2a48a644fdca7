"""When a project's currency may change. Nothing is converted: each amount keeps its number."""

from django.db.models import Q, QuerySet

from annotation.currencies import exactly, fits
from annotation.errors import ConflictError
from annotation.models import Assignment, Batch, Member, Project
from quality.models import LedgerEntry
from quality.pay.platforms import paid_in_other_currency


def check_change_of_currency(project: Project, *, former: str) -> None:
    """`project` has its new currency, unsaved. The caller holds the project's lock."""
    people = project.members.exclude(origin=Member.Origin.SIMULATED)
    # A participant earns their study's reward, in the study's currency.
    priced = Assignment.objects.filter(
        Q(price__gt=0) | Q(member__origin=Member.Origin.PROLIFIC),
        member__in=people.exclude(pk__in=paid_in_other_currency(project, former)),
    )
    entries = LedgerEntry.objects.filter(member__in=people).exclude(amount=0)
    if entries.exists() or priced.filter(state=Assignment.State.SUBMITTED).exists():
        raise ConflictError(
            f"The currency cannot change, since money has been earned in {former}. "
            f"To pay in {project.currency}, make a new project."
        )
    if priced.filter(state=Assignment.State.HELD).exists():
        raise ConflictError(
            f"The currency cannot change while someone holds a unit that is priced in {former}. "
            "Pause the batches, and try again once the unit is skipped or its lease has ended."
        )
    if project.bonus_rounds.filter(approved_at=None).exists():
        raise ConflictError(
            f"A draft bonus round is in {former}. Discard it before you change the currency."
        )
    for batch in _live_batches(project):
        for name, amount in (("pay", batch.price), ("budget", batch.budget)):
            if amount is not None and not fits(amount, project.currency):
                raise ConflictError(
                    f'The {name} of the batch "{batch}" is {exactly(amount, former)}, which is no '
                    f"amount in {project.currency}. Close the batch before you change the currency."
                )


def unconverted_prices(project: Project) -> list[str]:
    """What to tell an admin who has changed the currency."""
    currency = project.currency
    return [
        f'Nothing was converted: "{batch}" now pays {exactly(batch.price, currency)} {currency} '
        "for a unit."
        for batch in _live_batches(project).exclude(price=0)
    ]


def _live_batches(project: Project) -> QuerySet[Batch]:
    return project.batches.filter(state__in=Batch.LIVE).order_by("pk")
