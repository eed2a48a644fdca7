"""A task other than the paper's, from the editor to an annotator's answers, without a terminal."""

import re

from playwright.sync_api import expect

from tests.browser.backstage import unique
from tests.browser.desk import Desk, click, phone
from tests.browser.steps import PASSWORD, fill, go, upload
from tests.browser.test_accessibility import check

PAPERS_WORDS = re.compile("speech|speaker|claim|topic|mention|explicit|implicit", re.IGNORECASE)
# Also what is folded away or in a closed dialog, and what only a screen reader or a pointer finds.
ALL_WORDS = """() => {
  const page = document.documentElement.cloneNode(true);
  page.querySelectorAll("script").forEach((script) => script.remove());
  const names = ["title", "aria-label", "placeholder", "alt"];
  const labelsOf = (element) => names.map((name) => element.getAttribute(name));
  const labels = [...page.querySelectorAll("*")].flatMap(labelsOf);
  return [page.textContent, ...labels].join(" ");
}"""


def check_as_annotator(page, title=None):
    check(page, title)
    assert PAPERS_WORDS.findall(page.evaluate(ALL_WORDS)) == [], page.url


def preview_of(page):
    return page.frame_locator("iframe:not([inert])")


def label(page, number):
    return page.get_by_role("group", name=f"Label {number}")


def test_fact_check_is_made_in_the_console_and_annotated(visit, backstage):
    slug, name = unique("checks"), unique("ana")
    admin = visit("/new-project/", backstage.member("demo", role="admin"))
    click(admin, "Fact check")
    expect(preview_of(admin).get_by_text("According to the article").first).to_be_visible()
    click(admin, "Add a label")
    expect(label(admin, 4).get_by_label("Caption")).to_be_focused()
    admin.keyboard.type("Half true")
    expect(preview_of(admin).get_by_role("radio", name="Half true")).to_have_count(6)
    expect(label(admin, 4).get_by_label("Caption")).to_be_focused()
    label(admin, 4).get_by_role("button", name="Move up").click()
    expect(label(admin, 3).get_by_role("button", name="Move up")).to_be_focused()
    check(admin, "New project")
    fill(admin, {"Title": "Checks", "Short name": slug})
    admin.on("dialog", lambda dialog: dialog.dismiss())  # Saving must not ask whether to leave.
    admin.keyboard.press("Enter")

    admin.get_by_role("link", name="Upload speeches").click()
    upload(admin, "articles.csv", ["speech_id,text", "a1,The bridge opened. It cost a lot."], {})
    admin.get_by_role("link", name="Upload another file").click()
    upload(admin, "checks.csv", ["speech_id,claim", "a1,It is open.", "a1,It is red."], {})
    go(admin, "Batches")
    admin.get_by_role("link", name="New batch").click()
    fill(admin, {"Name": "first", "Judgments for each unit": "1"})
    click(admin, "Show the cost")
    click(admin, "Open the batch")
    go(admin, "Invitations")
    click(admin, "Make a link")

    page = visit(admin.locator(".secret code").inner_text())
    check_as_annotator(page)
    fill(page, {"Name": name, "Password": PASSWORD, "Password confirmation": PASSWORD})
    click(page, "Join the project")
    expect(page.get_by_role("button", name="I agree")).to_be_visible()
    check_as_annotator(page)
    click(page, "I agree")
    desk = Desk(page, None, None).start()
    check_as_annotator(page, "Article")
    keys = {"It is open.": "1", "It is red.": "3"}
    desk.press(keys[claim] for claim in page.locator(".claim-text").all_inner_texts())
    click(page, "Submit and stop")
    expect(page.get_by_text("You have submitted 1 unit.")).to_be_visible()
    check_as_annotator(page)

    go(admin, "Task")
    expect(admin.get_by_text("has judgments and batches that use them")).to_be_visible()
    expect(label(admin, 3).get_by_label("Key")).not_to_be_editable()
    check(admin)
    answers = backstage.exported_answers(slug, name)
    assert sorted(row["label"] for row in answers) == ["half_true", "supported"]


def test_editor_translates_and_turns_its_preview_on_a_phone(visit, backstage):
    page = visit("/new-project/", backstage.member("demo", role="admin"), **phone(360, 740))
    steps = page.evaluate("() => history.length")
    label(page, 2).get_by_label("Caption").fill("Explicit")
    expect(page.get_by_text("is also the caption of label 1")).to_be_visible()
    label(page, 2).get_by_label("Caption").fill("Implied")
    fill(page, {"Language": "Arabic"})
    expect(label(page, 1).get_by_label("Caption")).to_have_value("صريح")
    expect(label(page, 2).get_by_label("Caption")).to_have_value("Implied")
    expect(preview_of(page).locator("html")).to_have_attribute("dir", "rtl")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    assert page.evaluate("() => history.length") == steps

    expect(label(page, 2).get_by_label("Key")).to_have_attribute("placeholder", "implicit")
    fill(page, {"Question": "Is it polite?"})
    expect(label(page, 2).get_by_label("Key")).to_have_attribute("placeholder", "implied")
    expect(page.get_by_text("and “Implied” count as the same answer")).to_be_visible()
    label(page, 2).get_by_label("Positive").uncheck()
    expect(page.get_by_text("because they are not positive")).to_be_visible()

    click(page, "Codebook")
    expect(page.get_by_role("button", name="Keep what I entered")).to_be_focused()
    click(page, "Keep what I entered")
    expect(page.get_by_label("Question")).to_be_focused()
    with page.expect_event("dialog") as asked:
        page.evaluate("() => { setTimeout(() => location.reload()); }")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()
    expect(page.get_by_label("Question")).to_have_value("Is it polite?")
    click(page, "Codebook")
    click(page, "Replace it")
    expect(label(page, 2).get_by_label("Key")).to_have_attribute("placeholder", "absent")
