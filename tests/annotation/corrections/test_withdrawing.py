from decimal import Decimal

import pytest

from aggregation.adjudication.queue import queue_of
from aggregation.adjudication.rulings import rule
from annotation.corrections.withdrawing import restore, withdraw
from annotation.errors import ConflictError, InputError
from annotation.models import Assignment, KnownAnswer, Pair, Question
from annotation.serving import judging
from annotation.serving.served_unit import served_unit_of
from annotation.stock_sentences import CLAIMS_DROPPED, RECALLED
from labeljury.projects.unseen import delete_unseen
from labeljury.refresh.running import refresh
from quality.models import Score
from quality.pay.ledger import balance_of, entries_of
from tests.support.campaign import rightly, wrongly
from tests.support.exported import exported, labels_of, reasons_of


def owed(zoo, name):
    return balance_of(entries_of(zoo.project, zoo.member(name))).owed


def claims_in(assignment):
    fresh = Assignment.objects.get(pk=assignment.pk)
    return sorted(line.text for line in served_unit_of(fresh).lines)


def test_withdrawn_speech_leaves_the_results_and_comes_back_whole(campaign):
    zoo = campaign(speeches=2)
    zoo.open(quota=2)
    zoo.work_through("ana", "ben")
    before = exported(zoo.project)

    effect = withdraw(target=zoo.speech("s1"), reason="A duplicate.")

    tables = exported(zoo.project)
    assert set(tables["labels"]["speech_id"]) == set(tables["speeches"]["speech_id"]) == {"s2"}
    assert reasons_of(zoo.project) == {"": 6, "withdrawn": 6}
    assert tables["annotators"]["units"].tolist() == [1, 1]
    assert "6 answers stop counting" in str(effect)
    assert zoo.project.log.latest("pk").detail.endswith("A duplicate.")
    assert owed(zoo, "ana") == Decimal("1.00")

    restore(target=zoo.speech("s1"))

    assert all(table.equals(before[name]) for name, table in exported(zoo.project).items())


def test_withdrawn_speech_is_in_no_queue_and_no_new_batch(campaign):
    zoo = campaign(speeches=2)
    zoo.open(quota=1)
    withdraw(target=zoo.speech("s1"))

    assert zoo.work_through("ana") == 1
    assert zoo.ask("ben").state == "done"
    assert zoo.open("all", all_pairs=True).units.get().speech.key == "s2"
    with pytest.raises(InputError, match='withdrawn: "s1"'):
        zoo.open("named", all_pairs=True, speeches=["s1"])


def test_holder_of_a_withdrawn_unit_is_told_and_paid_once_whatever_follows(campaign):
    zoo = campaign()
    batch = zoo.open(quota=1, budget="1.00")
    held = zoo.take("ana")

    effect = withdraw(target=zoo.speech("s1"))

    held.refresh_from_db()
    assert (held.state, held.notice) == ("expired", RECALLED)
    assert "paid its price (0.50 USD in all)" in str(effect)
    assert owed(zoo, "ana") == Decimal("0.50")

    restore(target=zoo.speech("s1"))
    zoo.judge("ana")

    batch.refresh_from_db()
    assert (owed(zoo, "ana"), batch.committed) == (Decimal("0.50"), Decimal("0.50"))
    assert len(labels_of(zoo.project)) == 3


def test_answers_that_arrive_after_the_withdrawal_are_kept_for_a_restore(campaign):
    zoo = campaign()
    zoo.open(quota=1)
    held = zoo.take("ana")
    withdraw(target=zoo.speech("s1"))

    zoo.submit(held)

    assert (reasons_of(zoo.project), owed(zoo, "ana")) == ({"withdrawn": 3}, Decimal("0.50"))
    restore(target=zoo.speech("s1"))
    assert reasons_of(zoo.project) == {"": 3}


def test_withdrawn_pair_is_shown_to_nobody_but_its_holder_may_still_answer_it(campaign):
    zoo = campaign()
    zoo.open(quota=2)
    held = zoo.take("ana")
    answers = {line.key: "explicit" for line in served_unit_of(held).lines}

    withdraw(target=zoo.pair("s1", "c2"))

    held = Assignment.objects.get(pk=held.pk)
    assert held.notice == CLAIMS_DROPPED
    assert claims_in(held) == claims_in(zoo.take("ben")) == ["Claim 1.", "Claim 3."]
    judging.submit(assignment=held, answers=answers, address=None)
    zoo.judge("ben")
    assert set(labels_of(zoo.project)) == {("s1", "c1"), ("s1", "c3")}
    assert reasons_of(zoo.project) == {"": 4, "withdrawn": 1}


def test_restored_pair_that_missed_answers_is_asked_again(campaign):
    zoo = campaign()
    zoo.open(quota=2)
    zoo.judge("ana")
    withdraw(target=zoo.pair("s1", "c2"))
    zoo.judge("ben")

    effect = restore(target=zoo.pair("s1", "c2"))

    assert "1 more judgment, at a cost of 0.50 USD" in str(effect)
    assert labels_of(zoo.project)["s1", "c2"] == ("explicit", 1, False)
    assert claims_in(zoo.take("ben")) == ["Claim 2."]
    assert zoo.work_through("ben", "ana") == 1
    assert labels_of(zoo.project)["s1", "c2"] == ("explicit", 2, True)


def test_withdrawn_pair_is_no_test_and_waits_for_no_expert(campaign):
    zoo = campaign(tests=1, policy="off")
    zoo.load(claims=[("s1", "said", "Said 1.")])
    zoo.open(quota=2)
    zoo.judge("ana", wrongly), zoo.judge("ben", rightly)
    expert = zoo.member("eve", "expert").account
    rule(pair=zoo.pair("s1", "c1"), label="implicit", author=expert)
    refresh(zoo.project)

    for claim in ("said", "c1", "c2"):
        withdraw(target=zoo.pair("s1", claim))

    assert [doubt.pair.claim_key for doubt in queue_of(zoo.project)] == ["c3"]
    refresh(zoo.project)
    assert Score.objects.get(member__name="ana").tests == 1
    assert set(labels_of(zoo.project)) == {("s1", "c3")}
    with pytest.raises(ConflictError, match="withdrawn"):
        rule(pair=zoo.pair("s1", "c2"), label="implicit", author=expert)


def test_withdrawn_claim_is_no_test_for_the_opposing_side(campaign):
    zoo = campaign(speeches=0)
    zoo.load(
        speeches=[("pro", "Zoos", "pro", "For."), ("con", "Zoos", "con", "Against.")],
        topic_claims=[("Zoos", "pro", "p", "Claim 1."), ("Zoos", "con", "c", "Claim 2.")],
    )
    zoo.open(speeches=["con"], quota=1)
    held = zoo.take("ana")
    assert claims_in(held) == ["Claim 1.", "Claim 2."]

    withdraw(target=zoo.pair("pro", "p"))

    assert claims_in(held) == ["Claim 2."]
    assert zoo.open("next", speeches=["con"], all_pairs=True).units.get().questions.count() == 1
    restore(target=zoo.pair("pro", "p"))
    assert claims_in(held) == ["Claim 1.", "Claim 2."]


def test_someone_whose_quiz_question_is_withdrawn_gets_another(campaign):
    zoo = campaign(speeches=4, tests=2, quiz_units=1, test_unit_share=0)
    zoo.open(quiz=True)
    failed = zoo.judge("ana", wrongly)
    assert zoo.ask("ana").state == "closed"

    withdraw(target=failed.unit.speech)

    assert zoo.take("ana").unit.kind == "test"


def test_dry_run_says_what_the_real_one_does_and_changes_nothing(campaign):
    zoo = campaign()
    zoo.open(quota=3)
    zoo.judge("ana"), zoo.take("ben")
    entries = zoo.project.log.count()

    tried = withdraw(target=zoo.speech("s1"), dry_run=True)

    assert (zoo.speech("s1").withdrawn_at, zoo.project.log.count()) == (None, entries)
    assert (owed(zoo, "ben"), zoo.take("ben").notice) == (0, "")
    assert withdraw(target=zoo.speech("s1")) == tried
    assert withdraw(target=zoo.speech("s1")).lines == []


def test_pair_of_a_withdrawn_speech_cannot_come_back_alone(campaign):
    zoo = campaign()
    withdraw(target=zoo.pair("s1", "c1")), withdraw(target=zoo.speech("s1"))

    with pytest.raises(ConflictError, match="Restore that first"):
        restore(target=zoo.pair("s1", "c1"))
    restore(target=zoo.speech("s1"))

    assert Pair.objects.in_use().count() == 2


def test_unseen_pair_and_speech_are_deleted_from_an_open_batch(campaign):
    zoo = campaign(speeches=2, tests=1)
    zoo.open(quota=1)

    delete_unseen(target=zoo.pair("s1", "c1"))
    delete_unseen(target=zoo.speech("s2"))

    assert sorted(Question.objects.values_list("position", flat=True)) == [0, 1, 2, 3]
    assert KnownAnswer.objects.count() == 2
    assert zoo.work_through("ana", answer=rightly) == 1
    assert labels_of(zoo.project) == {
        ("s1", "c2"): ("no_mention", 1, True),
        ("s1", "c3"): ("explicit", 1, True),
    }


@pytest.mark.parametrize("seen", ["held", "imported", "ruled"])
def test_what_someone_has_seen_cannot_be_deleted(campaign, seen):
    zoo = campaign()
    if seen == "held":
        zoo.open(), zoo.take("ana")
    elif seen == "imported":
        zoo.load(votes=[("s1", "c1", "old", "explicit")])
    else:
        rule(pair=zoo.pair("s1", "c1"), label="explicit", author=zoo.member("e", "expert").account)

    for target in (zoo.pair("s1", "c1"), zoo.speech("s1")):
        with pytest.raises(ConflictError, match="Withdraw it instead"):
            delete_unseen(target=target)

    assert Pair.objects.count() == 3
