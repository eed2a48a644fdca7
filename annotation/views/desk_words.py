"""The sentences that the annotation page's scripts show. A script only fills in numbers."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.task.definition import Task
from annotation.task.translating import has_papers_words

# Between them, these counts have every plural form. words.js picks the one that fits a count.
SAMPLE_COUNTS = (1, 2, 3, 11, 100)


def still_unanswered(task: Task, count: int) -> str:
    """With `%(count)s` still to be filled in."""
    if has_papers_words(task):
        return ngettext(
            "%(count)s claim still needs an answer.",
            "%(count)s claims still need an answer.",
            count,
        )
    return ngettext(
        "%(count)s answer is still missing.", "%(count)s answers are still missing.", count
    )


def words_for_answering(task: Task) -> dict[str, Any]:
    return {
        "status": {
            "saving": _("Saving…"),
            "saved": _("Saved"),
            "unsaved": _("Not saved yet"),
            "offline": _("Offline: kept on this device"),
            "signedOut": _("Signed out: reload to sign in"),
            "closed": _("Not saved: your access has ended"),
        },
        "unreachable": _(
            "The server cannot be reached. Your answers are kept: submit again in a moment."
        ),
        "closed": _(
            "Your access to this project has ended, so this unit cannot be submitted. "
            "What you have earned is still paid."
        ),
        "signedOut": _("You are signed out. Reload and sign in: your answers are kept."),
        "tally": _("%(done)s of %(total)s"),
        "tallyInFull": _("%(done)s of %(total)s answered"),
        "needsAnswer": _("Needs an answer"),
        "unanswered": {count: still_unanswered(task, count) for count in SAMPLE_COUNTS},
        "reported": _("Your report is with the admins. Thank you."),
        "notReported": _("The server cannot be reached. Try again in a moment."),
        **_words_for_evidence(task),
    }


def _words_for_evidence(task: Task) -> dict[str, Any]:
    names = {
        "claim_name": task.claim_name,
        "caption": task.captions.get(task.absent_key or ""),
        "number": "%(number)s",
    }
    if task.absent_key:
        invitation = _("Optional: pick the sentences that support %(claim_name)s %(number)s.")
    else:
        invitation = _("Optional: pick the evidence for %(claim_name)s %(number)s.")
    keys = _("Evidence for %(claim_name)s %(number)s: arrows move, Space marks, Esc returns.")
    refusal = _("You answered “%(caption)s” to %(claim_name)s %(number)s, so it has no evidence.")
    return {
        "evidenceHint": invitation % names,
        "evidenceKeys": keys % names,
        "noEvidence": refusal % names if task.absent_key else "",
        "marked": {
            count: ngettext("%(count)s sentence", "%(count)s sentences", count)
            for count in SAMPLE_COUNTS
        },
    }


def words_for_amending(captions: Mapping[str, str]) -> dict[str, Any]:
    return {
        "was": {key: _("Was: %(caption)s") % {"caption": one} for key, one in captions.items()},
        "minutesLeft": {count: minutes_to_amend(count) for count in SAMPLE_COUNTS},
        "tooLate": _("The time to amend is over"),
    }


def minutes_to_amend(count: int) -> str:
    """With `%(count)s` still to be filled in."""
    return ngettext(
        "Amend once, within %(count)s minute", "Amend once, within %(count)s minutes", count
    )
