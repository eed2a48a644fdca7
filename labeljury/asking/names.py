"""The name that a model's answers are stored under. Two prompts never share one."""

from collections.abc import Iterator
from itertools import count

from annotation.limits import NAME_CHARACTERS
from annotation.models import Project


def name_for(project: Project, *, model: str, version: str) -> tuple[str, list[str]]:
    """The name, and why it is not simply the model's, if it is not."""
    own = project.references.filter(asked__name=model, asked__prompt_version=version).first()
    if own:
        return own.name, [] if own.name == model else [f"Its answers are stored as “{own}”."]
    taken = dict(project.references.values_list("name", "asked__prompt_version"))
    if model not in taken:
        return model, []
    name = next(name for name in _other_names(model, version) if name not in taken)
    origin = "were loaded from a file"
    if taken[model]:
        origin = f"are to prompt {taken[model]}, and the task or the guidelines have changed since"
    return name, [
        f"The stored answers of {model} {origin}. They stay as they are, and the new ones are "
        f"stored as “{name}”."
    ]


def _other_names(model: str, version: str) -> Iterator[str]:
    for number in count(1):
        ending = f" (prompt {version})" if number == 1 else f" (prompt {version}, {number})"
        yield model[: NAME_CHARACTERS - len(ending)] + ending
