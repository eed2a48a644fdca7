"""The editor as a browser without scripts uses it."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from annotation.models import Account, Project
from annotation.task.definition import TaskLabel
from annotation.task.files import as_toml
from annotation.task.shipped import CLAIMS
from annotation.task.translating import shipped_in
from labeljury.projects.task_changes import change_task
from tests.support.pages import form_values, press, words

NEW, TASK = "/new-project/", "/projects/zoo/task/"
CREATE, SAVE, PREVIEW = "Create the project", "Save the task", "Update the preview"


@pytest.fixture
def root(db, client):
    client.force_login(Account.objects.create(username="root", is_site_admin=True))
    return client


def preview_in(page):
    frame = BeautifulSoup(page.text, "html.parser").iframe
    return BeautifulSoup(frame["srcdoc"], "html.parser")


def test_task_is_chosen_translated_and_edited_before_anything_is_stored(root):
    page = press(root, NEW, "Fact check", title="Checks")
    page = press(root, page, PREVIEW, language="ar", **{"caption-1": "<i>No</i>"})
    shown, arabic = preview_in(page), shipped_in("fact-check", "ar")
    assert (shown.html["lang"], shown.html["dir"]) == ("ar", "rtl")
    assert arabic.question in shown.main.text
    assert "<i>No</i>" in shown.main.text
    assert form_values(page, CREATE)["question"] == arabic.question

    page = press(root, page, "Add a label")
    page = press(root, page, PREVIEW, edit="up:3", **{"caption-3": "Half true"})
    page = press(root, press(root, page, "Down"), PREVIEW, edit="remove:3")
    page = press(root, page, "Add a label")
    assert not Project.objects.exists()
    assert "model-written" in words(press(root, page, CREATE, slug="checks"))
    supported, contradicted, _ = arabic.labels
    no, half = replace(contradicted, caption="<i>No</i>"), TaskLabel("half_true", "Half true")
    project = Project.objects.get()
    assert (project.title, project.task) == (
        "Checks",
        replace(arabic, labels=(no, supported, half)),
    )


def test_fault_is_shown_at_its_field_and_all_that_was_typed_stays(root):
    typed = {"title": "T", "slug": "t", "caption-0": "", "key-0": "", "help-0": "", "key-2": "a b"}
    page = press(root, NEW, CREATE, **typed)
    errors = BeautifulSoup(page.text, "html.parser").select(".errorlist")
    assert [error["id"] for error in errors] == ["id_key-2_error"]
    assert "cannot be part of a column's name" in errors[0].text
    assert typed.items() <= form_values(page, CREATE).items()
    assert not Project.objects.exists()


def test_task_page_says_what_is_locked_and_saves_the_rest(campaign, root):
    zoo = campaign()
    opened_before = root.get(TASK)
    zoo.open()
    zoo.judge("ana")
    refused = press(root, opened_before, SAVE, **{"positive-1": None})
    assert "The positive ones are explicit, implicit, and would be explicit." in words(refused)

    page = root.get(TASK)
    for reason in ("has judgments and batches that use", "judgments answer it"):
        assert reason in words(page)
    assert "Add a label" not in words(page)
    assert "The task is saved." in words(press(root, page, SAVE, **{"caption-0": "Said"}))
    said = replace(CLAIMS.labels[0], caption="Said")
    task = replace(CLAIMS, labels=(said, *CLAIMS.labels[1:]))
    assert Project.objects.get().task == task
    assert root.get(f"{TASK}task.toml").text == as_toml(task)


def test_edit_on_a_stale_page_says_what_has_changed(campaign, root):
    zoo = campaign(speeches=0)
    page = root.get(TASK)
    change_task(project=zoo.project, task=replace(CLAIMS, question="Theirs?"))
    assert "Theirs?" in words(press(root, page, "Add a label"))
