"""A form that is sent again gets the first one's outcome, and only in the browser that sent it."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation.models import Receipt, Token
from annotation.serving.served_unit import served_unit_of
from labeljury.runtime.background import sweep
from tests.forms.trials import stored_rows
from tests.support.pages import press, request_of, words
from tests.support.visitors import secrets_on

HOME, TOKENS = "/projects/zoo/", "/account/tokens/"
CLICKS = 4


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=2)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


def making_a_token(client):
    return request_of(client.get(TOKENS), "Make a token", name="Script")


def at_once(client, requests):
    start = Barrier(len(requests))

    def send(request):
        tab = Client()
        tab.cookies = deepcopy(client.cookies)
        try:
            connection.ensure_connection()
            start.wait()
            return tab.post(**request, follow=True)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, requests))


@pytest.mark.django_db(transaction=True)
def test_clicks_at_the_same_instant_make_one_token_and_all_show_it(zoo, client):
    for made in range(1, 4):
        pages = at_once(client, [making_a_token(client)] * CLICKS)
        assert len({secret for page in pages for [secret] in [secrets_on(page)]}) == 1
        assert Token.objects.count() == made


@pytest.mark.django_db(transaction=True)
def test_of_tabs_that_change_one_setting_at_the_same_instant_one_saves(zoo, client):
    for turn in range(3):
        titles = [f"Title {turn}.{number}" for number in range(CLICKS)]
        page = client.get(f"{HOME}settings/")
        pages = at_once(client, [request_of(page, "Save the settings", title=t) for t in titles])
        zoo.project.refresh_from_db()
        saved = [title for title, page in zip(titles, pages, strict=True) if "Saved." in page.text]
        assert saved == [zoo.project.title]


def test_the_same_values_from_a_new_page_are_no_repeat(zoo, client):
    for _ in range(2):
        press(client, f"{HOME}inbox/announcements/", "Post", text="Hello.")
    assert zoo.project.announcements.count() == 2


def test_a_secret_that_can_be_shown_again_is_stored_nowhere_in_clear(zoo, client):
    request = making_a_token(client)
    [secret] = secrets_on(client.post(**request))
    assert secrets_on(client.post(**request)) == [secret]
    stored = repr([stored_rows(), [bytes(one.sealed_reply) for one in Receipt.objects.all()]])
    assert secret not in stored
    assert request["data"]["csrfmiddlewaretoken"] not in repr(list(Receipt.objects.values()))


def test_a_late_reload_neither_acts_nor_shows_the_secret(zoo, client, clock):
    request = making_a_token(client)
    client.post(**request)
    clock(days=13)
    sweep()
    assert list(Receipt.objects.values_list("sealed_reply", flat=True)) == [None]
    page = client.post(**request, follow=True)
    assert "You had sent that form before" in words(page)
    assert (secrets_on(page), Token.objects.count()) == ([], 1)
    clock(days=2)
    sweep()
    assert not Receipt.objects.exists()


def test_a_reload_after_signing_out_shows_no_secret(zoo, client):
    request = making_a_token(client)
    client.post(**request)
    press(client, TOKENS, "Sign out")
    page = client.post(**request, follow=True)
    assert (page.wsgi_request.path, secrets_on(page)) == ("/sign-in/", [])


def test_a_reload_after_signing_out_does_not_sign_in_again(zoo):
    account, browser = zoo.member("boss").account, Client(enforce_csrf_checks=True)
    account.set_password("a long password")
    account.save()
    page = browser.get("/sign-in/")
    request = request_of(page, "Sign in", username="boss", password="a long password")
    browser.post(**request)
    press(browser, TOKENS, "Sign out")
    browser.post(**request)
    assert browser.get(TOKENS).status_code == 302


def test_a_refused_form_is_tried_afresh(zoo, client):
    zoo.project.studies.create(name="pilot", units=1, reward=1, completed_code="DONE")
    new = {"name": "second", "units": 1, "reward": 1, "completed_code": "DONE"}
    request = request_of(client.get(f"{HOME}studies/new/"), "Make the study", **new)
    assert "Publish a consent text first" in words(client.post(**request))
    press(client, f"{HOME}consent/", "Save as a new version")
    assert "The study is ready" in words(client.post(**request, follow=True))


@pytest.mark.parametrize(
    ("path", "button", "typed"),
    [
        ("guidelines/", "Preview", {"markdown": "Typed at length"}),
        ("batches/new/", "Show the cost", {"name": "Typed at length"}),
    ],
)
def test_a_preview_can_be_reloaded_at_any_time(zoo, client, clock, path, button, typed):
    request = request_of(client.get(f"{HOME}{path}"), button, **typed)
    client.post(**request)
    clock(hours=1)
    assert "Typed at length" in client.post(**request, follow=True).text


def test_a_form_whose_server_died_is_not_acted_on_blindly(zoo, client, clock):
    request = making_a_token(client)
    client.post(**request)
    Receipt.objects.update(is_answered=False, sealed_reply=None)
    clock(minutes=1)
    assert "Check whether it took effect" in words(client.post(**request, follow=True))
    assert Token.objects.count() == 1


def test_a_corrected_file_of_the_same_name_and_size_is_no_repeat(zoo, client):
    page = client.get(f"{HOME}uploads/")
    for claim in ("One.", "One.", "Two."):
        file = SimpleUploadedFile("claims.csv", f"speech_id,claim\ns1,{claim}\n".encode())
        press(client, page, "Upload and preview", kind="claims", file=file)
    rows = zoo.project.uploads.order_by("pk").values_list("first_rows", flat=True)
    assert list(rows) == [[["s1", "One."]], [["s1", "Two."]]]


def test_taking_and_submitting_a_unit_leave_no_receipt(zoo, client):
    zoo.open()
    client.force_login(zoo.member("ana").account)
    with CaptureQueriesContext(connection) as queries:
        page = press(client, f"{HOME}work/", "Start annotating")
        lines = served_unit_of(zoo.take("ana")).lines
        press(client, page, "Submit and stop", **{f"claim-{one.key}": "explicit" for one in lines})
    assert zoo.project.judgments.count() == 1
    assert not [query for query in queries if "receipt" in str(query["sql"])]
