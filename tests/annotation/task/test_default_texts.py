import hashlib
import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from annotation.task.default_texts import default_consent, default_guidelines, notice_of_recording
from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import CLAIMS, FACT_CHECK, SHIPPED
from annotation.task.translating import in_language, shipped_in
from annotation.texts import render_markdown, with_pace_rules

PAPERS_WORDS = re.compile("speech|speaker|claim|topic|mention|explicit|implicit", re.IGNORECASE)
OWN = Task("Is it kind?", (TaskLabel("y", "Kind", "It is warm.", True), TaskLabel("n", "Cold")))


def all_texts(task):
    return default_guidelines(task) + default_consent(task) + notice_of_recording(task)


def page_of(markdown):
    return BeautifulSoup(render_markdown(markdown), "html.parser")


def test_papers_texts_are_those_that_stored_projects_have():
    texts = [*(default_guidelines(CLAIMS, s) for s in ("three", "binary")), default_consent(CLAIMS)]
    digests = [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]
    assert digests == ["de93b5e4713ed3b5", "1c41c462b42d8111", "01043bb9e389f496"]


@pytest.mark.parametrize("task", [OWN, *list(SHIPPED.values())[1:]], ids=lambda t: t.text_name)
def test_no_word_of_the_papers_task_is_in_the_texts_of_another(task):
    assert PAPERS_WORDS.findall(all_texts(task)) == []


@pytest.mark.parametrize("language", ["en", "de", "es", "ar"])
@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_task_has_an_example_of_each_label(name, language):
    task = shipped_in(name, language)
    answers, examples = page_of(default_guidelines(task)).select("table")
    captions = [label.caption for label in task.labels]
    assert [cell.text for cell in answers.select("td:first-child")] == captions
    assert {cell.text for cell in examples.select("td:nth-child(2)")} == set(captions)


@pytest.mark.parametrize("name", SHIPPED)
def test_arabic_texts_have_no_english(name):
    task = shipped_in(name, "ar")
    assert re.findall("[A-Za-z]+", all_texts(task) + default_guidelines(task, "binary")) == []


def test_edited_task_keeps_no_example_that_was_written_for_other_words():
    supported, *others = FACT_CHECK.labels
    assert "footbridge" in default_guidelines(replace(FACT_CHECK, shuffle=False))
    for edit in ({"caption": "Quoted"}, {"help": "It is quoted."}, {"positive": False}):
        task = replace(FACT_CHECK, labels=(replace(supported, **edit), *others))
        guidelines = default_guidelines(task)
        assert "footbridge" not in guidelines
        assert f"| **{task.labels[0].caption}** | {task.labels[0].help} |" in guidelines


def test_users_words_stay_text_and_untranslated():
    odd = r"<b>*a*</b> | [b](c) ![d](e) `f` &amp; ~~g~~ %(h)s \|\\"
    task = Task(odd, (TaskLabel("a", odd, odd), TaskLabel("b", "Good", "Answer")))
    page = page_of(default_guidelines(in_language(task, "de")))
    assert page.blockquote.strong.text == odd
    assert [cell.text for cell in page.select("td")] == [odd, odd, "Good", "Answer"]
    assert page.h2.text == "Ihre Aufgabe"


def test_label_without_help_leaves_no_empty_cell():
    task = Task("Well?", (TaskLabel("a", "Praise", "It speaks well."), TaskLabel("b", "Nothing")))
    page = page_of(default_guidelines(task))
    assert not page.table
    assert [item.text for item in page.ul.select("li")] == ["Praise: It speaks well.", "Nothing"]


def test_pace_rules_come_once_and_in_the_tasks_language():
    task = in_language(OWN, "es")
    assert with_pace_rules("Nuestro.\n", task).count("## Ritmo y omisiones") == 1
    assert with_pace_rules(default_guidelines(task), task) == default_guidelines(task)
