"""Labels and known answers: how they are spelled, and when an answer is right."""

from collections.abc import Iterable

import pandas as pd

from aggregation.vote_files.texts import respell
from annotation.task.paper import EXPLICIT, IMPLICIT, MENTIONED, NO_MENTION
from annotation.task.shipped import CLAIMS


def are_our_labels(labels: Iterable[str]) -> bool:
    return all(CLAIMS.parse(label) for label in labels)


def in_our_spelling(column: pd.Series) -> pd.Series:
    """Also for gold, where a cell may list several answers."""
    return respell(column, lambda cells: cells.map(_our_spelling))


def _our_spelling(cell: str) -> str:
    return "\n".join(CLAIMS.parse(answer) or answer for answer in accepted_answers(cell))


def accepted_answers(gold: str) -> list[str]:
    return [answer for line in gold.split("\n") if (answer := line.strip())]


def passes(label: str, gold: str) -> bool:
    """Whether an answer passes a test. With our labels, only mentioned or not is tested."""
    accepted = accepted_answers(gold)
    if label in CLAIMS.answer_keys and set(accepted) <= set(CLAIMS.answer_keys):
        return any((label == NO_MENTION) == (answer == NO_MENTION) for answer in accepted)
    return set(accepted_answers(label)) <= set(accepted)


def matches(label: str, gold: str) -> bool:
    """Whether a collective label is right. `mentioned` agrees with either kind of mention."""
    accepted = {gold, *accepted_answers(gold)}
    if MENTIONED in accepted:
        accepted |= {EXPLICIT, IMPLICIT}
    return label in accepted or (label == MENTIONED and bool(accepted & {EXPLICIT, IMPLICIT}))


def single_answer(gold: str, *, two_steps: bool) -> str | None:
    """The one label that a gold cell stands for, if there is one."""
    accepted = set(accepted_answers(gold))
    if two_steps and not accepted <= set(CLAIMS.answer_keys):
        return None
    if len(accepted) == 1:
        return accepted.pop()
    return MENTIONED if two_steps and NO_MENTION not in accepted else None
