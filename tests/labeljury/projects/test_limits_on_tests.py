from dataclasses import replace

import pytest

from annotation.task.shipped import CLAIMS, FACT_CHECK, RUBRIC
from labeljury.projects.copying import copy_project
from labeljury.projects.lifecycle import create_project, find_project
from labeljury.projects.task_changes import change_task

pytestmark = pytest.mark.django_db

ON_TWO_SIDES, ON_FIVE = (0.75, 0.5, 8), (0.45, 0.8, 14)


def limits(slug):
    project = find_project(slug)
    return project.min_test_accuracy, project.max_test_failure, project.watch_failures


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (CLAIMS, ON_TWO_SIDES),
        (FACT_CHECK, ON_TWO_SIDES),
        (replace(RUBRIC, labels=RUBRIC.labels[:3]), (0.59, 0.66, 11)),
        (RUBRIC, ON_FIVE),
    ],
)
def test_new_project_starts_with_limits_that_follow_the_chance_of_a_right_guess(task, expected):
    create_project(slug="zoo", task=task)
    assert limits("zoo") == expected


def test_limits_follow_a_change_of_task_and_a_copy_with_another():
    project = create_project(slug="zoo")
    change_task(project=project, task=RUBRIC)
    copy_project(source=project, slug="same")
    copy_project(source=project, slug="other", task=FACT_CHECK)
    assert [limits(slug) for slug in ("zoo", "same", "other")] == [ON_FIVE, ON_FIVE, ON_TWO_SIDES]


def test_limits_that_an_admin_chose_stay():
    project = create_project(slug="zoo", settings={"min_test_accuracy": 0.9, "watch_tests": 10})
    change_task(project=project, task=RUBRIC)
    assert limits("zoo") == (0.9, 0.8, 8)
