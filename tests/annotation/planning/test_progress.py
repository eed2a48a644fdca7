"""Each thing that can become of a batch has one name, wherever it is shown."""

import pytest

from annotation.corrections.withdrawing import withdraw
from annotation.people.members import change_member
from annotation.planning.batches import change_batch
from annotation.planning.progress import BatchStatus, progress_of
from annotation.serving import judging
from labeljury.projects.archiving import set_archived
from labeljury.projects.unseen import delete_unseen
from labeljury.refresh.running import refresh
from tests.support.api import Api
from tests.support.campaign import rightly, wrongly
from tests.support.pages import heading, words
from tests.support.visitors import command


def half_done(zoo, **options):
    batch = zoo.open(quota=1, **options)
    zoo.judge("ana")
    return batch


def set_to(state, story=half_done):
    def changed(zoo):
        batch = story(zoo)
        change_batch(batch=batch, state=state)
        return batch

    return changed


def done(zoo, **options):
    batch = half_done(zoo, **options)
    zoo.judge("ana")
    return batch


def last_unit_in_hand(zoo):
    batch = half_done(zoo, budget="1.00")
    zoo.take("ana")
    return batch


def everyone_has_judged(zoo):
    batch = zoo.open(quota=2)
    zoo.judge("ana"), zoo.judge("ana")
    return batch


def the_rest_was_skipped(zoo):
    batch = half_done(zoo)
    judging.skip(assignment=zoo.take("ana"))
    return batch


def the_only_annotator_left(zoo):
    batch = half_done(zoo)
    change_member(member=zoo.member("ana"), role="annotator", is_active=False)
    return batch


def only_the_crowd_for_experts(zoo):
    zoo.member("ana")
    return zoo.open(audience="experts")


def first_round_in(zoo):
    batch = zoo.open(adaptive=True, quota=7)
    for name, answer in (("ana", rightly), ("ben", wrongly), ("cat", rightly))[: batch.first_quota]:
        zoo.judge(name, answer), zoo.judge(name, answer)
    return batch


def still_in_doubt(zoo):
    batch = first_round_in(zoo)
    refresh(zoo.project)
    return batch


def imported(zoo):
    zoo.load(votes=[("s1", "c1", "voter", "explicit")])
    return zoo.project.batches.get()


def emptied(zoo):
    batch = zoo.open()
    for key in ("s1", "s2"):
        delete_unseen(target=zoo.speech(key))
    return batch


def all_withdrawn(zoo):
    batch = half_done(zoo)
    for key in ("s1", "s2"):
        withdraw(target=zoo.speech(key))
    return batch


def archived(zoo):
    batch = half_done(zoo)
    set_archived(project=zoo.project, archived=True)
    return batch


def finished_by_the_next(zoo):
    batch = set_to("closed")(zoo)
    zoo.open("second", quota=1)
    zoo.judge("ana")
    return batch


STORIES = {
    "half done": (half_done, "open", "under_way"),
    "the last unit in hand": (last_unit_in_hand, "open", "under_way"),
    "paused": (set_to("paused"), "paused", "stopped"),
    "done": (done, "complete", "finished"),
    "done on the last cent": (lambda zoo: done(zoo, budget="1.00"), "complete", "finished"),
    "done and closed": (set_to("closed", done), "complete", "finished"),
    "done and paused": (set_to("paused", done), "complete", "finished"),
    "closed half-way": (set_to("closed"), "closed_unfinished", "stopped"),
    "no money": (lambda zoo: half_done(zoo, budget="0.99"), "budget_spent", "stopped"),
    "everyone has judged": (everyone_has_judged, "needs_people", "stopped"),
    "the rest was skipped": (the_rest_was_skipped, "needs_people", "stopped"),
    "the only annotator left": (the_only_annotator_left, "needs_people", "stopped"),
    "no experts": (only_the_crowd_for_experts, "needs_people", "stopped"),
    "first round in": (first_round_in, "awaiting_refresh", "under_way"),
    "nobody for the next round": (still_in_doubt, "needs_people", "stopped"),
    "imported": (imported, "imported", "finished"),
    "units deleted": (emptied, "empty", "not_begun"),
    "units withdrawn": (all_withdrawn, "empty", "not_begun"),
    "void": (set_to("void"), "void", "stopped"),
    "archived": (archived, "archived", "stopped"),
    "finished by the next": (finished_by_the_next, "closed_unfinished", "finished"),
}


def test_every_status_has_a_story():
    assert {status for _, status, _ in STORIES.values()} == set(BatchStatus.values)


@pytest.mark.parametrize(("story", "status", "outlook"), STORIES.values(), ids=STORIES)
def test_pages_api_and_command_agree_on_a_batch(campaign, client, story, status, outlook):
    zoo = campaign(speeches=2, policy="off")
    boss = zoo.member("boss", "admin")
    client.force_login(boss.account)
    batch, api, label = story(zoo), Api.of(boss), BatchStatus(status).label

    assert api.get(f"batches/{batch.pk}/")["status"] == status
    assert heading(client.get(f"/projects/zoo/batches/{batch.pk}/")) == f"{batch} {label}"
    assert f"{batch} ({batch.audience}, {label.lower()})" in command("batch list zoo")
    overview = words(client.get("/projects/zoo/"))
    for page in (overview, words(client.get("/projects/zoo/batches/"))):
        assert f"{batch} {batch.audience.capitalize()} {label} " in page
    assert api.get("overview/")["outlook"] == outlook
    assert ("every quota is met" in overview) == (outlook == "finished")


def test_batch_that_needed_people_goes_on_when_one_joins(campaign):
    zoo = campaign(speeches=2)
    batch = everyone_has_judged(zoo)
    zoo.member("ben")
    assert progress_of([batch])[0].status == "open"


def test_withdrawn_units_leave_the_totals(campaign):
    zoo = campaign(speeches=2)
    batch = half_done(zoo)
    withdraw(target=zoo.speech("s1"))
    [progress] = progress_of([batch])
    assert (progress.units, progress.wanted, progress.judged) == (1, 1, 0)
