"""What a form from an older page merges, and what it is refused for."""

import pytest

from annotation.texts import guidelines_of
from labeljury.projects.lifecycle import change_settings
from labeljury.projects.settings import setting_of
from tests.support.pages import form_values, press, words

SETTINGS, SAVE = "/projects/zoo/settings/", "Save the settings"
GUIDELINES, PUBLISH = "/projects/zoo/guidelines/", "Save as a new version"


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(tests=1)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


def stored(zoo, *keys):
    zoo.project.refresh_from_db()
    return tuple(setting_of(zoo.project, key) for key in keys)


def test_two_tabs_that_change_different_fields_both_succeed(zoo, client):
    older = client.get(SETTINGS)
    press(client, SETTINGS, SAVE, lease_minutes="33", open_sign_up="on")
    assert "Saved." in words(press(client, older, SAVE, title="Mine"))
    assert stored(zoo, "title", "lease_minutes", "open_sign_up") == ("Mine", 33, True)


def test_two_tabs_that_make_the_same_change_both_succeed(zoo, client):
    older = client.get(SETTINGS)
    press(client, SETTINGS, SAVE, min_test_accuracy="0.7")
    assert "Saved." in words(press(client, older, SAVE, min_test_accuracy="0.70"))


def test_sending_it_again_overrules_only_the_change_that_was_reported(zoo, client):
    press(client, SETTINGS, SAVE, lease_minutes="20")
    older = client.get(SETTINGS)
    change_settings(project=zoo.project, settings={"lease_minutes": "33", "title": "Theirs"})
    refused = press(client, older, SAVE, lease_minutes="44", open_sign_up="on")
    assert "Lease minutes: the page showed “20.0”, and it is now “33.0”." in words(refused)
    assert stored(zoo, "lease_minutes", "open_sign_up") == (33, False)

    change_settings(project=zoo.project, settings={"lease_minutes": "55"})
    refused = press(client, refused, SAVE)
    assert "Lease minutes: the page showed “33.0”, and it is now “55.0”." in words(refused)
    press(client, refused, SAVE)
    assert stored(zoo, "title", "lease_minutes", "open_sign_up") == ("Theirs", 44, True)


def test_a_mistake_in_one_field_does_not_make_an_older_page_undo_another(zoo, client):
    older = client.get(SETTINGS)
    press(client, SETTINGS, SAVE, title="Theirs")
    mistaken = press(client, older, SAVE, lease_minutes="soon")
    press(client, mistaken, SAVE, lease_minutes="44")
    assert stored(zoo, "title", "lease_minutes") == ("Theirs", 44)


def test_a_browsers_line_ends_are_no_edit(zoo, client):
    press(client, SETTINGS, SAVE, exempt_networks="192.0.2.0/24\n198.51.100.0/24")
    older = client.get(SETTINGS)
    press(client, SETTINGS, SAVE, exempt_networks="")
    sent = form_values(older, SAVE)["exempt_networks"].replace("\n", "\r\n")
    assert "Saved." in words(press(client, older, SAVE, exempt_networks=sent))
    assert not any(stored(zoo, "exempt_networks"))


def test_a_long_text_is_quoted_from_where_it_changed_even_in_a_preview(zoo, client):
    text = "Read with care. " * 500
    press(client, GUIDELINES, PUBLISH, markdown=f"{text}Ask Ana.")
    older = client.get(GUIDELINES)
    press(client, GUIDELINES, PUBLISH, markdown=f"{text}Ask <b>Ben</b>.")
    refused = press(client, older, "Preview", markdown="**Mine**")
    assert "care. Ask Ana.”, and it is now “…" in words(refused)
    assert "care. Ask <b>Ben</b>.”." in words(refused)
    assert "<strong>Mine</strong>" in refused.text


def test_an_old_version_is_brought_back_only_over_the_one_that_its_page_knew(zoo, client):
    first = guidelines_of(zoo.project).markdown
    press(client, GUIDELINES, PUBLISH, markdown="Second")
    older = client.get(f"{GUIDELINES}?version=1")
    press(client, GUIDELINES, PUBLISH, markdown="Third")
    refused = press(client, older, PUBLISH)
    assert "the page showed “Second”, and it is now “Third”" in words(refused)
    press(client, refused, PUBLISH)
    zoo.project.refresh_from_db()
    assert guidelines_of(zoo.project).markdown.strip() == first.strip()


def test_an_older_page_does_not_put_a_retired_test_back_in_force(zoo, client):
    test = zoo.project.speeches.get().known_answers.earliest("pk")
    path = f"/projects/zoo/tests/{test.pk}/"
    older = client.get(path)
    press(client, path, "Retire this test")
    refused = press(client, older, "Save and rescore", reason="Mine")
    assert "Retired: the page showed no, and it is now yes." in words(refused)
    test.refresh_from_db()
    assert test.retired_at


def test_a_page_that_does_not_say_what_it_showed_is_refused_once(zoo, client):
    refused = press(client, SETTINGS, SAVE, title="Mine", seen=None)
    assert "did not say what it showed" in words(refused)
    assert stored(zoo, "title") != ("Mine",)
    press(client, refused, SAVE)
    assert stored(zoo, "title") == ("Mine",)


def test_a_form_for_something_that_is_gone_says_that_nothing_was_done(zoo, client):
    path = "/projects/zoo/inbox/announcements/"
    older = press(client, path, "Post", text="Hello.")
    press(client, path, "Withdraw")
    assert "Nothing was done" in press(client, older, "Withdraw").text
