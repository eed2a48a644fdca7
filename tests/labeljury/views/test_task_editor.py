"""The editor as a browser without scripts uses it."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from annotation.models import Account, Project
from annotation.task.definition import TaskLabel
from annotation.task.files import as_toml
from annotation.task.shipped import CLAIMS, CODEBOOK, FACT_CHECK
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
    no = replace(contradicted, key="i_no_i", caption="<i>No</i>")
    half = TaskLabel("half_true", "Half true")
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


def test_edit_on_a_stale_page_takes_in_what_has_changed(campaign, root):
    zoo = campaign(speeches=0)
    page = root.get(TASK)
    change_task(project=zoo.project, task=replace(CLAIMS, question="Theirs?"))
    assert form_values(press(root, page, "Add a label"), SAVE)["question"] == "Theirs?"


def captions(*texts):
    return {f"caption-{place}": text for place, text in enumerate(texts)}


def stored():
    return Project.objects.get().task


POLITE = {"question": "Is it polite?"} | captions("Rude", "Polite", "Neutral")


@pytest.mark.parametrize(
    ("start", "typed", "keys"),
    [
        ("Fact check", POLITE, "rude polite neutral"),
        ("Fact check", POLITE | {"key-0": "supported"}, "supported polite neutral"),
        ("Fact check", captions("Backed") | {"language": "de"}, "backed contradicted unknown"),
        ("Fact check", captions("Contradicted", "Supported"), "contradicted supported unknown"),
        ("Rubric", POLITE, "1 2 3 4 5"),
        ("Claims", captions("Said", "Implied", "Absent"), "explicit implicit no_mention"),
        ("Claims", POLITE, "rude polite neutral"),
    ],
)
def test_untouched_key_follows_its_caption_as_the_editor_shows(root, start, typed, keys):
    started = press(root, NEW, start, title="T", slug="t")
    fields = BeautifulSoup(press(root, started, PREVIEW, **typed).text, "html.parser")
    shown = [one.get("value") or one["placeholder"] for one in fields.select("[name^=key-]")]
    press(root, started, CREATE, **typed)
    assert shown == list(stored().keys) == keys.split()


def test_editor_says_which_labels_count_as_one_and_whose_help_is_borrowed(root):
    page = press(root, press(root, NEW, "Fact check", title="T", slug="t"), PREVIEW, **POLITE)
    same = "“Polite” and “Neutral” count as the same answer in tests and agreement"
    assert same in words(page)
    assert "This help was written for “Supported”." in words(page)
    assert "tell all the labels apart" in words(press(root, page, PREVIEW, **{"positive-0": None}))
    assert same in words(press(root, page, CREATE))


def test_stored_key_follows_its_caption_until_the_labels_are_locked(campaign, root):
    zoo = campaign()
    change_task(project=zoo.project, task=FACT_CHECK)
    press(root, TASK, SAVE, **captions("Rude"))
    opened_before = press(root, TASK, SAVE, **captions("Curt"))
    assert stored().keys[0] == "curt"
    zoo.project.refresh_from_db()
    zoo.open()
    press(root, opened_before, SAVE, **captions("Brusque"))
    assert stored().captions["curt"] == "Brusque"


def test_another_start_asks_before_it_replaces_typed_work(root):
    asked = press(root, press(root, NEW, "Fact check"), "Codebook", **POLITE)
    assert "Starting from Codebook replaces the question" in words(asked)
    kept = press(root, asked, "Keep what I entered")
    assert POLITE.items() <= form_values(kept, CREATE).items()
    assert form_values(press(root, asked, "Replace it"), CREATE)["question"] == CODEBOOK.question


@pytest.fixture
def older(campaign, root):
    """The Task page of a fact check, in a tab that stays open."""
    change_task(project=campaign(speeches=0).project, task=FACT_CHECK)
    return root.get(TASK)


def test_two_tabs_that_change_different_parts_both_succeed(root, older):
    press(root, TASK, SAVE, shuffle=None, **{"help-2": "Theirs.", "caption-0": "Backed"})
    moved = press(root, older, "Down", claim_name="point", **{"help-0": "Mine."})
    press(root, press(root, TASK, "Add a label"), SAVE, text_name="report")
    assert "The task is saved." in words(press(root, moved, SAVE))
    _, contradicted, unknown = FACT_CHECK.labels
    backed = TaskLabel("backed", "Backed", "Mine.", positive=True)
    labels = (contradicted, backed, replace(unknown, help="Theirs."))
    words_now = {"text_name": "report", "claim_name": "point"}
    assert stored() == replace(FACT_CHECK, labels=labels, shuffle=False, **words_now)


def test_older_tab_keeps_a_label_that_was_added_also_after_a_mistake(root, older):
    press(root, press(root, TASK, "Add a label"), SAVE, **{"caption-3": "Half true"})
    mistaken = press(root, older, SAVE, question="", **{"help-1": "Mine."})
    press(root, mistaken, SAVE, question="True?")
    assert (stored().keys[3], stored().labels[1].help) == ("half_true", "Mine.")


THEIR_HELP = "The help of “Supported”: the page showed “The article says it.”, and it is now “A.”."


@pytest.mark.parametrize(
    ("theirs", "mine", "clash"),
    [
        ({"help-0": "A."}, {"help-0": "B."}, THEIR_HELP),
        ({"help-0": "A."}, {"edit": "remove:0"}, THEIR_HELP),
        ({"edit": "remove:0"}, {"help-0": "B."}, "The labels: the page showed “Supported, Contra"),
        ({"edit": "down:0"}, {"edit": "down:1"}, "and it is now “Contradicted, Supported, Not"),
    ],
)
def test_clash_is_named_and_sending_again_overrules_only_that(root, older, theirs, mine, clash):
    press(root, press(root, TASK, PREVIEW, **theirs, **{"help-2": "Theirs."}), SAVE)
    before = stored()
    refused = press(root, older, PREVIEW if "edit" in mine else SAVE, **mine)
    assert clash in words(refused)
    assert stored() == before
    press(root, refused, SAVE)
    assert stored() != before
    assert "Theirs." in [label.help for label in stored().labels]
