"""What a project still owes to people, any of which keeps it from being deleted."""

from collections.abc import Iterator
from decimal import Decimal

from django.db.models import Q, QuerySet, Sum

from annotation import world
from annotation.currencies import exactly
from annotation.models import Assignment, Member, Project, StudySession
from annotation.prolific.submissions import LONG_OVER, LONGEST_SESSION
from annotation.wording import plural
from quality.pay.dues import total_owed
from quality.pay.tallies import tallies_of
from quality.pay.unit_pay import waiting_units

Status = StudySession.Status


def debts_of(project: Project) -> list[str]:
    """Each in a sentence, with its remedy. Simulated pay is not money."""
    return [*_in_the_ledger(project), *_not_yet_entered(project), *_on_prolific(project)]


def _people(project: Project) -> QuerySet[Member]:
    return project.members.exclude(origin=Member.Origin.SIMULATED)


def _money(amount: Decimal, currency: str) -> str:
    return f"{exactly(amount, currency):,} {currency}"


def _in_the_ledger(project: Project) -> Iterator[str]:
    balances = tallies_of(project).balances
    if owed := total_owed(project, balances):
        yield (
            f"Members are owed {_money(owed, project.currency)}. Make a payout on the Pay page, "
            "or add a correction for what you have paid in another way."
        )
    for payout in project.payouts.filter(awaits_download=True, cancelled_at=None).order_by("pk"):
        yield (
            f"Nobody has downloaded the file of {payout}, for "
            f"{_money(payout.total, payout.currency)}. Download it, and pay the people in it."
        )
    # Withholding is the admin's decision, but it is not final while its annotator awaits a reply.
    writers = _people(project).filter(feedback__isnull=False, feedback__resolved_at=None)
    if unheard := {one for one in writers if one.pk in balances and balances[one.pk].withheld}:
        yield (
            f"{plural(len(unheard), 'member')} whose pay is withheld wrote to you, and had no "
            "reply. Answer in the Inbox."
        )


def _not_yet_entered(project: Project) -> Iterator[str]:
    # Not as a list of members, which SQLite would walk instead of the index of unfunded units.
    for_money = Q(member__project=project, price__gt=0) & ~Q(member__origin=Member.Origin.SIMULATED)
    held = Assignment.objects.filter(state=Assignment.State.HELD, expires_at__gt=world.now())
    if in_hand := held.filter(for_money).count():
        remedy = "Wait" if project.archived_at else "Archive the project to stop the work, and wait"
        yield (
            f"{plural(in_hand, 'unit is', 'units are')} in annotators' hands, and will be paid if "
            f"submitted. {remedy} until each is submitted or its lease has run out."
        )
    if late := waiting_units(project).filter(for_money).count():
        yield (
            f"{plural(late, 'unit')} came late, beyond the budget. "
            "Grant or refuse the pay on the Pay page."
        )


def _on_prolific(project: Project) -> Iterator[str]:
    now = world.now()
    # Prolific has decided older ones by itself, though a lost token may keep that from us.
    recent = StudySession.objects.filter(study__project=project, started_at__gt=now - LONG_OVER)
    at_work = recent.filter(outcome="", started_at__gt=now - LONGEST_SESSION)
    if count := at_work.count():
        yield (
            f"{plural(count, 'participant')} from Prolific may still be at work, and will need a "
            "completion code. Close the study, and wait until they have finished or timed out."
        )
    undecided = recent.filter(status__in=[*StudySession.UNDER_WAY, Status.AWAITING_REVIEW])
    checked = project.studies.filter(succeeded_at__gt=now - LONG_OVER)
    never_began = checked.aggregate(count=Sum("never_began", default=0))["count"]
    if count := undecided.exclude(pk__in=at_work).count() + never_began:
        yield (
            f"{plural(count, 'submission awaits', 'submissions await')} your review on Prolific. "
            "Review there, and then check the study again on its page."
        )


def doubts_about_pay(project: Project) -> Iterator[str]:
    """Pay that is not owed, or not known to be, which an admin may yet want to look at."""
    balances = tallies_of(project).balances
    people = _people(project).values_list("pk", flat=True)
    if withheld := -sum((balances[pk].withheld for pk in people if pk in balances), Decimal(0)):
        amount = _money(withheld, project.currency)
        yield f"Pay of {amount} is withheld, and can no longer be granted afterwards."
    if project.bonus_rounds.filter(approved_at=None).exists():
        yield "A round of bonuses is drafted but not approved, and will never be paid."
    if unknown := StudySession.objects.filter(study__project=project, status="").count():
        yield (
            f"Prolific was never asked about {plural(unknown, 'submission')}. "
            "Make sure there that none awaits your review."
        )
