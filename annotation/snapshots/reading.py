"""Reads a snapshot. Do so inside one `consistent_read`, so that its frames agree."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from django.db.models import Model, QuerySet

from annotation.models import Assignment, Judgment, KnownAnswer, Pair, Project, Question, Unit
from annotation.models.work import ACTIVITY_FIELDS
from annotation.serving.annulments import VERSION_JUDGED, Annulments
from annotation.serving.marking import is_marked
from annotation.snapshots.annulling import annul
from annotation.snapshots.frames import ABSENT, codes_of, frame_of
from annotation.snapshots.snapshot import Snapshot, answers_in, described
from annotation.task.definition import Task


def read_snapshot(project: Project, speeches: Sequence[int] | None = None) -> Snapshot:
    """Of the whole project, or of a few of its speeches."""

    def ours(model: type[Model], *, to_project: str, to_speech: str) -> QuerySet[Any]:
        # Given both, SQLite would go through the whole project for each few speeches.
        which = {to_project: project} if speeches is None else {f"{to_speech}__in": speeches}
        return model._default_manager.filter(**which)

    task = project.task
    units = frame_of(
        ours(Unit, to_project="batch__project", to_speech="speech").order_by(
            "-batch__imported", "pk"
        ),
        unit=("pk", "id"),
        batch=("batch", "id"),
        speech=("speech", "id"),
        audience=("batch__audience", "str"),
        imported=("batch__imported", "bool"),
        scheme=("batch__scheme", "str"),
        kind=("kind", "str"),
        round=("round", "int64"),
        quota=("quota", "int64"),
        credit=("credit", "int64"),
        batch_quota=("batch__quota", "int64"),
        is_withdrawn=("is_withdrawn", "bool"),
    ).set_index("unit")
    judgments = frame_of(
        ours(Judgment, to_project="project", to_speech="unit__speech"),
        judgment=("pk", "id"),
        unit=("unit", "id"),
        member=("member", "id"),
        answers=("answers", "str"),
        submitted_at=("submitted_at", "time"),
        seconds=("seconds", "float64"),
        least_seconds=("assignment__least_seconds", "float64"),
        **{name: (name, "float64") for name in ACTIVITY_FIELDS},
        guidelines=("guidelines_version", "Int64"),
        lost_slot=("lost_slot", "bool"),
        exclusion=("exclusion", "str"),
    ).join(units[["batch", "speech", "audience", "imported", "scheme", "kind", "round"]], on="unit")
    judgments = judgments.sort_values(
        ["imported", "submitted_at", "judgment"], ascending=[False, True, True], ignore_index=True
    )
    asked = ours(Question, to_project="unit__batch__project", to_speech="unit__speech")
    shortened = ours(Unit, to_project="batch__project", to_speech="speech").exclude(omitted=[])
    annulments = Annulments(project, speeches)
    versions = {}
    if annulments.mixed_speeches:
        judged = ours(Judgment, to_project="project", to_speech="unit__speech")
        former = judged.annotate(on=VERSION_JUDGED).filter(on__isnull=False)
        versions = dict(former.values_list("pk", "on"))
    questions, judgments, annulled = annul(
        annulments,
        units=units,
        questions=described(_questions(task, asked, shortened), units),
        judgments=judgments,
        versions=versions,
    )
    known = ours(KnownAnswer, to_project="speech__project", to_speech="speech")
    known = known.filter(retired_at=None, is_annulled=False)
    known_pairs = _known_pairs(
        task,
        ours(Pair, to_project="speech__project", to_speech="speech").filter(
            withdrawn_at=None, speech__withdrawn_at=None
        ),
        known.filter(pair=None).exclude(origin=KnownAnswer.Origin.OPPOSING_STANCE),
    )
    settled = frame_of(
        known.exclude(pair=None),
        pair=("pair", "id"),
        test=("pk", "id"),
        known=("answer", "str"),
        marks_after=("marks_after", "int64"),
    )
    settled["known"] = codes_of(task, settled["known"])
    answers = answers_in(judgments, questions, task)
    return Snapshot(task, units, questions, judgments, answers, known_pairs, settled, annulled)


def read_leases(project: Project) -> pd.DataFrame:
    """The units that are in someone's hands. They change too often to be part of a snapshot."""
    held = Assignment.objects.filter(state=Assignment.State.HELD, member__project=project)
    return frame_of(
        held,
        member=("member", "id"),
        unit=("unit", "id"),
        audience=("unit__batch__audience", "str"),
    )


def _questions(task: Task, asked: QuerySet[Question], shortened: QuerySet[Unit]) -> pd.DataFrame:
    """`known` is the right answer to a test in force."""
    questions = frame_of(
        asked,
        id=("pk", "id"),
        unit=("unit", "id"),
        position=("position", "int16"),
        pair=("pair", "id"),
        test=("test", "id"),
        sentence_start=("sentence_start", "id"),
        sentence_end=("sentence_end", "id"),
    ).sort_values(["unit", "position"], ignore_index=True)
    tests = asked.filter(is_marked(task.absent_key))
    marked = frame_of(tests, id=("pk", "id"), known=("test__answer", "str")).set_index("id")
    known = codes_of(task, marked["known"]).reindex(questions["id"], fill_value=ABSENT)
    omitted = [(unit, at) for unit, of in shortened.values_list("pk", "omitted") for at in of]
    is_omitted = bool(omitted) and questions.set_index(["unit", "position"]).index.isin(omitted)
    return questions.drop(columns=["id", "position"]).assign(
        known=known.to_numpy(), is_omitted=is_omitted
    )


def _known_pairs(
    task: Task, candidates: QuerySet[Pair], known: QuerySet[KnownAnswer]
) -> pd.DataFrame:
    match = {"speech": ("speech", "id"), "fingerprint": ("fingerprint", "str")}
    pairs = candidates.filter(fingerprint__in=known.values("fingerprint"))
    tests = frame_of(known, test=("pk", "id"), known=("answer", "str"), **match)
    tests["known"] = codes_of(task, tests["known"])
    matched = frame_of(pairs, pair=("pk", "id"), **match).merge(tests, on=list(match))
    return matched[["pair", "test", "known"]]
