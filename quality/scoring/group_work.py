"""Cuts a project's snapshot into what the statistics take: the work of one audience."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aggregation.labels.model_answers import read_model_answers
from annotation.models import Audience, Project, Scheme
from annotation.people.households import households_used, payees_used
from annotation.serving.marking import each_passes
from annotation.serving.reading_time import LEVEL_FACTOR, fixed_seconds
from annotation.snapshots.frames import ABSENT, sides_of
from annotation.snapshots.snapshot import Snapshot
from quality.stats.levels import Thresholds
from quality.stats.shared_addresses import household_sharers
from quality.stats.work import GroupWork


@dataclass(frozen=True)
class Surroundings:
    """What scoring needs beside the judgments. A reference goes by its id, negated."""

    sharers: dict[int, list[int]]
    references: pd.DataFrame
    payees: dict[int, list[int]] = field(default_factory=dict)


def read_surroundings(project: Project) -> Surroundings:
    return Surroundings(
        sharers=household_sharers(households_used(project)),
        references=read_references(project),
        payees=household_sharers(payees_used(project)),
    )


def read_references(project: Project) -> pd.DataFrame:
    answers = read_model_answers(project)
    return pd.DataFrame(
        {
            "annotator": -answers["model"],
            "item": answers["pair"],
            "label": sides_of(project.task, answers["label"]),
        }
    )


def names_in(project: Project, field: str) -> dict[int, str]:
    """For wording reasons: members by their `name` or `pseudonym`, and references."""
    models = {-pk: name for pk, name in project.references.values_list("pk", "name")}
    names = dict(project.members.values_list("pk", field)) | models
    # Stored reasons cite a reference until the refresh that follows its removal.
    return defaultdict(lambda: "a model that has since been removed", names)


def marked_tests(snapshot: Snapshot) -> pd.DataFrame:
    """The answers to tests in force, oldest first, with `test` and `failed`.

    `is_vote` marks those to settled pairs, which vote like any other answer.
    """
    tests = snapshot.answers[snapshot.answers["known"] != ABSENT]
    tests = tests.assign(test=snapshot.asked("test", tests), is_vote=False)
    if len(snapshot.settled):
        tests = pd.concat([tests, _answers_to_settled(snapshot)]).sort_index()
    passed = each_passes(snapshot.task, tests["label"].to_numpy(), tests["known"].to_numpy())
    return tests.assign(failed=~passed)


def _answers_to_settled(snapshot: Snapshot) -> pd.DataFrame:
    """A stated answer goes before a settled one, and the crowd does not mark the experts."""
    settled, judgments = snapshot.settled, snapshot.judgments
    settled = settled[~settled["pair"].isin(snapshot.known_pairs["pair"])].set_index("pair")
    answers = snapshot.answers
    answers = answers[answers["item"].isin(settled.index) & answers["is_claim"]]
    answers = answers.drop(columns="known").join(settled, on="item")
    is_later = judgments["judgment"].to_numpy()[answers["row"]] > answers["marks_after"]
    is_marked = is_later & (judgments["audience"] != Audience.EXPERTS).to_numpy()[answers["row"]]
    return answers[is_marked].drop(columns="marks_after").assign(is_vote=True)


def work_of(snapshot: Snapshot, chosen: NDArray[np.bool_], around: Surroundings) -> GroupWork:
    """The work in the `chosen` judgments."""
    judgments, answers = snapshot.judgments, snapshot.answers
    timed = _timed(judgments, chosen)
    units = pd.DataFrame({"annotator": judgments["member"], "seconds": timed["seconds"]})
    # Later rounds hold only the doubtful pairs, on which anyone's agreement is low.
    is_compared = chosen & (judgments["round"] == 1).to_numpy()
    is_vote = (answers["is_claim"] | answers["is_sentence"]).to_numpy()
    claims = answers.loc[is_compared[answers["row"]] & is_vote, ["member", "item", "label", "row"]]
    tests = marked_tests(snapshot)
    return GroupWork(
        judgments=units[chosen],
        answers=pd.DataFrame(
            {
                "annotator": claims["member"],
                "item": claims["item"],
                "label": sides_of(snapshot.task, claims["label"]),
                "unit": claims["row"],
            },
            copy=False,
        ),
        tests=tests[chosen[tests["row"]]].rename(columns={"member": "annotator"}),
        sharers=around.sharers,
        payees=around.payees,
        references=around.references,
        n_labels=snapshot.task.n_sides,
        has_positive=snapshot.task.has_positive,
        is_ordinal=snapshot.task.sides_are_ordered,
    )


def least_times(
    project: Project, snapshot: Snapshot, chosen: NDArray[np.bool_]
) -> "pd.Series[float]":
    """By judgment, for those of the chosen whose least time follows their length.

    A judgment from before lengths were noted keeps the fixed time that it was made under.
    """
    timed = _timed(snapshot.judgments, chosen)
    by_length = (timed["scheme"] == Scheme.SPEECH) & (timed["least_seconds"] > 0)
    return timed.loc[by_length & (fixed_seconds(project) is None), "least_seconds"] * LEVEL_FACTOR


def _timed(judgments: pd.DataFrame, chosen: NDArray[np.bool_]) -> pd.DataFrame:
    """The schemes' times do not compare, so each annotator is timed in the one they do most."""
    timed = judgments.assign(chosen=chosen).dropna(subset="seconds")
    by_sentence = timed["scheme"] == Scheme.SENTENCE
    # Only the first unit of a speech includes reading it.
    has_read = timed.duplicated(["member", "speech", "scheme"]) | timed["is_rereading"]
    timed = timed[timed["chosen"] & (by_sentence | ~has_read)]
    by_sentence = timed["scheme"] == Scheme.SENTENCE
    return timed[by_sentence == (by_sentence.groupby(timed["member"]).transform("mean") > 0.5)]


def sentence_thresholds(
    project: Project, snapshot: Snapshot, chosen: NDArray[np.bool_], usual: Thresholds
) -> dict[int, Thresholds]:
    """For those with sentence-level work, where pages are quick and "yes" is rightly rare."""
    judgments = snapshot.judgments
    lengths = judgments["answers"].str.len()
    of_sentences = lengths.where(judgments["scheme"] == Scheme.SENTENCE, 0)[chosen]
    if not of_sentences.any():
        return {}
    members = judgments["member"]
    share = of_sentences.groupby(members).sum() / lengths[chosen].groupby(members).sum()
    timed = _timed(judgments, chosen)
    questions = lengths[timed.index[timed["scheme"] == Scheme.SENTENCE]].groupby(members).median()
    seconds = (questions * project.min_sentence_seconds).to_dict()
    return {
        member: replace(
            usual,
            min_seconds=seconds.get(member, usual.min_seconds),
            min_accept_rate=usual.min_accept_rate * (1 - of_theirs),
        )
        for member, of_theirs in cast("dict[int, float]", share[share > 0].to_dict()).items()
    }
