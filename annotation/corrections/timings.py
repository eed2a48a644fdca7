"""Keeps a timed transcript's cues true to its corrected text."""

from collections.abc import Sequence

from annotation.corrections.withdrawing import named
from annotation.models import Speech, TextCorrection
from annotation.transcripts.cues import Cue, cues_from
from annotation.transcripts.retiming import retimed


def correct_cues(
    speech: Speech, correction: TextCorrection, given: Sequence[Cue] | None
) -> list[str]:
    """Returns what it does, in sentences. The correction, not yet saved, keeps the former cues."""
    former = cues_from(speech.cues)
    if former:
        correction.former_spans["cues"] = former
    cues = given
    if cues is None:
        cues = _cues_it_had(speech, correction.text)
        if former and not cues:
            cues = retimed(correction.former_text, former, correction.text)
    Speech.objects.filter(pk=speech.pk).update(cues=cues or None)
    if given is not None or not former:
        return []
    if cues:
        return [f"{named(speech)} keeps its timings, which follow its words."]
    return [
        f"{named(speech)} changes so much that it loses its timings. Load a transcript of the new "
        "text to give it some."
    ]


def _cues_it_had(speech: Speech, text: str) -> list[Cue]:
    earlier = (
        speech.corrections.filter(pair=None, part=TextCorrection.Part.TEXT, former_text=text)
        .order_by("pk")
        .last()
    )
    return cues_from(earlier.former_spans.get("cues")) if earlier else []
