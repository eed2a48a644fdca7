from playwright.sync_api import expect

from tests.browser.desk import click, heading
from tests.support.advised_crowd import crowd


def test_admin_reads_the_verdict_and_sends_a_pair_to_adjudication(visit, backstage):
    people = {"ana": 0.9, "ben": 0.9, "cat": 0.9}
    truth, votes, models = crowd(items=80, people=people, models={"keen": 0.95, "dull": 0.6})

    def rows(frame):
        return frame.rename(columns={"item": "claim_id"}).assign(speech_id="s1").to_dict("records")

    slug = backstage.project("policy=off", "advice=true")
    backstage.load(
        slug,
        "--audience=crowd",
        speeches=[{"speech_id": "s1", "text": "The cages are tiny."}],
        claims=[{"speech_id": "s1", "claim_id": key, "claim": f"On {key}."} for key in truth.index],
        votes=rows(votes),
        reference=rows(models),
    )
    backstage.run("refresh", slug)
    page = visit(f"/projects/{slug}/", backstage.member(slug, role="admin"))
    page.get_by_role("link", name="Models", exact=True).click()
    expect(heading(page)).to_have_text("keen may replace these people")
    expect(page.get_by_role("region", name="Advice is on")).to_contain_text("of 80 labels")

    first = (
        page.get_by_role("group", name="Where models and people differ").get_by_role("row").nth(1)
    )
    claim = first.get_by_role("rowheader").inner_text().splitlines()[0].strip()
    first.get_by_role("checkbox").check()
    click(page, "Send the ticked pairs to adjudication")
    expect(first.get_by_role("button", name="Take back")).to_be_visible()
    page.get_by_role("link", name="Adjudication").click()
    expect(page.get_by_role("group", name="Sent by an admin")).to_contain_text(claim)
