"""The tasks that come with the product, in English."""

from annotation.task import paper
from annotation.task.definition import ORDINAL, Task, TaskLabel


def _(text: str) -> str:
    """Marks a text for the catalogs. `translating.py` looks it up, so this needs no Django."""
    return text


# What a task calls a speech and a claim, unless it has words of its own.
TEXT_NAME, CLAIM_NAME = _("text"), _("statement")

CLAIMS = Task(
    question=_("The speaker argued that…"),
    text_name=_("speech"),
    claim_name=_("claim"),
    labels=(
        TaskLabel(
            paper.EXPLICIT,
            _("Explicit"),
            _("The speaker says it, in the same words or in others."),
            positive=True,
        ),
        TaskLabel(
            paper.IMPLICIT,
            _("Implicit"),
            _("It is never said outright, but it is plainly the point."),
            positive=True,
        ),
        TaskLabel(
            paper.NO_MENTION,
            _("No mention"),
            _("It never comes up, or the speaker argues against it."),
        ),
    ),
)

FACT_CHECK = Task(
    question=_("According to the article"),
    text_name=_("article"),
    claim_name=_("statement"),
    labels=(
        TaskLabel("supported", _("Supported"), _("The article says it."), positive=True),
        TaskLabel(
            "contradicted", _("Contradicted"), _("The article says something that rules it out.")
        ),
        TaskLabel("unknown", _("Not enough information"), _("The article does not settle it.")),
    ),
)

CODEBOOK = Task(
    question=_("Does the code apply to this interview?"),
    text_name=_("interview"),
    claim_name=_("code"),
    shuffle=False,
    labels=(
        TaskLabel(
            "applies", _("Applies"), _("Some passage fits the code's definition."), positive=True
        ),
        TaskLabel("absent", _("Does not apply"), _("No passage fits it.")),
    ),
)

RUBRIC = Task(
    question=_("How well does the essay meet each criterion?"),
    text_name=_("essay"),
    claim_name=_("criterion"),
    shuffle=False,
    scale=ORDINAL,
    labels=(
        TaskLabel("1", _("Very poor"), _("It does not meet the criterion at all.")),
        TaskLabel("2", _("Poor"), _("It meets a little of it, with serious faults.")),
        TaskLabel("3", _("Fair"), _("It meets about half of it.")),
        TaskLabel("4", _("Good"), _("It meets it, with small faults.")),
        TaskLabel("5", _("Excellent"), _("It meets it fully.")),
    ),
)

SHIPPED = {"claims": CLAIMS, "fact-check": FACT_CHECK, "codebook": CODEBOOK, "rubric": RUBRIC}
