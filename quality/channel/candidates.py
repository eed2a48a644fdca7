"""Ranks the crowd's reliable annotators for the channel."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from annotation.models import Audience, Member, Project, Role
from quality.models import ChannelEvent, Score
from quality.scoring.verdicts import Verdict, overrides_in_force, verdicts_for
from quality.stats.levels import Level


@dataclass(frozen=True)
class Candidate:
    member: Member
    score: Score
    obstacle: str  # Why the project's rule would not promote them; empty if it would.


def rank_candidates(
    project: Project,
    verdicts: Iterable[Verdict],
    members: Mapping[int, Member],
    *,
    with_history: Collection[int],
) -> list[Candidate]:
    """Those with the most high-quality work first. `with_history` were members before."""
    candidates = []
    for verdict in verdicts:
        score, member = verdict.score, members[verdict.score.member_id]
        is_reliable = score.audience == Audience.CROWD and verdict.level == Level.RELIABLE
        if is_reliable and _may_join(member):
            obstacle = _obstacle(project, verdict, member.pk in with_history)
            candidates.append(Candidate(member, score, obstacle))
    return sorted(candidates, key=lambda one: (-one.score.merit, one.member.pk))


def _may_join(member: Member) -> bool:
    is_outside = not (member.is_promoted or member.is_suspended or member.is_paused)
    can_work = member.is_active and member.origin != Member.Origin.IMPORTED
    return is_outside and can_work and member.role == Role.ANNOTATOR


def _obstacle(project: Project, verdict: Verdict, was_removed: bool) -> str:
    score = verdict.score
    if was_removed:
        return "was removed from the channel"
    if score.suspected and not verdict.override:
        return "is suspected of copying"
    if score.shared_payee:
        return "shares a PayPal address with another account"
    if score.shared_ip:
        return "shares an address with another annotator"
    if score.work_units < project.promote_min_units:
        return f"has {score.work_units} of the {project.promote_min_units} units needed"
    if score.consensus_kappa is None or not score.is_proven:
        return "has too little work in common with others"
    if score.consensus_kappa < project.promote_min_kappa:
        return f"kappa with the consensus is under {project.promote_min_kappa:g}"
    return ""


def current_candidates(project: Project) -> list[Candidate]:
    """By the last refresh's scores."""
    scores = Score.objects.filter(member__project=project, audience=Audience.CROWD)
    scores = scores.filter(member__is_promoted=False).select_related("member")
    loaded = list(scores.defer("reasons", "paper_reasons"))
    history = ChannelEvent.objects.filter(member__project=project)
    return rank_candidates(
        project,
        verdicts_for(project, loaded, overrides_in_force(project)),
        {score.member_id: score.member for score in loaded},
        with_history=set(history.values_list("member", flat=True)),
    )
