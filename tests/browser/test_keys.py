"""What a key does, wherever the focus is and whatever the keyboard's layout."""

import pytest
from playwright.sync_api import expect

from tests.browser.desk import EXPLICIT, IMPLICIT, NO_MENTION, click, phone, until

SHIFT = 8
# The strokes for 1, 2 and 3, then for "+" and "-": what each types, its place and its modifiers.
LAYOUTS = {
    "Czech": [
        [("1", "Digit1", SHIFT), ("2", "Digit2", SHIFT), ("š", "Digit3", 0)],
        [("+", "Digit1", 0), ("-", "Slash", 0)],
    ],
    "Slovak": [
        [("1", "Digit1", SHIFT), ("ľ", "Digit2", 0), ("3", "Digit3", SHIFT)],
        [("+", "Digit1", 0), ("-", "Slash", 0)],
    ],
    "Swiss": [
        [("1", "Digit1", 0), ("2", "Digit2", 0), ("3", "Digit3", 0)],
        [("+", "Digit1", SHIFT), ("-", "Slash", 0)],
    ],
    "Hungarian": [
        [("1", "Digit1", 0), ("2", "Digit2", 0), ("3", "Numpad3", 0)],
        [("+", "Digit3", SHIFT), ("-", "Slash", 0)],
    ],
    "French": [
        [("&", "Digit1", 0), ("é", "Digit2", 0), ("3", "Digit3", SHIFT)],
        [("+", "Equal", SHIFT), ("-", "Digit6", 0)],
    ],
}
# What the keys for J, K, S and W type, and their places.
LETTERS = {
    "Russian": ("олыц", ["KeyJ", "KeyK", "KeyS", "KeyW"]),
    "Greek": ("ξκσς", ["KeyJ", "KeyK", "KeyS", "KeyW"]),
    "Hebrew": ("חלד'", ["KeyJ", "KeyK", "KeyS", "KeyW"]),
    "French": ("jksw", ["KeyJ", "KeyK", "KeyS", "KeyZ"]),
    "Dvorak": ("jksw", ["KeyC", "KeyV", "Semicolon", "Comma"]),
}


def strike(desk, key, code, modifiers=0):
    """Playwright's own keyboard has only the US layout."""
    session = desk.page.context.new_cdp_session(desk.page)
    for kind in ("keyDown", "keyUp"):
        event = {"type": kind, "key": key, "code": code, "modifiers": modifiers}
        session.send("Input.dispatchKeyEvent", event)
    session.detach()


def is_playing(desk):
    return desk.page.evaluate("() => !audio.paused")


@pytest.fixture
def listener(sit_down):
    desk = sit_down("demo")
    until(desk.page, "() => audio.duration > 60")
    return desk


def test_space_after_the_last_answer_pauses_and_enter_submits(listener):
    listener.press(" " + "1" * listener.claims.count())
    expect(listener.submit_button).to_be_focused()
    listener.press(" ")
    assert not is_playing(listener)
    assert listener.submit_button.get_attribute("aria-disabled") is None
    listener.press(["Enter"])
    listener.expect_submitted()


def test_space_submits_only_for_someone_who_tabbed_to_the_button(desk):
    desk.press("1111 ")
    assert desk.submit_button.get_attribute("aria-disabled") is None
    desk.press(["Tab", "Shift+Tab", "Space"])
    desk.expect_submitted()


def test_space_does_not_work_again_what_was_last_clicked(listener):
    page = listener.page
    click(page, "+10 s")
    listener.press(" ")
    assert is_playing(listener)
    assert page.evaluate("() => audio.currentTime") < 20

    click(page, "Guidelines")
    listener.press(["Escape", "Space"])
    assert not is_playing(listener)
    expect(page.get_by_role("dialog")).to_have_count(0)

    listener.text.locator("[data-sentence]").first.click()
    listener.press(" ")
    assert is_playing(listener)


def test_speed_keys_never_answer_and_digits_always_do_on_any_layout(listener):
    speed = listener.page.get_by_label("Speed")
    for layout, (digits, (faster, slower)) in LAYOUTS.items():
        before = listener.answers()
        strike(listener, *faster)
        assert (speed.input_value(), listener.answers()) == ("1.25", before), layout
        strike(listener, *slower)
        assert (speed.input_value(), listener.answers()) == ("1", before), layout
        for digit in digits:
            strike(listener, *digit)
        assert listener.answers()[:4] == [EXPLICIT, IMPLICIT, NO_MENTION, None], layout
        listener.press("kkk3k")


def test_letters_work_on_any_layout(listener):
    for layout, (typed, places) in LETTERS.items():
        down, up, scroll_down, scroll_up = zip(typed, places, strict=True)
        for stroke, row in ((down, 1), (up, 0)):
            strike(listener, *stroke)
            expect(listener.claims.nth(row), layout).to_contain_class("current")
        for stroke, is_scrolled in ((scroll_down, True), (scroll_up, False)):
            strike(listener, *stroke)
            assert listener.text.evaluate("text => text.scrollTop > 1") == is_scrolled, layout

    strike(listener, "\N{CYRILLIC SMALL LETTER U}", "KeyE")
    strike(listener, "\N{CYRILLIC SMALL LETTER O}", "KeyJ")
    expect(listener.text.locator("[data-sentence]").nth(1)).to_be_focused()
    strike(listener, "п", "KeyG")
    expect(listener.page.get_by_role("dialog", name="Guidelines")).to_be_visible()


@pytest.mark.parametrize("zoom", [2, 4])
def test_keys_can_be_turned_off_at_a_high_zoom(sit_down, zoom):
    screen = {"width": 1280 // zoom, "height": 900 // zoom}
    desk = sit_down("demo", viewport=screen, device_scale_factor=zoom)
    assert desk.page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    desk.page.get_by_role("button", name="Keys", exact=True).click()
    desk.page.get_by_label("Use these keys").uncheck()
    desk.press(["Escape", "1"])
    assert not any(desk.answers())
    # With the keys off, it is the keyboard's only way to the sentences.
    expect(desk.page.get_by_role("button", name="Use the keys")).to_be_visible()


def test_touch_screen_shows_the_keys_once_it_has_a_keyboard(sit_down):
    desk = sit_down("demo", **phone())
    keys = desk.page.get_by_role("button", name="Keys", exact=True)
    expect(keys).to_be_hidden()
    desk.press(["Tab"])
    expect(keys).to_be_visible()
