"""The command, the console and the API open the same batch from the same options."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from annotation.errors import ConflictError
from annotation.models import Question
from annotation.planning.batch_options import OPENING_OPTIONS
from labeljury.console.status import note_sweep
from labeljury.refresh.running import refresh
from labeljury.runtime import background
from tests.support.campaign import TOPIC
from tests.support.pages import press

URL = "/projects/zoo/batches/"


def by_command(client, **options):
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    call_command("batch", "open", "zoo", "new", *(f.replace("--topics", "--topic") for f in flags))


def by_api(client, **options):
    if "topics" in options:
        options["topics"] = [options["topics"]]
    reply = client.post(
        f"/api/v1{URL}", {"name": "new", **options}, content_type="application/json"
    )
    if reply.status_code == 409:
        raise ConflictError(reply.json()["detail"])
    assert reply.status_code == 201, reply.text


def by_console(client, **options):
    argument_of = {option.name: argument for argument, option in OPENING_OPTIONS.items()}
    typed = {argument_of[name]: value for name, value in options.items() if name != "scheme"}
    page = press(client, f"{URL}new/", "Show the cost", name="new", **typed)
    if refusal := BeautifulSoup(page.text, "html.parser").select_one("[role=alert]"):
        raise ConflictError(refusal.text)
    press(client, page, "Open the batch")


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=3, claims=2, tests=1)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


@pytest.mark.parametrize("open_batch", [by_command, by_api, by_console])
def test_every_way_in_takes_the_same_options(zoo, client, open_batch):
    options = {"judgments": 4, "pay": "0.30", "budget": "9", "topics": TOPIC, "sample": 2}
    open_batch(client, audience="channel", adaptive=True, all_pairs=True, **options)
    batch = zoo.project.batches.get()
    stored = (batch.audience, batch.adaptive, batch.quota, batch.price, batch.budget)
    assert (stored, batch.units.count()) == (("channel", True, 4, Decimal("0.30"), 9), 2)


@pytest.fixture
def behind(zoo):
    """The stored labels say that c1 is mentioned, but newer votes say that c2 is instead."""
    zoo.load(votes=[("s1", "c1", "ana", "explicit")])
    refresh(zoo.project)
    newer = [("s1", "c1", name, "no_mention") for name in ("ben", "cat")]
    zoo.load(votes=[*newer, ("s1", "c2", "ben", "explicit")])
    return zoo


@pytest.mark.parametrize("open_batch", [by_command, by_api, by_console])
def test_mentioned_goes_by_the_latest_votes(behind, client, open_batch, monkeypatch):
    def worker(seconds):
        for job_id in background.sweep():
            background.run_job(job_id)

    note_sweep()
    monkeypatch.setattr("labeljury.runtime.waiting.time.sleep", worker)
    open_batch(client, scheme="sentence", sentences="mentioned")
    asked = Question.objects.filter(unit__batch__name="new", pair__isnull=False)
    assert set(asked.values_list("pair__claim_key", flat=True)) == {"c2"}


@pytest.mark.parametrize("open_batch", [by_api, by_console])
def test_mentioned_is_refused_while_no_worker_can_bring_the_labels_up_to_date(
    behind, client, open_batch
):
    with pytest.raises(ConflictError, match="no worker is running"):
        open_batch(client, scheme="sentence", sentences="mentioned")
    assert not behind.project.batches.filter(name="new").exists()


def test_opening_it_in_two_tabs_leads_to_the_one_batch(zoo, client):
    shown, other_tab = (
        press(client, f"{URL}new/", "Show the cost", name="new", all_pairs=True) for _ in range(2)
    )
    press(client, shown, "Open the batch")
    again = press(client, other_tab, "Open the batch")
    assert again.wsgi_request.path == f"{URL}{zoo.project.batches.get().pk}/"
    assert "opened already" in again.text
