"""Works out the paper's Table 1 for each audience of a project."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from annotation.models import Project, Scheme, Unit
from annotation.serving.counting import IN_PLAY
from annotation.snapshots.snapshot import Snapshot
from quality.models import GroupReport
from quality.scoring.group_work import Surroundings, work_of
from quality.scoring.verdicts import Verdict
from quality.stats.group_figures import group_figures
from quality.stats.heat_map import heat_map
from quality.stats.levels import Level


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
    peers = {"min_peers": project.min_peers, "overlap": project.peer_overlap}
    work = work_of(snapshot, theirs, around)
    figures = of_kept = group_figures(work, **peers)
    if (kept != theirs).any():
        of_kept = group_figures(work_of(snapshot, kept, around), **peers)

    counted = theirs & (judgments["exclusion"] == "").to_numpy()
    voters = answers.loc[counted[answers["row"]] & answers["is_claim"], "member"]
    pending = [verdict.score.member_id for verdict in verdicts if verdict.level == Level.PENDING]
    rings = {verdict.score.member_id: verdict.score.ring for verdict in verdicts}
    return GroupReport(
        project_id=project.pk,
        audience=audience,
        speeches=judgments.loc[theirs, "speech"].nunique(),
        figures=asdict(figures),
        counted_figures=asdict(of_kept),
        pending_share=float(voters.isin(pending).mean()) if len(voters) else None,
        heat_map=asdict(heat_map(work, overlap=project.peer_overlap, rings=rings)),
    )


def replace_reports(*, project: Project, reports: Sequence[GroupReport]) -> None:
    project.group_reports.all().delete()
    GroupReport.objects.bulk_create(reports)
