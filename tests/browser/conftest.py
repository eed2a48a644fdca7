"""One real server and one Chromium for the folder; each test has members of its own."""

import re

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.backstage import backstage_of, speech
from tests.browser.desk import DESKTOP, Desk
from tests.support.model_server import model_server
from tests.support.programs import require_program
from tests.support.prolific import mock_prolific
from tests.support.servers import wait_until
from tests.support.site import Site

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 15_000


# Not for the whole session: while Playwright's event loop runs, Django refuses to query.
@pytest.fixture(scope="package")
def chromium():
    # The headless shell is the same engine without the browser's own windows, and much lighter.
    path = require_program(
        "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    )
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def prolific():
    with mock_prolific() as prolific:
        yield prolific


@pytest.fixture(scope="package")
def model():
    with model_server() as model:
        yield model


@pytest.fixture(scope="package")
def site(chromium, tmp_path_factory, prolific, model):
    return Site(tmp_path_factory.mktemp("site"), **prolific.settings, **model.settings).migrated()


@pytest.fixture(scope="package")
def url(site):
    with site.serving("--demo") as (url, _):
        yield url


@pytest.fixture(scope="package")
def backstage(site, url):
    with backstage_of(site) as backstage:
        # Room for every test to hold the demo's first unit.
        backstage.run("batch", "set", "demo", "first", "--judgments", 100)
        # Otherwise a player would change to its recording's copy in the middle of a test.
        pending = "SELECT 1 FROM annotation_audio WHERE state != 'ready'"
        wait_until(lambda: not site.query(pending), what="the demo's audio")
        yield backstage


class Console:
    """Errors in any tab. The site's CSP stays on, so whatever breaks it ends up here too."""

    def __init__(self):
        self._errors = []
        # A submission may always overtake its own last autosave, which is then refused.
        self._allowed = [r"status of 409 .*/draft/"]

    def watch(self, context):
        context.on("weberror", lambda event: self._errors.append(str(event.error)))
        context.on("console", self._note)

    def allow(self, pattern):
        self._allowed.append(pattern)

    def unexpected(self):
        return [e for e in self._errors if not any(re.search(p, e) for p in self._allowed)]

    def _note(self, message):
        if message.type == "error":
            self._errors.append(f"{message.text} ({message.location['url']})")


@pytest.fixture
def console():
    console = Console()
    yield console
    assert console.unexpected() == []


@pytest.fixture
def visit(chromium, url, backstage, console):
    """Opens a page in a browser profile of its own, signed in as `name` if there is one."""
    contexts = []

    def visit(path, name=None, **device):
        context = chromium.new_context(base_url=url, **{**DESKTOP, **device})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        console.watch(context)
        if name:
            context.add_cookies([{**backstage.session_cookie(name), "url": url}])
        page = context.new_page()
        page.goto(path)
        return page

    yield visit
    for context in contexts:
        context.close()


@pytest.fixture
def sit_down(visit, backstage):
    """Puts an annotator, by default a new one, in front of their unit."""

    def sit_down(slug, name=None, **device):
        name = name or backstage.member(slug)
        page = visit(f"/projects/{slug}/work/", name, **device)
        return Desk(page, slug, name).start()

    return sit_down


@pytest.fixture
def desk(sit_down, backstage):
    """The only unit of a new project, with four claims."""
    return sit_down(backstage.project(speeches=[speech()]))
