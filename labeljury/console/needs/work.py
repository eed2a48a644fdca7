"""Batches that cannot go on, pairs that wait for one, and tests that are at fault."""

from collections.abc import Iterator

from annotation.models import Audience, Batch, KnownAnswer
from annotation.planning.progress import BatchProgress, BatchStatus
from annotation.serving.quiz import given_repeats
from annotation.wording import plural
from labeljury.console.needs.need import Need, Survey, Urgency

RECRUITING: dict[str, tuple[str, str]] = {
    Audience.CROWD: ("Invite annotators", "invitations"),
    Audience.CHANNEL: ("Promote annotators", "channel"),
    Audience.EXPERTS: ("Invite experts", "invitations"),
}


def spent_budgets(survey: Survey) -> Iterator[Need]:
    for progress in survey.live_batches:
        batch = progress.batch
        if progress.status == BatchStatus.BUDGET_SPENT and batch.budget is not None:
            yield Need(
                kind="budget_spent",
                urgency=Urgency.STOPPED,
                text=f"Work on “{batch}” has stopped, because its budget of "
                f"{survey.money(batch.budget)} is spent. It still lacks "
                f"{plural(progress.free_slots, 'judgment')}, which would cost "
                f"{survey.money(progress.free_slots * batch.price)}.",
                remedy="Raise the budget",
                url=survey.url("batch", batch.pk),
                subjects=[f"{batch.pk} {batch.budget}"],
            )


def missing_people(survey: Survey) -> Iterator[Need]:
    for progress in survey.live_batches:
        batch = progress.batch
        remedy, route = RECRUITING[batch.audience]
        if progress.status == BatchStatus.NEEDS_PEOPLE:
            yield Need(
                kind="needs_people",
                urgency=Urgency.STOPPED,
                text=f"Nobody in the project can finish “{batch}”. {_what_is_left(progress)}",
                remedy=remedy,
                url=survey.url(route),
                subjects=[batch.pk],
            )
        elif progress.status == BatchStatus.OPEN and (short := progress.people_short):
            yield Need(
                kind="too_few_people",
                urgency=Urgency.ADVICE,
                text=f"The batch “{batch}” cannot be finished without at least "
                f"{plural(short, 'more person', 'more people')}, since each unit needs "
                f"{plural(batch.first_quota, 'judgment')}.",
                remedy=remedy,
                url=survey.url(route),
                subjects=[batch.pk],
                may_be_dismissed=True,
            )


def _what_is_left(progress: BatchProgress) -> str:
    if not progress.free_slots:
        return "Some of its pairs are still in doubt, and everyone has judged them already."
    return (
        f"It still lacks {plural(progress.free_slots, 'judgment')}. Bring in more people, or "
        "lower its quota or close it."
    )


def freed_pairs(survey: Survey) -> Iterator[Need]:
    if survey.freed_pairs:
        ended = (BatchStatus.CLOSED_UNFINISHED, BatchStatus.VOID)
        yield Need(
            kind="freed_pairs",
            urgency=Urgency.ADVICE,
            text=f"{plural(survey.freed_pairs, 'pair was', 'pairs were')} left unfinished, and "
            "no batch asks for more answers.",
            remedy="Open a batch",
            url=survey.url("new-batch"),
            subjects=[of.batch.pk for of in survey.batches if of.status in ended] or [""],
            may_be_dismissed=True,
        )


def retired_tests(survey: Survey) -> Iterator[Need]:
    """Those that an admin retired are no news to them, and a settled pair is nobody's mistake."""
    tests = KnownAnswer.objects.stated().filter(speech__project=survey.project, was_faulty=True)
    found = tests.exclude(retired_at=None).order_by("pk").values_list("pk", flat=True)
    if retired := survey.not_dismissed("retired_tests", found):
        is_one = len(retired) == 1
        yield Need(
            kind="retired_tests",
            urgency=Urgency.ADVICE,
            text=f"{plural(len(retired), 'test was', 'tests were')} retired, because most "
            "reliable annotators gave another answer than the known one.",
            remedy="Check its answer" if is_one else "Check their answers",
            url=survey.url("test", *retired) if is_one else survey.url("tests", show="retired"),
            subjects=retired,
            may_be_dismissed=True,
        )


def repeated_quizzes(survey: Survey) -> Iterator[Need]:
    if repeats := given_repeats(survey.project.batches.filter(state__in=Batch.LIVE)):
        yield Need(
            kind="quiz_repeats",
            urgency=Urgency.ADVICE,
            text=f"{plural(repeats, 'account was', 'accounts were')} given a test question that "
            "another account at the same address or payee had seen. Unless the link was found "
            "only later, the pool is too small.",
            remedy="Load more tests",
            url=survey.url("uploads", kind="tests"),
            subjects=[of.batch.pk for of in survey.live_batches if of.batch.quiz_units],
            may_be_dismissed=True,
        )


FINDERS = (spent_budgets, missing_people, freed_pairs, retired_tests, repeated_quizzes)
