"""Each reason why a member may have no work, with what pages and the API tell them of it.

No message names another person, a hidden test or a way in which cheats are found.
"""

from enum import StrEnum
from typing import Self

from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from annotation.models import StudySession
from annotation.serving.pace import RUSHED_TO_PAUSE


class WorkState(StrEnum):
    WORK = "work"
    WAIT = "wait"
    DONE = "done"
    CLOSED = "closed"
    CONSENT = "consent"


class Reason(StrEnum):
    state: WorkState
    _heading: str
    _message: str

    def __new__(cls, value: str, state: WorkState, heading: str, message: str) -> Self:
        reason = str.__new__(cls, value)
        reason._value_ = value
        reason.state, reason._heading, reason._message = state, heading, message
        return reason

    CONSENT = (
        "consent",
        WorkState.CONSENT,
        _("Before you start"),
        _("Read the consent text. You are given no work until you have accepted it."),
    )

    BATCH_PAUSED = (
        "batch_paused",
        WorkState.WAIT,
        _("Please wait: the batch is paused"),
        _("An admin has paused the batch. There are units for you when it goes on."),
    )
    SLOTS_HELD = (
        "slots_held",
        WorkState.WAIT,
        _("Please wait: others have the last units"),
        _(
            "Other annotators are working on the units that are left. If one of them gives up, you "
            "can have that unit."
        ),
    )
    BUDGET_RESERVED = (
        "budget_reserved",
        WorkState.WAIT,
        _("Please wait: the budget is taken up"),
        _(
            "What is left of the budget is reserved for units that others are working on. If one "
            "of them gives up, or an admin raises the budget, you can go on."
        ),
    )
    NEXT_ROUND = (
        "next_round",
        WorkState.WAIT,
        _("Please wait: more units may come"),
        _(
            "The answers so far decide whether this batch gets another round of units. That "
            "usually takes less than a minute."
        ),
    )
    BEING_CHECKED = (
        "being_checked",
        WorkState.WAIT,
        _("Please wait: your first units are being checked"),
        _(
            "While you are new, your work has to be checked before you are given more. This "
            "usually takes a few minutes, and says nothing against your work."
        ),
    )
    BUSY = (
        "busy",
        WorkState.WAIT,
        _("Please wait: many are asking at once"),
        _("Others took each unit just before you could. Ask again in a moment."),
    )

    NO_BATCH = (
        "no_batch",
        WorkState.DONE,
        _("The work has not started yet"),
        _("The admins have not opened a batch for you yet. Its units will appear here."),
    )
    BATCH_CLOSED = (
        "batch_closed",
        WorkState.DONE,
        _("The batch is closed"),
        _("An admin has closed the last batch. If another one opens, its units will appear here."),
    )
    BATCH_VOID = (
        "batch_void",
        WorkState.DONE,
        _("The batch was called off"),
        _(
            "An admin has called off the last batch. What you earned in it is still paid. If "
            "another one opens, its units will appear here."
        ),
    )
    WITHDRAWN = (
        "withdrawn",
        WorkState.DONE,
        _("The units were withdrawn"),
        _(
            "An admin has taken this batch's units out of the work. What you earned on them is "
            "still paid."
        ),
    )
    BUDGET_SPENT = (
        "budget_spent",
        WorkState.DONE,
        _("The budget is spent"),
        _(
            "There are units left, but no money to pay for another. They will appear here if an "
            "admin raises the budget. What you have earned is still paid."
        ),
    )
    QUOTAS_MET = (
        "quotas_met",
        WorkState.DONE,
        _("The batch is finished"),
        _(
            "Every unit of the current work has all the answers that it needs. If a new batch "
            "opens, its units will appear here."
        ),
    )
    ALL_DONE = (
        "all_done",
        WorkState.DONE,
        _("Nothing is left for you"),
        _(
            "You have submitted or skipped every unit that still needs answers. If a new batch "
            "opens, its units will appear here."
        ),
    )
    # Innocent causes share it with being kept apart, so that it tells nobody of a suspicion.
    LEFT_FOR_OTHERS = (
        "left_for_others",
        WorkState.DONE,
        _("The remaining units are for others"),
        _(
            "Not every unit can go to everyone, and those that are left need other annotators. If "
            "a new batch opens, its units will appear here."
        ),
    )
    ARCHIVED = (
        "archived",
        WorkState.DONE,
        _("This project has ended"),
        _(
            "An admin has archived the project, so it hands out no more units. What you have "
            "earned is still paid."
        ),
    )
    STUDY_COMPLETED = (
        "study_completed",
        WorkState.DONE,
        _("You have finished. Thank you"),
        _("You have done all the units of this study."),
    )
    STUDY_STOPPED = (
        "study_stopped",
        WorkState.DONE,
        _("Your submission on Prolific is over"),
        _("Further units would not be paid, so you get no more."),
    )
    STUDY_SCREENED_OUT = (
        "study_screened_out",
        WorkState.DONE,
        _("The study ends here for you"),
        _("Your work did not pass this study's checks."),
    )
    STUDY_OUT_OF_WORK = (
        "study_out_of_work",
        WorkState.DONE,
        _("There is no more work in this study"),
        _("The study had no more units for you. That is no fault of yours."),
    )

    OTHER_AUDIENCE = (
        "other_audience",
        WorkState.CLOSED,
        _("No batch is open for you now"),
        _(
            "The current batches are for another group of annotators. That says nothing against "
            "your work. When one opens for you, its units will appear here."
        ),
    )
    NO_EXPERT_BATCH = (
        "no_expert_batch",
        WorkState.CLOSED,
        _("No batch is open for experts now"),
        _(
            "The current batches are for annotators. When an admin opens one for experts, its "
            "units will appear here."
        ),
    )
    OTHER_ROLE = (
        "other_role",
        WorkState.CLOSED,
        _("Your role does not annotate"),
        _("Units go to annotators and experts, and not to a project's admins or researchers."),
    )
    REMOVED = (
        "removed",
        WorkState.CLOSED,
        _("You are no longer a member"),
        _("An admin has removed you from this project. What you have earned is still paid."),
    )
    PAUSED = (
        "paused",
        WorkState.CLOSED,
        _("Your work is paused"),
        _(
            "%(count)s of your recent units were submitted in less time than it takes to read or "
            "hear them, so your work is paused until an admin lets you go on. The admins have been "
            "told. Pausing takes nothing from what you have earned."
        ),
    )
    SUSPENDED = (
        "suspended",
        WorkState.CLOSED,
        _("You are suspended"),
        _(
            "Your work did not pass the project's checks, so you get no units for now. An admin "
            "can undo that. What you have earned is still paid."
        ),
    )
    SET_ASIDE = (
        "set_aside",
        WorkState.CLOSED,
        _("This work is closed to you"),
        _(
            "Your answers were set aside after a check of their quality, so you get no more of "
            "this work. What you have earned is still paid."
        ),
    )
    FAILED_QUIZ = (
        "failed_quiz",
        WorkState.CLOSED,
        _("You did not pass the test questions"),
        _(
            "Too few of your answers to the test questions were right. If a known answer was "
            "wrong, correcting it rescores you. The test questions are paid all the same."
        ),
    )
    SKIPPED_QUIZ = (
        "skipped_quiz",
        WorkState.CLOSED,
        _("You skipped too much of the quiz"),
        _(
            "The work starts with a quiz. You skipped at least as many of its units as you "
            "answered, and it has no others to give you. An admin can excuse those skips."
        ),
    )

    @property
    def heading(self) -> str:
        return gettext(self._heading)

    @property
    def message(self) -> str:
        return gettext(self._message) % {"count": RUSHED_TO_PAUSE}

    @property
    def shuts_out(self) -> bool:
        """Whether it is a decision about the member's own work, which they may appeal."""
        return self in (
            Reason.PAUSED,
            Reason.SUSPENDED,
            Reason.SET_ASIDE,
            Reason.FAILED_QUIZ,
            Reason.SKIPPED_QUIZ,
        )


def end_of_study(outcome: str) -> Reason:
    """A session has no outcome yet between its last unit and the participant's next page."""
    early: dict[str, Reason] = {
        StudySession.Outcome.STOPPED: Reason.STUDY_STOPPED,
        StudySession.Outcome.SCREENED_OUT: Reason.STUDY_SCREENED_OUT,
        StudySession.Outcome.NO_WORK: Reason.STUDY_OUT_OF_WORK,
        StudySession.Outcome.LEFT: Reason.STUDY_OUT_OF_WORK,
    }
    return early.get(outcome, Reason.STUDY_COMPLETED)
