"""The annotation page, as tests use it."""

import json
import re

from playwright.sync_api import expect

from tests.support.servers import wait_until

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
EXPLICIT, IMPLICIT, NO_MENTION = "explicit", "implicit", "no_mention"


def phone(width=390, height=844):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


def heading(page):
    return page.get_by_role("heading", level=1)


def click(page, button):
    page.get_by_role("button", name=button).click()


def until(page, function):
    """Playwright's `wait_for_function` polls through `eval`, which the site's CSP forbids."""
    wait_until(lambda: page.evaluate(function), what=function, seconds=15)


class Desk:
    def __init__(self, page, slug, name):
        self.page, self.slug, self.name = page, slug, name
        self.claims = page.locator(".claim")
        self.text = page.get_by_role("article")
        self.status = page.locator("#save-status")
        self.alert = page.locator("#sheet-alert")
        self.submit_button = page.locator("#submit-unit")

    def start(self):
        self.page.get_by_role("button", name="annotating").click()
        self.page.wait_for_url("**/assignments/*/")
        return self

    def second_tab(self):
        page = self.page.context.new_page()
        page.goto(self.page.url)
        return Desk(page, self.slug, self.name)

    def press(self, keys):
        for key in keys:
            self.page.keyboard.press(key)

    def choice(self, row, label):
        return self.claims.nth(row).locator(f"[value={label}]")

    def answers(self):
        return self.claims.evaluate_all(
            "rows => rows.map(row => row.querySelector(':checked')?.value ?? null)"
        )

    def expect_saved(self):
        expect(self.status).to_have_text("Saved")

    def expect_submitted(self):
        expect(self.page.get_by_text("Your answers are submitted")).to_be_visible()

    def stored_draft(self):
        """The answers that the server would show on another device, in the page's order."""
        html = self.page.request.get(self.page.url).text()
        start = json.loads(re.search(r'<script id="start"[^>]*>(.*?)</script>', html)[1])
        keys = self.claims.evaluate_all("rows => rows.map(row => row.dataset.key)")
        return [start["answers"].get(key) for key in keys]

    def tap_and_read_on(self, choice):
        """A list that has moved takes no tap for a moment. The page's clock must be installed."""
        choice.tap()
        self.page.clock.fast_forward(1000)

    def let_time_pass(self):
        """Move the page's date on by a minute, without firing its timers."""
        self.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 60_000; }")
