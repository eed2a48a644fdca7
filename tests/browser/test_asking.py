from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import heading
from tests.browser.test_accessibility import check
from tests.support.model_server import completion, labelled
from tests.support.servers import wait_until


def test_admin_counts_sends_stops_and_resumes(visit, backstage, model):
    slug = backstage.project(speeches=[speech(f"s{number}", claims=2) for number in range(3)])
    model.usually = lambda sent: labelled(sent, lambda claim: "explicit")
    model.script = [lambda sent: model.released.wait() and completion(None, refusal="No.")]
    page = visit(f"/projects/{slug}/models/ask/", backstage.member(slug, role="admin"))
    page.get_by_label("Model", exact=True).fill("tiny")
    page.get_by_label("Pairs to sample").fill("1")
    page.get_by_role("button", name="Count the requests").click()
    expect(heading(page)).to_have_text("This makes 1 request to tiny")
    page.get_by_role("link", name="Change").click()
    page.get_by_label("Pairs to sample").clear()
    page.get_by_role("button", name="Count the requests").click()
    check(page, "This makes 3 requests to tiny")
    expect(page.get_by_text("Texts leave this server")).to_be_visible()
    assert not model.received

    page.get_by_role("button", name="Send the texts").click()
    wait_until(lambda: model.received, what="the first request")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("It stops once the replies on their way have come")).to_be_visible()
    model.released.set()
    check(page, "tiny was stopped after 0 answers")
    expect(page.get_by_text("No answer: refused")).to_be_visible()

    page.get_by_role("link", name="Resume").click()
    expect(heading(page)).to_have_text("This makes 2 requests to tiny")
    page.get_by_role("button", name="Send the texts").click()
    expect(heading(page)).to_have_text("tiny answered 4 of 4 pairs")
    assert len(model.received) == 3
