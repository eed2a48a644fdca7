"""Labels of single sentences, and what they say about their pair (Lavee et al., section 5)."""

import numpy as np
import pandas as pd

from aggregation.labels.ballots import (
    by_experts,
    certain_shares,
    count_columns,
    decide,
    quota_met,
    voting,
)
from aggregation.models import Label
from annotation.models import Project, Scheme, Unit
from annotation.snapshots.frames import ABSENT
from annotation.snapshots.snapshot import Snapshot

PLACE = ["pair", "sentence_start", "sentence_end"]
SUMMARY_COLUMNS = ["sentences_judged", "sentences_positive", "sentence_start", "sentence_end"]


def compute_sentence_labels(snapshot: Snapshot, project: Project) -> pd.DataFrame:
    """A row per pair and sentence with a counted answer, or that served as a test, in order.

    Columns: `pair` (an id), `sentence_start`, `sentence_end`, `label` (one of the task's
    `yes_and_no`), the `p_` and `n_` columns, `agreement`, `tie`, `complete` and `source`. As for
    pairs, experts beat a known answer, which beats other votes.
    """
    if (snapshot.questions["sentence_start"] == ABSENT).all():
        return pd.DataFrame()
    votes = voting(snapshot, Scheme.SENTENCE, method=project.method)
    questions, of_experts = snapshot.questions, by_experts(snapshot)
    places = questions[questions["is_sentence"]].drop_duplicates("item").set_index("item")[PLACE]

    def decided(source: Label.Source) -> pd.DataFrame:
        experts = source == Label.Source.EXPERTS
        chosen = votes & (of_experts == experts)
        labels = decide(snapshot, chosen, project, pd.Series(dtype=int)).assign(source=source.value)
        return labels.join(places).assign(complete=_met(snapshot, labels.index, experts=experts))

    ranked = [decided(Label.Source.EXPERTS), _known(snapshot), decided(Label.Source.VOTES)]
    return pd.concat(ranked).drop_duplicates(PLACE).sort_values(PLACE, ignore_index=True)


def _met(snapshot: Snapshot, items: "pd.Index[int]", *, experts: bool) -> "pd.Series[bool]":
    if items.empty:
        return pd.Series(index=items, dtype=bool)
    return quota_met(snapshot, experts=experts).reindex(items)


def _known(snapshot: Snapshot) -> pd.DataFrame:
    questions = snapshot.questions
    tests = questions[(questions[[*PLACE, "known"]] != ABSENT).all(axis=1)]
    tests = tests[tests["unit"].map(snapshot.units["kind"]) == Unit.Kind.WORK]
    task = snapshot.task
    labels = np.array([task.side_of(key) for key in task.answer_keys])[tests["known"].to_numpy()]
    return tests[PLACE].assign(
        label=pd.array(labels, dtype="str"),
        **certain_shares(task, labels),
        **dict.fromkeys(count_columns(task), 0),
        tie=False,
        source=Label.Source.TEST.value,
        complete=True,
    )


def pairs_by_sentences(snapshot: Snapshot, sentences: pd.DataFrame) -> pd.DataFrame:
    """A row per pair, which is positive if any of its sentences is.

    It has the figures of its likeliest sentence, and is complete once all its sentences are.
    """
    absent = snapshot.task.absent_key
    sentences = sentences.assign(positive=sentences["label"] != absent)
    order = ["positive", f"p_{absent}", "sentence_start"]
    ranked = sentences.sort_values(order, ascending=[False, True, True])
    likeliest = ranked.drop_duplicates("pair").set_index("pair").drop(columns="positive")
    of_pair = sentences.groupby("pair")
    questions = snapshot.questions
    asked = questions.loc[questions["is_sentence"], PLACE].drop_duplicates()
    waiting = asked.merge(sentences.loc[sentences["complete"], PLACE], how="left", indicator=True)
    return likeliest.assign(
        complete=~likeliest.index.isin(waiting.loc[waiting["_merge"] == "left_only", "pair"]),
        sentences_judged=of_pair.size(),
        sentences_positive=of_pair["positive"].sum(),
    )
