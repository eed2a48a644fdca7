"""How the console and the exports speak of a task's labels."""

from annotation.task.definition import Task

NO_SENTENCE_SCHEME = (
    "The sentence scheme needs a task in which exactly one label is not positive, "
    "since that is the answer for a sentence that does not make the claim."
)


def measured_on(task: Task) -> str:
    """What agreement, tests and accuracy compare."""
    return f"{task.positive_name} or not" if task.has_positive else "the exact label"


def about_sides(task: Task) -> str:
    """Which labels tests and agreement do not tell apart, in sentences."""
    sides = {"are positive": task.positive_keys, "are not positive": task.negative_keys}
    sentences = []
    for reason, keys in sides.items():
        if task.has_positive and len(keys) > 1:
            *others, last = (f"“{task.captions[key]}”" for key in keys)
            sentences.append(
                f"{', '.join(others)} and {last} count as the same answer in tests and agreement, "
                f"because they {reason}."
            )
    return " ".join(sentences) or "Tests and agreement tell all the labels apart."


def in_reading_order(task: Task) -> list[str]:
    """The keys of all answers, with the one for any positive label after those it stands for."""
    keys = list(task.keys)
    if task.any_positive:
        keys.insert(keys.index(task.positive_keys[-1]) + 1, task.any_positive.key)
    return keys
