"""The limits on pace and skips, as an annotator and an admin meet them."""

from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import heading

LONG = "Cages are small. " * 400


def test_hasty_annotator_is_paused_until_the_admin_ends_it(sit_down, visit, backstage):
    speeches = [speech(f"s{n}", topic=f"Topic {n}", text=f"{n} {LONG}") for n in range(1, 6)]
    # Their level is not in question here.
    desk = sit_down(backstage.project("min_units=50", speeches=speeches))
    for number in range(1, 4):
        expect(heading(desk.page)).to_have_text(f"Topic {number}")
        desk.page.wait_for_load_state()
        desk.press("1313")
        desk.page.get_by_role("button", name="Submit and continue").click()
    expect(heading(desk.page)).to_have_text("Your work is paused")

    admin = visit(f"/projects/{desk.slug}/", backstage.member(desk.slug, role="admin"))
    admin.get_by_role("link", name="Look and decide").click()
    admin.get_by_role("button", name="End the pause").click()
    expect(admin.get_by_text(f"{desk.name} can work again")).to_be_visible()
    desk.page.get_by_role("button", name="Check again").click()
    expect(heading(desk.page)).to_have_text("Topic 4")


def test_annotator_without_skips_asks_for_one_and_keeps_their_answers(sit_down, visit, backstage):
    speeches = [speech(f"s{n}", topic=f"Topic {n}", text=f"Text {n}.") for n in range(1, 6)]
    desk = sit_down(backstage.project(speeches=speeches))
    page = desk.page

    def open_dialog(topic):
        expect(heading(page)).to_have_text(topic)
        page.get_by_role("button", name="Skip", exact=True).click()
        return page.get_by_role("dialog")

    for number, left in enumerate(["3 skips left", "2 skips left", "1 skip left"], start=1):
        expect(open_dialog(f"Topic {number}")).to_contain_text(left)
        page.get_by_role("button", name="Skip this unit").click()
    expect(heading(page)).to_have_text("Topic 4")
    page.wait_for_load_state()
    desk.press("1")
    answers = desk.answers()
    open_dialog("Topic 4").get_by_label("What is wrong with it?").fill("It is in Dutch")
    page.get_by_role("button", name="Ask to skip it").click()
    expect(page.get_by_text("Your report is with the admins")).to_be_visible()
    page.wait_for_load_state()
    assert desk.answers() == answers

    admin = visit(f"/projects/{desk.slug}/inbox/", backstage.member(desk.slug, role="admin"))
    admin.get_by_role("button", name="Give the skip back").click()
    expect(admin.get_by_text(f"{desk.name} has the skip back")).to_be_visible()
    page.reload()
    open_dialog("Topic 4").get_by_role("button", name="Skip this unit").click()
    expect(heading(page)).to_have_text("Topic 5")
