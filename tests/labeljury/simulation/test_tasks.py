"""The simulated truth, crowd and stand-ins under other tasks than the paper's."""

import random
import re
from collections import Counter
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from annotation.errors import InputError
from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CODEBOOK, FACT_CHECK, RUBRIC
from labeljury.projects.lifecycle import create_project
from labeljury.simulation.annotator import Annotator, Kind, Setting
from labeljury.simulation.perception import noise_for
from labeljury.simulation.placeholders import add_placeholders
from labeljury.simulation.truth import Claim, Truth
from tests.labeljury.simulation.test_command import simulate

NINE = Task("Which?", tuple(TaskLabel(key, key) for key in "abcdefghi"))
PASS_MARK = replace(
    RUBRIC, labels=tuple(replace(of, positive=of.key > "3") for of in RUBRIC.labels)
)
TASKS = {"fact-check": FACT_CHECK, "nine": NINE, "rubric": RUBRIC, "pass-mark": PASS_MARK}
each_task = pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)


def person(kind):
    return Annotator("sim", kind, noise=float(noise_for(np.array(0.85))), lean=0, place=0)


def answers(task, kind):
    """Each with the true label before it."""
    one, chance = person(kind), random.Random(1)
    claims = (Claim("s1", f"c{number}") for number in range(2000))
    signals = ((claim, Truth(1).signal(task, claim)) for claim in claims)
    return [(of.label, one.answer(claim, of, Setting(), chance)) for claim, of in signals]


@each_task
def test_honest_annotator_is_as_far_above_chance_under_any_task(task):
    given, by_chance = answers(task, Kind.HONEST), 1 / task.n_sides
    accuracy = mean(task.agree(*two) for two in given)
    assert (accuracy - by_chance) / (1 - by_chance) == pytest.approx(0.7, abs=0.04)
    assert {true for true, _ in given} == {label for _, label in given} == set(task.keys)


@pytest.mark.parametrize("task", [RUBRIC, PASS_MARK])
def test_errors_on_a_scale_fall_mostly_on_neighbours(task):
    steps = [abs(int(true) - int(label)) for true, label in answers(task, Kind.HONEST)]
    assert mean(step == 1 for step in steps if step) > 0.75


@each_task
def test_cheats_answer_in_the_tasks_labels(task):
    constant = answers(task, Kind.CONSTANT)
    [(commonest, _)] = Counter(true for true, _ in constant).most_common(1)
    assert {label for _, label in constant} == {commonest}
    clicks = answers(task, Kind.CLICKER)
    assert {label for _, label in clicks} == set(task.keys)
    assert mean(task.agree(*two) for two in clicks) == pytest.approx(1 / task.n_sides, abs=0.03)


@each_task
def test_known_and_given_labels_are_the_truth(task):
    for key in task.keys:
        assert task.agree(Truth(1).signal(task, Claim("s1", "c1", known=key)).label, key)
        given = Truth(1, {("s1", "c1"): key}).signal(task, Claim("s1", "c1"))
        assert task.agree(given.label, key)


@pytest.mark.parametrize(("words", "claims"), [(100, 5), (750, 20), (5000, 20)])
def test_only_a_speeder_is_quicker_than_anyone_reads_at_any_length(words, claims):
    setting, chance = Setting(words_to_read=words, claims=claims), random.Random(1)

    def words_a_minute(kind):
        one = person(kind)
        return 60 * words / mean(one.seconds(setting, chance) for _ in range(200))

    assert 50 < words_a_minute(Kind.HONEST) < 250
    assert 50 < words_a_minute(Kind.CLICKER) < 650
    assert words_a_minute(Kind.SPEEDER) > 700


def test_recording_alone_takes_as_long_as_it_lasts():
    setting, chance, one = (
        Setting(seconds_to_hear=600, claims=0),
        random.Random(1),
        person("honest"),
    )
    assert mean(one.seconds(setting, chance) for _ in range(200)) == pytest.approx(640, rel=0.1)


@pytest.mark.parametrize("task", [FACT_CHECK, CODEBOOK, RUBRIC])
def test_stand_ins_have_no_word_of_the_papers_task_and_tests_of_every_side(db, task):
    project = create_project(slug="zoo", task=task)
    add_placeholders(project=project, speeches=2, claims=10)
    shown = project.speeches.values_list("topic", "text", "pairs__claim", "known_answers__claim")
    assert not re.search("speech|speaker|claim|topic|mention", str(list(shown)), re.IGNORECASE)
    known = project.speeches.values_list("known_answers__answer", flat=True)
    assert len({task.sides[answer] for answer in known}) == task.n_sides
    assert project.topic_claims.count() == (0 if task.shuffle else 10)


def test_report_on_a_scale_counts_the_near_misses(db):
    create_project(slug="zoo", task=RUBRIC)
    printed = simulate("zoo --speeches 4 --claims 18 --annotators 1 --bad 0")
    wrong, near = map(int, re.search(r"(\d+) wrong \((\d+) by one step\)", printed).groups())
    assert wrong >= near > wrong / 2


@pytest.mark.parametrize("option", ["--opposing-tests", "--cheats spotter"])
def test_what_needs_opposing_stances_is_refused_where_there_are_none(db, option):
    project = create_project(slug="zoo", task=FACT_CHECK)
    with pytest.raises(InputError, match=r"(?i)opposing-stance tests"):
        simulate(f"zoo --speeches 2 {option}")
    assert not project.speeches.exists()
