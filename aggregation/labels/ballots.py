"""Which of a project's answers vote, and what a rule makes of them, in either scheme."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aggregation.rules import rule_named
from aggregation.rules.advice import Report, advised, ignore
from aggregation.rules.registry import LEARN_FROM_KNOWN_ANSWERS
from aggregation.rules.two_steps import decide_in_two_steps
from aggregation.rules.votes import UNKNOWN, Votes
from annotation.models import Audience, Project, Scheme
from annotation.snapshots.frames import ABSENT
from annotation.snapshots.snapshot import Snapshot
from annotation.task.definition import Task


def count_columns(task: Task) -> list[str]:
    return [f"n_{key}" for key in task.answer_keys]


def superseded(snapshot: Snapshot) -> NDArray[np.bool_]:
    """For each answer: whether it would vote, had its annotator not answered the item again."""
    answers, questions = snapshot.answers, snapshot.questions
    # Nobody judges a unit twice, so it takes an item that is asked twice, which most are not.
    is_repeated = questions["item"].duplicated(keep=False)
    is_open = questions["is_claim"] | questions["is_sentence"]
    flags = (is_repeated & is_open).to_numpy()[answers["question"]] & _is_counted(snapshot)
    flags[flags] = answers.loc[flags, ["member", "item"]].duplicated(keep="last").to_numpy()
    return np.asarray(flags)


def voting(snapshot: Snapshot, scheme: Scheme, *, method: str) -> NDArray[np.bool_]:
    """For each answer: whether the method gets it. Some also learn from the answers to tests."""
    answers = snapshot.answers
    taken = (answers["is_claim"] | answers["is_sentence"]) & ~superseded(snapshot)
    in_scheme = (snapshot.questions["sentence_start"] == ABSENT) == (scheme == Scheme.SPEECH)
    eligible = in_scheme.to_numpy()[answers["question"]] & _is_counted(snapshot)
    if method in LEARN_FROM_KNOWN_ANSWERS:
        taken |= answers["known"] != ABSENT
    return np.array(taken & eligible)


def by_experts(snapshot: Snapshot) -> NDArray[np.bool_]:
    return np.array(snapshot.judgments["audience"] == Audience.EXPERTS)[snapshot.answers["row"]]


def _is_counted(snapshot: Snapshot) -> NDArray[np.bool_]:
    return np.array(snapshot.judgments["exclusion"] == "")[snapshot.answers["row"]]


def decide(
    snapshot: Snapshot,
    chosen: NDArray[np.bool_],
    project: Project,
    known: "pd.Series[int]",
    advisers: pd.DataFrame | None = None,
    report: Report = ignore,
) -> pd.DataFrame:
    """A row per item that is not a test. `advisers` are those of `read_advisers`."""
    votes = code_votes(snapshot, chosen, known, advisers)
    rule = advised(rule_named(project.method, tolerance=project.tolerance), report)
    task = snapshot.task
    labels = decide_in_two_steps(votes, rule, task).set_index(votes.item_ids)
    labels["label"] = pd.array(task.answer_keys, dtype="str").take(labels["label"].to_numpy())
    labels[count_columns(task)] = votes.counts
    by_side = votes.counts @ np.eye(task.n_sides)[list(task.sides.values())]
    labels["agreement"] = (by_side.max(axis=1) / by_side.sum(axis=1)).round(12)
    return labels[labels.index > 0]


def code_votes(
    snapshot: Snapshot,
    chosen: NDArray[np.bool_],
    known_items: "pd.Series[int]",
    advisers: pd.DataFrame | None = None,
) -> Votes:
    """From some of the `voting` answers. Of someone's answers to one test, the last is kept."""
    answers, chosen = snapshot.answers, chosen.copy()
    is_test = chosen & (answers["known"] != ABSENT).to_numpy()
    chosen[is_test] = ~answers.loc[is_test, ["item", "member"]].duplicated(keep="last").to_numpy()
    answers = answers.loc[chosen, ["item", "member", "label", "known"]]
    item, item_ids = pd.factorize(answers["item"], sort=True)
    annotator, members = pd.factorize(answers["member"], sort=True)
    known = known_items.reindex(item_ids, fill_value=UNKNOWN).to_numpy(np.intp, copy=True)
    is_test = (answers["known"] != ABSENT).to_numpy()
    known[item[is_test]] = answers["known"][is_test]
    label = answers["label"].to_numpy(np.intp)
    n_labels = len(snapshot.task.answers)
    votes = Votes(item, annotator, label, item_ids, len(members), n_labels, known.astype(np.intp))
    if advisers is None:
        return votes
    return replace(votes, models=advisers.reindex(item_ids, fill_value=UNKNOWN).to_numpy(np.intp))


def certain_shares(task: Task, labels: NDArray[np.str_]) -> dict[str, NDArray[np.float64]]:
    """The `p_` columns of labels that are not in doubt."""
    is_coarse = ~np.isin(labels, task.keys)
    return {
        f"p_{key}": np.where(is_coarse & task.is_positive(key), np.nan, labels == key)
        for key in task.keys
    }


def quota_met(snapshot: Snapshot, *, experts: bool) -> "pd.Series[bool]":
    """By item: whether the newest of the experts' units that asks it is full, or of the others'."""
    judgments, questions = snapshot.judgments, snapshot.questions
    units = snapshot.units[(snapshot.units["audience"] == Audience.EXPERTS) == experts]
    counted = judgments.loc[judgments["exclusion"] == "", "unit"].value_counts()
    met = (counted.reindex(units.index, fill_value=0) >= units["quota"]).rename("met")
    is_open = questions["is_claim"] | questions["is_sentence"]
    asked = questions.loc[is_open, ["unit", "item", "is_omitted"]]
    # The merge keeps the units' order, oldest first.
    asked = met.reset_index().merge(asked, on="unit")
    # A unit that no longer asks the item has not met its quota, and speaks only if no other does.
    asked["met"] &= ~asked["is_omitted"]
    if units["credit"].any():
        # The earlier votes that lowered a unit's quota may have been set aside since.
        answers = snapshot.answers[_is_counted(snapshot) & (by_experts(snapshot) == experts)]
        voters = answers.groupby("item")["member"].nunique().reindex(asked["item"], fill_value=0)
        wanted = units["batch_quota"].where(units["credit"] > 0, 0).loc[asked["unit"]]
        asked["met"] &= voters.to_numpy() >= wanted.to_numpy()
    asked = asked.sort_values("is_omitted", ascending=False, kind="stable")
    return asked.drop_duplicates("item", keep="last").set_index("item")["met"]
