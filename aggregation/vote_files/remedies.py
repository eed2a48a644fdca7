"""Refusals that say which options to add. An option is tried before it is recommended."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, starmap

from annotation.errors import Fault, FileError

Chosen = Mapping[str, str]
"""Our names of columns and the file's, as `--column` gives them."""

MOST_TRIALS = 12  # Each reads the votes again.


@dataclass(frozen=True)
class Remedy:
    lead: str
    """The words before the options."""
    choices: Sequence[Chosen]
    """The likeliest first. The first that works is shown."""


class UnclearError(Exception):
    """The file cannot be read with these options, but may be with others."""

    def __init__(self, problem: str, *remedies: Remedy, otherwise: str = "") -> None:
        super().__init__(problem)
        self.remedies = remedies
        self.otherwise = otherwise


def option(ours: str, theirs: str) -> str:
    return f"--column {ours}={shlex.quote(theirs)}"


def choices_of(ours: str, names: Iterable[str]) -> list[Chosen]:
    return [{ours: name} for name in names]


def refusal(
    name: str, error: UnclearError, chosen: Chosen, read: Callable[[Chosen], object]
) -> FileError:
    """Each remedy ends in its options, so that they can be copied."""
    lines = []
    for remedy in error.remedies:
        trials = _trials(remedy.choices, chosen, read)
        if working := next(filter(None, islice(trials, MOST_TRIALS)), None):
            options = starmap(option, working.items())
            lines.append(f"{remedy.lead} {' '.join(options)}")
    first, *rest = lines or [error.otherwise]
    return FileError(Fault(name, None, line) for line in (f"{error} {first}".strip(), *rest))


def _trials(
    choices: Iterable[Chosen], chosen: Chosen, read: Callable[[Chosen], object]
) -> Iterator[Chosen | None]:
    """Each choice if it works, else None. One that is only a step is completed by the next."""
    for choice in choices:
        try:
            read({**chosen, **choice})
        except FileError:
            yield None
        except UnclearError as error:
            yield None
            further = (more for remedy in error.remedies for more in remedy.choices)
            completed = ({**choice, **more} for more in further if more.keys() - choice.keys())
            yield from _trials(islice(completed, 2), chosen, read)
        else:
            yield choice
