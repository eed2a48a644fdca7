"""The console, its API and the exports speak of the project's own task, and of no other."""

import json
import re

import pytest
import yaml
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.urls import URLPattern, get_resolver, reverse
from markdown_it import MarkdownIt

from annotation.errors import InputError
from annotation.task.colours import colours_of
from annotation.task.files import read_task
from annotation.task.shipped import FACT_CHECK, RUBRIC
from labeljury.exports import ExportRequest, export
from tests.support.other_tasks import CONTEXT, KEPT, NINE_LABELS, NOTE, worked_project
from tests.support.page_table import examples_in, pages_of
from tests.support.pages import words

pytestmark = pytest.mark.sqlite_is_enough

PAPERS_WORDS = re.compile(r".{0,40}(?:explicit|implicit|mention).{0,40}", re.IGNORECASE)
# These offer or describe every task, the paper's among them.
OF_ALL_TASKS = {"api-docs", "new-project"}


def api_paths(examples, patterns=None, inherited=()):
    """Every route under a project that takes a GET, with the first row for an id."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLPattern):
            yield from api_paths(examples, entry.url_patterns, arguments)
        elif "slug" in arguments and "get" in getattr(entry.callback, "actions", ()):
            values = dict(examples)
            if "pk" in arguments:
                values["pk"] = entry.callback.cls.model.objects.values_list("pk", flat=True).first()
            if all(values[name] for name in arguments):
                yield reverse(entry.name, kwargs={name: values[name] for name in arguments})


def check_pages(project, client):
    task, paths = project.task, pages_of(project, client)
    pages = {name: client.get(path) for name, path in paths.items() if name not in OF_ALL_TASKS}
    # The flag `--sentences mentioned` is released, and the form sends the same value.
    html = {name: page.text.replace('value="mentioned"', "") for name, page in pages.items()}
    assert {name: found for name in html if (found := PAPERS_WORDS.findall(html[name]))} == {}
    assert [name for name in html if "<injected" in html[name]] == []
    soups = {name: BeautifulSoup(text, "html.parser") for name, text in html.items()}
    assert [name for name, of in soups.items() if of.h1 and not of.h1.get_text().strip()] == []

    legend = soups["project"].select("[aria-labelledby=labels] .legend li")
    shown = {item.bdi.get_text(): item["class"] for item in legend}
    assert shown == {label.caption: [colours_of(task)[label.key]] for label in task.labels}
    assert len(set(colours_of(task).values())) == len(task.answers)
    for name in ("case", "sampled-pair", "test"):
        assert all(text in words(pages[name]) for text in (task.question, CONTEXT, NOTE)), name
        radios = soups[name].select("[type=radio]")
        assert set(task.keys) <= {radio["value"] for radio in radios}
    assert all(text in words(pages["speech"]) for text in (CONTEXT, NOTE, *KEPT, *KEPT.values()))
    # A key named `items` must not empty a tally.
    for tally in soups["adjudication"].select(".tally"):
        assert sum(int(votes.get_text()[2:]) for votes in tally.select(".tag span")) == 5
    assert soups["adjudication"].select(".tally")

    assert not re.search("Topic|Stance", words(pages["speeches"]) + words(pages["new-batch"]))
    for name, figure in (
        ("annotators", "Accept rate"),
        ("annotator", "Accept rate"),
        ("annotator", "Positive"),
        ("speeches", "Positive"),
        ("report", "Positive pairs"),
    ):
        assert (figure in words(pages[name])) == task.has_positive, name
    has_sentences = task.absent_key is not None
    assert ("One sentence at a time" in html["new-batch"]) == has_sentences
    assert (paths["schemes"] in html["project"]) == has_sentences


def check_api(project, client):
    replies = {path: client.get(path) for path in api_paths(examples_in(project))}
    assert len(replies) > 30
    refused = {path: reply.text for path, reply in replies.items() if reply.status_code != 200}
    assert all("/schemes/" in path and "not positive" in why for path, why in refused.items())
    assert bool(refused) == (project.task.absent_key is None)
    texts = {path: reply.text for path, reply in replies.items() if not reply.streaming}
    assert {path: found for path in texts if (found := PAPERS_WORDS.findall(texts[path]))} == {}

    api, key = f"/api/v1/projects/{project.slug}", project.task.keys[0]
    found = client.get(f"{api}/pairs/", {"label": key}).json()["results"]
    assert {pair["result"]["label"] for pair in found} == {key}
    refusal = client.get(f"{api}/pairs/", {"label": "explicit"})
    assert (refusal.status_code, f"Use {key}, " in refusal.text) == (400, True)

    case = client.post(f"{api}/adjudication/next/").json()
    assert (case["question"], case["note"]) == (project.task.question, NOTE)
    assert (case["speech"]["context"], case["about"] in ("side", "label")) == (CONTEXT, True)
    for answer, status in (("explicit", 400), (key, 201)):
        ruling = {"speech_id": case["speech_id"], "claim_id": case["claim_id"], "answer": answer}
        assert client.post(f"{api}/rulings/", ruling, "application/json").status_code == status
    if project.task.absent_key is None:
        with pytest.raises(InputError, match="exactly one label is not positive"):
            call_command("compare", project.slug)


def check_export(project, folder):
    task = project.task
    files = export(project=project, folder=folder, request=ExportRequest(file_format="jsonl"))
    texts = {file.name: (folder / file.name).read_text() for file in files}
    assert {name: found for name in texts if (found := PAPERS_WORDS.findall(texts[name]))} == {}
    rows = list(map(json.loads, texts["labels.jsonl"].splitlines()))
    columns = [
        *("speech_id", "claim_id", "topic", "claim", "label"),
        *(["positive"] if task.has_positive else []),
        *(f"{kind}_{key}" for kind in "pn" for key in task.keys),
        *("agreement", "tie", "complete", "source"),
        *(["n_any_positive"] if task == NINE_LABELS else []),
        *("scheme", "note"),
    ]
    assert list(rows[0])[: len(columns)] == columns
    assert {row["label"] for row in rows} == set(task.keys)
    for row in rows:
        assert sum(row[f"n_{key}"] for key in task.keys) == 5
        assert row[f"p_{row['label']}"] > 0
        assert row.get("positive", False) == (row["label"] in task.positive_keys)
    assert json.loads(texts["speeches.jsonl"].splitlines()[0])["context"] == CONTEXT
    assert ("accept_rate" in texts["annotators.jsonl"]) == task.has_positive

    assert read_task(str(folder / "labeljury-task.toml")) == (task, [])

    _, front_matter, body = texts["README.md"].split("---\n", 2)
    header = yaml.safe_load(front_matter)
    assert header["language"] == ["en"]
    assert [of["name"] for of in header["configs"][0]["features"]] == list(rows[0])
    card = BeautifulSoup(MarkdownIt().enable("table").render(body), "html.parser")
    assert not card.select("injected, em, a[href='https://example.org']")
    described = [[cell.get_text() for cell in row("td")[:3]] for row in card.tbody("tr")]
    assert described == [[label.key, label.caption, label.help] for label in task.labels]
    assert task.question in card.get_text()
    assert ("in two steps" in body) == task.has_positive
    assert task.question in json.loads(texts["croissant.json"])["description"]


@pytest.mark.parametrize(
    "task", [FACT_CHECK, RUBRIC, NINE_LABELS], ids=["fact-check", "rubric", "nine"]
)
@pytest.mark.usefixtures("campaign")
def test_pages_replies_and_files_follow_the_task(task, client, tmp_path):
    project = worked_project("own", task)
    client.force_login(project.members.get(role="admin").account)
    check_pages(project, client)
    check_export(project, tmp_path / "export")
    check_api(project, client)
