"""Works out a project's labels from its snapshot."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet
from numpy.typing import NDArray

from aggregation.labels.ballots import (
    by_experts,
    certain_shares,
    count_columns,
    decide,
    quota_met,
    voting,
)
from aggregation.labels.sentence_labels import (
    SUMMARY_COLUMNS,
    pairs_by_sentences,
)
from aggregation.labels.standing_rulings import standing_rulings
from aggregation.models import Label, Ruling
from aggregation.rules.advice import Report, ignore
from annotation.models import Project, Scheme
from annotation.snapshots.frames import frame_of
from annotation.snapshots.snapshot import Snapshot
from annotation.task.definition import Task


def compute_labels(
    snapshot: Snapshot,
    project: Project,
    sentences: pd.DataFrame,
    rulings: QuerySet[Ruling],
    advisers: pd.DataFrame | None = None,
    report: Report = ignore,
) -> pd.DataFrame:
    """A row per pair, indexed by its id. `sentences` are those of `compute_sentence_labels`.

    A ruling beats the experts, who beat a known answer, which beats other votes. All three also
    tell the model that weighs those votes how good each annotator is. Only those votes take
    the advice of `advisers`.
    """
    ruled = frame_of(rulings, pair=("pair", "id"), label=("label", "str")).set_index("pair")
    votes, by_expert = voting(snapshot, Scheme.SPEECH, method=project.method), by_experts(snapshot)
    given = snapshot.known_pairs.set_index("pair")["known"]

    experts = decide(snapshot, votes & by_expert, project, given[:0])
    experts["source"] = Label.Source.EXPERTS.value
    experts["complete"] = quota_met(snapshot, experts=True).reindex(experts.index)

    agreed = experts.loc[experts["complete"] & ~experts["tie"], "label"]
    settled = ruled["label"].combine_first(agreed).map(snapshot.task.answer_keys.index)
    known = settled.combine_first(given)
    pooled = decide(snapshot, votes & ~by_expert, project, known, advisers, report)
    pooled["source"] = Label.Source.VOTES.value
    pooled["complete"] = quota_met(snapshot, experts=False).reindex(pooled.index)

    labels = pd.concat([experts, _known(snapshot, pooled), pooled])
    source = _sources(snapshot, votes).reindex(labels.index)
    labels = _with_sentences(labels[labels["source"] == source], snapshot, sentences)
    return _with_rulings(snapshot.task, labels, ruled)


def pairs_decided_by(snapshot: Snapshot, project: Project, source: str) -> "pd.Index[int]":
    """The pairs whose label comes from this source. More votes can change no other."""
    sources = _sources(snapshot, voting(snapshot, Scheme.SPEECH, method=project.method))
    ruled = list(standing_rulings(project).values_list("pair", flat=True))
    return sources.index[sources == source].difference(ruled)


def _sources(snapshot: Snapshot, votes: NDArray[np.bool_]) -> "pd.Series[str]":
    """By pair, rulings aside."""
    items, by_expert = snapshot.answers["item"].to_numpy(), by_experts(snapshot)
    votes = votes & snapshot.answers["is_claim"].to_numpy()
    best_first = {
        Label.Source.EXPERTS: pd.unique(items[votes & by_expert]),
        Label.Source.TEST: snapshot.known_pairs["pair"].to_numpy(),
        Label.Source.VOTES: pd.unique(items[votes & ~by_expert]),
    }
    sources = pd.concat(
        pd.Series(source.value, pairs, dtype="str") for source, pairs in best_first.items()
    )
    return sources[~sources.index.duplicated()]


def _with_sentences(
    labels: pd.DataFrame, snapshot: Snapshot, sentences: pd.DataFrame
) -> pd.DataFrame:
    """Sentences label only the pairs that have no other label, since they miss many claims."""
    labels = labels.assign(scheme=Scheme.SPEECH.value)
    if sentences.empty:
        labels[SUMMARY_COLUMNS] = pd.DataFrame(None, labels.index, SUMMARY_COLUMNS, dtype="Int64")
    else:
        by_sentences = pairs_by_sentences(snapshot, sentences)
        rest = by_sentences[~by_sentences.index.isin(labels.index)].drop(columns=SUMMARY_COLUMNS)
        labels = pd.concat([labels, rest.assign(scheme=Scheme.SENTENCE.value)])
        labels = labels.join(by_sentences[SUMMARY_COLUMNS].astype("Int64"))
    counts = {"sentences_judged": 0, "sentences_positive": 0}
    return labels.fillna(counts).rename_axis("pair").sort_index()


def _with_rulings(task: Task, labels: pd.DataFrame, ruled: pd.DataFrame) -> pd.DataFrame:
    """A ruled pair keeps the counts and the agreement of the votes that were overruled."""
    if ruled.empty:
        return labels
    counts = dict.fromkeys([*count_columns(task), "sentences_judged", "sentences_positive"], 0)
    rows = (
        labels.reindex(ruled.index)
        .fillna(counts)
        .astype(dict.fromkeys(counts, "int64"))
        .assign(
            label=ruled["label"],
            **certain_shares(task, ruled["label"].to_numpy()),
            tie=False,
            complete=True,
            source=Label.Source.RULING.value,
            scheme=Scheme.SPEECH.value,
        )
    )
    return pd.concat([labels.drop(ruled.index, errors="ignore"), rows]).sort_index()


def _known(snapshot: Snapshot, pooled: pd.DataFrame) -> pd.DataFrame:
    """Rows for known answers, with whatever votes the pair got while it served as a claim."""
    task, known_pairs = snapshot.task, snapshot.known_pairs
    index = pd.Index(known_pairs["pair"], name="pair")
    label = np.array(task.answer_keys)[known_pairs["known"].to_numpy()]
    return pd.DataFrame(
        {
            "label": label,
            **certain_shares(task, label),
            **{name: pooled[name].reindex(index, fill_value=0) for name in count_columns(task)},
            "agreement": pooled["agreement"].reindex(index),
            "tie": False,
            "source": Label.Source.TEST.value,
            "complete": True,
        },
        index=index,
    )
