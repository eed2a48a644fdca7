"""Where each platform's export keeps what we need."""

from collections.abc import Collection
from dataclasses import dataclass, field

REQUIRED = ("item", "annotator", "label")
COLUMNS = (*REQUIRED, "seconds", "page", "ip", "gold")


@dataclass(frozen=True)
class Platform:
    name: str
    marks: tuple[str, ...]
    """The columns that it is recognised by, beside its annotator's."""
    columns: dict[str, str]
    """Our names and the export's. Where it has had several, a space is between them."""
    answer_prefix: str = ""
    gold_pattern: str = ""
    """The name of a question's gold column; `{}` is the question without its prefix."""
    times: tuple[str, str] | None = None
    """When a page was started and submitted."""
    flags: dict[str, str] = field(default_factory=dict)
    """The platform's own word on `is_test` and `failed`."""
    rejected: tuple[str, str] | None = None
    """The column and the value by which it marks work that it does not trust."""
    has_own_cells: bool = False
    """Whether JSON in a cell is one answer in the platform's notation."""

    @property
    def shape(self) -> str:
        return f"a {self.name} export" if self.marks else "a row for each vote"

    @property
    def usual_names(self) -> dict[str, list[str]]:
        return {ours: theirs.split() for ours, theirs in self.columns.items()}

    @property
    def headers(self) -> list[str]:
        usual = [name for each in self.usual_names.values() for name in each]
        rejected = self.rejected or ()
        return [*self.marks, *usual, *(self.times or ()), *self.flags.values(), *rejected[:1]]

    def gold_column(self, columns: Collection[str], question: str) -> str | None:
        bare = question.casefold().removeprefix(self.answer_prefix.casefold())
        wanted = self.gold_pattern.format(bare).casefold()
        return next((name for name in columns if name.casefold() == wanted), None)


PLAIN = Platform(
    "plain",
    (),
    {name: name for name in COLUMNS} | {"item": "item task", "annotator": "annotator worker"},
)
FIGURE_EIGHT = Platform(
    "Figure Eight",
    ("_unit_id",),
    {"item": "_unit_id", "annotator": "_worker_id", "ip": "_ip", "page": "_started_at"},
    gold_pattern="{}_gold",
    times=("_started_at", "_created_at"),
    flags={"is_test": "_golden", "failed": "_missed"},
    rejected=("_tainted", "true"),
)
MECHANICAL_TURK = Platform(
    "Mechanical Turk",
    ("HITId",),
    {
        "item": "HITId",
        "annotator": "WorkerId",
        "seconds": "WorkTimeInSeconds",
        "page": "AssignmentId",
    },
    answer_prefix="Answer.",
    rejected=("AssignmentStatus", "rejected"),
)
TOLOKA = Platform(
    "Toloka",
    ("ASSIGNMENT:worker_id",),
    {
        "item": "ASSIGNMENT:task_id",
        "annotator": "ASSIGNMENT:worker_id",
        "page": "ASSIGNMENT:assignment_id",
    },
    answer_prefix="OUTPUT:",
    gold_pattern="GOLDEN:{}",
    times=("ASSIGNMENT:started", "ASSIGNMENT:submitted"),
    rejected=("ASSIGNMENT:status", "rejected"),
)
# As `label_studio.from_json` lays it out.
LABEL_STUDIO = Platform(
    "Label Studio",
    ("annotations",),
    {"item": "id", "annotator": "completed_by", "seconds": "lead_time", "page": "annotation"},
)
# Its CSV and JSON-MIN.
LABEL_STUDIO_TABLE = Platform(
    "Label Studio",
    ("id", "annotation_id", "lead_time"),
    {"item": "id", "annotator": "annotator", "seconds": "lead_time", "page": "annotation_id"},
    has_own_cells=True,
)
POTATO = Platform("Potato", ("instance_id",), {"item": "instance_id", "annotator": "user user_id"})
PRODIGY = Platform(
    "Prodigy",
    ("_task_hash", "answer"),
    {"item": "_task_hash", "annotator": "_annotator_id _session_id"},
)
ZOONIVERSE = Platform(
    "Zooniverse",
    ("classification_id", "subject_ids", "annotations"),
    {"item": "subject_ids", "annotator": "user_name"},
    answer_prefix="annotations.",
)
OWN_ANSWERS = Platform(
    "labeljury",
    ("speech_id", "claim_id", "label", "judgment", "is_test", "counted", "reason"),
    {"annotator": "annotator", "seconds": "seconds", "page": "judgment", "gold": "known_answer"},
)
TABULAR_EXPORTS = (
    OWN_ANSWERS,
    FIGURE_EIGHT,
    MECHANICAL_TURK,
    TOLOKA,
    LABEL_STUDIO_TABLE,
    POTATO,
    PRODIGY,
    ZOONIVERSE,
)


def recognise(columns: Collection[str]) -> Platform:
    for platform in TABULAR_EXPORTS:
        has_annotator = any(name in columns for name in platform.usual_names["annotator"])
        if has_annotator and all(name in columns for name in platform.marks):
            return platform
    return PLAIN
