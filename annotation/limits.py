"""Limits. They come from the environment, so that code without Django obeys them too."""

import os
from dataclasses import dataclass

from annotation.errors import InputError

MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        raw = os.environ.get(self.variable, "").strip() or str(self.default)
        if not raw.isdecimal() or int(raw) == 0:
            raise InputError(f'{self.variable} must be a whole number above 0, not "{raw}".')
        return int(raw)

    def __str__(self) -> str:
        return f"the limit of {self.value:,} {self.unit} ({self.variable} raises it)"


TABLE_MB = Limit("LABELJURY_MAX_TABLE_MB", 500, "MB")
JSON_DEPTH = Limit("LABELJURY_MAX_JSON_DEPTH", 20, "levels")
AUDIO_MB = Limit("LABELJURY_MAX_AUDIO_MB", 200, "MB")
SPEECH_CHARACTERS = Limit("LABELJURY_MAX_SPEECH_CHARACTERS", 200_000, "characters")
CLAIM_CHARACTERS = Limit("LABELJURY_MAX_CLAIM_CHARACTERS", 2_000, "characters")
CONTEXT_CHARACTERS = Limit("LABELJURY_MAX_CONTEXT_CHARACTERS", 50_000, "characters")
NOTE_CHARACTERS = Limit("LABELJURY_MAX_NOTE_CHARACTERS", 5_000, "characters")
LIST_CLAIMS = Limit("LABELJURY_MAX_LIST_CLAIMS", 300, "claims")
KEPT_COLUMNS = Limit("LABELJURY_MAX_KEPT_COLUMNS", 100, "columns")
LABELS = Limit("LABELJURY_MAX_LABELS", 200, "distinct labels")
LABEL_CELLS = Limit("LABELJURY_MAX_LABEL_CELLS", 8_000_000, "cells")
CONFUSION_CELLS = Limit("LABELJURY_MAX_CONFUSION_CELLS", 40_000_000, "cells")
COMPARISONS = Limit("LABELJURY_MAX_COMPARISONS", 500_000_000, "comparisons")
SENTENCE_QUESTIONS = Limit("LABELJURY_MAX_SENTENCE_QUESTIONS", 200_000, "questions")
UPLOAD_MB = Limit("LABELJURY_MAX_UPLOAD_MB", 2_000, "MB")
REQUEST_MB = Limit("LABELJURY_MAX_REQUEST_MB", 1, "MB")
ATTEMPTS = Limit("LABELJURY_MAX_ATTEMPTS", 10, "attempts")
ADDRESS_DAYS = Limit("LABELJURY_ADDRESS_DAYS", 30, "days")

# Fixed by the width of their columns.
KEY_CHARACTERS = 200
NAME_CHARACTERS = 150
TOPIC_CHARACTERS = 500
