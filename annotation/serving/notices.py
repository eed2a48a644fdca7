"""What an annotator is told when an admin has changed the unit that they have."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

from annotation.models import Assignment, Member
from annotation.serving.served_unit import blank_unit_of
from annotation.stock_sentences import as_told

# For someone whose lease had run out before, and who was therefore not recalled.
WITHDRAWN = gettext_noop("An admin has withdrawn that unit. This says nothing against your work.")


def notice_of(assignment: Assignment) -> str:
    return as_told(assignment.notice) or (
        gettext(WITHDRAWN) if assignment.unit.is_withdrawn else ""
    )


def changes_to(assignment: Assignment) -> dict[str, Any]:
    """The fields that the API's replies have only once there is something to tell."""
    lines = blank_unit_of(assignment).in_stored_order if assignment.unit.omitted else ()
    changes = {
        "notice": notice_of(assignment),
        "is_withdrawn": assignment.unit.is_withdrawn,
        "omitted": sorted(line.key for line in lines if line.is_omitted),
    }
    return {name: value for name, value in changes.items() if value}


def notice_of_recall(member: Member) -> str:
    """For someone who was away when their unit was withdrawn, until they take another."""
    lapsed = member.assignments.filter(state=Assignment.State.EXPIRED, unit__is_withdrawn=True)
    recalled = lapsed.exclude(recalled_at=None).order_by("recalled_at").last()
    if recalled is None:
        return ""
    # They may also have gone back to a unit that they had begun before.
    has_gone_on = member.assignments.filter(
        Q(first_shown_at__gt=recalled.recalled_at)
        | Q(state=Assignment.State.HELD)
        | Q(judgment__submitted_at__gt=recalled.recalled_at)
    ).exists()
    return "" if has_gone_on else notice_of(recalled)
