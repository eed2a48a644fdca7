import sys

import pytest
from django.urls import reverse

from annotation.errors import InputError
from labeljury import environment
from labeljury.models import Ask
from labeljury.projects.archiving import set_archived
from labeljury.runtime.background import run_job
from tests.labeljury.asking.steps import answers
from tests.support.api import Api
from tests.support.model_server import KEY, completion, error, labelled
from tests.support.pages import heading, request_of, words
from tests.support.visitors import browser_of, command


@pytest.fixture
def zoo(campaign, model):
    return campaign(speeches=3, claims=2)


def work(zoo):
    run_job(zoo.project.jobs.get(finished_at=None).pk)


def test_command_gives_notice_and_then_says_what_came_of_it(zoo, model):
    model.script = [completion(None, refusal="No.")]
    notice, warning, *results = command("ask zoo --model tiny").splitlines()
    assert notice.startswith("This makes 3 requests to tiny, about 6 pairs of 3 speeches")
    assert warning.startswith("Texts leave this server")
    assert results == [
        "3 of 3 requests gave 4 answers, stored as “tiny”.",
        "2 pairs got no answer: 2 refused.",
        "Tokens used: 300 sent and 30 received.",
    ]
    assert command("ask zoo --model tiny").startswith("There is nothing to ask tiny.")
    assert len(model.received) == 3


def test_dry_run_sends_and_stores_nothing(zoo, model):
    assert "about 1 pair of 1 speech" in command("ask zoo --model tiny --sample 1 --dry-run")
    assert not model.received
    assert not zoo.project.asked_models.exists()


def test_on_a_terminal_it_waits_for_a_yes(zoo, model, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    typed = iter(["", "y"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    with pytest.raises(InputError, match="Nothing was sent"):
        command("ask zoo --model tiny")
    assert not model.received
    command("ask zoo --model tiny")
    command("ask zoo --model other --yes")
    assert len(model.received) == 6


def test_command_fails_with_the_cause(zoo, model):
    model.script = [labelled, error(402, "Pay.")]
    with pytest.raises(InputError, match=r"no quota or credit left\.\nWhat was answered is kept"):
        command("ask zoo --model tiny")
    assert len(answers()) == 2


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [("--model=", "Give the model's name"), ("--model tiny --sample 0", "A sample is a number")],
)
def test_bad_arguments_are_refused(zoo, arguments, refusal):
    with pytest.raises(InputError, match=refusal):
        command(f"ask zoo {arguments}")


def test_archived_project_is_not_sent(zoo, model):
    set_archived(project=zoo.project, archived=True)
    with pytest.raises(InputError, match="is archived"):
        command("ask zoo --model tiny")
    assert not model.received


def test_without_an_address_nothing_is_sent_anywhere(zoo, model, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    boss = zoo.member("boss", "admin")
    Api.of(boss).post("asks/", model="tiny")
    settings.MODEL_URL = ""
    work(zoo)
    assert Ask.objects.get().error.startswith("No model server is set")
    with pytest.raises(InputError, match="sets LABELJURY_MODEL_URL"):
        command("ask zoo --model tiny")
    Api.of(boss).post("asks/", model="tiny", status=409)
    assert "No model server is set" in words(browser_of(boss).get(reverse("ask", args=["zoo"])))
    assert not model.received


def test_missing_extra_says_how_to_install_it(zoo, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match=r"pip install 'labeljury\[ask\]'"):
        command("ask zoo --model tiny")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("URL", "https://ana:secret@host/v1"),
        ("URL", "https://host/v1?key=secret"),
        ("URL", "secret"),
        ("KEY", "Bearer secret"),
    ],
)
def test_bad_setting_is_refused_without_being_repeated(monkeypatch, name, value):
    monkeypatch.setenv(f"LABELJURY_MODEL_{name}", value)
    with pytest.raises(InputError, match=f"LABELJURY_MODEL_{name} must") as refusal:
        (environment.model_url(), environment.model_key())
    assert "secret" not in str(refusal.value)


def test_api_plans_starts_stops_and_resumes(zoo, model):
    api = Api.of(zoo.member("boss", "admin"))
    planned = api.post("asks/plan/", model="tiny")
    assert (planned["requests"], planned["pairs"], planned["stored_as"]) == (3, 6, "tiny")
    api.post("asks/", model="tiny", url=model.url, status=400)
    first = api.post("asks/", model="tiny", status=202)
    api.post("asks/", model="tiny", status=409)
    assert api.post(f"asks/{first['id']}/stop/")["state"] == "stopped"
    work(zoo)
    assert not model.received

    second = api.post("asks/", model="tiny", status=202)
    work(zoo)
    done = api.get(f"asks/{second['id']}/")
    assert (done["state"], done["outcomes"]) == ("done", {"answered": 6})
    assert done["prompt_version"] == planned["prompt_version"]
    assert [done["reference"]] == [row["id"] for row in api.rows("references/")]


def test_page_sends_what_it_counted_and_shows_no_key(zoo, model):
    browser = browser_of(zoo.member("boss", "admin"))
    counted = browser.get(reverse("ask", args=["zoo"]), {"model": "tiny", "sample": 1})
    assert heading(counted) == "This makes 1 request to tiny"
    assert "Texts leave this server" in words(counted)
    started = browser.post(**request_of(counted, "Send the texts"), follow=True)
    assert heading(started) == "tiny is being asked"
    model.usually = error(404, f"Nothing for {KEY}")
    work(zoo)
    failed = browser.get(started.wsgi_request.path)
    assert "has no model named tiny" in words(failed)
    assert not any(KEY in page.text for page in (counted, started, failed))
