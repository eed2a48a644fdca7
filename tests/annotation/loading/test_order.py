"""Later loads of a list whose order annotators see."""

from dataclasses import replace

import pytest

from annotation.corrections.withdrawing import find_removable, withdraw
from annotation.models import Pair, Unit
from annotation.serving.served_unit import sample_unit
from annotation.task.shipped import CODEBOOK

SPEECH = "speech_id,topic,stance,text\n{},Zoos,pro,A text.\n"
TIES = {"list": ("", ""), "own": ("speech_id,", "one,"), "topic": ("topic,stance,", "Zoos,pro,")}


@pytest.fixture(autouse=True)
def codebook(zoo, run_load):
    zoo.project.task = CODEBOOK
    zoo.project.save()
    run_load(speeches=SPEECH.format("one"))


def file_of(claims, tie="list"):
    header, cells = TIES[tie]
    return f"{header}claim_id,claim\n" + "".join(f"{cells}{key},{key}\n" for key in claims)


def orders_in(batch, **filters):
    units = batch.units.filter(**filters).order_by("pk")
    return ["".join(line.text for line in sample_unit(unit).lines) for unit in units]


@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize(
    ("files", "order"),
    [
        (["ac", "abc"], "abc"),
        (["abc", "cab"], "cab"),
        (["abc", "xcybaz"], "xcybaz"),
        (["abc", "ca"], "abc"),
        (["abc", "axc"], "abxc"),
        (["abc", "ax"], "abcx"),
        (["abc", "cba", "x", "y"], "cbaxy"),
    ],
)
def test_whole_file_sets_the_order_and_a_part_only_places_its_new_claims(
    zoo, run_load, tie, files, order
):
    for claims in files:
        run_load(claims=file_of(claims, tie))
    run_load(speeches=SPEECH.format("later"))
    assert orders_in(zoo.open()) == [order] * (1 if tie == "own" else 2)


def test_new_order_is_reported_once_and_leaves_an_open_batch_alone(zoo, run_load):
    run_load(claims=file_of("abc"))
    batch = zoo.open()
    assert "Changed 1 speech's order of claims." in run_load(claims=file_of("cba"))
    assert "Changed" not in run_load(claims=file_of("cba"))
    assert orders_in(batch) == ["abc"]


def test_own_claims_come_before_the_list_whatever_was_loaded_first(zoo, run_load):
    run_load(claims=file_of("abc"))
    run_load(claims=file_of("xby", "own"))
    assert orders_in(zoo.open()) == ["xyabc"]


def test_file_is_whole_without_its_withdrawn_claims(zoo, run_load):
    run_load(claims=file_of("abc"))
    withdraw(target=find_removable(project=zoo.project, claim_id="b"))
    run_load(claims=file_of("ca"))
    assert orders_in(zoo.open()) == ["ca"]


def test_units_and_test_questions_are_runs_of_the_new_order(zoo, run_load):
    speeches = [f"s{number}" for number in range(9)]
    for key in speeches:
        run_load(speeches=SPEECH.format(key))
    run_load(claims=file_of("abcdef"))
    tests = "".join(f"{key},a,applies\n{key},e,absent\n" for key in speeches)
    run_load(claims=file_of("fbdeac"), tests=f"speech_id,claim_id,answer\n{tests}")
    zoo.project.max_claims = 3
    zoo.project.save()
    batch = zoo.open(quiz=True)
    assert orders_in(batch, kind=Unit.Kind.WORK) == ["fbd", "eac"] * 10
    assert set(orders_in(batch, kind=Unit.Kind.TEST)) == {"eac"}


def test_order_of_rows_changes_nothing_where_claims_are_shuffled(zoo, run_load):
    zoo.project.task = replace(CODEBOOK, shuffle=True)
    zoo.project.save()
    run_load(claims=file_of("abc"))
    assert "Changed" not in run_load(claims=file_of("cba"))
    assert set(Pair.objects.values_list("place", flat=True)) == {0}
