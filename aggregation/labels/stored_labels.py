"""Keeps the `Label` table equal to the last refresh, by writing only what differs."""

from dataclasses import dataclass

import pandas as pd

from aggregation.labels.sentence_labels import SUMMARY_COLUMNS
from aggregation.models import Label
from annotation.db.chunks import in_chunks
from annotation.db.staging import PendingRows
from annotation.models import Pair, Project, Scheme
from annotation.snapshots.frames import frame_of

FIELDS = {
    "label": "str",
    "label_before_advice": "str",
    "source": "str",
    "agreement": "float64",
    "tie": "bool",
    "complete": "bool",
    "scheme": "str",
    **dict.fromkeys(SUMMARY_COLUMNS, "Int64"),
}


@dataclass(frozen=True)
class LabelChanges:
    project: Project
    changed: pd.DataFrame  # `FIELDS`, by pair.
    removed: list[int]

    def voted_rows(self) -> PendingRows:
        """Nearly all the changes. Their pairs have been seen, and so are never deleted."""
        return self._rows(self.changed[self.changed["source"] != Label.Source.TEST])

    def save_the_rest(self) -> None:
        """The caller holds the project's lock. A load may since have deleted a test's pair."""
        for pairs in in_chunks(self.removed):
            Label.objects.filter(pk__in=pairs).delete()
        known = self.changed[self.changed["source"] == Label.Source.TEST]
        stored = Pair.objects.only("pk").in_bulk(known.index.tolist())
        self._rows(known[known.index.isin(list(stored))]).write()

    def _rows(self, labels: pd.DataFrame) -> PendingRows:
        values = labels.astype(object).where(labels.notna(), None)
        columns = {name: values[name].tolist() for name in FIELDS}
        rows = PendingRows()
        rows.add(
            Label,
            {"pair_id": labels.index.tolist(), **columns},
            replacing=["pair_id"],
            project_id=self.project.pk,
        )
        return rows


def stored_labels(project: Project) -> pd.DataFrame:
    columns = {name: (name, dtype) for name, dtype in FIELDS.items()}
    return frame_of(project.pair_labels.all(), pair=("pair", "id"), **columns).set_index("pair")


def _as_rows(labels: pd.DataFrame) -> pd.DataFrame:
    """From a refresh's frame, which has `people_label` only under advice, or from the table."""
    if "label_before_advice" not in labels:
        by_people = labels["people_label" if "people_label" in labels else "label"]
        labels = labels.assign(label_before_advice=by_people.mask(by_people == labels["label"], ""))
    return labels[list(FIELDS)].astype(FIELDS)


def label_changes(project: Project, labels: pd.DataFrame, stored: pd.DataFrame) -> LabelChanges:
    new, stored = _as_rows(labels), _as_rows(stored)
    kept = new.index.intersection(stored.index)
    before, after = stored.loc[kept], new.loc[kept]
    is_same = ((before == after).fillna(False) | (before.isna() & after.isna())).all(axis=1)
    return LabelChanges(
        project,
        changed=new.drop(kept[is_same.to_numpy(bool)]),
        removed=stored.index.difference(new.index).tolist(),
    )


def positive_pairs(project: Project) -> frozenset[int]:
    """Those that the last refresh labelled as positive at speech level."""
    labels = project.pair_labels.filter(scheme=Scheme.SPEECH).exclude(
        label__in=project.task.negative_keys
    )
    return frozenset(labels.values_list("pair", flat=True))
