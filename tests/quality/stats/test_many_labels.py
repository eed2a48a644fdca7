import random

import numpy as np
import pandas as pd
import pytest

from annotation.task.definition import Task, TaskLabel
from labeljury.simulation.perception import noise_for
from labeljury.simulation.truth import Claim, Truth
from quality.stats.group import judge_group
from quality.stats.levels import Thresholds
from quality.stats.work import GroupWork

NINE = Task("Which?", tuple(TaskLabel(key, key) for key in "abcdefghi"))


def findings_of(seed, people, items):
    """They are good, work alone, and are drawn to the same wrong labels."""
    chance = random.Random(seed)
    signals = [Truth(seed).signal(NINE, Claim("s", str(item))) for item in range(items)]
    answers = []
    for annotator in range(people):
        noise = float(noise_for(np.array(chance.uniform(0.84, 0.94))))
        labels = (NINE.sides[signal.seen_as(noise, 0, chance)] for signal in signals)
        answers += [(annotator, item, label) for item, label in enumerate(labels)]
    work = GroupWork(
        judgments=pd.DataFrame({"annotator": range(people), "seconds": 200}),
        answers=pd.DataFrame(answers, columns=["annotator", "item", "label"]),
        n_labels=NINE.n_sides,
        has_positive=False,
    )
    return judge_group(work, Thresholds(), min_peers=5, overlap=20).values()


@pytest.mark.parametrize(("people", "items"), [(7, 200), (4, 1500)])
def test_good_annotators_with_nine_labels_are_not_taken_for_copiers(people, items):
    findings = [found for seed in range(4) for found in findings_of(seed, people, items)]
    assert {(found.level, found.suspected) for found in findings} == {("reliable", False)}
