"""What annotators are told before a costly skip, and after a unit is taken from them."""

import pytest

from annotation.corrections.withdrawing import withdraw
from annotation.models import Assignment, Unit
from annotation.serving import judging, leasing, quiz
from annotation.serving.reasons import Reason
from tests.support.campaign import rightly
from tests.support.pages import heading, words
from tests.support.visitors import browser_of

LOBBY = "/projects/zoo/work/"
WITH_QUIZ = {"speeches": 6, "claims": 4, "tests": 2}


@pytest.mark.parametrize(
    "plan", ["ss", "sa", "as", "sss", "ssa", "sas", "saa", "ass", "asa", "aas"]
)
def test_warning_comes_only_before_skips_that_shut_someone_out(campaign, plan):
    """The plan says whether she skips or rightly answers each test question that there is."""
    zoo = campaign(**WITH_QUIZ)
    tests = zoo.open(quiz=True).units.filter(kind=Unit.Kind.TEST)
    Unit.objects.filter(pk__in=list(tests.values_list("pk", flat=True))[len(plan) :]).delete()
    warnings = []
    for step in plan:
        assignment = zoo.take("ana")
        assert assignment.unit.kind == Unit.Kind.TEST
        if step == "s":
            warnings.append(quiz.skip_warning(assignment))
            judging.skip(assignment=assignment)
        else:
            zoo.submit(assignment, rightly)
    assert any(warnings) == (zoo.ask("ana").reason == Reason.SKIPPED_QUIZ)


def test_page_and_api_warn_before_such_a_skip(campaign):
    zoo = campaign(**WITH_QUIZ)
    zoo.open(quiz=True)
    ana, warned = browser_of(zoo.member("ana")), []
    while assignment := zoo.ask("ana").assignment:
        reply = ana.get(f"/api/v1/assignments/{assignment.public_id}/skip/").json()
        on_page = quiz.SKIP_WARNING in ana.get(assignment.get_absolute_url()).text
        warned.append((on_page, reply.get("warning") == quiz.SKIP_WARNING))
        after = ana.post(f"{assignment.get_absolute_url()}skip/", follow=True)
    assert warned == [(False, False), (True, True), (True, True)]
    assert heading(after) == "You skipped too much of the quiz"


@pytest.mark.parametrize("began_it_earlier", [False, True])
def test_lobby_tells_of_a_recalled_unit_until_they_take_another(campaign, clock, began_it_earlier):
    zoo = campaign(speeches=2)
    batch = zoo.open()
    if began_it_earlier:
        zoo.take("ana")
        leasing.free_held_unit(zoo.member("ana"))
        leasing.lease(member=zoo.member("ana"), unit_id=batch.units.latest("pk").pk)
    held, ana = zoo.take("ana"), browser_of(zoo.member("ana"))
    withdraw(target=held.unit.speech)
    notice = Assignment.objects.get(pk=held.pk).notice
    assert notice
    assert notice in words(ana.get(LOBBY))
    clock(minutes=1)
    another = zoo.take("ana")
    assert notice not in words(ana.get(LOBBY))
    zoo.submit(another)
    assert notice not in words(ana.get(LOBBY))
