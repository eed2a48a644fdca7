"""After any sequence of work and decisions, stages that ran only when due have missed nothing."""

from functools import partial

import pytest
from django.db import transaction
from django.forms import model_to_dict
from django.utils import timezone

from annotation import world
from annotation.models import KnownAnswer, Unit
from labeljury.console.model_standings import figures_of
from labeljury.exports import ExportRequest, export
from labeljury.projects.settings import KEYS
from labeljury.refresh.freshness import is_stale
from labeljury.refresh.running import outdate, refresh
from labeljury.refresh.stages import STAGES, URGENT
from labeljury.refresh.stored_tables import stored_table
from labeljury.refresh.summary import stored_summary
from quality.models import Score
from tests.labeljury.refresh.stories import SETTINGS, Story, attempt
from tests.support.refreshing import meanwhile

pytestmark = pytest.mark.slow

SEEDS = 3
# They say how work is shown, handed out or paid, and nothing is derived from them.
NO_INPUTS = {
    *("title", "open_sign_up", "labels", "evidence", "lease_minutes"),
    *("quiz_units", "test_unit_share", "currency", "min_hourly_wage"),
}
LENIENT = {"min_seconds": 0, "min_units": 1, "min_peers": 1, "peer_overlap": 0, "max_kappa": 1}


def derived(project):
    def rows(found, *order):
        return [model_to_dict(row, exclude=["id"]) for row in found.order_by(*order)]

    blocks = {
        name: [block.to_csv() for block in stored_table(project, name)]
        for name in ("labels", "sentences", "advice")
    }
    return {
        "scores": rows(Score.objects.all(), "member", "audience"),
        "missed": rows(project.missed_tests, "pk"),
        "retired": list(KnownAnswer.objects.exclude(retired_at=None).order_by("pk")),
        "members": rows(project.members, "pk"),
        "counted": list(project.judgments.order_by("pk").values_list("exclusion")),
        "units": rows(Unit.objects.all(), "pk"),
        "label rows": rows(project.pair_labels, "pk"),
        "queue": rows(project.doubtful_pairs, "pk"),
        "reports": rows(project.group_reports, "audience"),
        "summary": stored_summary(project),
        "models": figures_of(project),
        **blocks,
    }


def from_nothing(project):
    """What a first refresh makes of the same work and decisions. It is rolled back."""
    with transaction.atomic():
        Score.objects.all().delete()
        for rows in ("missed_tests", "pair_labels", "doubtful_pairs", "group_reports"):
            getattr(project, rows).all().delete()
        project.table_blocks.all().delete()
        outdate(project)
        refresh(project)
        found = derived(project)
        transaction.set_rollback(True)
    return found


def exported(project, folder):
    export(project=project, folder=folder, request=ExportRequest())
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.fixture(params=range(SEEDS))
def story(request, campaign, clock):
    zoo = campaign(speeches=5, claims=5, tests=2, max_claims=8, quiz_units=1, **LENIENT)
    with world.simulated(clock=timezone.now, seed=request.param):
        yield Story(zoo, clock, request.param)


def test_stages_give_what_a_refresh_from_nothing_gives_and_an_export_foresees_it(story, tmp_path):
    project = story.project
    for step, action in enumerate(story.actions()):
        attempt(action)
        if step % 4 == 0:
            interruption = partial(attempt, story.actions()[0])
            with meanwhile(type(story.pick(STAGES)), interruption):
                refresh(project, stages=story.pick([URGENT, STAGES]))
        foreseen = exported(project, tmp_path / "before") if step % 2 == 0 else None
        refresh(project)
        assert not is_stale(project), action
        assert not foreseen or exported(project, tmp_path / "after") == foreseen, action
        assert derived(project) == from_nothing(project), action
    assert project.judgments.count() >= 10


def test_every_setting_is_an_input_of_a_stage_or_known_to_be_none():
    inputs = {name for stage in STAGES for name in stage.settings} | {"auto_promote"}
    inputs.remove("task_meaning")  # The task is no setting.
    assert (inputs | NO_INPUTS, inputs & NO_INPUTS, set(SETTINGS)) == (set(KEYS), set(), inputs)
