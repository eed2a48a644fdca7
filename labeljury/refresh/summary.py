"""Sums a project up at each refresh, so that its pages take as long at any size."""

from datetime import timedelta
from typing import TypedDict

import numpy as np
import pandas as pd

from annotation.models import Exclusion, Pair, Project, Unit
from annotation.snapshots.frames import frame_of
from labeljury.models import StoredSummary

STEPS = [timedelta(minutes=minutes) for minutes in (1, 5, 15, 60, 180, 360, 1440, 7 * 1440)]
MOST_COLUMNS = 40
AGREEMENT_BANDS = {"50–60%": 0.6, "61–70%": 0.7, "71–80%": 0.8, "81–99%": 0.999999, "100%": 1}  # noqa: RUF001
PACE_JUDGMENTS = 200
DISPUTED_AGREEMENT, DISPUTED_KEPT = 0.6, 25


class Timeline(TypedDict):
    """Judgments by period. Times are seconds since 1970."""

    start: float
    step: float
    counted: list[int]
    uncounted: list[int]


class DisputedClaim(TypedDict):
    claim: str
    pairs: int
    disputed: int
    agreement: float
    speech: int  # The one on which agreement is lowest.


class Summary(TypedDict):
    speeches: int
    pairs: int
    complete_pairs: int
    labels: dict[str, int]
    agreement: float | None
    agreement_bands: list[tuple[str, int]]
    surplus: int
    set_aside: int
    timeline: Timeline | None
    recent_judgments: int
    recent_since: float | None
    disputed: list[DisputedClaim]


def summary_of(project: Project, judgments: pd.DataFrame, labels: pd.DataFrame) -> Summary:
    exclusions = judgments["exclusion"]
    served = judgments[~judgments["imported"]]
    recent = served[(served["exclusion"] == "") & (served["kind"] == Unit.Kind.WORK)]
    recent = recent.tail(PACE_JUDGMENTS)
    # One vote agrees with itself, and says nothing.
    agreement = labels.loc[labels.filter(regex="^n_").sum(axis=1) > 1, "agreement"]
    # Only among more than two answers can the commonest have less than half of the votes.
    limits = ({"< 50%": 0.499999} if project.task.n_sides > 2 else {}) | AGREEMENT_BANDS
    bands = np.searchsorted(list(limits.values()), agreement)
    pairs = frame_of(
        Pair.objects.in_use().filter(speech__project=project),
        pair=("pk", "id"),
        speech=("speech", "id"),
        fingerprint=("fingerprint", "str"),
    )
    return Summary(
        speeches=project.speeches.filter(withdrawn_at=None).count(),
        pairs=len(pairs),
        complete_pairs=int(labels["complete"].sum()),
        labels={str(label): int(n) for label, n in labels["label"].value_counts().items()},
        agreement=float(agreement.mean()) if len(agreement) else None,
        agreement_bands=[(band, int((bands == place).sum())) for place, band in enumerate(limits)],
        surplus=int((exclusions == Exclusion.SURPLUS).sum()),
        set_aside=int((~exclusions.isin(["", Exclusion.SURPLUS])).sum()),
        timeline=_timeline(served) if len(served) else None,
        recent_judgments=len(recent),
        recent_since=recent["submitted_at"].iloc[0].timestamp() if len(recent) else None,
        disputed=_disputed(pairs.assign(agreement=pairs["pair"].map(agreement)).dropna()),
    )


def _timeline(served: pd.DataFrame) -> Timeline:
    times = served["submitted_at"].astype("int64").to_numpy() / 1e6
    steps = [step.total_seconds() for step in STEPS]
    step = next((step for step in steps if np.ptp(times) < step * MOST_COLUMNS), steps[-1])
    first = int(times.min() // step)
    column = (times // step).astype(int) - first
    counts = (served["exclusion"] == "").to_numpy()
    return Timeline(
        start=first * step,
        step=step,
        counted=np.bincount(column[counts], minlength=column.max() + 1).tolist(),
        uncounted=np.bincount(column[~counts], minlength=column.max() + 1).tolist(),
    )


def _disputed(pairs: pd.DataFrame) -> list[DisputedClaim]:
    """A claim that splits annotators on many speeches points to a gap in the guidelines."""
    pairs = pairs.assign(disputed=pairs["agreement"] <= DISPUTED_AGREEMENT)
    pairs = pairs[pairs["fingerprint"].isin(pairs.loc[pairs["disputed"], "fingerprint"])]
    claims = pairs.sort_values(["agreement", "pair"]).groupby("fingerprint")
    ranked = claims.agg(
        pairs=("pair", "size"),
        disputed=("disputed", "sum"),
        agreement=("agreement", "mean"),
        pair=("pair", "first"),
        speech=("speech", "first"),
    ).sort_values(["disputed", "agreement"], ascending=[False, True], kind="stable")
    worst = ranked.head(DISPUTED_KEPT)
    texts = dict(Pair.objects.filter(pk__in=worst["pair"].tolist()).values_list("pk", "claim"))
    return [
        DisputedClaim(
            claim=texts[row["pair"]],
            pairs=row["pairs"],
            disputed=row["disputed"],
            agreement=row["agreement"],
            speech=row["speech"],
        )
        for row in worst.to_dict("records")
    ]


def stored_summary(project: Project) -> Summary | None:
    stored = StoredSummary.objects.filter(project=project)
    return stored.values_list("figures", flat=True).first()
