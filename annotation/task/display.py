"""How the console and the exports speak of a task's labels."""

from annotation.task.definition import Task

NO_SENTENCE_SCHEME = (
    "The sentence scheme needs a task in which exactly one label is not positive, "
    "since that is the answer for a sentence that does not make the claim."
)


def measured_on(task: Task) -> str:
    """What agreement, tests and accuracy compare."""
    return f"{task.positive_name} or not" if task.has_positive else "the exact label"


def in_reading_order(task: Task) -> list[str]:
    """The keys of all answers, with the one for any positive label after those it stands for."""
    keys = list(task.keys)
    if task.any_positive:
        keys.insert(keys.index(task.positive_keys[-1]) + 1, task.any_positive.key)
    return keys
