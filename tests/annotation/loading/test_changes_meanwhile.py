"""The project changes after a load has checked its files, and before it writes."""

from dataclasses import replace
from importlib import import_module

import pytest

from annotation.db.revisions import revisions_of
from annotation.errors import ConflictError, FileError
from annotation.loading.load import MOST_PLANS
from annotation.models import Judgment, KnownAnswer, Pair, Project, Speech, Subject, Unit
from annotation.planning.known_answers import retire_test
from annotation.serving.setting_aside import set_standings
from annotation.task.shipped import CLAIMS
from labeljury.projects.erasure import erase_member
from tests.support.campaign import TOPIC

VOTES = [("s1", "c1", "ana", "explicit"), ("s1", "c1", "ben", "implicit")]


@pytest.fixture
def meanwhile(monkeypatch):
    """Takes one change for each plan of the next load. Returns a list that gathers the plans."""
    module = import_module("annotation.loading.load")
    plan = module._plan

    def arrange(*changes):
        pending, plans = list(changes), []

        def overtaken(*arguments):
            plans.append(plan(*arguments))
            if pending:
                with monkeypatch.context() as inner:
                    inner.setattr(module, "_plan", plan)
                    pending.pop(0)()
            return plans[-1]

        monkeypatch.setattr(module, "_plan", overtaken)
        return plans

    return arrange


def test_other_work_and_decisions_cost_no_second_plan(campaign, meanwhile):
    zoo = campaign()

    def bustle():
        zoo.open()
        zoo.judge("cy")
        set_standings({zoo.member("cy").pk: {"crowd": "admin"}})

    plans = meanwhile(bustle)
    assert zoo.load(votes=VOTES).added["votes"] == 2
    assert len(plans) == 1


@pytest.mark.parametrize(("before", "after"), [("", "admin"), ("admin", "")])
def test_votes_count_by_the_standing_at_the_commit(campaign, meanwhile, before, after):
    zoo = campaign()
    ana = zoo.member("ana").pk
    set_standings({ana: {"crowd": before}})
    meanwhile(lambda: set_standings({ana: {"crowd": after}}))
    zoo.load(votes=VOTES)
    assert zoo.exclusions() == [("ana", after), ("ben", "")]
    assert Unit.objects.get().counted == (1 if after else 2)


def test_votes_of_someone_just_erased_are_left_out(campaign, meanwhile):
    zoo = campaign()
    ana = zoo.member("ana")
    meanwhile(lambda: erase_member(member=ana))
    assert zoo.load(votes=VOTES).warnings == ["Left out the votes of 1 erased annotator."]
    assert zoo.exclusions() == [("ben", "")]


def test_voter_who_has_just_joined_is_not_added_again(campaign, meanwhile):
    zoo = campaign()
    meanwhile(lambda: zoo.member("ana"))
    [warning] = zoo.load(votes=VOTES).warnings
    assert "(ana)" in warning
    assert zoo.member("ana").judgments.count() == 1


def test_votes_that_another_load_has_just_stored_are_not_doubled(campaign, meanwhile):
    zoo = campaign()
    meanwhile(lambda: zoo.load(votes=VOTES[:1]))
    assert zoo.load(votes=VOTES).added["votes"] == 1
    assert zoo.exclusions() == [("ana", ""), ("ben", "")]


@pytest.mark.parametrize(
    "correction",
    [{"speeches": [("s1", TOPIC, "pro", "New.")]}, {"claims": [("s1", "c1", "New.")]}],
)
def test_text_that_was_just_handed_out_is_not_changed(campaign, meanwhile, correction):
    zoo = campaign()
    zoo.open()
    meanwhile(lambda: zoo.take("ana"))
    with pytest.raises(FileError, match="annotators have already worked on it"):
        zoo.load(**correction)
    assert Speech.objects.get().text == "Text of s1."
    assert Pair.objects.get(claim_key="c1").claim == "Claim 1."


def test_speech_that_has_just_entered_a_batch_keeps_its_stance(campaign, meanwhile):
    zoo = campaign()
    meanwhile(zoo.open)
    with pytest.raises(FileError, match="already in a batch"):
        zoo.load(speeches=[("s1", TOPIC, "con", "Text of s1.")])


def test_a_loads_own_votes_do_not_bar_its_corrections(campaign):
    report = campaign().load(speeches=[("s1", TOPIC, "con", "New.")], votes=VOTES)
    assert (report.changed["speeches"], report.added["votes"]) == (1, 2)


def test_test_that_was_just_retired_stays_retired(campaign, meanwhile):
    zoo = campaign(tests=1)
    said = KnownAnswer.objects.get(claim="Said 1.")
    meanwhile(lambda: retire_test(test=said))
    zoo.load(tests=[("s1", "Said 1.", "mentioned", "Text of")])
    said.refresh_from_db()
    assert said.retired_at
    assert said.sentence == (0, 11)


def test_load_gives_up_on_a_project_that_keeps_changing(campaign, meanwhile):
    zoo = campaign()
    claims = [[("s1", f"new{number}", f"New {number}.")] for number in range(MOST_PLANS)]
    meanwhile(*(lambda rows=rows: zoo.load(claims=rows) for rows in claims))
    with pytest.raises(ConflictError, match="kept changing"):
        zoo.load(votes=VOTES)
    assert zoo.exclusions() == []
    assert revisions_of(zoo.project)[Subject.UNITS] == 0


def test_votes_are_stored_in_the_letters_of_the_task_at_the_commit(campaign, meanwhile):
    zoo = campaign()
    reordered = replace(CLAIMS, labels=CLAIMS.labels[::-1])
    meanwhile(lambda: Project.objects.update(task_json=reordered.as_json()))
    zoo.load(votes=VOTES[:1])
    assert reordered.key_of_letter[Judgment.objects.get().answers] == "explicit"
