import pytest

from annotation.errors import InputError
from annotation.models import Project, ProlificToken
from annotation.people.consent import consent_of
from annotation.prolific.tokens import store_token
from annotation.task.default_texts import default_guidelines
from annotation.task.shipped import CLAIMS
from annotation.texts import CONSENT, GUIDELINES, guidelines_of
from labeljury.projects.lifecycle import change_settings
from tests.support.pages import press, words
from tests.support.visitors import command


@pytest.fixture
def pilot(zoo):
    settings = {"max_claims": 9, "currency": "EUR", "open_sign_up": True, "title": "Zoo talk"}
    change_settings(project=zoo.project, settings=settings)
    GUIDELINES.publish(project=zoo.project, markdown="Read it all.")
    CONSENT.publish(project=zoo.project, markdown="Agree, please.")
    store_token(zoo.project, "secret")
    return zoo


def the_copy():
    return Project.objects.get(slug="main")


def test_copy_has_the_settings_and_texts_but_no_people_work_secret_or_sign_up(pilot):
    printed = command("project create main hidden_tests=1 --like zoo")

    before, after = (set(command(f"project show {slug}").splitlines()) for slug in ("zoo", "main"))
    assert after - before == {"hidden_tests=1", "open_sign_up=false"}
    assert "settings of zoo, except for hidden_tests=1" in printed
    assert "Its sign-up is closed" in printed
    copy = the_copy()
    assert (guidelines_of(copy).markdown, guidelines_of(copy).version) == ("Read it all.\n", 1)
    assert consent_of(copy).markdown == "Agree, please.\n"
    assert [*copy.members.all(), *copy.speeches.all(), *copy.batches.all()] == []
    assert ProlificToken.objects.get().project == pilot.project
    assert copy.log.latest("pk").detail == "from zoo"
    assert pilot.project.log.latest("pk").detail == "to main"


def test_title_that_was_only_the_slug_becomes_the_copys_slug(db):
    command("project create de")
    command("project create main --like de")
    assert the_copy().title == "main"


def test_copy_with_other_labels_gets_guidelines_that_fit_unless_they_were_edited(zoo):
    command("project create main labels=binary --like zoo")
    assert guidelines_of(the_copy()).markdown == default_guidelines(CLAIMS, "binary")

    GUIDELINES.publish(project=zoo.project, markdown="Tell explicit from implicit.")
    assert "written for other labels" in command("project create next labels=binary --like zoo")


@pytest.mark.parametrize("like", ["", "--like zoo"])
def test_dry_run_checks_all_and_creates_nothing(zoo, like):
    assert "nothing was changed" in command(f"project create main {like} --dry-run")
    with pytest.raises(InputError, match="already a project"):
        command(f"project create zoo {like} --dry-run")
    with pytest.raises(InputError, match="must be above hidden_tests"):
        command(f"project create main max_claims=2 {like} --dry-run")
    assert Project.objects.count() == 1


def test_console_says_what_it_copies_and_makes_the_admin_the_only_member(pilot, client):
    page = client.get("/projects/zoo/settings/copy/")
    assert "version 2 of the guidelines" in words(page)
    assert "already a project" in words(press(client, page, "Create the copy", slug="zoo"))

    press(client, page, "Create the copy", slug="main")

    assert (the_copy().title, the_copy().max_claims) == ("Zoo talk", 9)
    assert list(the_copy().members.values_list("name", "role")) == [("boss", "admin")]


def test_api_copies_with_overrides_after_a_dry_run(pilot):
    foreseen = pilot.api.post("copy/", slug="main", open_sign_up=True, dry_run=True, status=200)
    assert Project.objects.count() == 1

    assert pilot.api.post("copy/", slug="main", open_sign_up=True, status=201) == foreseen
    assert "Anyone who knows its address may join it." in foreseen["lines"]
    assert (the_copy().open_sign_up, the_copy().currency) == (True, "EUR")
