from dataclasses import dataclass, field

from annotation.loading.likely_columns import Doubts
from annotation.loading.recordings import Recording
from annotation.loading.rows import ClaimRow, KnownAnswerRow, SpeechRow
from annotation.tables import Table


@dataclass
class Contents:
    """What a load's files hold, before it is compared with the project."""

    speeches: list[SpeechRow] = field(default_factory=list)
    claims: list[ClaimRow] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    # Our columns for which the user has named one of theirs.
    chosen: frozenset[str] = frozenset()
    known_answers: list[KnownAnswerRow] = field(default_factory=list)
    recordings: dict[str, Recording] = field(default_factory=dict)
    votes: Table | None = None
    audience: str = ""
    reference: Table | None = None

    @property
    def has_texts(self) -> bool:
        return bool(self.speeches or self.claims or self.known_answers)
