"""Voiding, closing and repricing."""

from decimal import Decimal

import pytest

from annotation.errors import InputError
from annotation.models import KnownAnswer
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batches import change_batch, open_batch
from annotation.planning.free_pairs import left_unfinished
from annotation.planning.known_answers import make_tests_from_experts
from annotation.serving import leasing
from labeljury.refresh.running import refresh
from quality.models import Score
from quality.pay.ledger import balance_of, entries_of
from quality.scoring.verdicts import overrule
from tests.support.campaign import rightly, wrongly
from tests.support.exported import labels_of, reasons_of


def earned(zoo, name):
    return balance_of(entries_of(zoo.project, zoo.member(name))).earned


def speeches_in(batch):
    return sorted(batch.units.filter(is_withdrawn=False).values_list("speech__key", flat=True))


@pytest.mark.parametrize("adaptive", [False, True])
def test_void_pilot_counts_for_nothing_and_its_people_judge_its_pairs_again(campaign, adaptive):
    zoo = campaign()
    pilot = zoo.open("pilot", quota=3)
    zoo.work_through("ana", "ben", answer="no_mention")
    zoo.take("cat")
    of_pilot = labels_of(zoo.project)

    change_batch(batch=pilot, state="void")

    assert (labels_of(zoo.project), left_unfinished(zoo.project)) == ({}, 3)
    assert [earned(zoo, name) for name in ("ana", "cat")] == [Decimal("0.50")] * 2
    change_batch(batch=pilot, state="closed")
    assert labels_of(zoo.project) == of_pilot
    change_batch(batch=pilot, state="void")
    zoo.open("main", quota=1, adaptive=adaptive)
    zoo.judge("ana", "explicit")
    assert set(labels_of(zoo.project).values()) == {("explicit", 1, True)}
    assert reasons_of(zoo.project) == {"void": 6, "": 3}


def test_tests_failed_in_a_void_batch_no_longer_set_anyone_aside(campaign):
    zoo = campaign(speeches=4, tests=2, quiz_units=1, min_units=1)
    pilot = zoo.open("pilot", quiz=True)
    zoo.judge("ana", wrongly)
    refresh(zoo.project)
    assert zoo.member("ana").set_aside == {"crowd": "failed_tests"}

    change_batch(batch=pilot, state="void")
    refresh(zoo.project)

    assert (zoo.member("ana").set_aside, Score.objects.get().policy_level) == ({}, "pending")
    zoo.open("main", quiz=True)
    assert zoo.take("ana").unit.kind == "test"


def test_quick_second_reading_after_a_void_pilot_is_not_held_against_anyone(campaign, clock):
    zoo = campaign(min_units=1, min_seconds=60)
    pilot = zoo.open("pilot")
    held = zoo.take("ana")
    clock(minutes=5)
    zoo.submit(held, rightly)
    change_batch(batch=pilot, state="void")
    zoo.open("main")
    held = zoo.take("ana")
    clock(seconds=20)
    zoo.submit(held, rightly)

    refresh(zoo.project)

    assert (Score.objects.get().mean_seconds, zoo.member("ana").set_aside) == (None, {})


def test_tests_made_from_a_void_expert_batch_go_with_it(campaign):
    zoo = campaign()
    zoo.member("eve", "expert"), zoo.member("eli", "expert")
    first = zoo.open("first", audience="experts", quota=2)
    zoo.work_through("eve", "eli", answer="explicit")
    make_tests_from_experts(batch=first)

    effect = change_batch(batch=first, state="void")

    assert "3 tests are no longer in force" in str(effect)
    assert labels_of(zoo.project) == {}
    with pytest.raises(InputError, match="is void"):
        make_tests_from_experts(batch=first)
    second = zoo.open("second", audience="experts", quota=2)
    zoo.work_through("eve", "eli", answer="no_mention")
    assert make_tests_from_experts(batch=second) == 3
    assert list(KnownAnswer.objects.in_force().values_list("answer")) == [("no_mention",)] * 3


def test_imported_votes_can_be_void_and_restored_but_never_served(campaign):
    zoo = campaign()
    zoo.load(votes=[("s1", "c1", "old", "explicit")])
    batch = zoo.project.batches.get()

    change_batch(batch=batch, state="void")

    assert reasons_of(zoo.project) == {"void": 1}
    with pytest.raises(InputError, match="only be void or closed"):
        change_batch(batch=batch, state="open")
    change_batch(batch=batch, state="closed")
    assert labels_of(zoo.project) == {("s1", "c1"): ("explicit", 1, True)}


def test_closed_batch_frees_only_its_unfinished_pairs_and_does_not_buy_them_again(campaign):
    zoo = campaign(speeches=3)
    first = zoo.open(quota=2)
    zoo.judge("ana"), zoo.judge("ben"), zoo.judge("ana")
    with pytest.raises(InputError, match="close it to free its unfinished pairs"):
        zoo.open("second")

    effect = change_batch(batch=first, state="closed")

    assert "6 pairs are free for the next batch" in str(effect)
    assert speeches_in(zoo.open("second", quota=2, speeches=["s1", "s2"])) == ["s2"]
    assert left_unfinished(zoo.project) == 3
    change_batch(batch=first, state="open")
    assert (speeches_in(first), left_unfinished(zoo.project)) == (["s1", "s3"], 0)
    change_batch(batch=zoo.project.batches.get(name="second"), state="void")
    assert speeches_in(first) == ["s1", "s2", "s3"]


def test_next_batch_buys_only_the_missing_votes_and_from_other_people(campaign):
    zoo = campaign()
    first = zoo.open(quota=3)
    zoo.work_through("ana", "ben")
    change_batch(batch=first, state="closed")

    plan = open_batch(project=zoo.project, request=BatchRequest(name="next", quota=3))

    assert plan.cost_in_words == "0.50 USD"
    assert "1 unit has votes from an earlier batch" in plan.warnings[-1]
    assert [zoo.work_through(name) for name in ("ana", "ben", "cat", "dan")] == [0, 0, 1, 0]
    assert set(labels_of(zoo.project).values()) == {("explicit", 3, True)}
    change_batch(batch=plan.batch, quota=4)
    assert zoo.work_through("ana", "dan", "eve") == 1
    change_batch(batch=first, state="void")
    assert zoo.work_through("ana", "ben", "eve") == 2
    assert set(labels_of(zoo.project).values()) == {("explicit", 4, True)}


def test_pair_is_short_again_once_an_earlier_vote_is_set_aside(campaign):
    zoo = campaign(policy="off")
    first = zoo.open(quota=2)
    zoo.judge("ana")
    change_batch(batch=first, state="closed")
    zoo.open("next", quota=2)
    zoo.judge("ben")
    refresh(zoo.project)

    overrule(member=zoo.member("ana"), audience="crowd", level="unreliable")

    assert set(labels_of(zoo.project).values()) == {("explicit", 1, False)}


def test_corrected_file_of_votes_loads_once_the_wrong_one_is_void(campaign):
    zoo = campaign()
    zoo.load(votes=[("s1", "c1", "old", "explicit"), ("s1", "c2", "old", "explicit")])
    change_batch(batch=zoo.project.batches.get(), state="void")

    zoo.load(votes=[("s1", "c1", "old", "explicit"), ("s1", "c2", "old", "implicit")])

    assert [label for label, *_ in labels_of(zoo.project).values()] == ["explicit", "implicit"]


def test_unknown_speech_is_named(campaign):
    with pytest.raises(InputError, match='No speech has the id "s9"'):
        campaign().open(speeches=["s1", "s9"])


def test_new_price_spares_units_in_hand_and_the_budget_follows(campaign):
    zoo = campaign()
    batch = zoo.open(quota=3, budget="2.00")
    held = zoo.take("ana")

    effect = change_batch(batch=batch, price="0.80")

    assert "2 judgments, costs 1.60 USD. The budget is 0.10 USD short" in str(effect)
    zoo.submit(held), zoo.judge("ben")
    batch.refresh_from_db()
    assert [earned(zoo, "ana"), earned(zoo, "ben")] == [Decimal("0.50"), Decimal("0.80")]
    assert (batch.committed, zoo.ask("cat").assignment) == (Decimal("1.30"), None)


@pytest.mark.parametrize(("price", "paid"), [("0.80", "0.80"), ("0.20", "0.50")])
def test_someone_who_comes_back_to_a_repriced_unit_gets_the_better_price(
    campaign, clock, price, paid
):
    zoo = campaign()
    batch = zoo.open()
    zoo.take("ana")
    clock(hours=2)
    leasing.expire_leases()

    change_batch(batch=batch, price=price)
    zoo.judge("ana")

    assert earned(zoo, "ana") == Decimal(paid)
