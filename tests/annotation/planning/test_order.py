"""Claims in their file's order, and tests that nothing gives away."""

from dataclasses import replace

import pytest

from annotation.corrections.withdrawing import withdraw
from annotation.loading import Sources, load
from annotation.loading.replacing import Replacing
from annotation.models import Unit
from annotation.planning.batch_options import BatchRequest
from annotation.planning.batch_plans import plan_batch
from annotation.serving.served_unit import sample_unit, served_unit_of
from annotation.task.shipped import CODEBOOK
from tests.support.csv_files import write_csv

SPEECHES = [f"s{number}" for number in range(30)]


def codes(count):
    return [f"Code {number}" for number in range(count, 0, -1)]


def project_of(campaign, *, claims, tests, task=CODEBOOK, header="claim", **settings):
    zoo = campaign(speeches=0, **settings)
    zoo.project.task = task
    zoo.project.save()
    texts = [(key, f"Text of {key}.") for key in SPEECHES]
    known = [(key, *test) for key in SPEECHES for test in tests]
    sources = Sources(
        speeches=write_csv(zoo.folder / "texts.csv", "speech_id,text", *texts),
        claims=[write_csv(zoo.folder / "codes.csv", header, *claims)],
        tests=write_csv(zoo.folder / "tests.csv", "speech_id,claim,answer", *known),
    )
    load(project=zoo.project, sources=sources)
    return zoo


def shown(unit):
    return [line.text for line in sample_unit(unit).lines]


def is_tested(unit):
    return unit.questions.exclude(test=None).exists()


def test_list_keeps_its_order_with_its_tests_in_their_own_places(campaign):
    tests = [("Code 2", "applies"), ("Code 7", "absent"), ("Off the list", "absent")]
    zoo = project_of(campaign, claims=[[code] for code in codes(8)], tests=tests)
    units = zoo.open(quiz=True).units.all()
    assert {unit.kind for unit in units if is_tested(unit)} == {Unit.Kind.WORK, Unit.Kind.TEST}
    assert [shown(unit) for unit in units] == [codes(8)] * len(units)
    assert [line.text for line in served_unit_of(zoo.take("ana")).lines] == codes(8)


@pytest.mark.parametrize("shuffle", [False, True])
def test_long_list_is_asked_once_through_and_no_test_repeats(campaign, shuffle):
    zoo = project_of(
        campaign,
        claims=[[code] for code in codes(12)],
        tests=[("Code 12", "applies")],
        task=replace(CODEBOOK, shuffle=shuffle),
        max_claims=5,
    )
    units = zoo.open().units.filter(speech__key="s0").order_by("pk")
    asked = [code for unit in units for code in shown(unit)]
    assert sorted(asked) == sorted(codes(12))
    assert (asked == codes(12)) is not shuffle
    assert sum(map(is_tested, units)) == 1


def test_question_on_a_long_list_looks_like_a_unit_of_the_work(campaign):
    tests = [("Code 12", "applies"), ("Code 6", "applies"), ("Code 5", "absent")]
    zoo = project_of(campaign, claims=[[code] for code in codes(12)], tests=tests, max_claims=5)
    units = zoo.open(quiz=True).units
    of_work = [shown(unit) for unit in units.filter(kind=Unit.Kind.WORK)]
    questions = units.filter(kind=Unit.Kind.TEST)
    assert {tuple(shown(unit)) for unit in questions} == {tuple(codes(12)[4:8])}
    assert codes(12)[4:8] in of_work


def test_test_from_outside_an_ordered_file_can_be_anywhere(campaign):
    claims = [(key, code) for key in SPEECHES for code in codes(2)]
    zoo = project_of(campaign, claims=claims, header="speech_id,claim", tests=[("Else", "absent")])
    units = [shown(unit) for unit in zoo.open().units.all()]
    assert {unit.index("Else") for unit in units} == {0, 1, 2}
    assert all([code for code in unit if code != "Else"] == codes(2) for unit in units)


def test_test_that_alone_lacks_a_note_is_not_hidden_and_the_admin_is_told(campaign):
    claims = [(key, code, "A definition.") for key in SPEECHES for code in codes(2)]
    zoo = project_of(
        campaign, claims=claims, header="speech_id,claim,note", tests=[("Else", "absent")]
    )
    plan = plan_batch(project=zoo.project, request=BatchRequest(name="first"))
    assert "would pass for an ordinary claim" in plan.warnings[0]
    notes = {line.note for unit in zoo.open().units.all() for line in sample_unit(unit).lines}
    assert notes == {"A definition."}


def test_batch_keeps_the_order_that_it_opened_with(campaign):
    """Its tests are stored last, where showing the stored order would give them away."""
    shuffled = replace(CODEBOOK, shuffle=True)
    zoo = project_of(
        campaign, claims=[[c] for c in codes(8)], tests=[("Code 4", "applies")], task=shuffled
    )
    zoo.open()
    zoo.project.task = CODEBOOK
    zoo.project.save()
    assert len({shown(unit).index("Code 4") for unit in Unit.objects.all()}) > 1


def reload(zoo, header, rows, **options):
    sources = Sources(claims=[write_csv(zoo.folder / "again.csv", header, *rows)])
    return load(project=zoo.project, sources=sources, **options)


def test_code_that_is_added_later_comes_without_the_old_ones_as_tests(campaign):
    zoo = project_of(campaign, claims=[[c] for c in codes(4)], tests=[("Code 2", "applies")])
    zoo.open()
    reload(zoo, "claim", [["New code"]])
    assert {tuple(shown(unit)) for unit in zoo.open("second").units.all()} == {("New code",)}


def test_new_note_on_a_tested_code_leaves_unbegun_units_whole_and_repeats_no_test(campaign):
    tests = [("Code 2", "applies"), ("Code 3", "absent")]
    zoo = project_of(campaign, claims=[[c] for c in codes(4)], tests=tests)
    batch = zoo.open()
    begun = zoo.judge("ana", "applies").unit
    reload(zoo, "claim,note", [["Code 2", "A definition."]], replacing=Replacing())
    others = batch.units.exclude(speech=begun.speech)
    assert [shown(unit) for unit in others] == [codes(4)] * (len(SPEECHES) - 1)
    assert [shown(unit) for unit in batch.units.filter(asks_again=True)] == [["Code 2"]]


def test_test_leaves_its_units_while_notes_that_came_later_would_give_it_away(campaign):
    claims = [(key, code) for key in SPEECHES for code in codes(2)]
    zoo = project_of(campaign, claims=claims, header="speech_id,claim", tests=[("Else", "absent")])
    units = zoo.open().units
    reload(zoo, "speech_id,claim,note", [(*claim, "A definition.") for claim in claims])
    assert [shown(unit) for unit in units.all()] == [codes(2)] * len(SPEECHES)

    noted = [(key, "Else", "absent", "A definition.") for key in SPEECHES]
    tests = write_csv(zoo.folder / "noted.csv", "speech_id,claim,answer,note", *noted)
    load(project=zoo.project, sources=Sources(tests=tests))
    assert all("Else" in shown(unit) for unit in units.all())


@pytest.mark.parametrize(
    ("quiz", "warning"), [(False, "a unit without a hidden test"), (True, "test questions reveal")]
)
def test_admin_is_told_why_units_of_a_list_have_no_test(campaign, quiz, warning):
    tests = [("Code 12", "applies"), ("Code 11", "absent")]
    zoo = project_of(campaign, claims=[[c] for c in codes(12)], tests=tests, max_claims=5)
    plan = plan_batch(project=zoo.project, request=BatchRequest(name="first", quiz=quiz))
    assert warning in " ".join(plan.warnings)


def test_list_with_a_withdrawn_pair_still_takes_no_test_from_outside(campaign):
    zoo = project_of(campaign, claims=[[c] for c in codes(3)], tests=[("Off the list", "absent")])
    withdraw(target=zoo.speech("s0").pairs.first())
    assert not any(map(is_tested, zoo.open().units.all()))
