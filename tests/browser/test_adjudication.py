from playwright.sync_api import expect

from tests.browser.desk import click, heading


def test_expert_rules_on_the_most_doubtful_pair_by_keyboard(visit, backstage):
    slug = backstage.project("policy=off", "method=majority")
    ballots = {"Cages are dear.": "nnne", "Cages are small.": "eenn"}
    labels = {"e": "explicit", "n": "no_mention"}
    backstage.load(
        slug,
        "--audience=crowd",
        speeches=[{"speech_id": "s1", "topic": "Zoos", "text": "The cages are tiny."}],
        claims=[{"speech_id": "s1", "claim_id": claim, "claim": claim} for claim in ballots],
        votes=[
            {"speech_id": "s1", "claim_id": claim, "annotator": f"w{n}", "label": labels[letter]}
            for claim, letters in ballots.items()
            for n, letter in enumerate(letters)
        ],
    )
    backstage.run("refresh", slug)
    page = visit(f"/projects/{slug}/", backstage.member(slug, role="expert"))
    page.get_by_role("link", name="rule on doubtful pairs").click()
    expect(heading(page)).to_have_text("2 pairs are in doubt")
    click(page, "Start ruling")
    expect(page.get_by_role("blockquote")).to_have_text("Cages are small.")
    expect(page.get_by_text("No mention \N{MULTIPLICATION SIGN} 2")).to_be_visible()

    page.get_by_label("Reason").press("3")
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    page.get_by_label("Reason").blur()
    page.keyboard.press("1")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("blockquote")).to_have_text("Cages are dear.")
    click(page, "Skip")
    page.get_by_role("link", name="Rulings").click()
    expect(page.get_by_role("row", name="Cages are small.")).to_contain_text("Implicit")
