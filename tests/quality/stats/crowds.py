"""Small simulated crowds, in which each test plants what it is about."""

import numpy as np
import pandas as pd

from quality.stats.explanations import explain
from quality.stats.group import judge_group
from quality.stats.levels import Thresholds
from quality.stats.work import GroupWork

UNIT = 20


class Crowd:
    """Everyone answers the first items, in units of 20. Annotators are numbered as they join."""

    def __init__(self, *, honest=7, accuracy=0.82, items=200, positive=0.3, n_labels=2, seed=0):
        self.rng, self.n_labels = np.random.default_rng(seed), n_labels
        self.truth = (self.rng.random(items) < positive) * self.rng.integers(1, n_labels, items)
        self.answers, self.seconds, self.tests = [], [], []
        self.honest = [self.add(self.work(accuracy)) for _ in range(honest)]

    def work(self, accuracy):
        slips = self.rng.integers(1, self.n_labels, len(self.truth))
        return (self.truth + slips * (self.rng.random(len(slips)) > accuracy)) % self.n_labels

    def clicks(self):
        return self.rng.integers(self.n_labels, size=len(self.truth))

    def copy(self, answers, rate=0.95):
        return np.where(self.rng.random(len(answers)) < rate, answers, self.clicks())

    def add(self, answers, *, seconds=120, failed=0, passed=0):
        annotator = len(self.answers)
        self.answers.append(np.asarray(answers))
        units = -(-len(answers) // UNIT)
        self.seconds += [(annotator, time) for time in np.resize(seconds, units)]
        self.tests += [(annotator, wrong) for wrong in [True] * failed + [False] * passed]
        return annotator

    def group_work(self, *, references=(), **options):
        return GroupWork(
            judgments=pd.DataFrame(self.seconds, columns=["annotator", "seconds"]),
            answers=_rows(enumerate(self.answers)),
            tests=pd.DataFrame(self.tests, columns=["annotator", "failed"]),
            references=_rows((-n, answers) for n, answers in enumerate(references, start=1)),
            n_labels=self.n_labels,
            **{"has_positive": self.n_labels == 2, **options},
        )

    def judge(self, **options):
        return judge(self.group_work(**options))


def judge(work):
    return judge_group(work, Thresholds(min_units=3), min_peers=5, overlap=20)


def levels(findings, annotators, kind="level"):
    return {getattr(findings[annotator], kind) for annotator in annotators}


def concerns(finding):
    return [reason.concern for reason in finding.reasons]


def reasons(finding):
    names = {number: f"#{number}" for number in range(-5, 100)}
    return [explain(reason, names) for reason in finding.reasons]


def _rows(sheets):
    rows = [
        (annotator, item, label, item // UNIT)
        for annotator, answers in sheets
        for item, label in enumerate(answers)
    ]
    return pd.DataFrame(rows, columns=["annotator", "item", "label", "unit"], dtype=int)
