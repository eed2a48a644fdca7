"""The paper's campaign, run from the console without a terminal."""

from playwright.sync_api import expect

from tests.browser.backstage import unique
from tests.browser.desk import click, heading
from tests.browser.steps import fill, go, hire, release, reload_until, upload, work
from tests.support.campaign import rightly, wrongly

SPEECHES, CLAIMS = range(1, 5), range(1, 11)
SETTINGS = {"Min seconds": "0", "Quiz units": "1", "Test unit share": "0", "Watch failures": "4"}


def open_batch(admin, audience, judgments, *, cost, quiz=False, status="Open"):
    go(admin, "Batches")
    admin.get_by_role("link", name="New batch").click()
    fill(admin, {"Name": audience, "Audience": audience, "Judgments for each unit": judgments})
    admin.get_by_label("Start with a quiz").set_checked(quiz)
    click(admin, "Show the cost")
    expect(heading(admin)).to_have_text(f"This batch will cost {cost} USD")
    click(admin, "Open the batch")
    expect(heading(admin)).to_have_text(f"{audience} {status}")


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

    open_batch(admin, "Crowd", "2", quiz=True, cost="5.00", status="Needs more people")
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

    labels = release(admin)["labels"]
    assert len(labels) == len(SPEECHES) * len(CLAIMS)
    agreed = [row for row in labels if int(row["claim"][6:-1]) <= 8]
    assert [row["label"] for row in agreed] == [rightly(row["claim"]) for row in agreed]
