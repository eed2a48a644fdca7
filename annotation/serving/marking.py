"""Which questions are tests in force, and whether an answer passes one."""

import numpy as np
from django.db.models import F, Q
from numpy.typing import NDArray

from annotation.task.definition import Task


def is_marked(absent_key: str | None) -> Q:
    """The questions whose answers are marked right or wrong.

    A claim that a speech lacks is in none of its sentences, but one that it makes is known only in
    the sentence that its test names.
    """
    return Q(test__isnull=False, test__retired_at=None, test__is_annulled=False) & (
        Q(sentence_start=None)
        | Q(test__answer=absent_key)
        | Q(sentence_start=F("test__sentence_start"))
    )


def passes(task: Task, given: str, known: str) -> bool:
    """Where a task has two sides, the label within a side is often a matter of taste."""
    return task.agree(given, known)


def each_passes(task: Task, given: NDArray[np.int8], known: NDArray[np.int8]) -> NDArray[np.bool_]:
    """`passes` for arrays of the labels' codes."""
    keys = task.answer_keys
    table = np.array([[passes(task, one, right) for right in keys] for one in keys])
    return np.asarray(table[given, known])
