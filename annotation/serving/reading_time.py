"""How long a unit takes at the least, by its length."""

import re
import unicodedata
from datetime import datetime

from annotation import world
from annotation.models import Assignment, Project, Scheme, Speech, Unit

# A floor, far under a fast reader's pace: about 1,500 English words a minute.
CHARACTERS_A_SECOND = 150
# Twice the fastest speed that the player offers.
FASTEST_PLAYBACK = 4
SECONDS_A_CLAIM = 0.5
# A level asks for so many times the floor, which on the paper's speeches is about its 60 seconds.
LEVEL_FACTOR = 1.5
PAPERS_SECONDS = 60.0

# People read Chinese, Japanese and Korean at about a third as many characters a minute.
_DENSE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]")
_LETTERS_IN_DENSE = 3


def fixed_seconds(project: Project) -> float | None:
    """The least time for every unit, or None where it follows the unit's length."""
    if project.min_seconds is None and project.policy == "paper":
        return PAPERS_SECONDS
    return project.min_seconds


def level_seconds(assignment: Assignment) -> float:
    """The least time that a level asks of this unit."""
    fixed = fixed_seconds(assignment.member.project)
    return assignment.least_seconds * LEVEL_FACTOR if fixed is None else fixed


def least_seconds(
    project: Project, unit: Unit, *, questions: int, speech_first_shown: datetime | None
) -> float:
    """The floor for a unit that is shown now. Time since they first saw its speech counts."""
    if unit.batch.scheme == Scheme.SENTENCE:
        return questions * min(SECONDS_A_CLAIM, project.min_sentence_seconds)
    spent = (world.now() - speech_first_shown).total_seconds() if speech_first_shown else 0
    return questions * SECONDS_A_CLAIM + max(seconds_to_take_in(unit.speech) - spent, 0)


def seconds_to_take_in(speech: Speech) -> float:
    """By reading or by listening, whichever is quicker."""
    ways = [length_in_letters(speech.text) / CHARACTERS_A_SECOND] if speech.text else []
    if speech.audio and speech.audio.seconds:
        ways.append(speech.audio.seconds / FASTEST_PLAYBACK)
    return min(ways, default=0)


def length_in_letters(text: str) -> int:
    """Layout and the marks on a letter take no time to read."""
    text = " ".join(text.split())
    if text.isascii():
        return len(text)
    marks = (one for one in set(text) if unicodedata.category(one) in ("Mn", "Cf"))
    dense = len(_DENSE.findall(text))
    return len(text) - sum(map(text.count, marks)) + dense * (_LETTERS_IN_DENSE - 1)
