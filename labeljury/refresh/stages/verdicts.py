"""Scores the annotators, and acts on that: on tests, the channel, and whose work counts."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace

import pandas as pd

from annotation.db.staging import PendingRows
from annotation.log import AUTOMATIC
from annotation.models import Project, Subject
from annotation.serving.quiz import quiz_records
from annotation.serving.setting_aside import foresee_standings, set_standings
from annotation.serving.unproven import note_scoring
from annotation.snapshots.snapshot import Snapshot
from labeljury.refresh import news
from labeljury.refresh.stage import DecidingStage, Publishing
from labeljury.refresh.state import State
from quality.channel.membership import Kind, note_step, record_event
from quality.channel.review import (
    channel_tests,
    due_reinstatements,
    due_suspensions,
    fallen_members,
    put_off_suspensions,
)
from quality.models import MissedTest, Policy, Score
from quality.scoring.group_work import Surroundings, read_surroundings
from quality.scoring.missed_tests import (
    faulty_tests,
    missed_tests,
    replace_missed_tests,
    retire_faulty,
)
from quality.scoring.scores import Scored, compute_scores
from quality.scoring.separations import Two, due_separations, separate
from quality.scoring.verdicts import overrides_in_force, standings_of, verdicts_for
from quality.stats.levels import Reason, Thresholds


@dataclass(frozen=True)
class Scoring:
    scores: list[Score]  # With the faulty tests forgiven.
    missed: list[MissedTest]
    faulty: list[MissedTest]
    channel_tests: pd.DataFrame
    alike: dict[Two, Reason]
    newest_judgment: int


class Verdicts(DecidingStage[Scoring]):
    """Overrides and the channel are read when it publishes, and always hold."""

    name, caption = "verdicts", "Scoring annotators"
    subjects = (Subject.TESTS, Subject.REFERENCES, Subject.ADDRESSES)
    settings = (
        "task_meaning",
        *(threshold.name for threshold in fields(Thresholds)),
        "policy",
        "min_peers",
        "peer_overlap",
        "min_sentence_seconds",
        "min_test_accuracy",
        "exempt_networks",
        "watch_tests",
        "watch_failures",
    )
    news = (news.judgments, news.skips, news.suspended_members, news.overruled_jurors)
    own_changes = (Subject.TESTS, "suspended_members")
    restarts = 2

    def prepare(self, state: State) -> Scoring:
        project, snapshot = state.project, state.snapshot
        around = read_surroundings(project)
        scored = _score(project, snapshot, around)
        verdicts = verdicts_for(project, scored.scores, overrides_in_force(project))
        missed = missed_tests(project, snapshot, verdicts)
        # Under `off` nothing is decided for the admin, who still sees the most-missed tests.
        faulty = [] if project.policy == Policy.OFF else faulty_tests(project, missed)
        if forgiven := {test.pk for test in faulty}:
            snapshot = snapshot.without_tests(forgiven)
            missed = [test for test in missed if test.pk not in forgiven]
            scored = _score(project, snapshot, around, forgiven)
        newest = int(snapshot.judgments["judgment"].to_numpy().max(initial=0))
        return Scoring(scored.scores, missed, faulty, channel_tests(snapshot), scored.alike, newest)

    def rows_of(self, draft: Scoring) -> PendingRows:
        rows = PendingRows()
        rows.create(draft.scores)
        return rows

    def publish(self, draft: Scoring, now: Publishing) -> None:
        state, project = now.state, now.state.project
        verdicts = verdicts_for(project, draft.scores, overrides_in_force(project))
        suspensions, put_off = {}, []
        if now.is_overtaken:
            # The next run corrects whose work is set aside. It could not take back the rest, which
            # therefore waits for scores that follow the latest decisions.
            put_off = fallen_members(project, verdicts, state.members)
        else:
            retire_faulty(draft.faulty)
            for one, other in due_separations(project, draft.alike, state.members):
                separate(state.members[one], state.members[other], draft.alike[one, other])
            due = due_reinstatements(project, verdicts, state.members, draft.channel_tests)
            for member, why in due.items():
                record_event(state.members[member], Kind.REINSTATED, why, AUTOMATIC, by_level=True)
            suspensions = due_suspensions(project, verdicts, state.members, draft.channel_tests)
        Score.objects.filter(member__project=project).delete()
        now.write_rows()
        put_off_suspensions(put_off)
        replace_missed_tests(project=project, missed=draft.missed)
        # Last, because these lock members and units that annotators are waiting for.
        for member, (why, by_level) in suspensions.items():
            record_event(state.members[member], Kind.SUSPENDED, why, AUTOMATIC, by_level=by_level)
        proven = {score.member_id for score in draft.scores if score.is_proven}
        note_scoring(project, through=draft.newest_judgment, proven=proven)
        set_standings(standings_of(verdicts))

    def foresee(self, state: State, draft: Scoring) -> None:
        project = state.project
        state.verdicts = verdicts_for(project, draft.scores, overrides_in_force(project))
        state.retiring = {test.pk for test in draft.faulty}
        state.parting = due_separations(project, draft.alike, state.members)
        for member in due_reinstatements(
            project, state.verdicts, state.members, draft.channel_tests
        ):
            note_step(state.members[member], Kind.REINSTATED)
        for member in due_suspensions(project, state.verdicts, state.members, draft.channel_tests):
            note_step(state.members[member], Kind.SUSPENDED)
        judgments, state.leases = foresee_standings(
            standings_of(state.verdicts),
            members=state.members.values(),
            judgments=state.snapshot.judgments,
            leases=state.leases,
            quotas=state.snapshot.units["quota"],
        )
        state.snapshot = replace(state.snapshot.without_tests(state.retiring), judgments=judgments)


def _score(
    project: Project, snapshot: Snapshot, around: Surroundings, forgiven: Collection[int] = ()
) -> Scored:
    quizzes = quiz_records(project.task, project.judgments.all(), forgiven=forgiven)
    return compute_scores(project=project, snapshot=snapshot, around=around, quizzes=quizzes)
