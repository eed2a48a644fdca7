"""axe-core finds nothing on any page, light or dark."""

import pytest
from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from playwright.sync_api import expect

from tests.browser.backstage import speech, unique
from tests.browser.desk import DESKTOP, Desk, click, heading, phone, until
from tests.support.busy_project import ADMIN, busy_project, empty_project
from tests.support.page_table import pages_of

AXE = Axe()
RUN_AXE = "options => axe.run(options).then(({ violations }) => ({ violations }))"
# Only colours differ in the dark, so the other rules need not run twice.
COLOUR_RULES = {"runOnly": ["color-contrast", "link-in-text-block"]}


def check(page, title=None):
    if title:
        expect(heading(page)).to_contain_text(title)
    # Once for both runs: loading axe takes as long as running it.
    page.evaluate(AXE.axe_script)
    for scheme, options in (("dark", COLOUR_RULES), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        results = AxeResults(page.evaluate(RUN_AXE, {"resultTypes": ["violations"], **options}))
        assert results.violations_count == 0, f"{page.url}, {scheme}: {results.generate_report()}"


def test_pages_for_signing_in_are_accessible(visit, backstage, console):
    console.allow("status of 404")
    name = backstage.member("demo")
    link = backstage.link("demo", name)
    page = visit(link)
    check(page, f"Welcome, {name}")
    page.get_by_label("New password", exact=True).fill("123")
    page.get_by_label("New password confirmation").fill("123")
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.get_by_text("This password is too short")).to_be_visible()
    check(page)

    backstage.link("demo", name)
    page.goto(link)
    check(page, "This link no longer works")
    page.get_by_role("link", name="Sign in").click()
    check(page, "Sign in")


def test_home_and_missing_page_are_accessible(visit, backstage, console):
    console.allow("status of 404")
    page = visit("/", backstage.member("demo", backstage.project()))
    check(page, "Your projects")
    page.goto("/nowhere/")
    check(page, "There is no such page")


def test_work_page_is_accessible_in_every_state(sit_down, visit, backstage):
    slug = backstage.project(speeches=[speech(claims=1)], judgments=1)
    work = f"/projects/{slug}/work/"
    page = visit(work, backstage.member(slug))
    check(page, "There is work for you")

    desk = sit_down(slug)
    page.reload()
    check(page, "Please wait")
    check(visit(work, desk.name), "You have a unit in progress")
    desk.press(["1", "Enter"])
    check(desk.page, "The batch is finished")
    check(visit("/", backstage.member(slug, role="expert")), "No batch is open for experts now")


@pytest.mark.parametrize("device", [DESKTOP, phone()], ids=["desktop", "phone"])
def test_annotation_page_is_accessible(sit_down, console, device):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk = sit_down("demo", **device, reduced_motion="reduce")
    check(desk.page)
    until(desk.page, "() => audio.duration > 0")
    desk.page.context.set_offline(True)
    desk.press([*"123", "Control+Enter"])
    expect(desk.status).to_contain_text("Offline")
    check(desk.page)


def test_dialogs_are_accessible(sit_down):
    page = sit_down("demo").page
    for name in ("Guidelines", "Keys", "Report a problem", "Skip"):
        page.get_by_role("banner").get_by_role("button", name=name).click()
        expect(page.get_by_role("dialog", name=name)).to_be_visible()
        check(page)
        page.keyboard.press("Escape")


def _paths_of_new(make_project):
    """Runs backstage."""
    project = make_project(unique("project"))
    client = Client(headers={"Host": "localhost"})
    client.force_login(project.members.get(role="admin").account)
    return pages_of(project, client)


@pytest.fixture(scope="module")
def busy(backstage):
    return backstage.call(_paths_of_new, busy_project)


def test_every_page_of_a_busy_project_is_accessible_and_fits_a_phone(visit, busy):
    page = visit("/", ADMIN)
    for path in busy.values():
        page.goto(path)
        check(page)
        page.set_viewport_size(phone()["viewport"])
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), path
        page.set_viewport_size(DESKTOP["viewport"])


def test_every_page_of_an_empty_project_is_accessible(visit, backstage):
    paths = backstage.call(_paths_of_new, empty_project)
    page = visit("/", ADMIN)
    for path in paths.values():
        if path.startswith(paths["project"]):
            page.goto(path)
            check(page)


def test_what_forms_answer_is_accessible(visit, busy):
    page = visit(busy["new-batch"], ADMIN)
    page.get_by_label("Name").fill("second")
    click(page, "Show the cost")
    expect(page.get_by_role("alert")).to_contain_text("already in a batch")
    check(page)
    page.get_by_label("Include pairs").check()
    click(page, "Show the cost")
    check(page, "This batch will cost")

    page.goto(busy["invitations"])
    click(page, "Make a link")
    link = page.locator(".secret code").inner_text()
    check(page)
    check(visit(link), "Join City debates")


def test_consent_quiz_and_corrections_are_accessible(visit, backstage, busy):
    slug = busy["project"].split("/")[-2]
    page = visit(busy["work"], name := backstage.member(slug))
    check(page, "Before you start")
    click(page, "I agree")
    desk = Desk(page, slug, name).start()
    expect(page.get_by_text("Quiz: question 1 of 1")).to_be_visible()
    desk.press([*"3" * desk.claims.count(), "Enter"])
    check(page, "You got")
    click(page, "Continue")
    check(page, "You did not pass")


def test_menu_opens_on_a_phone_and_leads_on(visit, busy):
    page = visit(busy["project"], ADMIN, **phone())
    expect(page.get_by_role("link", name="Settings")).to_be_hidden()
    click(page, "Menu")
    check(page)
    page.get_by_role("link", name="Settings").click()
    expect(heading(page)).to_have_text("How this project works")
