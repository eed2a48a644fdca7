"""Which questions are tests in force, and whether an answer passes one."""

import numpy as np
from django.db.models import F, Q
from numpy.typing import NDArray

from annotation.labels import LABELS, NO_MENTION, agree_on_mention

# The questions whose answers are marked right or wrong. A claim that is not mentioned is in no
# sentence, but one that is mentioned is known only in the sentence that its test names.
IS_MARKED = Q(test__isnull=False, test__retired_at=None, test__is_annulled=False) & (
    Q(sentence_start=None)
    | Q(test__answer=NO_MENTION)
    | Q(sentence_start=F("test__sentence_start"))
)


def passes(given: str, known: str) -> bool:
    """Only mentioned or not is marked: explicit or implicit is often a matter of taste."""
    return agree_on_mention(given, known)


def each_passes(given: NDArray[np.int8], known: NDArray[np.int8]) -> NDArray[np.bool_]:
    """`passes` for arrays of the labels' codes."""
    table = np.array([[passes(one, right) for right in LABELS] for one in LABELS])
    return np.asarray(table[given, known])
