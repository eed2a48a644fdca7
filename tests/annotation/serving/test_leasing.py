from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.errors import InputError
from annotation.models import Bookmark
from annotation.planning.batches import change_batch
from annotation.serving import judging, leasing, work_queue
from annotation.serving.setting_aside import set_standings


def counts(batch):
    return list(batch.units.order_by("pk").values_list("counted", "held"))


def test_asking_again_returns_the_unit_held(campaign):
    zoo = campaign(speeches=2)
    batch = zoo.open()
    assert zoo.take("ana").pk == zoo.take("ana").pk
    assert counts(batch) == [(0, 1), (0, 0)]


def test_annotator_never_gets_a_unit_twice(campaign):
    zoo = campaign(speeches=3)
    zoo.open()
    assert len({zoo.judge("ana").unit_id for _ in range(3)}) == 3
    assert zoo.ask("ana").state == "done"


def test_other_units_of_the_speech_just_read_come_first(campaign):
    zoo = campaign(speeches=2, claims=4, max_claims=2, hidden_tests=0)
    batch = zoo.open()
    third = batch.units.order_by("pk")[2]
    zoo.submit(leasing.lease(member=zoo.member("ana"), unit_id=third.pk))
    assert [zoo.judge("ana").unit.speech.key for _ in range(3)] == ["s2", "s1", "s1"]


def test_wait_while_slots_are_held_and_done_once_they_are_filled(campaign):
    zoo = campaign()
    zoo.open(quota=1)
    held = zoo.take("ana")
    assert zoo.ask("ben").state == "wait"
    zoo.submit(held)
    assert zoo.ask("ben").state == "done"


def test_no_waiting_for_a_unit_already_judged(campaign):
    zoo = campaign()
    zoo.open(quota=2)
    zoo.judge("ana")
    zoo.take("ben")
    assert zoo.ask("ana").state == "done"


def test_abandoned_unit_goes_to_the_next_annotator(campaign, clock):
    zoo = campaign(lease_minutes=10)
    zoo.open(quota=1)
    abandoned = zoo.take("ana")
    clock(minutes=9)
    assert zoo.ask("ben").state == "wait"
    clock(minutes=1)
    assert zoo.take("ben").unit_id == abandoned.unit_id
    assert zoo.ask("ana").state == "wait"


def test_activity_extends_a_lease(campaign, clock):
    zoo = campaign(lease_minutes=10)
    zoo.open(quota=1)
    assignment = zoo.take("ana")
    clock(minutes=9)
    judging.save_draft(assignment=assignment, answers={}, revision=1)
    clock(minutes=9)
    assert zoo.ask("ben").state == "wait"


def test_returning_annotator_resumes_their_lapsed_unit_and_its_clock(campaign, clock):
    zoo = campaign(speeches=2)
    zoo.open(quota=1)
    first = zoo.take("ana")
    clock(hours=2)
    again = zoo.take("ana")
    assert (again.public_id, again.seed) == (first.public_id, first.seed)
    assert zoo.submit(again).seconds == 7200


def test_raising_and_lowering_the_quota_reopens_and_completes_units(campaign):
    zoo = campaign()
    batch = zoo.open(quota=2)
    zoo.judge("ana"), zoo.judge("ben")
    assert zoo.ask("cat").state == "done"

    change_batch(batch=batch, quota=3)
    zoo.judge("cat")
    change_batch(batch=batch, quota=1)
    assert zoo.exclusions() == [("ana", ""), ("ben", "surplus"), ("cat", "surplus")]

    change_batch(batch=batch, quota=3)
    assert zoo.exclusions() == [("ana", ""), ("ben", ""), ("cat", "")]
    assert zoo.ask("dan").state == "done"


def test_lowering_the_quota_keeps_work_in_progress_as_surplus(campaign):
    zoo = campaign()
    batch = zoo.open(quota=2)
    first, second = zoo.take("ana"), zoo.take("ben")
    change_batch(batch=batch, quota=1)
    zoo.submit(second), zoo.submit(first)
    assert zoo.exclusions() == [("ben", ""), ("ana", "surplus")]


@pytest.mark.parametrize(("state", "told"), [("paused", "wait"), ("closed", "done")])
def test_batch_that_is_not_open_serves_nobody_new(campaign, state, told):
    zoo = campaign()
    batch = zoo.open()
    held = zoo.take("ana")
    change_batch(batch=batch, state=state)
    assert zoo.ask("ben").state == told
    assert zoo.submit(held).exclusion == ""


@pytest.mark.parametrize(
    ("role", "in_channel", "served"),
    [
        ("annotator", False, ["crowd"]),
        ("annotator", True, ["channel", "crowd"]),
        ("expert", False, ["experts"]),
        ("researcher", False, []),
        ("admin", False, []),
    ],
)
def test_each_audience_gets_its_own_batches(campaign, role, in_channel, served):
    zoo = campaign()
    for audience in ("experts", "crowd", "channel"):
        zoo.open(audience, audience=audience)
    zoo.member("ana", role)
    zoo.project.members.update(is_promoted=in_channel)
    assert [zoo.judge("ana").unit.batch.name for _ in served] == served
    assert zoo.ask("ana").state == ("done" if served else "closed")


def test_no_lease_passes_the_budget_and_a_lapsed_one_returns_its_price(campaign, clock):
    zoo = campaign()
    batch = zoo.open(price="0.10", budget="0.30")
    zoo.judge("ana"), zoo.judge("ben"), zoo.take("cat")
    assert zoo.ask("dan").state == "wait"
    clock(hours=2)
    zoo.judge("dan")
    assert zoo.ask("eve").state == "done"
    batch.refresh_from_db()
    assert batch.committed == Decimal("0.30")


def test_budget_set_later_counts_what_is_already_owed(campaign):
    zoo = campaign()
    batch = zoo.open()
    zoo.judge("ana"), zoo.take("ben")
    with pytest.raises(InputError, match=r"1\.00 is already earned or reserved"):
        change_batch(batch=batch, budget="0.99")
    change_batch(batch=batch, budget="1.50")
    zoo.take("cat")
    assert zoo.ask("dan").state == "wait"


def test_unit_that_reopens_behind_a_bookmark_is_still_found(campaign, monkeypatch):
    monkeypatch.setattr(work_queue, "BOOKMARK_STRIDE", 1)
    zoo = campaign(speeches=4)
    zoo.open(quota=1)
    reopening = zoo.judge("ben").unit_id
    for _ in range(3):
        zoo.judge("ana")
    assert Bookmark.objects.get(member__name="ana").position == 3
    set_standings({zoo.member("ben").pk: {"crowd": "unreliable"}})
    assert zoo.take("ana").unit_id == reopening


def test_cycle_takes_the_same_queries_at_two_sizes(campaign):
    def queries(zoo):
        zoo.open()
        member = zoo.member("ana")
        with CaptureQueriesContext(connection) as captured:
            zoo.submit(leasing.next_unit(member=member).assignment)
        return len(captured)

    assert queries(campaign(slug="small")) == queries(campaign(slug="big", speeches=60, claims=40))
