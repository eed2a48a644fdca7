"""The annotation page, what follows it and the work API, under other tasks than the paper's."""

import html
import json
import re
from dataclasses import replace

import pytest

from annotation.serving.choices import choices_of
from annotation.serving.served_unit import Line
from annotation.task.definition import YES_OR_NO, Task, TaskLabel
from annotation.task.shipped import CLAIMS, SHIPPED
from annotation.views.choices import layout_of
from annotation.views.desk import sample_desk

PAPERS_WORDS = re.compile(r"speech|speaker|claim|topic|mention|explicit|implicit", re.IGNORECASE)
MARKUP = '"><i>'


def task_of(captions, **values):
    labels = (TaskLabel(f"k{place}", caption) for place, caption in enumerate(captions))
    return Task("Which?", tuple(labels), **values)


def readable(page):
    """All that the page or its scripts can show or say."""
    words = re.search(r'<script id="words"[^>]*>(.*?)</script>', page)
    attributes = re.findall(r'(?:title|aria-label|data-name|data-missing)="([^"]*)"', page)
    text = re.sub(r"<script.*?</script>|<[^>]*>", " ", page, flags=re.DOTALL)
    scripted = str(list(json.loads(words[1]).values())) if words else ""
    return html.unescape(" ".join([text, *attributes, scripted]))


@pytest.fixture
def under(campaign, client):
    """A project of texts without a topic, whose annotator is signed in."""

    def under(task, **options):
        zoo = campaign(speeches=0, task=task, policy="off")
        zoo.load(
            speeches=[("s1", "", "", "Bears pace. Cages are small."), ("s2", "", "", "Quiz.")],
            claims=[("s1", "c1", "Small cages")],
            tests=options.pop("tests", ()),
        )
        zoo.project.speeches.update(context="A prompt.", kept={"author": "KEPT"})
        zoo.speech("s1").pairs.update(note="A definition.", kept={"model": "KEPT"})
        zoo.open(**options)
        client.force_login(zoo.member("ana").account)
        return zoo

    return under


def test_sample_desk_needs_nothing_stored():
    lines = [Line("a", "It has a thesis.")]
    page = sample_desk(SHIPPED["rubric"], text="Cats rule.", lines=lines, guidelines="Be *fair*.")
    for shown in (SHIPPED["rubric"].question, "Cats rule.", "a thesis", "Excellent", "<em>fair"):
        assert shown in page


def test_markup_in_a_task_a_note_and_a_context_stays_text():
    labels = (TaskLabel(MARKUP, MARKUP, MARKUP), TaskLabel("b", "B"))
    task = Task(MARKUP, labels, text_name=MARKUP, claim_name=MARKUP)
    lines = [Line(MARKUP, MARKUP, note=MARKUP)]
    page = sample_desk(task, text=MARKUP, context=MARKUP, lines=lines, guidelines="")
    assert "<i>" not in page
    assert MARKUP in readable(page)


@pytest.mark.parametrize(
    ("task", "layout"),
    [
        (CLAIMS, "beside"),
        (SHIPPED["codebook"], "beside"),
        (task_of("123456789", scale="ordinal"), "beside"),
        (SHIPPED["rubric"], "in-row"),
        (task_of(["Strongly disagree"] * 5, scale="ordinal"), "in-wide-row"),
        (task_of(["Surprise"] * 9), "in-grid"),
        (task_of(["Yes", "No, and here is a long reason why not"]), "in-list"),
    ],
)
def test_layout_follows_the_captions(task, layout):
    assert layout_of(task, task.labels) == layout


def test_yes_stands_for_every_positive_label():
    task = replace(CLAIMS, labels=tuple(replace(one, help="") for one in CLAIMS.labels))
    choices = choices_of(task, task.offered(YES_OR_NO), by_sentence=True)
    assert [(one.key, one.caption, one.help) for one in choices] == [
        ("mentioned", "Yes", "Explicit\nImplicit"),
        ("no_mention", "No", "No mention"),
    ]


@pytest.mark.parametrize(
    ("name", "options", "shown"),
    [
        ("fact-check", {}, "Not enough information"),
        ("rubric", {}, "Very poor"),
        ("codebook", {"scheme": "sentence", "sentences": "all"}, "is the answer “Applies”?"),
    ],
)
def test_no_word_of_the_papers_task_and_no_kept_column_shows(under, client, name, options, shown):
    task = SHIPPED[name]
    zoo = under(task, **options)
    assignment = zoo.take("ana")
    url = assignment.get_absolute_url()
    pages = [client.get(url), client.post(url)]
    zoo.submit(assignment, task.keys[0])
    pages.append(client.get("/projects/zoo/work/amend/", follow=True))
    assert [page.status_code for page in pages] == [200, 400, 200]
    for page in pages:
        words = readable(page.text)
        assert PAPERS_WORDS.findall(words) == []
        assert "KEPT" not in page.text
        assert f">{task.text_name.capitalize()}</h1>" in page.text
        for wanted in (task.question, shown, "A prompt.", "A definition."):
            assert wanted in words


def test_corrections_name_the_tasks_labels(under, client):
    tests = [("s2", "Said.", "supported"), ("s2", "Unsaid.", "unknown")]
    zoo = under(SHIPPED["fact-check"], tests=tests, quiz=1)
    assignment = zoo.take("ana")
    zoo.submit(assignment, "contradicted")
    words = readable(client.get(f"{assignment.get_absolute_url()}corrections/").text)
    words = re.sub(r"\s+", " ", words).replace("“ ", "“").replace(" ”", "”")
    assert "You got 1 of 2 right" in words
    assert "The known answer is “Not enough information”. Yours counts as right too." in words
    assert words.index("Said.") < words.index("Unsaid.") < words.index("A prompt.")
    assert PAPERS_WORDS.findall(words) == []


def test_api_gives_the_task_the_context_and_the_notes(under, client):
    task = SHIPPED["codebook"]
    under(task)
    reply = client.post("/api/v1/projects/zoo/next/")
    assignment = reply.json()["assignment"]
    assert (assignment["topic"], assignment["context"]) == ("", "A prompt.")
    assert [claim["note"] for claim in assignment["claims"]] == ["A definition."]
    assert assignment["labels"] == ["applies", "absent"]
    assert assignment["task"]["question"] == task.question
    assert [(one["caption"], one["takes_evidence"]) for one in assignment["task"]["labels"]] == [
        ("Applies", True),
        ("Does not apply", False),
    ]
    assert "KEPT" not in reply.text
