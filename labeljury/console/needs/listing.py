"""Gathers the needs, and lets an admin dismiss those that nothing else would end."""

from collections.abc import Callable, Iterable

from annotation import log
from annotation.db.transactions import holding
from annotation.errors import ConflictError, InputError
from annotation.log import Actor
from annotation.models import Project
from labeljury.console.needs import machinery, pay, people, work
from labeljury.console.needs.need import Need, Survey, Urgency
from labeljury.models import Dismissal

Finder = Callable[[Survey], Iterable[Need]]

FINDERS: tuple[Finder, ...] = (*machinery.FINDERS, *work.FINDERS, *people.FINDERS, *pay.FINDERS)


def needs_of(survey: Survey) -> list[Need]:
    """The most urgent first. An archived project is left with what it owes."""
    finders = pay.DEBTS if survey.project.archived_at else FINDERS
    needs = [need for need in found_by(finders, survey) if not need.marks <= survey.dismissed]
    return sorted(needs, key=lambda need: list(Urgency).index(need.urgency))


def found_by(finders: Iterable[Finder], survey: Survey) -> list[Need]:
    return [need for find in finders for need in find(survey)]


def dismiss(*, project: Project, need_id: str, actor: Actor) -> None:
    """The line comes back when it has a new subject."""
    need = next((need for need in needs_of(Survey(project)) if need.id == need_id), None)
    if need is None:
        raise ConflictError("That line has changed or gone since you saw it. Look again.")
    if not need.may_be_dismissed:
        raise InputError("That line cannot be dismissed. It goes once it has been dealt with.")
    with holding(project):
        dismissals = [Dismissal(project=project, mark=mark) for mark in sorted(need.marks)]
        Dismissal.objects.bulk_create(dismissals, ignore_conflicts=True)
        log.record(project, actor, "Dismissed a notice", need.text)
