"""Shows an admin how the texts of a load differ from the stored ones."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import TypedDict

from django.utils.text import Truncator

from annotation.loading.report import NewText
from annotation.models import TextCorrection
from annotation.wording import plural, some_of

WORDS_AROUND, MOST_CHANGED_WORDS = 8, 40


class Difference(TypedDict):
    """A text reads `start`, `before`, `end`, and would read `start`, `after`, `end`."""

    of: str
    start: str
    before: str
    after: str
    end: str


def differences(texts: Sequence[NewText]) -> list[Difference]:
    """A shared claim is listed once, with the speeches that have it."""
    speeches = defaultdict(list)
    for text in texts:
        speeches[text.claim, text.part, text.before, text.after].append(text.speech)
    return [
        _difference(_caption(claim, part, keys), before.split(), after.split())
        for (claim, part, before, after), keys in speeches.items()
    ]


def _caption(claim: str, part: str, speeches: Sequence[str]) -> str:
    of = f"speech {speeches[0]}"
    if len(speeches) > 1:
        of = f"{plural(len(speeches), 'speech', 'speeches')} ({some_of(speeches, 3)})"
    if part == TextCorrection.Part.NOTE:
        return f"The note of claim {claim} of {of}"
    return f"Claim {claim} of {of}" if claim else f"The {part} of {of}"


def _difference(of: str, before: list[str], after: list[str]) -> Difference:
    start = _shared_start(before, after)
    before, after = before[len(start) :], after[len(start) :]
    end = _shared_start(before[::-1], after[::-1])[::-1]
    if len(start) > WORDS_AROUND:
        start = ["…", *start[-WORDS_AROUND:]]
    return Difference(
        of=of,
        start=" ".join(start),
        before=_shortened(before[: len(before) - len(end)], MOST_CHANGED_WORDS),
        after=_shortened(after[: len(after) - len(end)], MOST_CHANGED_WORDS),
        end=_shortened(end, WORDS_AROUND),
    )


def _shared_start(one: list[str], other: list[str]) -> list[str]:
    pairs = zip(one, other, strict=False)
    return [word for word, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _shortened(words: list[str], most: int) -> str:
    # Some scripts have no spaces, and a whole speech is then one word.
    return Truncator(Truncator(" ".join(words)).words(most)).chars(15 * most)


def in_words(difference: Difference) -> str:
    before, after = (
        " ".join(filter(None, [difference["start"], changed, difference["end"]]))
        for changed in (difference["before"], difference["after"])
    )
    if before == after:
        return f"{difference['of']}: only its spacing changes."
    return f'{difference["of"]}: "{before}" becomes "{after}"'
