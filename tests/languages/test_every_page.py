"""Nothing that an annotator is sent has English in another language, or the paper's words under
another task. The tour must reach each route that is open to annotators."""

import re
from pathlib import Path

import pytest
from django.core import mail
from django.template.loader import get_template, render_to_string

from annotation.db.outages import DATABASE_AWAY, DISK_FULL
from annotation.languages import speaking
from annotation.serving.reasons import Reason
from tests.access.rules import RULES
from tests.languages.tour import Tour
from tests.support.wording import PAPERS_WORDS, english_in, read_on

pytestmark = pytest.mark.sqlite_is_enough

# They have no sentence of ours, or are for programmers.
WORDLESS = {
    *("health", "api-schema", "api-docs", "audio", "api-recording", "api-mail"),
    *("api-tokens-list", "api-tokens-detail", "api-projects-list", "api-projects-detail"),
    *("api-guidelines-list", "api-consent-list", "api-task"),
}
SENTENCES_OF_THE_API = {"detail", "message", "notice", "warning", "markdown", "reply", "note"}
# On pages that annotators share with admins, in the parts that only admins get.
FOR_ADMINS = {
    "Create the first admin",
    "This account is an admin of every project on this server",
    "New project",
    "You chose your password at an admin's link, so that admin may know it. They do not run "
    "{{ place }}, so choose a password that only you know. You then come back here.",
}
NOT_READ_AS_IT_IS = re.compile(
    r"{% (blocktranslate|comment)\b.*?{% end\1 %}|<!doctype html>"
    r"|{% block (?:width|body_class|sheet_attributes) %}.*?{% endblock %}",
    re.DOTALL,
)
TEMPLATE_TAG = re.compile(r"{%.*?%}|{{.*?}}|{#.*?#}")


@pytest.fixture
def toured(river, settings):
    def toured(language):
        settings.SENDS_MAIL = True
        rules = {"policy": "calibrated", "evidence": True, "open_sign_up": True}
        zoo = river(language, texts=10, quiz_units=1, test_unit_share=0, **rules)
        return Tour(zoo).take()

    return toured


def all_that_is_said(replies, language):
    """Place -> words."""
    said = {f"mail {n}": f"{one.subject} {one.body}" for n, one in enumerate(mail.outbox)}
    for number, reply in enumerate(replies):
        place = f"{number} {reply.request['PATH_INFO']}"
        if reply.get("Content-Type") == "application/json":
            said[place] = " ".join(sentences_in(reply.json()))
        elif reply.content:
            assert f'<html lang="{language}"' in reply.text, place
            said[place] = read_on(reply.text)
    with speaking(language):
        for reason in Reason:
            context = {"project": {"slug": "1"}, "reason": reason, "state": reason.state}
            said[reason] = read_on(render_to_string("annotation/work.html", context))
        for outage in (None, DATABASE_AWAY, DISK_FULL):
            said[outage] = read_on(render_to_string("500.html", {"outage": outage}))
    return said


def sentences_in(value, name=""):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else ((name, one) for one in value)
        return [sentence for key, one in parts for sentence in sentences_in(one, key)]
    return [value] if name in SENTENCES_OF_THE_API else []


def unmarked_in(template):
    """English in any branch of a template and its parts, also where the tour does not go."""
    source = Path(get_template(template).origin.name).read_text()
    parts = re.findall(r'{% include "([^"]+)"', source)
    for sentence in FOR_ADMINS:
        source = source.replace(sentence, "")
    left = TEMPLATE_TAG.sub(" . ", NOT_READ_AS_IT_IS.sub(" . ", source))
    return english_in(read_on(left)) + [words for part in parts for words in unmarked_in(part)]


def test_arabic_project_has_no_english(toured):
    replies = toured("ar")
    found = {place: english_in(text) for place, text in all_that_is_said(replies, "ar").items()}
    assert {place: words for place, words in found.items() if words} == {}

    theirs = {name for name, (readers, _) in RULES.items() if "annotator" in readers}
    reached = {getattr(reply.wsgi_request.resolver_match, "url_name", None) for reply in replies}
    assert theirs - WORDLESS - reached == set()

    templates = {one.name for reply in replies for one in reply.templates if one.name}
    ours = [name for name in templates if not name.startswith("django/")]
    unmarked = {name: unmarked_in(name) for name in ours}
    assert {name: words for name, words in unmarked.items() if words} == {}


def test_another_task_has_no_word_of_the_papers(toured):
    said = all_that_is_said(toured("en"), "en")
    found = {place: PAPERS_WORDS.findall(text) for place, text in said.items()}
    assert {place: words for place, words in found.items() if words} == {}
