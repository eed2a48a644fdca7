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
    needs_agreement: bool = False
    """No name supports the choices, so one works only if its annotators agree beyond chance."""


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
    name: str, error: UnclearError, chosen: Chosen, agree: Callable[[Chosen], bool]
) -> FileError:
    """Each remedy ends in its options, so that they can be copied.

    `agree` reads the file with some options, and says whether its annotators then agree.
    """
    lines = []
    for remedy in error.remedies:
        trials = _trials(remedy, chosen, agree)
        if working := next(filter(None, islice(trials, MOST_TRIALS)), None):
            options = starmap(option, working.items())
            lines.append(f"{remedy.lead} {' '.join(options)}")
    first, *rest = lines or [error.otherwise]
    return FileError(Fault(name, None, line) for line in (f"{error} {first}".strip(), *rest))


def _trials(
    remedy: Remedy, chosen: Chosen, agree: Callable[[Chosen], bool]
) -> Iterator[Chosen | None]:
    """Each choice if it works, else None. One that is only a step is completed by the next."""
    for choice in remedy.choices:
        try:
            do_agree = agree({**chosen, **choice})
        except FileError:
            yield None
        except UnclearError as error:
            yield None
            further = [
                Remedy("", [{**choice, **more}], remedy.needs_agreement or step.needs_agreement)
                for step in error.remedies
                for more in step.choices
                if more.keys() - choice.keys()
            ]
            for completed in further[:2]:
                yield from _trials(completed, chosen, agree)
        else:
            yield choice if do_agree or not remedy.needs_agreement else None
