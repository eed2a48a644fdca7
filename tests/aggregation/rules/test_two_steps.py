import numpy as np
import pandas as pd
import pytest

from aggregation.rules import METHODS, rule_named
from aggregation.rules.majority import majority
from aggregation.rules.two_steps import decide_in_two_steps
from aggregation.rules.votes import UNKNOWN, Votes
from annotation.task.shipped import CLAIMS, CODEBOOK, FACT_CHECK, RUBRIC
from tests.support.programs import require_data


def decide(counts, task=CLAIMS, rule=majority):
    counts = np.array(counts)
    item, label = (np.repeat(axis.ravel(), counts.ravel()) for axis in np.indices(counts.shape))
    ids, unknown = pd.RangeIndex(len(counts)), np.full(len(counts), UNKNOWN)
    annotator = np.arange(len(item)) - np.searchsorted(item, item)
    votes = Votes(item, annotator, label, ids, annotator.max() + 1, len(task.answers), unknown)
    decided = decide_in_two_steps(votes, rule, task)
    return decided.assign(label=np.array(task.answer_keys)[decided["label"]])


@pytest.mark.parametrize(
    ("counts", "label", "tie"),
    [
        ((2, 2, 3, 0), "implicit", True),
        ((3, 1, 3, 0), "explicit", False),
        ((1, 0, 1, 0), "explicit", True),
        ((1, 1, 3, 0), "no_mention", False),
        ((0, 0, 1, 2), "mentioned", False),
        ((1, 0, 2, 2), "explicit", False),
    ],
)
def test_cases_worked_by_hand(counts, label, tie):
    row = decide([counts]).iloc[0]
    assert (row["label"], row["tie"]) == (label, tie)


def test_shares_are_vote_shares_and_missing_where_votes_are_binary():
    shares = decide([(1, 2, 1, 0), (0, 0, 2, 0), (0, 0, 1, 3)]).filter(like="p_").to_numpy()
    np.testing.assert_allclose(shares, [[0.25, 0.5, 0.25], [0, 0, 1], [np.nan, np.nan, 0.25]])


def test_published_labels_of_the_debates():
    published = pd.read_csv(require_data("debates/votes.csv"))
    labels = decide(published[["explicit", "implicit", "no_mention"]])["label"]
    assert len(labels) == 3246
    assert labels.tolist() == published["label"].tolist()


@pytest.mark.parametrize(
    ("task", "counts", "label", "tie"),
    [
        (FACT_CHECK, (3, 2, 2), "unknown", True),
        (FACT_CHECK, (3, 3, 1), "contradicted", False),
        (FACT_CHECK, (2, 1, 1), "supported", True),
        (FACT_CHECK, (3, 1, 1), "supported", False),
        (CODEBOOK, (1, 1), "applies", True),
        (RUBRIC, (2, 1, 1, 1, 1), "1", False),
        (RUBRIC, (0, 2, 0, 2, 1), "4", True),
    ],
)
def test_cases_worked_by_hand_under_other_tasks(task, counts, label, tie):
    row = decide([counts], task).iloc[0]
    assert (row["label"], row["tie"]) == (label, tie)
    shares = row[[f"p_{key}" for key in task.keys]].tolist()
    assert shares == pytest.approx(np.array(counts) / sum(counts))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("task", [FACT_CHECK, CODEBOOK, RUBRIC], ids=lambda task: task.text_name)
def test_every_rule_follows_unanimous_votes_under_any_task(task, method):
    counts = np.tile(3 * np.eye(len(task.keys), dtype=int), (4, 1))
    decided = decide(counts, task, rule_named(method, tolerance=15))
    assert decided["label"].tolist() == [*task.keys] * 4
    assert decided.filter(like="p_").sum(axis=1).tolist() == pytest.approx([1] * len(counts))
