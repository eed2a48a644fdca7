"""An open annotation page follows what an admin does to its unit."""

from playwright.sync_api import expect

from tests.browser.backstage import speech
from tests.browser.desk import EXPLICIT, click, heading
from tests.browser.test_accessibility import check


def withdraw(slug, speech_id, claim=None, undo=False):
    """Runs backstage."""
    from annotation.corrections import withdrawing
    from annotation.models import Speech

    speech = Speech.objects.get(project__slug=slug, key=speech_id)
    act = withdrawing.restore if undo else withdrawing.withdraw
    act(target=speech.pairs.get(claim=claim) if claim else speech)


def test_withdrawn_claim_leaves_the_page_with_its_evidence(desk, backstage):
    desk.text.locator("[data-sentence]").click()
    desk.press("1")
    desk.expect_saved()
    claim = desk.claims.first.locator(".claim-text").inner_text()
    backstage.call(withdraw, desk.slug, "s1", claim)
    desk.press("1")
    expect(
        desk.page.get_by_text("An admin has withdrawn or corrected part of this unit")
    ).to_be_visible()
    expect(desk.claims.filter(has_text=claim)).to_have_count(0)
    expect(desk.page.locator("#tally-text")).to_contain_text("1 of 3")
    desk.press([*"11", "Enter"])
    desk.expect_submitted()


def test_restored_claim_comes_back_beside_the_answers_so_far(desk, backstage):
    claim = desk.claims.last.locator(".claim-text").inner_text()
    backstage.call(withdraw, desk.slug, "s1", claim)
    desk.press("1")
    expect(desk.claims).to_have_count(3)
    backstage.call(withdraw, desk.slug, "s1", claim, True)
    desk.press("1")
    expect(desk.claims).to_have_count(4)
    desk.page.wait_for_load_state()
    assert desk.answers() == [EXPLICIT, EXPLICIT, None, None]


def test_withdrawn_speech_gives_way_to_the_notice_and_the_next_unit(sit_down, backstage):
    speeches = [speech(key, topic=key, text=f"Text of {key}.") for key in ("s1", "s2")]
    desk = sit_down(backstage.project(speeches=speeches))
    gone = heading(desk.page).inner_text()
    backstage.call(withdraw, desk.slug, gone)
    desk.press("1")
    expect(heading(desk.page)).to_have_text("This unit was withdrawn")
    expect(desk.page.get_by_text("paid as if you had finished it")).to_be_visible()
    expect(desk.page.get_by_text(f"Text of {gone}.")).to_have_count(0)
    check(desk.page)
    click(desk.page, "Take the next unit")
    expect(heading(desk.page)).to_have_text(({"s1", "s2"} - {gone}).pop())
