"""The overview keeps itself up to date while it is open."""

from playwright.sync_api import expect

from tests.browser.backstage import speech


def test_open_overview_shows_that_work_has_stopped_and_keeps_the_focus(visit, backstage, console):
    slug = backstage.project(speeches=[speech()], judgments=1)
    backstage.member(slug)
    page = visit("/projects/", backstage.member(slug, role="admin"))
    page.clock.install()
    page.goto(f"/projects/{slug}/")
    expect(page.get_by_role("heading", name="Nothing needs you")).to_be_visible()
    batch = page.get_by_role("link", name="first", exact=True)
    batch.focus()

    backstage.run("batch", "set", slug, "first", "--budget", "0.10")
    page.clock.fast_forward("00:15")
    expect(page.get_by_role("link", name="Raise the budget")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Work has stopped")
    expect(batch).to_be_focused()

    console.allow("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    page.clock.fast_forward("00:15")
    expect(page.get_by_text("may be out of date")).to_be_visible()
