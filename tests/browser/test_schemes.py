"""A sentence-level batch from its form to the comparison, and evidence by pointer and by keys."""

import json

from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import EXPLICIT, NO_MENTION, heading, phone
from tests.browser.test_accessibility import check
from tests.support.sentences import CAGES, GREETING, PACING, TEXT, TICKETS

# Claim -> its label at speech level, and the sentences that the annotator says make it.
BY_HAND = {
    "Cages are small.": ("explicit", [CAGES]),
    "Animals suffer.": ("explicit", [CAGES, PACING]),
    "Zoos are cruel.": ("implicit", []),
    "Zoos make money.": ("no_mention", [TICKETS]),
    "Zoos save species.": ("no_mention", []),
}


def test_sentence_batch_is_annotated_and_compared_as_worked_by_hand(visit, sit_down, backstage):
    slug = backstage.project("policy=off", "method=majority")
    claims = [{"claim_id": claim, "claim": claim} for claim in BY_HAND]
    votes = [
        {"speech_id": "s1", "claim_id": claim, "annotator": "old", "label": label}
        for claim, (label, _) in BY_HAND.items()
    ]
    rows = [speech(claims=claims, text=TEXT)]
    backstage.load(slug, "--audience", "crowd", speeches=rows, votes=votes)

    admin = visit(f"/projects/{slug}/batches/new/", backstage.member(slug, role="admin"))
    admin.get_by_label("Name").fill("lines")
    admin.get_by_label("Judgments for each unit").fill("1")
    admin.get_by_label("Judge each claim against").select_option("all")
    admin.get_by_role("button", name="Show the cost").click()
    admin.get_by_role("button", name="Open the batch").click()
    expect(admin.get_by_text("Sentence level: all sentences")).to_be_visible()

    desk = sit_down(slug, **phone(), reduced_motion="reduce")
    expect(desk.claims).to_have_count(20)
    check(desk.page)
    assert desk.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    questions = zip(
        desk.page.locator(".claim-text").all_inner_texts(),
        desk.page.locator(".sentence").all_inner_texts(),
        strict=True,
    )
    desk.press(["1" if sentence in BY_HAND[claim][1] else "2" for claim, sentence in questions])
    desk.press(["Enter"])
    desk.expect_submitted()

    backstage.run("refresh", slug)
    admin.get_by_role("link", name="Compare the schemes").click()
    expect(heading(admin)).to_have_text("The schemes differ on 2 of 5 pairs")
    table = admin.get_by_role("group", name="Pairs by label").get_by_role("row")
    rows = [" ".join(row.split()) for row in table.all_inner_texts()[1:]]
    assert rows == ["Explicit 2 0", "Implicit 0 1", "No mention 1 1", "All 3 2"]
    differing = admin.get_by_role("group", name="Pairs that differ").get_by_role("rowheader")
    expect(differing).to_contain_text(["Zoos make money.", "Zoos are cruel."])
    check(admin)


def test_evidence_is_marked_by_pointer_and_keys_and_survives_a_reload(sit_down, backstage, site):
    desk = sit_down(backstage.project(speeches=[speech(claims=3, text=TEXT)]))
    marked = desk.text.locator(".marked")

    desk.choice(0, EXPLICIT).click()
    for sentence in (GREETING, CAGES, GREETING):
        desk.text.get_by_text(sentence).click()
    expect(marked).to_have_text([CAGES])

    desk.press(["j", "e", "ArrowDown", "ArrowDown", " ", "j", "Enter"])
    expect(desk.page.get_by_role("checkbox", name=PACING)).to_be_checked()
    expect(marked).to_have_text([TICKETS, PACING])
    check(desk.page)
    desk.press(["Escape", "2"])

    # Marks are dropped with a claim that turns out not to be mentioned.
    desk.text.get_by_text(GREETING).click()
    desk.choice(2, NO_MENTION).click()
    expect(marked).to_have_count(0)
    desk.expect_saved()
    desk.page.evaluate("localStorage.clear()")
    desk.page.reload()
    expect(marked).to_have_text([CAGES])
    desk.press(["Control+Enter"])
    desk.expect_submitted()

    folder = site.folder / "with-evidence"
    backstage.run("export", desk.slug, folder, "--format", "jsonl")
    rows = map(json.loads, (folder / "evidence.jsonl").read_text().splitlines())
    assert sorted(
        (TEXT[row["sentence_start"] : row["sentence_end"]], row["label"]) for row in rows
    ) == [
        (PACING, "implicit"),
        (CAGES, "explicit"),
        (TICKETS, "implicit"),
    ]
