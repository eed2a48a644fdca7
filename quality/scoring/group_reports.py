"""Works out the paper's Table 1 for each audience of a project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from annotation.models import Project, Scheme, Unit
from annotation.serving.counting import IN_PLAY
from annotation.snapshots.snapshot import Snapshot
from annotation.task.definition import ORDINAL, Task
from quality.models import GroupReport
from quality.scoring.group_work import Surroundings, work_of
from quality.scoring.verdicts import Verdict
from quality.stats.alpha import alpha_on_each_scale
from quality.stats.coded_answers import CodedAnswers, code_answers
from quality.stats.group_figures import group_figures
from quality.stats.heat_map import heat_map
from quality.stats.kappa_table import kappa_table, weighted_kappas
from quality.stats.levels import Level
from quality.stats.scales import as_numbers
from quality.stats.work import GroupWork

MOST_PAIRS = 1_000  # Of annotators, in one audience's table of kappas.


def compute_reports(
    *, project: Project, snapshot: Snapshot, around: Surroundings, verdicts: Sequence[Verdict]
) -> list[GroupReport]:
    by_audience = defaultdict(list)
    for verdict in verdicts:
        by_audience[verdict.score.audience].append(verdict)
    return [
        _report(project, audience, snapshot, around, by_audience[audience])
        for audience in sorted(by_audience)
    ]


def _report(
    project: Project,
    audience: str,
    snapshot: Snapshot,
    around: Surroundings,
    verdicts: Sequence[Verdict],
) -> GroupReport:
    judgments, answers = snapshot.judgments, snapshot.answers
    theirs = (
        (judgments["audience"] == audience) & (judgments["kind"] == Unit.Kind.WORK)
    ).to_numpy()
    # A sentence is no pair, so sentence-level work is reported only where there is no other.
    if (of_speeches := theirs & (judgments["scheme"] == Scheme.SPEECH).to_numpy()).any():
        theirs = of_speeches
    kept = theirs & judgments["exclusion"].isin(IN_PLAY).to_numpy()
    work = work_of(snapshot, theirs, around)
    figures = of_kept = _figures(project, snapshot, work)
    if (kept != theirs).any():
        of_kept = _figures(project, snapshot, work_of(snapshot, kept, around))

    counted = theirs & (judgments["exclusion"] == "").to_numpy()
    voters = answers.loc[counted[answers["row"]] & answers["is_claim"], "member"]
    pending = [verdict.score.member_id for verdict in verdicts if verdict.level == Level.PENDING]
    rings = {verdict.score.member_id: verdict.score.ring for verdict in verdicts}
    return GroupReport(
        project_id=project.pk,
        audience=audience,
        speeches=judgments.loc[theirs, "speech"].nunique(),
        figures=figures,
        counted_figures=of_kept,
        pending_share=float(voters.isin(pending).mean()) if len(voters) else None,
        heat_map=asdict(heat_map(work, overlap=project.peer_overlap, rings=rings)),
        kappa_table=_kappa_table(snapshot, work),
    )


def label_values(task: Task) -> tuple[float, ...]:
    """A number for each label, where they are numbers or in order. With two, no scale differs."""
    if len(task.labels) < 3:
        return ()
    for texts in (task.keys, [label.caption for label in task.labels]):
        numbers = as_numbers(texts)
        is_in_order = abs(np.sign(np.diff(numbers)).sum()) == len(numbers) - 1
        if np.isfinite(numbers).all() and (is_in_order or task.scale != ORDINAL):
            return numbers
    return tuple(range(len(task.labels))) if task.scale == ORDINAL else ()


def _figures(project: Project, snapshot: Snapshot, work: GroupWork) -> dict[str, Any]:
    figures = group_figures(work, min_peers=project.min_peers, overlap=project.peer_overlap)
    values = label_values(snapshot.task)
    alphas = alpha_on_each_scale(_exact_labels(snapshot, work), values) if values else {}
    return asdict(figures) | {"alphas": {scale: asdict(of) for scale, of in alphas.items()}}


def _kappa_table(snapshot: Snapshot, work: GroupWork) -> dict[str, Any]:
    table, is_complete = kappa_table(work.coded, most=MOST_PAIRS)
    table["weighted_kappa"] = np.nan
    if values := label_values(snapshot.task):
        table["weighted_kappa"] = weighted_kappas(table, _exact_labels(snapshot, work), values)
    rows = table.round(6).replace({np.nan: None}).to_dict("records")
    return {"rows": rows, "is_complete": is_complete}


def _exact_labels(snapshot: Snapshot, work: GroupWork) -> CodedAnswers:
    """The work's answers by label and not by side, without those that only say "positive"."""
    if not snapshot.task.has_positive:
        return work.coded
    answers = work.answers.assign(label=snapshot.answers["label"][work.answers.index])
    n_labels = len(snapshot.task.labels)
    return code_answers(answers[answers["label"] < n_labels], answers[:0], n_labels)


def replace_reports(*, project: Project, reports: Sequence[GroupReport]) -> None:
    project.group_reports.all().delete()
    GroupReport.objects.bulk_create(reports)
