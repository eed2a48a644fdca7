"""How long a unit takes at the least, by its length."""

import re
import unicodedata
from datetime import datetime

from django.db.models import Min, Q, Subquery

from annotation import world
from annotation.models import Assignment, Project, Scheme, Speech, Unit

# A floor, far under a fast reader's pace: about 1,500 English words a minute.
CHARACTERS_A_SECOND = 150
# Twice the fastest speed that the player offers.
FASTEST_PLAYBACK = 4
SECONDS_A_CLAIM = 0.5
# Claims need hardly be read if they come in a known order, or if the text is only a line or two.
SECONDS_A_QUICK_CLAIM = 0.15
SHORT_TEXT_SECONDS = 2
# How many of an annotator's latest units are searched for a speech with the same text.
UNITS_REMEMBERED = 200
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
    return _floor(unit, questions=questions, spent=spent)


def _floor(unit: Unit, *, questions: int, spent: float) -> float:
    taking_in = seconds_to_take_in(unit.speech)
    is_quick = unit.batch.is_in_order or taking_in < SHORT_TEXT_SECONDS
    a_claim = SECONDS_A_QUICK_CLAIM if is_quick else SECONDS_A_CLAIM
    return questions * a_claim + max(taking_in - spent, 0)


def allow_for_same_text(assignment: Assignment) -> None:
    """Lower its floor if they were shown its text before, as another speech.

    One article may be loaded once for each of its summaries. Comparing texts is slow, so this is
    only for a unit that came too soon.
    """
    unit = assignment.unit
    if unit.batch.scheme == Scheme.SENTENCE:
        return
    latest = assignment.member.judgments.order_by("-pk").values("assignment")[:UNITS_REMEMBERED]
    speech = Speech.objects.filter(pk=unit.speech_id)
    same_text = Q(unit__speech__text=Subquery(speech.exclude(text="").values("text")))
    same_recording = Q(unit__speech__audio=Subquery(speech.filter(text="").values("audio")))
    others = Assignment.objects.filter(pk__in=latest).exclude(unit__speech=unit.speech_id)
    earlier = others.filter(same_text | same_recording)
    if first_shown := earlier.aggregate(at=Min("first_shown_at"))["at"]:
        spent = (assignment.first_shown_at - first_shown).total_seconds()
        floor = _floor(unit, questions=assignment.question_count, spent=spent)
        assignment.least_seconds = min(assignment.least_seconds, floor)
        assignment.save(update_fields=["least_seconds"])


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
