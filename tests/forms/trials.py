"""Sends a form twice and from a stale page, and compares the whole database before and after."""

from collections.abc import Callable
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve, reverse

from labeljury.projects.archiving import set_archived
from tests.access.rules import OWNER, RULES
from tests.access.specimens import arguments_for
from tests.support.pages import press, request_of, words
from tests.support.prolific import ids
from tests.support.routes import all_routes

ADDS = "It only adds something, so it has nothing to undo."
ENDS = "It does one thing that no form takes back, so a later page finds it done."
KEEPS_NOTHING = "It only leads to another page, or signs someone in or out."

NOT_THE_PROJECTS = {"annotation_receipt", "annotation_attempt", "django_session"}
# What adding something may also change: counters, sums, and who last signed in.
BOOKKEEPING = {"annotation_revision", "annotation_account", "quality_tally"}


@dataclass(frozen=True)
class Form:
    """`stale` is `ADDS`, `ENDS` or `KEEPS_NOTHING`, or says what happens while the page is open:
    other values that a second tab sends in the same form, or a function of the `Scene`.
    """

    route: str
    button: str
    stale: str | dict | Callable
    typed: dict | Callable = field(default_factory=dict)
    # The route of the page that it is on, if that is another, or a function that opens the page.
    on: str | Callable = ""
    by: str = "admin"
    given: Callable = lambda scene: None
    # The tables, beside `BOOKKEEPING`, in which a form that `ADDS` changes rows.
    updates: tuple[str, ...] = ()
    # For a form that offers stored values and yet `ENDS`: the other values of the second tab.
    theirs: Callable | None = None
    # The button that sends it again after a refusal, if that is another.
    again: str = ""

    def __str__(self):
        return f"{self.route} ({self.button})"


class Scene:
    """A `Campaign` with the specimens of tests/access, which `rows` may replace for one form."""

    def __init__(self, zoo, rows):
        self.zoo, self.project, self.rows = zoo, zoo.project, dict(rows)
        self.project.refresh_from_db()
        self.admin = zoo.member("admin").account
        self.participant = ids()

    def url(self, name):
        [route] = [route for route in all_routes() if route.name == name]
        return reverse(name, kwargs=arguments_for(route, self.rows))

    def browser(self, name="admin"):
        browser = Client(enforce_csrf_checks=True)
        if name != "anonymous":
            browser.force_login(self.zoo.member(name).account)
        return browser

    def press(self, route, button, *, by="admin", **typed):
        return press(self.browser(by), self.url(route), button, **typed)


def routes_with_forms(scene):
    """Those outside the API that do not turn a POST away for its method."""
    found = set()
    for route in all_routes():
        if not route.pattern.startswith("api/"):
            with undone():
                is_personal = route.name in RULES and RULES[route.name][1] == OWNER
                browser = Client()
                browser.force_login(
                    scene.zoo.member("annotator" if is_personal else "admin").account
                )
                if browser.post(scene.url(route.name)).status_code != 405:
                    found.add(route.name)
    return found


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def send_twice(form, scene):
    form.given(scene)
    browser = scene.browser(form.by)
    request = _request(form, scene, _open(form, scene, browser))
    too_early, before = _copy(browser), stored_rows()
    first = _send(browser, request)
    after = stored_rows()
    assert first.status_code < 400
    assert after != before or form.stale == KEEPS_NOTHING, "It did nothing the first time."
    # A double click leaves before the first reply's cookies have come, and a reload after.
    repeats = [(again, _send(again, request)) for again in (too_early, _copy(browser))]
    assert not _changed(after, stored_rows()), "It acted twice."
    outcome = _outcome(browser, first)
    for again, reply in repeats:
        found = _outcome(again, reply)
        assert found == outcome, f"The repeat led to {found}, and not to {outcome}."


def send_from_stale_page(form, scene):
    form.given(scene)
    browser = scene.browser(form.by)
    opened = _open(form, scene, browser)
    request = _request(form, scene, opened)
    start = stored_rows()
    if callable(form.stale):
        form.stale(scene)
    else:
        other = scene.browser(form.by)
        others = form.stale if isinstance(form.stale, dict) else {}
        others = form.theirs(scene) if form.theirs else others
        other.post(**_request(form, scene, _open(form, scene, other), **others), follow=True)
    before = stored_rows()
    assert before != start or form.stale == KEEPS_NOTHING, "Nothing happened meanwhile."
    page = _send(browser, request, follow=True)
    after = stored_rows()
    if form.stale in (ADDS, KEEPS_NOTHING):
        lost = {table for table, rows in start.items() if rows - after[table]}
        assert not lost - BOOKKEEPING - set(form.updates), "It does more than add."
        return
    assert not _changed(before, after), "It acted from a stale page."
    if form.stale == ENDS:
        # Two tabs that send the same prove nothing about a form in which they could differ.
        offered = request_of(opened, form.button)["data"]
        edited = [name for name in _typed(form, scene) if offered.get(name)]
        assert form.theirs or not edited, "It offers stored values to edit, so it can go stale."
    else:
        _check_refusal(form, scene, browser, page)


def acts_once_archived(form, scene):
    """Whether it changes anything, from a page that was opened before the project was archived."""
    form.given(scene)
    browser = scene.browser(form.by)
    request = _request(form, scene, _open(form, scene, browser))
    set_archived(project=scene.project, archived=True)
    before = stored_rows()
    _send(browser, request)
    return bool(_changed(before, stored_rows()) - BOOKKEEPING)


def _check_refusal(form, scene, browser, page):
    assert "the page showed" in words(page), "It does not say what has changed."
    typed = {name: str(value) for name, value in _typed(form, scene).items() if value is not None}
    if not typed:
        return
    if "You had typed" in words(page):
        assert all(text in words(page) for text in typed.values()), "It lost what was typed."
        return
    again = request_of(page, form.again or form.button)
    assert typed.items() <= again["data"].items(), "It lost what was typed."
    before = stored_rows()
    assert "the page showed" not in words(browser.post(**again, follow=True))
    assert _changed(before, stored_rows()), "It did not go through when it was sent again."


def stored_rows():
    rows = {}
    with connection.cursor() as cursor:
        for table in set(connection.introspection.table_names(cursor)) - NOT_THE_PROJECTS:
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows[table] = {_comparable(row) for row in cursor.fetchall()}
    return rows


def _comparable(row):
    return repr([bytes(cell) if isinstance(cell, memoryview) else cell for cell in row])


def _changed(before, after):
    return {table for table, rows in before.items() if rows != after[table]}


def _typed(form, scene):
    return form.typed(scene) if callable(form.typed) else form.typed


def _open(form, scene, browser):
    if callable(form.on):
        return form.on(scene, browser)
    return browser.get(scene.url(form.on or form.route))


def _request(form, scene, page, **others):
    request = request_of(page, form.button, **(_typed(form, scene) | others))
    assert resolve(urlsplit(request["path"]).path).url_name == form.route
    return request


def _send(browser, request, **options):
    return browser.post(**deepcopy(request), **options)


def _copy(browser):
    copy = Client(enforce_csrf_checks=True)
    copy.cookies = deepcopy(browser.cookies)
    return copy


def _outcome(browser, reply):
    """Where it leads, and what is said and shown once there."""
    page = browser.get(reply.url, follow=True) if reply.status_code == 302 else reply
    said = BeautifulSoup(page.text, "html.parser").select("h1, [data-message], .error, .secret")
    return page.status_code, page.wsgi_request.path, [one.get_text() for one in said]
