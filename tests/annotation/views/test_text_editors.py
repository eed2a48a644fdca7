import pytest

from tests.support.pages import press, words

SAVE = "Save as a new version"


@pytest.fixture(params=["guidelines", "consent"])
def path(request, campaign, client):
    client.force_login(campaign().member("boss", "admin").account)
    return f"/projects/zoo/{request.param}/"


def test_preview_shows_what_was_typed(client, path):
    page = press(client, path, "Preview", markdown="**New** words")
    assert "<strong>New</strong> words" in page.text


def test_preview_from_an_older_tab_tells_of_the_newer_text(client, path):
    older = client.get(path)
    press(client, path, SAVE, markdown="Newer")

    previewed = press(client, older, "Preview", markdown="Older")

    assert "it is now “Newer”" in words(previewed)
