"""What a spot check's answers say about all the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import betaincinv

from annotation.task.definition import Task
from annotation.task.display import measured_on

TAIL = 0.025


@dataclass(frozen=True)
class Accuracy:
    """A share with Clopper and Pearson's exact 95% interval, which holds in small samples too."""

    right: int
    judged: int

    @property
    def share(self) -> float:
        return self.right / self.judged

    @property
    def low(self) -> float:
        wrong = self.judged - self.right
        return float(betaincinv(self.right, wrong + 1, TAIL)) if self.right else 0.0

    @property
    def high(self) -> float:
        wrong = self.judged - self.right
        return float(betaincinv(self.right + 1, wrong, 1 - TAIL)) if wrong else 1.0


def on_sides(task: Task, answers: Sequence[tuple[str, str]]) -> Accuracy | None:
    """From each sampled label with the expert's answer. Without sides, on the exact label."""
    return _accuracy([task.agree(label, answer) for label, answer in answers])


def on_exact_labels(task: Task, answers: Sequence[tuple[str, str]]) -> Accuracy | None:
    """None if an answer names only its side, since leaving those out would favour the other."""
    if task.any_positive and any(task.any_positive.key in both for both in answers):
        return None
    return _accuracy([label == answer for label, answer in answers])


def accuracy_captions(task: Task) -> list[str]:
    """What the labels can be right on: their side, and the exact label where that says more."""
    is_finer = len(task.labels) > task.n_sides
    return [measured_on(task), "the exact label"] if is_finer else [measured_on(task)]


def _accuracy(marks: Sequence[bool]) -> Accuracy | None:
    return Accuracy(sum(marks), len(marks)) if marks else None
