"""A batch's pages, left open while something else changes."""

import pytest
from django.core.management import call_command

from annotation.errors import InputError
from tests.support.campaign import TOPIC
from tests.support.pages import heading, press, words


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=2)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


@pytest.fixture
def older_tab(zoo, client):
    """It shows a quota of 3, and no budget."""
    return client.get(f"/projects/zoo/batches/{zoo.open(quota=3).pk}/")


def meanwhile(*options):
    call_command("batch", "set", "zoo", "first", *options)


def stored(zoo):
    return zoo.project.batches.values_list("quota", "budget").get()


def test_older_tab_keeps_a_budget_that_was_set_since(zoo, client, older_tab):
    meanwhile("--budget", "10")
    press(client, older_tab, "Save", quota="4")
    assert stored(zoo) == (4, 10)


def test_older_tab_keeps_a_quota_that_was_set_since(zoo, client, older_tab):
    meanwhile("--judgments", "2")
    press(client, older_tab, "Save", budget="10")
    assert stored(zoo) == (2, 10)


def test_older_tab_does_not_overwrite_a_value_that_it_never_showed(zoo, client, older_tab):
    meanwhile("--budget", "10")
    page = press(client, older_tab, "Save", quota="4", budget="50")
    assert stored(zoo) == (3, 10)
    assert "Budget: the page showed nothing, and it is now “10.00”" in words(page)
    for _ in range(2):
        assert "Saved." in words(press(client, page, "Save", budget="50"))
    assert stored(zoo) == (4, 50)


def test_older_tab_does_not_bring_back_a_batch_that_was_closed_since(zoo, client, older_tab):
    paused = press(client, older_tab, "Pause")
    meanwhile("--state", "closed")
    press(client, paused, "Reopen")
    assert zoo.project.batches.get().state == "closed"


def test_command_says_what_budget_it_has_set(zoo, capsys):
    zoo.open(quota=3)
    meanwhile("--budget", "1200")
    assert "Its budget is now 1,200.00 USD." in capsys.readouterr().err


def test_command_lifts_a_budget(zoo, capsys):
    zoo.open(quota=3, budget="10")
    meanwhile("--no-budget")
    assert stored(zoo) == (3, None)
    assert "It now has no budget." in capsys.readouterr().err
    assert zoo.project.log.get(action="Changed a batch").detail == "first: budget lifted"
    with pytest.raises(InputError, match="either --budget or --no-budget"):
        meanwhile("--no-budget", "--budget", "5")


def test_batch_does_not_open_with_pairs_that_were_loaded_after_its_cost_was_shown(zoo, client):
    page = press(client, "/projects/zoo/batches/new/", "Show the cost", name="first", quota="1")
    zoo.load(speeches=[("s3", TOPIC, "pro", "Text.")], claims=[("s3", "c1", "Claim 1.")])
    page = press(client, page, "Open the batch")
    assert not zoo.project.batches.exists()
    assert heading(page) == "This batch will cost 1.50 USD"
    assert "first is open" in words(press(client, page, "Open the batch"))
