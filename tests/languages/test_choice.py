"""Which language a request gets, and that it ends with the request."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.core import mail
from django.db import connection
from django.template import Context, Template
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.translation import get_language

from annotation.languages import speaking
from annotation.log import COMMAND_LINE
from annotation.models import Job, KnownAnswer
from annotation.people.invitations import invite
from annotation.people.members import password_link
from annotation.serving.reasons import Reason
from annotation.stock_sentences import OTHER_SIDE, as_told, experts_agreed
from labeljury.mail.sending import send_mail
from labeljury.models import Mailbox
from tests.support.page_table import pages_of
from tests.support.pages import heading, press, words
from tests.support.visitors import browser_of

HOME, API = "/projects/2030/", "/api/v1/projects/2030/"
ENGLISH, GERMAN, ARABIC = ("en", "ltr"), ("de", "ltr"), ("ar", "rtl")


def language_of(page):
    html = BeautifulSoup(page.text, "html.parser").html
    return html["lang"], html["dir"]


@pytest.mark.parametrize(
    ("language", "document", "says"),
    [
        ("de-AT", GERMAN, "Die Arbeit hat noch nicht begonnen"),
        ("es", ("es", "ltr"), "El trabajo aún no ha empezado"),
        ("ar", ARABIC, "لم يبدأ العمل بعد"),
        ("he", ENGLISH, "The work has not started yet"),
        ("en", ENGLISH, "The work has not started yet"),
    ],
)
def test_annotator_gets_the_tasks_language_whatever_they_ask_for(river, language, document, says):
    ana = browser_of(river(language).member("ana"))
    ana.cookies["django_language"] = "es"
    page = ana.get(f"{HOME}work/", headers={"Accept-Language": "de"})
    assert (language_of(page), heading(page)) == (document, says)


def test_console_stays_english_between_an_admins_looks_at_the_lobby(river):
    zoo = river("ar")
    zoo.open()
    ana, boss = zoo.member("ana"), browser_of(zoo.member("boss", "admin"))
    zoo.judge("ana", "supported")
    assert language_of(boss.get(f"{HOME}work/")) == ARABIC
    for path in ("/projects/", "/account/", "/nowhere/", HOME, f"{HOME}members/{ana.pseudonym}/"):
        boss.get(f"{HOME}work/")
        assert language_of(page := boss.get(path)) == ENGLISH, path
    assert Reason.ALL_DONE.message in words(page)
    assert "Earned" in words(boss.get(f"{HOME}pay/members/{ana.pseudonym}/"))
    told = boss.get(f"{API}members/{ana.pseudonym}/work/").json()["message"]
    assert told == Reason.ALL_DONE.message != browser_of(ana).post(f"{API}next/").json()["message"]


def test_only_the_annotators_own_pages_are_translated_for_an_admin(river):
    zoo = river("ar")
    boss = browser_of(zoo.member("boss", "admin"))
    pages = pages_of(zoo.project, boss)
    translated = {name for name, path in pages.items() if language_of(boss.get(path)) != ENGLISH}
    assert translated == {"work", "earnings", "own-messages"}


def test_language_ends_with_its_request_even_one_that_fails(river, monkeypatch):
    def fail(member):
        with ThreadPoolExecutor() as pool:
            seen.extend([get_language(), pool.submit(get_language).result()])
        raise RuntimeError

    seen, ana = [], browser_of(river("de").member("ana"))
    ana.raise_request_exception = False
    monkeypatch.setattr("annotation.serving.leasing.look_for_work", fail)
    page = ana.get(f"{HOME}work/")
    assert (page.status_code, language_of(page)) == (500, GERMAN)
    assert [*seen, get_language()] == ["de", "en", "en"]
    assert language_of(Client().get("/sign-in/")) == ENGLISH


def test_pages_on_the_way_to_a_project_are_in_its_language(river):
    zoo = river("ar")
    zoo.open()
    invited = {
        role: invite(project=zoo.project, role=role, actor=COMMAND_LINE)[1]
        for role in ("expert", "admin")
    }
    assert language_of(Client().get(invited["expert"])) == ARABIC
    assert language_of(Client().get(invited["admin"])) == ENGLISH
    assert language_of(Client().get(password_link(member=zoo.member("ana")))) == ARABIC
    for onward, document in {
        f"{HOME}work/": ENGLISH,  # Or it would show that the project exists.
        zoo.take("ana").get_absolute_url(): ARABIC,
        invited["expert"]: ARABIC,
        f"{HOME}settings/": ENGLISH,
        "/projects/missing/work/": ENGLISH,
        "/nowhere/": ENGLISH,
        "//[": ENGLISH,
    }.items():
        assert language_of(Client().get("/sign-in/", {"next": onward})) == document, onward


def test_own_pages_follow_the_project_that_was_last_worked_in(river):
    ana = browser_of(river("de").member("ana"))
    river("ar", slug="2031").member("ana")
    assert language_of(ana.get("/projects/")) == ARABIC
    ana.get(f"{HOME}work/")
    assert language_of(ana.get("/account/")) == GERMAN
    assert language_of(press(ana, "/projects/", "Abmelden")) == GERMAN


def test_project_of_others_is_missing_in_the_readers_own_language(river):
    river("ar")
    ana = browser_of(river("de", slug="2031").member("ana"))
    for path in (f"{HOME}work/", "/projects/missing/work/"):
        assert language_of(ana.get(path)) == GERMAN


def test_language_costs_no_query_on_taking_and_submitting(river):
    counts = []
    for slug, language in (("2030", "en"), ("2031", "ar")):
        zoo = river(language, slug=slug)
        zoo.open()
        ana = browser_of(zoo.member(f"ana-{slug}"))
        with CaptureQueriesContext(connection) as queries:
            unit = ana.post(f"/api/v1/projects/{slug}/next/").json()["assignment"]
            body = {"answers": {claim["key"]: "supported" for claim in unit["claims"]}}
            reply = ana.post(f"/api/v1/assignments/{unit['id']}/submit/", body, "application/json")
        assert reply.status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_one_job_mails_annotators_in_their_language_and_admins_in_english(river, settings):
    settings.SENDS_MAIL = True
    zoo, now = river("de"), datetime.now(UTC)
    zoo.open()
    for name, role in (("ana", None), ("boss", "admin")):
        account = zoo.member(name, role).account
        Mailbox.objects.create(
            account=account,
            address=f"{name}@example.org",
            asked_at=now,
            confirmed_at=now,
            new_work=True,
        )
    zoo.member("ben").feedback.create(kind="appeal", text="Why?")
    send_mail(Job(project=zoo.project), None)
    news, digest = mail.outbox
    assert news.subject == "النهر: Es gibt neue Arbeit"
    assert "Alle E-Mails abbestellen" in news.body
    assert "This is what needs you" in digest.body
    assert "Stop all mail" in digest.body


def test_stored_sentences_are_translated_for_annotators_only(river):
    zoo = river("de")
    KnownAnswer.objects.update(reason=OTHER_SIDE)
    tests = browser_of(zoo.member("boss", "admin")).get(f"{API}tests/").json()["results"]
    assert {test["reason"] for test in tests} == {OTHER_SIDE}
    with speaking("de"):
        assert as_told(OTHER_SIDE) == "Das ist ein Argument der Gegenseite."
        for stored in (experts_agreed(2), "All 2 experts found it not mentioned."):
            assert as_told(stored) == "Alle 2 Fachleute waren sich einig."
        # It is in the catalog, but here it is what someone typed.
        assert as_told("Saved.") == "Saved."


@pytest.mark.parametrize(
    ("language", "written"),
    [
        ("en", "1,234.50 | 0.00 | 75% | 3 October 2026 | 2026-10-03 14:05"),
        ("de", "1.234,50 | 0,00 | 75 % | 3. Oktober 2026 | 03.10.2026 14:05"),
        ("es", "1.234,50 | 0,00 | 75 % | 3 de octubre de 2026 | 3 oct 2026 14:05"),
    ],
)
def test_numbers_are_localised_for_people_and_not_for_browsers(language, written):
    page = Template(
        '{% extends "document.html" %}{% block body %}<progress value="{{ share }}"></progress>'
        "{{ pay|money:'USD' }} | {{ nil|money:'USD' }} | {{ share|percent }} | {{ time|day }} | "
        "{{ time|moment }}{% endblock %}"
    )
    values = {"pay": Decimal("1234.5"), "nil": Decimal("-0"), "share": 0.75}
    with speaking(language):
        html = page.render(Context(values | {"time": datetime(2026, 10, 3, 14, 5, tzinfo=UTC)}))
    body = BeautifulSoup(html, "html.parser").body
    assert (body.progress["value"], " ".join(body.text.split())) == ("0.75", written)
