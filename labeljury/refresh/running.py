"""Runs the stages whose inputs have changed. Each is published as soon as it is done."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone

from annotation.db.transactions import changing, consistent_read, despite_archive
from annotation.jobs import ReportProgress
from annotation.models import Project
from labeljury.refresh.stage import Inputs, Publishing, Stage
from labeljury.refresh.stages import DECIDING, STAGES
from labeljury.refresh.state import State


@dataclass(frozen=True)
class Attempt:
    """A stage's draft, and what it was made from."""

    draft: object
    inputs: Inputs
    decisions: Inputs
    times_published: int
    started_at: datetime


def refresh(
    project: Project,
    report: ReportProgress = lambda progress: None,
    stages: Sequence[Stage[Any]] = STAGES,
) -> None:
    state = State(project)
    for stage in stages:
        for restarts_left in range(stage.restarts, -1, -1):
            if not stage.is_stale(_state_after(state, stage)):
                break
            report(stage.caption)
            with consistent_read():
                state = _state_after(state, stage)
                attempt = prepare(stage, state)
            if publish(stage, project, attempt, may_restart=restarts_left > 0):
                break


def _state_after(earlier: State, stage: Stage[Any]) -> State:
    earlier.project.refresh_from_db()
    state = State(earlier.project)
    state.take_snapshot_from(earlier, with_older_work=stage.takes_older_work)
    return state


def prepare(stage: Stage[Any], state: State) -> Attempt:
    """The caller holds a `consistent_read`."""
    return Attempt(
        started_at=timezone.now(),
        inputs=stage.inputs(state),
        decisions=stage.decisions(state),
        times_published=state.times_published(stage.name),
        draft=stage.prepare(state),
    )


@despite_archive()
def publish(stage: Stage[Any], project: Project, attempt: Attempt, *, may_restart: bool) -> bool:
    """Store the draft, or return False if the stage has to start again."""
    with stage.rows_of(attempt.draft).staged() as write_rows, changing(project):
        state = State(project)
        if state.times_published(stage.name) != attempt.times_published:
            return False  # Another refresh was quicker.
        if not stage.applies(state):
            return False  # An admin has turned it off.
        is_overtaken = stage.decisions(state) != attempt.decisions
        if is_overtaken and may_restart:
            return False
        project.stage_runs.update_or_create(
            stage=stage.name,
            defaults={
                "inputs": _store(stage, attempt, Publishing(state, is_overtaken, write_rows)),
                "number": attempt.times_published + 1,
                "started_at": attempt.started_at,
                "finished_at": timezone.now(),
            },
        )
    return True


def _store(stage: Stage[Any], attempt: Attempt, now: Publishing) -> Inputs:
    """Return the inputs for which the stage is now done. Overtaken, it is done for none."""
    before = stage.inputs(now.state) if stage.own_changes else {}
    stage.publish(attempt.draft, now)
    if now.is_overtaken:
        return {}
    after = stage.inputs(State(now.state.project)) if stage.own_changes else {}
    own = (name for name in stage.own_changes if before[name] == attempt.inputs[name])
    return attempt.inputs | {name: after[name] for name in own}


def outdate(project: Project) -> None:
    """Have the next refresh run every stage, whatever has changed."""
    project.stage_runs.update(inputs={})


def foresee(state: State) -> None:
    """Change `state` as the next refresh will change the database. Nothing is written."""
    has_changed = False
    for stage in DECIDING:
        if stage.is_stale(state) or (has_changed and stage.applies(state)):
            stage.foresee(state, stage.prepare(state))
            has_changed = True
