"""The tasks that come with the product."""

from annotation.task import paper
from annotation.task.definition import Task, TaskLabel

CLAIMS = Task(
    question="The speaker argued that…",
    text_name="speech",
    claim_name="claim",
    labels=(
        TaskLabel(
            paper.EXPLICIT,
            "Explicit",
            "The speaker says it, in the same words or in others.",
            positive=True,
        ),
        TaskLabel(
            paper.IMPLICIT,
            "Implicit",
            "It is never said outright, but it is plainly the point.",
            positive=True,
        ),
        TaskLabel(
            paper.NO_MENTION, "No mention", "It never comes up, or the speaker argues against it."
        ),
    ),
)

FACT_CHECK = Task(
    question="According to the article",
    text_name="article",
    claim_name="statement",
    labels=(
        TaskLabel("supported", "Supported", "The article says it.", positive=True),
        TaskLabel("contradicted", "Contradicted", "The article says something that rules it out."),
        TaskLabel("unknown", "Not enough information", "The article does not settle it."),
    ),
)

CODEBOOK = Task(
    question="Does the code apply to this interview?",
    text_name="interview",
    claim_name="code",
    shuffle=False,
    labels=(
        TaskLabel("applies", "Applies", "Some passage fits the code's definition.", positive=True),
        TaskLabel("absent", "Does not apply", "No passage fits it."),
    ),
)

RUBRIC = Task(
    question="How well does the essay meet each criterion?",
    text_name="essay",
    claim_name="criterion",
    shuffle=False,
    scale="ordinal",
    labels=(
        TaskLabel("1", "Very poor", "It does not meet the criterion at all."),
        TaskLabel("2", "Poor", "It meets a little of it, with serious faults."),
        TaskLabel("3", "Fair", "It meets about half of it."),
        TaskLabel("4", "Good", "It meets it, with small faults."),
        TaskLabel("5", "Excellent", "It meets it fully."),
    ),
)

SHIPPED = {"claims": CLAIMS, "fact-check": FACT_CHECK, "codebook": CODEBOOK, "rubric": RUBRIC}
