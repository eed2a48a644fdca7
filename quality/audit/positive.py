"""Works out which of a file's labels the user means by positive."""

from collections.abc import Collection, Iterable, Iterator

import pandas as pd

from aggregation.vote_files.answers import are_our_labels
from aggregation.vote_files.sources import listed
from aggregation.vote_files.texts import as_text
from annotation.errors import InputError
from annotation.task.paper import MENTIONED, NO_MENTION
from annotation.task.shipped import CLAIMS

LABELS_SHOWN = 20


def positive_labels(given: object, labels: Collection[str]) -> list[str]:
    """`given` is a label, several with commas between them, or a list of either."""
    several = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    texts = as_text(pd.Series(several, dtype=object))
    named = {name for text in texts for name in _names_in(text, labels) if name}
    if not named:
        raise InputError(f"--positive needs a label, out of {listed(labels, LABELS_SHOWN)}.")
    if are_our_labels(labels):
        named = {CLAIMS.parse(name) or name for name in named}
        if MENTIONED in named:
            named |= set(CLAIMS.answer_keys) - {NO_MENTION}
        known = set(CLAIMS.answer_keys)
    else:
        # Where everyone gave one label throughout, the positive one may be the other.
        known = {*labels, *(named if len(labels) == 1 else ())}
    if unknown := sorted(named - known):
        raise InputError(
            f"--positive names {listed(unknown)}, which nobody chose. "
            f"The labels are {listed(labels, LABELS_SHOWN)}."
        )
    if len(labels) > 1 and named >= set(labels) and named != set(CLAIMS.answer_keys) - {NO_MENTION}:
        raise InputError("--positive names every label, which leaves none to be negative.")
    return sorted(named)


def _names_in(text: str, labels: Collection[str]) -> Iterator[str]:
    """Splits at commas, except those inside a label."""
    parts = text.split(",")
    while parts:
        names = (",".join(parts[:length]).strip() for length in range(len(parts), 0, -1))
        name = next((name for name in names if name in labels), parts[0].strip())
        yield name
        del parts[: name.count(",") + 1]
