from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import heading


def test_waiting_page_looks_again_by_itself(visit, backstage):
    slug = backstage.project(speeches=[speech()])
    backstage.run("batch", "set", slug, "first", "--state", "paused")
    page = visit("/", backstage.member(slug))
    page.clock.install()
    page.reload()
    expect(heading(page)).to_have_text("Please wait: the batch is paused")

    backstage.run("batch", "set", slug, "first", "--state", "open")
    page.clock.fast_forward("00:30")
    expect(heading(page)).to_have_text("There is work for you")
