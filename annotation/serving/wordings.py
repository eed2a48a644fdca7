"""What a speech and its claims read at each version, and which versions mean what they do now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotation.models import Assignment, Speech, TextCorrection
from annotation.sentences.moving import SentenceMover
from annotation.sentences.splitting import Span
from annotation.transcripts.cues import Cue, cues_from

Part = TextCorrection.Part
_PARTS = tuple(Part)


class Wordings:
    """One speech's corrections. A pair of `None` stands for the speech's own text."""

    def __init__(self, corrections: Iterable[TextCorrection]) -> None:
        self._of: dict[tuple[int | None, str], list[TextCorrection]] = defaultdict(list)
        for correction in sorted(corrections, key=lambda correction: correction.version):
            self._of[correction.pair_id, correction.part].append(correction)
        self._alike = {what: _texts_like_the_latest(of) for what, of in self._of.items()}
        self._movers: dict[int, SentenceMover] = {}

    @classmethod
    def of(cls, speech_id: int) -> "Wordings":
        return cls(TextCorrection.objects.filter(speech=speech_id))

    def next_after(
        self, version: int | None, pair: int | None = None, part: str = Part.TEXT
    ) -> TextCorrection | None:
        """The correction that replaced the text of this version, if one has."""
        if version is None:
            return None
        return next((one for one in self._of.get((pair, part), ()) if one.version > version), None)

    def text_at(
        self, version: int | None, pair: int | None = None, part: str = Part.TEXT, *, latest: str
    ) -> str:
        correction = self.next_after(version, pair, part)
        return correction.former_text if correction else latest

    def cues_at(self, version: int | None, speech: Speech) -> list[Cue]:
        correction = self.next_after(version)
        return cues_from(correction.former_spans.get("cues") if correction else speech.cues)

    def moved(self, sentence: Span, version: int | None, language: str) -> Span | None:
        """Where a sentence of that version is in the speech's text now, unless it is gone."""
        correction = self.next_after(version)
        if correction is None or correction.former_text == self._of[None, Part.TEXT][-1].text:
            return sentence
        if correction.pk not in self._movers:
            latest = self._of[None, Part.TEXT][-1].text
            self._movers[correction.pk] = SentenceMover(correction.former_text, latest, language)
        return self._movers[correction.pk].found(sentence)

    def means_the_same(self, correction: TextCorrection) -> bool:
        """Whether its former text means what the speech or the claim does now."""
        return correction.former_text in self._alike[correction.pair_id, correction.part]

    def is_outdated(self, version: int | None, pair: int | None = None) -> bool:
        """Whether an answer to this version says nothing of the pair as it reads now."""
        if version is None or not self._of:
            return False
        replaced = (self.next_after(version, of, part) for of in {None, pair} for part in _PARTS)
        return any(one and not self.means_the_same(one) for one in replaced)


def _texts_like_the_latest(corrections: Sequence[TextCorrection]) -> set[str]:
    """So going back to a text brings its answers back. Of two words on a change, the last holds."""
    stands = {frozenset((one.former_text, one.text)): one.answers_stand for one in corrections}
    links = [texts for texts, answers_stand in stands.items() if answers_stand]
    alike = {corrections[-1].text}
    while reached := {text for texts in links if texts & alike for text in texts} - alike:
        alike |= reached
    return alike


def text_shown(assignment: Assignment, speech: Speech) -> str:
    """An assignment keeps the text that it began with, as it keeps its guidelines."""
    if assignment.former_version is None:
        return speech.text
    return Wordings.of(speech.pk).text_at(assignment.former_version, latest=speech.text)


def context_shown(assignment: Assignment, speech: Speech) -> str:
    if assignment.former_version is None:
        return speech.context
    wordings = Wordings.of(speech.pk)
    return wordings.text_at(assignment.former_version, part=Part.CONTEXT, latest=speech.context)


def cues_shown(assignment: Assignment | None, speech: Speech) -> list[Cue]:
    """Those of `text_shown`."""
    if assignment is None or assignment.former_version is None:
        return cues_from(speech.cues)
    return Wordings.of(speech.pk).cues_at(assignment.former_version, speech)
