"""The paper's campaign, run from the console without a terminal."""

import csv
import io
import zipfile

from playwright.sync_api import expect

from tests.browser.backstage import unique
from tests.browser.desk import Desk, click, heading
from tests.support.campaign import rightly, wrongly
from tests.support.servers import wait_until

PASSWORD = "a jury of seven herons"
SPEECHES, CLAIMS = range(1, 5), range(1, 11)
SETTINGS = {"Min seconds": "0", "Quiz units": "1", "Test unit share": "0", "Watch failures": "4"}
KEYS = {"explicit": "1", "implicit": "2", "no_mention": "3"}


def go(admin, entry):
    admin.get_by_role("navigation", name="Project").get_by_role("link", name=entry).click()


def fill(page, values):
    for label, value in values.items():
        field = page.get_by_label(label, exact=True)
        is_list = field.evaluate("field => field.localName") == "select"
        (field.select_option if is_list else field.fill)(value)


def reload_until(page, text):
    """For what a refresh brings about in the background."""
    wait_until(lambda: page.reload() and page.get_by_text(text).count(), what=text, seconds=90)


def upload(admin, name, lines, columns):
    content = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
    admin.get_by_label("Table file").set_input_files(content)
    click(admin, "Upload and preview")
    expect(heading(admin)).to_have_text(f"Check {name} before loading")
    fill(admin, columns)
    click(admin, "Load")
    expect(heading(admin)).to_have_text(f"Loaded {name}", timeout=90_000)


def open_batch(admin, audience, judgments, *, cost, quiz=False):
    go(admin, "Batches")
    admin.get_by_role("link", name="New batch").click()
    fill(admin, {"Name": audience, "Audience": audience, "Judgments for each unit": judgments})
    admin.get_by_label("Start with a quiz").set_checked(quiz)
    click(admin, "Show the cost")
    expect(heading(admin)).to_have_text(f"This batch will cost {cost} USD")
    click(admin, "Open the batch")
    expect(heading(admin)).to_have_text(f"{audience} Open")


def hire(admin, visit, role, *names):
    """Each person's page, once they have joined by an invitation and given their consent."""
    go(admin, "Invitations")
    fill(admin, {"Role": role})
    click(admin, "Make a link")
    link = admin.locator(".secret code").inner_text()
    pages = [visit(link) for _ in names]
    for page, name in zip(pages, names, strict=True):
        fill(page, {"Name": name, "Password": PASSWORD, "Password confirmation": PASSWORD})
        click(page, "Join the project")
        click(page, "I agree")
        expect(page.get_by_text("Your consent is recorded")).to_be_visible()
    return pages


def work(page, answer=rightly, *, units):
    page.reload()
    desk = Desk(page, None, None).start()
    for left in reversed(range(units)):
        page.wait_for_load_state()
        desk.press(KEYS[answer(claim)] for claim in page.locator(".claim-text").all_inner_texts())
        with page.expect_navigation():
            click(page, "Submit and continue" if left else "Submit and stop")


def take_quiz(page, answer, *, marks):
    work(page, answer, units=1)
    expect(heading(page)).to_have_text(f"You got {marks} right")
    with page.expect_navigation():
        page.get_by_role("link", name="Stop for now").click()


def test_admin_runs_the_papers_campaign(visit, backstage):
    admin = visit("/projects/", backstage.member("demo", role="admin"))
    admin.get_by_role("link", name="New project").click()
    fill(admin, {"Title": "Zoos", "Short name": unique("zoo")})
    click(admin, "Create the project")

    admin.get_by_role("link", name="Upload speeches").click()
    speeches = ["speech_id,topic,What was said", *(f"s{s},Zoos,Text {s}." for s in SPEECHES)]
    upload(admin, "speeches.csv", speeches, {"text": "What was said"})
    admin.get_by_role("link", name="Upload another file").click()
    claims = ["speech_id,claim", *(f"s{s},Claim {c}." for s in SPEECHES for c in CLAIMS)]
    upload(admin, "claims.csv", claims, {})
    go(admin, "Settings")
    fill(admin, SETTINGS)
    click(admin, "Save the settings")

    eve, ida = hire(admin, visit, "Expert", "story-eve", "story-ida")
    open_batch(admin, "Experts", "2", cost="4.00")
    work(eve, units=4)
    # They agree on eight claims of each speech, which become its tests.
    work(ida, lambda claim: (rightly if int(claim[6:-1]) <= 8 else wrongly)(claim), units=4)
    click(admin, "Make tests")
    expect(admin.get_by_text("Made 32 tests")).to_be_visible()

    open_batch(admin, "Crowd", "2", quiz=True, cost="5.00")
    ana, ben, nay = hire(admin, visit, "Annotator", "story-ana", "story-ben", "story-nay")
    take_quiz(nay, lambda claim: "no_mention", marks="3 of 6")
    expect(heading(nay)).to_have_text("You did not pass the test questions")
    for page in (ana, ben):
        take_quiz(page, rightly, marks="6 of 6")
        work(page, units=3)

    go(admin, "Channel")
    for name in ("story-ana", "story-ben"):
        reload_until(admin, name)
        click(admin.get_by_role("listitem").filter(has_text=name), "Promote")
        expect(admin.get_by_text(f"{name} is in the channel")).to_be_visible()
    expect(admin.get_by_text("story-nay")).to_have_count(0)
    open_batch(admin, "Channel", "2", cost="4.00")
    work(ana, units=2)
    work(ben, wrongly, units=2)

    go(admin, "Channel")
    # Not for the reason, which the history may show a reload earlier.
    reload_until(admin, "waiting for your decision")
    waiting = admin.get_by_role("region", name="waiting for your decision")
    expect(waiting).to_contain_text("Failed 4 of their last 4 hidden tests.")
    click(admin, "Confirm")
    expect(admin.get_by_text("story-ben stays suspended")).to_be_visible()
    ben.reload()
    expect(heading(ben)).to_have_text("You are suspended")

    go(admin, "Releases")
    fill(admin, {"Name": "v1", "Creators": "Ada Okafor", "Licence": "cc-by-4.0"})
    fill(admin, {"URL of the dataset": "https://example.org/debates"})
    click(admin, "Freeze release")
    expect(heading(admin)).to_have_text("v1 is ready", timeout=90_000)
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        labels = list(csv.DictReader(io.StringIO(archive.read("labels.csv").decode())))
    assert len(labels) == len(SPEECHES) * len(CLAIMS)
    agreed = [row for row in labels if int(row["claim"][6:-1]) <= 8]
    assert [row["label"] for row in agreed] == [rightly(row["claim"]) for row in agreed]
