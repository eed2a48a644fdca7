"""Reads the labels in a model's reply. It guesses nothing: what is unclear is no answer."""

import json
from collections import defaultdict

from labeljury.asking.prompt import Prompt

THINKING_BEGINS, THINKING_ENDS = "<think>", "</think>"


def labels_in(reply: str, *, prompt: Prompt, items: int) -> list[str | None]:
    """One label or none for each item that was asked. Whatever else the reply says is ignored."""
    reply = reply.rpartition(THINKING_ENDS)[2].partition(THINKING_BEGINS)[0]
    given: dict[str, set[str | None]] = defaultdict(set)
    for number, value in _entries(reply):
        given[number].add(_label(value, prompt))
    if items == 1 and not given:
        return [_label(reply.strip().strip('"'), prompt)]
    found = (given[str(number)] for number in range(1, items + 1))
    return [labels.pop() if len(labels) == 1 else None for labels in found]


def _entries(reply: str) -> list[tuple[str, object]]:
    """Of the JSON object, inside any fence or prose. A key that comes twice is there twice."""
    braced = reply[reply.find("{") : reply.rfind("}") + 1]
    try:
        entries = json.loads(braced, object_pairs_hook=list, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return []
    return list(entries)


def _label(value: object, prompt: Prompt) -> str | None:
    key = prompt.task.parse(str(value)) if isinstance(value, str | bool) else None
    return key if key in prompt.labels else None
