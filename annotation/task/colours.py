"""Which colour each of a task's labels has. `labels.css` and `desk.css` have its shades."""

from functools import lru_cache

from annotation.task.definition import MOST_LABELS, ORDINAL, Task

# Positive labels take these from the front, and the others from the back.
COOL_TO_WARM = ("green", "blue", "violet", "teal", "ochre", "pink", "orange", "red")
# Without sides, neighbours differ most, and the colours that suggest good and bad come last.
CONTRASTING = ("blue", "orange", "teal", "pink", "ochre", "violet", "grey", "green", "red")


@lru_cache(maxsize=256)
def colours_of(task: Task) -> dict[str, str]:
    """A CSS class by key. Keys are the user's words, so they never serve as classes themselves."""
    if task.scale == ORDINAL:
        stride = (MOST_LABELS - 1) / (len(task.keys) - 1)
        names = {key: f"step-{1 + round(at * stride)}" for at, key in enumerate(task.keys)}
    elif task.has_positive:
        *others, last = task.negative_keys
        names = dict(zip(task.positive_keys, COOL_TO_WARM, strict=False))
        names |= dict(zip(others, reversed(COOL_TO_WARM), strict=False)) | {last: "grey"}
    else:
        names = dict(zip(task.keys, CONTRASTING, strict=False))
    if task.any_positive:
        names[task.any_positive.key] = "sage"
    return {key: f"label-{name}" for key, name in names.items()}
