"""What a refresh does to the channel: it suspends and reinstates, and may promote by rule."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
from django.db.models import Max

from annotation.models import Audience, Member, Project, Role
from annotation.snapshots.snapshot import Snapshot
from quality.channel.candidates import rank_candidates
from quality.channel.membership import Kind, latest_events
from quality.models import ChannelEvent, Policy, Score
from quality.scoring.group_work import marked_tests, names_in
from quality.scoring.verdicts import Verdict

# Member id -> the reason for the step.
Steps = dict[int, str]


class Suspension(NamedTuple):
    reason: str
    by_level: bool


def channel_tests(snapshot: Snapshot) -> pd.DataFrame:
    """The answers to hidden tests in the channel's work, oldest first."""
    tests = marked_tests(snapshot).join(snapshot.judgments[["audience", "submitted_at"]], on="row")
    return tests.loc[tests["audience"] == Audience.CHANNEL, ["member", "submitted_at", "failed"]]


def due_suspensions(
    project: Project,
    verdicts: Sequence[Verdict],
    members: Mapping[int, Member],
    tests: pd.DataFrame,
) -> dict[int, Suspension]:
    """Ask before the verdicts are stored and applied. `tests` are the `channel_tests`."""
    if project.policy == Policy.OFF:
        return {}
    fallen = fallen_members(project, verdicts, members)
    # Pseudonyms, because the reason is stored, and a name may have to be erased.
    names = names_in(project, "pseudonym") if fallen else {}
    by_level = {
        verdict.score.member_id: Suspension(
            f"{verdict.caption} in the {verdict.score.audience}: "
            f"{'; '.join(verdict.reasons(names))}.",
            by_level=True,
        )
        for verdict in fallen
    }
    promoted = {pk for pk, member in members.items() if member.is_promoted}
    by_tests = {
        member: Suspension(reason, by_level=False)
        for member, reason in _slipping(project, promoted, tests).items()
    }
    return dict(sorted((by_level | by_tests).items()))


def due_reinstatements(
    project: Project,
    verdicts: Sequence[Verdict],
    members: Mapping[int, Member],
    tests: pd.DataFrame,
) -> Steps:
    """Those whose suspension has lost its ground, unless an admin confirmed it."""
    barred = {verdict.score.member_id for verdict in verdicts if verdict.exclusion}
    suspensions = latest_events(project).filter(kind=Kind.SUSPENDED, automatic=True)
    why = "The policy was turned off." if project.policy == Policy.OFF else "Their level recovered."
    steps = {}
    for event in suspensions.order_by("member"):
        member = members[event.member_id]
        if member.pk in barred or not member.is_active or member.role != Role.ANNOTATOR:
            continue
        if event.by_level:
            steps[member.pk] = why
            continue
        # A good unit that they handed in late must not push the failures out of the watch.
        until_then = tests[tests["submitted_at"] <= event.created_at]
        if not any(_slipping(project, {member.pk}, of) for of in (until_then, tests)):
            steps[member.pk] = "The failed tests no longer count against them."
    return steps


def fallen_members(
    project: Project, verdicts: Sequence[Verdict], members: Mapping[int, Member]
) -> list[Verdict]:
    """The verdicts that set a channel member's work aside, and have yet to suspend them."""
    waiting = Score.objects.filter(member__project=project, suspension_waits=True)
    put_off = set(waiting.values_list("member", "audience"))
    fallen = []
    for verdict in verdicts:
        member, audience = members[verdict.score.member_id], verdict.score.audience
        is_news = audience not in member.set_aside or (member.pk, audience) in put_off
        if member.is_promoted and verdict.exclusion and not verdict.override and is_news:
            fallen.append(verdict)
    return fallen


def put_off_suspensions(fallen: Sequence[Verdict]) -> None:
    """Have `fallen_members` name them again, although their work is then set aside already."""
    for verdict in fallen:
        stored = Score.objects.filter(
            member=verdict.score.member_id, audience=verdict.score.audience
        )
        stored.update(suspension_waits=True)


def _slipping(project: Project, members: Collection[int], tests: pd.DataFrame) -> Steps:
    """By hidden tests since they last joined, so that a long good record hides no bad week."""
    # A suspension that lifted itself does not start the watch afresh.
    joinings = ChannelEvent.objects.filter(
        member__project=project, kind__in=(Kind.PROMOTED, Kind.REINSTATED), by_level=False
    )
    last_joinings = joinings.values_list("member").annotate(Max("created_at"))
    joined = {member: at for member, at in last_joinings if member in members}
    since = pd.Series(joined, dtype="datetime64[us, UTC]").reindex(tests["member"])
    recent = tests[tests["submitted_at"] > since.set_axis(tests.index)]
    latest = recent.groupby("member").tail(project.watch_tests)
    counts = latest.groupby("member")["failed"].agg(["sum", "size"])
    return {
        member: f"Failed {failed} of their last {total} hidden tests."
        for member, failed, total in counts.reset_index().to_numpy().tolist()
        if failed >= project.watch_failures
    }


def due_promotions(
    project: Project, verdicts: Sequence[Verdict], members: Mapping[int, Member]
) -> Steps:
    """Those whom the project's rule would promote, were it on."""
    with_history = set(latest_events(project).values_list("member", flat=True))
    return {
        one.member.pk: (
            f"{one.score.work_units:,} units, with a kappa of {one.score.consensus_kappa:.2f} "
            "against the consensus."
        )
        for one in rank_candidates(project, verdicts, members, with_history=with_history)
        if not one.obstacle
    }
