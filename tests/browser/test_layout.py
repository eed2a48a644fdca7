"""What is on the screen together, from a desktop down to a phone on its side."""

import pytest
from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import IMPLICIT, heading, phone

# Scrolling stops at whole pixels, and rows do not.
WHOLE = 0.98
CLAIM_OF_TWO_LINES = 97  # Pixels, on a small phone.
SCREENS = {
    "laptop": {"viewport": {"width": 1024, "height": 768}},
    "phone": phone(),
    "small phone": phone(360, 640),
    "smallest phone": phone(320, 568),
    "phone on its side": phone(667, 375),
}


def sideways_overflow(page):
    """The page, or those of its panes, that can be scrolled sideways."""
    return page.locator("html, .claims, .speech-text, dialog[open] .dialog-body").evaluate_all(
        "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.className || e.tagName)"
    )


def test_speech_stays_beside_at_least_five_long_claims(sit_down, backstage):
    claims = [f"Claim {n} {'goes on and on ' * 8}to its end." for n in range(20)]
    text = "\n\n".join(["Cages are small. " * 30] * 20)
    desk = sit_down(backstage.project(speeches=[speech(claims=claims, text=text)]))
    paragraph = desk.text.locator("p").first
    for part in (paragraph, *desk.claims.all()[:5]):
        expect(part).to_be_in_viewport(ratio=WHOLE)
    expect(desk.claims.last).not_to_be_in_viewport()

    desk.claims.first.hover()
    desk.page.mouse.wheel(0, 10_000)
    for part in (desk.claims.last, paragraph, heading(desk.page), desk.submit_button):
        expect(part).to_be_in_viewport(ratio=WHOLE)


@pytest.mark.parametrize("screen", SCREENS)
def test_text_player_claim_and_submit_fit_the_screen_together(sit_down, screen):
    desk = sit_down("demo", **SCREENS[screen])
    for part in (desk.text, desk.page.locator("#audio"), desk.claims.first, desk.submit_button):
        expect(part).to_be_in_viewport(ratio=WHOLE)
    assert desk.text.bounding_box()["height"] > 120
    assert sideways_overflow(desk.page) == []
    desk.page.get_by_role("button", name="Guidelines").click()
    assert sideways_overflow(desk.page) == []


@pytest.mark.parametrize(("screen", "lines"), [("smallest phone", 8), ("small phone", 10)])
def test_small_phone_shows_a_paragraph_and_two_claims(sit_down, screen, lines):
    desk = sit_down("demo", **SCREENS[screen])
    lines_shown = "text => text.clientHeight / parseFloat(getComputedStyle(text).lineHeight)"
    assert desk.text.evaluate(lines_shown) >= lines
    assert desk.page.locator(".claims").bounding_box()["height"] >= 2 * CLAIM_OF_TWO_LINES
    desk.page.get_by_role("button", name="More text").tap()
    assert desk.text.evaluate(lines_shown) >= lines + 4
    expect(desk.choice(0, IMPLICIT)).to_be_in_viewport()


@pytest.mark.parametrize("screen", ["phone", "smallest phone"])
def test_unit_can_be_completed_by_tapping_without_scrolling(sit_down, screen):
    desk = sit_down("demo", **SCREENS[screen], reduced_motion="reduce")
    desk.page.clock.install()
    for row in range(desk.claims.count()):
        expect(desk.claims.nth(row)).to_be_in_viewport(ratio=WHOLE)
        assert desk.choice(row, IMPLICIT).bounding_box()["height"] >= 43
        desk.tap_and_read_on(desk.choice(row, IMPLICIT))
    desk.submit_button.tap()
    desk.expect_submitted()


def test_phone_shows_the_claim_that_is_missing_also_with_more_text(sit_down):
    desk = sit_down("demo", **phone())
    desk.press("11111j1")
    desk.submit_button.tap()
    expect(desk.claims.nth(5)).to_be_in_viewport(ratio=WHOLE)
    height = desk.text.bounding_box()["height"]
    desk.page.get_by_role("button", name="More text").tap()
    assert desk.text.bounding_box()["height"] > height
    expect(desk.claims.nth(5)).to_be_in_viewport(ratio=0.6)


def test_long_words_do_not_push_a_phone_page_sideways(sit_down, backstage):
    word = "Donaudampfschiff" * 6
    row = speech(topic=word, text=word, claims=[word])
    desk = sit_down(backstage.project(f"title={word}", speeches=[row]), **phone())
    assert sideways_overflow(desk.page) == []
    desk.page.goto(f"/projects/{desk.slug}/work/")
    assert sideways_overflow(desk.page) == []


def test_admin_pages_fit_a_phone(visit, backstage):
    page = visit("/projects/demo/", backstage.member("demo", role="admin"), **phone())
    for path in ("", "annotators/", "guidelines/"):
        page.goto(f"/projects/demo/{path}")
        assert sideways_overflow(page) == [], path
