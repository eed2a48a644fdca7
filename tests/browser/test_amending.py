"""Going back to the last unit, and a second tab whose unit has been submitted."""

import re

from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import EXPLICIT, IMPLICIT, NO_MENTION, click, phone
from tests.browser.test_accessibility import check


def labels_in_force(desk, backstage):
    rows = backstage.exported_answers(desk.slug, desk.name)
    return sorted(row["label"] for row in rows if row["reason"] != "superseded")


def test_last_unit_is_amended_while_the_next_one_keeps_its_draft(sit_down, backstage):
    desk = sit_down(backstage.project(speeches=[speech("s1"), speech("s2")]))
    page = desk.page
    desk.text.locator("[data-sentence]").click()
    desk.press([*"1111", "Enter"])
    desk.expect_submitted()
    next_unit = page.url
    page.wait_for_load_state()  # The keys come with the page's scripts.
    desk.press("2")
    expect(desk.choice(0, IMPLICIT)).to_be_checked()

    page.get_by_role("link", name="Amend last unit").click()
    expect(page.get_by_text("Amend once, within 10 minutes")).to_be_visible()
    expect(desk.text.locator(".marked")).to_have_count(1)
    desk.choice(2, NO_MENTION).check()
    page.reload()
    assert desk.answers() == [EXPLICIT, EXPLICIT, NO_MENTION, EXPLICIT]
    check(page)
    click(page, "Save")

    expect(page.get_by_text("Your answers are saved")).to_be_visible()
    assert (page.url, desk.answers()) == (next_unit, [IMPLICIT, None, None, None])
    expect(page.get_by_role("link", name="Amend")).to_have_count(0)
    assert labels_in_force(desk, backstage) == [*[EXPLICIT] * 3, NO_MENTION]


def test_time_left_counts_down_and_saving_no_change_says_so(sit_down, backstage):
    desk = sit_down(backstage.project(speeches=[speech("s1"), speech("s2")]), **phone(320, 568))
    page = desk.page
    desk.press([*"1111", "Enter"])
    desk.expect_submitted()
    page.wait_for_load_state()
    toast = page.get_by_text("Your answers are submitted").bounding_box()
    text, below = (page.locator(part).bounding_box() for part in ("#speech-text", "#evidence"))
    assert text["y"] + text["height"] <= toast["y"] <= below["y"] - toast["height"]

    page.get_by_role("link", name="Amend").click()
    page.wait_for_load_state()
    for minutes, sentence in ((4, "within 6 minutes"), (5, "within 1 minute"), (1, "is over")):
        for _ in range(minutes):
            desk.let_time_pass()
        expect(page.locator("#time-left")).to_have_text(re.compile(f"{sentence}$"))
    click(page, "Save")
    expect(page.get_by_text("You changed nothing")).to_be_visible()
    expect(page.get_by_role("link", name="Amend")).to_be_visible()


def test_cancelled_amendment_leaves_nothing_behind(sit_down, backstage):
    desk = sit_down(backstage.project(speeches=[speech()]), **phone(320, 568))
    desk.press([*"1111", "Enter"])
    for _ in range(2):
        desk.page.get_by_role("link", name="amend your last unit").click()
        expect(desk.choice(0, EXPLICIT)).to_be_checked()
        desk.choice(0, IMPLICIT).tap()
        desk.page.get_by_role("link", name="Cancel").click()
    assert labels_in_force(desk, backstage) == [EXPLICIT] * 4


def test_second_tab_is_offered_to_amend_with_its_answers_and_evidence(desk, backstage, console):
    console.allow("status of 409|ERR_FAILED")
    other = desk.second_tab()
    other.page.route("**/draft/", lambda route: route.abort())
    desk.press([*"1111", "Enter"])
    desk.expect_submitted()
    other.text.locator("[data-sentence]").click()
    other.press([*"2222", "Enter"])

    expect(other.page.get_by_text("Save to put these in their place")).to_be_visible()
    expect(other.text.locator(".marked")).to_have_count(1)
    assert other.answers() == [IMPLICIT] * 4
    assert labels_in_force(desk, backstage) == [EXPLICIT] * 4
    click(other.page, "Save")
    expect(other.page.get_by_text("Your answers are saved")).to_be_visible()
    assert labels_in_force(desk, backstage) == [IMPLICIT] * 4


def test_tab_whose_unit_was_skipped_elsewhere_says_so(desk):
    other = desk.second_tab()
    desk.page.get_by_role("button", name="Skip", exact=True).click()
    click(desk.page, "Skip this unit")
    expect(desk.page.get_by_text("Skipped.")).to_be_visible()
    other.press("1")
    expect(other.page.get_by_text("You have already skipped that unit")).to_be_visible()


def test_unit_is_amended_without_javascript(sit_down, backstage):
    desk = sit_down(backstage.project(speeches=[speech(claims=1)]), java_script_enabled=False)
    desk.choice(0, EXPLICIT).check()
    desk.submit_button.click()
    desk.page.get_by_role("link", name="amend your last unit").click()
    desk.choice(0, IMPLICIT).check()
    click(desk.page, "Save")
    expect(desk.page.get_by_text("Your answers are saved")).to_be_visible()
    assert labels_in_force(desk, backstage) == [IMPLICIT]


def test_keys_answer_the_first_claim_of_a_unit_that_is_amended(desk):
    desk.press([*"1111", "Enter"])
    desk.page.get_by_role("link", name="amend your last unit").click()
    expect(desk.page.locator(".claim.current")).to_have_count(1)
    desk.press("2")
    assert desk.answers() == [IMPLICIT, *[EXPLICIT] * 3]


def remove(name):
    from annotation.models import Member
    from annotation.people.members import change_member

    change_member(member=Member.objects.get(name=name), is_active=False)


def test_someone_who_is_removed_at_work_is_not_told_that_they_are_offline(desk, backstage, console):
    console.allow("status of 404")
    backstage.call(remove, desk.name)
    desk.press("1111")
    expect(desk.status).to_have_text("Not saved: your access has ended")
    desk.submit_button.click()
    expect(desk.alert).to_contain_text("Your access to this project has ended")
