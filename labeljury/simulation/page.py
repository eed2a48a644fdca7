"""Reads an assignment as a simulated annotator sees it."""

from dataclasses import dataclass

from django.db.models import Count
from django.db.models.functions import Coalesce

from annotation.models import Assignment, KnownAnswer, Scheme, Speech, Unit
from annotation.planning.hidden_tests import ASSUMED
from annotation.serving.reading_time import length_in_letters, level_seconds
from annotation.serving.served_unit import ServedUnit, served_unit_of
from labeljury.simulation.annotator import Setting
from labeljury.simulation.truth import Claim

CHARACTERS_A_WORD = 5.7  # With its space, in the debate speeches.
A_CROWD = 4  # Fewer people on a unit may all be cheats who hurry ahead.


@dataclass(frozen=True)
class Page:
    setting: Setting
    labels: tuple[str, ...]
    claims: dict[str, Claim]  # By the key under which each is answered.


def page_of(assignment: Assignment, *, counts_lead: bool) -> Page:
    """Only a skipper needs their lead over the crowd, which is slow to count in a large project."""
    member, unit, served = assignment.member, assignment.unit, served_unit_of(assignment)
    has_read_speech = member.judgments.filter(unit__speech=unit.speech_id).exists()
    # Only the first unit of a speech counts toward their judgment time.
    least_judgment_time = 0 if has_read_speech else level_seconds(assignment)
    setting = Setting(
        is_test_question=unit.kind == Unit.Kind.TEST,
        is_in_channel=member.in_channel,
        has_read_speech=has_read_speech,
        claims=len(served.in_stored_order),
        words_to_read=_characters_to_read(unit, served, has_read_speech) / CHARACTERS_A_WORD,
        seconds_to_hear=0 if has_read_speech else _seconds_to_hear(unit.speech),
        unremarkable_seconds=max(assignment.least_seconds, least_judgment_time),
        lead=_lead(assignment) if counts_lead else 0,
    )
    # A known answer is the truth also where its pair is served as work.
    stated = KnownAnswer.objects.stated().filter(speech=unit.speech_id)
    answers = dict(stated.values_list("fingerprint", "answer"))
    questions = unit.questions.order_by("position").values_list(
        Coalesce("pair__claim_key", "test__claim_key"),
        Coalesce("pair__fingerprint", "test__fingerprint"),
        "test__origin",
    )
    claims = {
        line.key: Claim(unit.speech.key, key, answers.get(words), origin == ASSUMED)
        for line, (key, words, origin) in zip(served.in_stored_order, questions, strict=True)
    }
    return Page(setting, served.labels, claims)


def _characters_to_read(unit: Unit, served: ServedUnit, has_read_speech: bool) -> int:
    if unit.batch.scheme == Scheme.SENTENCE:
        sentences = {line.offset: line.sentence for line in served.lines}
        return sum(map(length_in_letters, sentences.values()))
    # A script without spaces takes longer than its length says.
    text = unit.speech.context + unit.speech.text
    return 0 if has_read_speech else max(len(text), length_in_letters(text))


def _seconds_to_hear(speech: Speech) -> float:
    """They would rather read."""
    return (speech.audio.seconds or 0) if speech.audio and not speech.text else 0


def _lead(assignment: Assignment) -> int:
    """A batch's units are stored in the order of its queue."""
    work = assignment.unit.batch.units.filter(kind=Unit.Kind.WORK)
    reached = work.alias(takers=Count("assignments")).filter(takers__gte=A_CROWD)
    last = reached.order_by("-pk").values_list("pk", flat=True).first() or 0
    return work.filter(pk__gt=last, pk__lte=assignment.unit_id).count()
