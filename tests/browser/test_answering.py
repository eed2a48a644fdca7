"""Answering claims, and what the keys must never do."""

from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import EXPLICIT, IMPLICIT, NO_MENTION


def test_unanswered_claims_are_pointed_out_and_nothing_is_submitted(desk, backstage):
    desk.press("1j2")
    desk.press(["Control+Enter"])
    expect(desk.alert).to_have_text("2 claims still need an answer.")
    for row in (1, 3):
        expect(desk.claims.nth(row)).to_contain_class("unanswered")
    assert backstage.exported_answers(desk.slug, desk.name) == []

    desk.press("3")
    expect(desk.alert).to_have_text("1 claim still needs an answer.")
    desk.press("3")
    expect(desk.alert).to_be_hidden()
    assert desk.answers() == [EXPLICIT, NO_MENTION, IMPLICIT, NO_MENTION]


def test_one_key_too_many_changes_nothing(desk):
    desk.press("11113")
    assert desk.answers() == [EXPLICIT] * 4


def test_answers_can_be_revised_row_by_row(desk):
    desk.press("1111")
    desk.press(["ArrowUp"] * 3)
    desk.press("23")
    assert desk.answers() == [EXPLICIT, IMPLICIT, NO_MENTION, EXPLICIT]


def test_key_held_down_answers_one_claim(desk):
    for _ in range(3):
        desk.page.keyboard.down("3")
    assert desk.answers() == [NO_MENTION, None, None, None]


def test_binary_labels_have_two_choices_and_key_3_does_nothing(sit_down, backstage):
    desk = sit_down(backstage.project("labels=binary", speeches=[speech(claims=2)]))
    expect(desk.claims.first.locator("label")).to_have_text(["Mentioned", "No mention"])
    desk.press("3")
    assert desk.answers() == [None, None]
    desk.press("12")
    assert desk.answers() == ["mentioned", NO_MENTION]
    desk.press(["Control+Enter"])
    desk.expect_submitted()


def test_keys_can_be_turned_off_and_tab_still_reaches_the_choices(desk):
    desk.press("?")
    desk.page.get_by_label("Use these keys").uncheck()
    desk.page.reload()
    desk.press("1")
    assert desk.answers() == [None] * 4
    desk.text.focus()
    # The first stops are the buttons for marking evidence and for the answers' help.
    desk.press(["Tab", "Tab", "Tab", "Space", "Tab", "ArrowRight"])
    assert desk.answers() == [EXPLICIT, IMPLICIT, None, None]


def test_unit_can_be_completed_without_javascript(sit_down, backstage, console):
    console.allow("status of 400")
    slug = backstage.project(speeches=[speech(claims=2)])
    desk = sit_down(slug, java_script_enabled=False)
    desk.choice(0, IMPLICIT).check()
    desk.submit_button.click()
    expect(desk.alert).to_have_text("1 claim still needs an answer.")
    expect(desk.choice(0, IMPLICIT)).to_be_checked()
    expect(desk.page.get_by_role("button", name="Report")).to_be_hidden()
    desk.choice(1, NO_MENTION).check()
    desk.submit_button.click()
    desk.expect_submitted()
    rows = backstage.exported_answers(slug, desk.name)
    assert sorted(row["label"] for row in rows) == [IMPLICIT, NO_MENTION]
