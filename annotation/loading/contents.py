from dataclasses import dataclass, field

from annotation.loading.recordings import Recording
from annotation.loading.rows import ClaimRow, KnownAnswerRow, SpeechRow
from annotation.tables import Table


@dataclass
class Contents:
    """What a load's files hold, before it is compared with the project."""

    speeches: list[SpeechRow] = field(default_factory=list)
    claims: list[ClaimRow] = field(default_factory=list)
    # The other columns of each file whose claims would apply to every speech.
    beside_lists: list[Table] = field(default_factory=list)
    known_answers: list[KnownAnswerRow] = field(default_factory=list)
    recordings: dict[str, Recording] = field(default_factory=dict)
    votes: Table | None = None
    audience: str = ""
    reference: Table | None = None

    @property
    def has_texts(self) -> bool:
        return bool(self.speeches or self.claims or self.known_answers)
