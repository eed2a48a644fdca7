"""The annotation page under tasks other than the paper's."""

import pytest
from playwright.sync_api import expect

from annotation.task.definition import Task, TaskLabel
from annotation.task.shipped import SHIPPED
from tests.browser.backstage import unique
from tests.browser.desk import click, heading, phone
from tests.browser.test_accessibility import check
from tests.browser.test_keys import strike
from tests.browser.test_layout import WHOLE, sideways_overflow

STANCES = (
    "Supports it without any reservation",
    "Supports it, but only under conditions",
    "Supports the aim and doubts the means",
    "Reports what other people think of it",
    "Weighs both sides without deciding",
    "Opposes it on grounds of cost or effort",
    "Opposes it as a matter of principle",
    "Misunderstands what is being proposed",
    "Says nothing that bears on it at all",
)
NINE = Task(
    question="Where does the letter stand on each proposal?",
    text_name="letter",
    claim_name="proposal",
    shuffle=False,
    labels=tuple(
        TaskLabel(f"k{number}", caption, f"Help for answer {number}.", positive=number < 5)
        for number, caption in enumerate(STANCES, 1)
    ),
)
POEM = "The bears walk round\nand round again.\n  Nobody comes."
PROPOSALS = [
    {"claim_id": f"c{number}", "claim": f"Proposal {number}.", "note": f"It means {number}.\nOnly."}
    for number in range(1, 10)
]


def _create(slug, task):
    from labeljury.projects.lifecycle import create_project

    create_project(slug=slug, task=task)


def project_of(backstage, task, claims, **speech):
    slug = unique("project")
    backstage.call(_create, slug, task)
    backstage.load(slug, speeches=[{"speech_id": "s1", "text": POEM, **speech}], claims=claims)
    backstage.run("batch", "open", slug, "first", "--judgments", 7)
    return slug


@pytest.fixture(scope="module")
def letters(backstage):
    return project_of(backstage, NINE, PROPOSALS, context="Write to the zoo.\nBe brief.")


def test_nine_long_labels_take_one_key_each(sit_down, backstage, letters):
    desk = sit_down(letters)
    expect(heading(desk.page)).to_have_text("Letter")
    desk.press("h")
    expect(desk.page.get_by_role("dialog")).to_contain_text("Help for answer 9.")
    check(desk.page)
    desk.press("h1234567")
    strike(desk, "\N{ARABIC-INDIC DIGIT EIGHT}", "Numpad8")
    expect(desk.claims.last).to_be_in_viewport(ratio=WHOLE)
    desk.press("9")
    expect(desk.claims.last.get_by_role("radio", name=STANCES[8], exact=True)).to_be_checked()
    desk.page.keyboard.press("k")
    check(desk.page)
    desk.press(["Control+Enter"])
    desk.expect_submitted()
    given = {
        row["claim_id"]: row["label"] for row in backstage.exported_answers(letters, desk.name)
    }
    assert given == {f"c{number}": f"k{number}" for number in range(1, 10)}


def test_nine_long_labels_can_be_tapped_on_the_smallest_phone(sit_down, letters):
    desk = sit_down(letters, **phone(320, 568), reduced_motion="reduce")
    desk.page.get_by_role("button", name="What the answers mean").tap()
    expect(desk.page.get_by_role("dialog").get_by_text("Help for answer 1.")).to_be_in_viewport()
    click(desk.page, "Close")
    desk.claims.first.get_by_text("Details").tap()
    expect(desk.page.get_by_text("It means 1.")).to_be_in_viewport()
    desk.page.clock.install()
    for row in range(9):
        words = desk.claims.nth(row).locator(".claim-text")
        expect(words).to_be_in_viewport(ratio=WHOLE)
        choice = desk.choice(row, f"k{9 - row}")
        assert choice.bounding_box()["height"] >= 36
        choice.scroll_into_view_if_needed()
        expect(words).to_be_in_viewport(ratio=WHOLE)
        desk.tap_and_read_on(choice)
    assert sideways_overflow(desk.page) == []
    check(desk.page)
    desk.submit_button.tap()
    desk.expect_submitted()


def test_double_tap_answers_one_claim_and_evidence_goes_to_the_one_in_sight(sit_down, letters):
    desk = sit_down(letters, **phone(375, 600), reduced_motion="reduce")
    page = desk.page
    desk.choice(0, "k3").tap(trial=True)
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))
    box = desk.choice(0, "k3").bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 50, box["y"] + 15)
        page.clock.run_for(450)
    assert desk.answers() == ["k3", *[None] * 8]
    expect(desk.claims.first.locator(".claim-text")).not_to_be_in_viewport(ratio=0.5)
    expect(page.locator("#evidence-hint").get_by_text("Proposal 2.", exact=True)).to_be_visible()
    desk.text.get_by_text("Nobody comes.").tap()
    expect(page.locator("[data-evidence]")).to_have_text("Proposal 2.")
    page.touchscreen.tap(box["x"] + 50, box["y"] + 15)
    assert desk.answers()[1] is not None


def test_context_and_line_breaks_are_shown_and_a_note_on_request(sit_down, letters):
    desk = sit_down(letters)
    assert desk.text.locator("p").all_inner_texts() == ["Write to the zoo.\nBe brief.", POEM]
    first, second = (desk.page.get_by_text(f"It means {number}.") for number in (1, 2))
    expect(first).to_be_hidden()
    desk.press("d")
    assert first.inner_text() == "It means 1.\nOnly."
    desk.claims.nth(1).get_by_text("Details").click()
    expect(second).to_be_visible()
    desk.press("d")
    expect(second).to_be_hidden()
    expect(first).to_be_visible()
    assert not any(desk.answers())


def test_scale_is_one_row_on_a_phone_and_every_step_takes_evidence(sit_down, backstage):
    slug = project_of(backstage, SHIPPED["rubric"], PROPOSALS[:5])
    desk = sit_down(slug, **phone(320, 568), reduced_motion="reduce")
    boxes = [radio.bounding_box() for radio in desk.claims.first.get_by_role("radio").all()]
    assert len({box["y"] for box in boxes}) == 1
    assert sideways_overflow(desk.page) == []
    desk.press("12345")
    desk.text.locator("[data-sentence]").first.tap()
    expect(desk.text.locator(".marked")).to_have_text(["The bears walk round", "and round again."])
    desk.page.set_viewport_size({"width": 1200, "height": 900})
    check(desk.page)


def test_sideways_arrows_follow_the_text_and_not_the_page(sit_down, backstage):
    text = "BBC قالت إن الحديقة أغلقت. الدببة حزينة جدا.\n\nThe zoo closed. The bears are sad."
    desk = sit_down(project_of(backstage, SHIPPED["codebook"], PROPOSALS[:1], text=text))
    sentences = desk.text.locator("[data-sentence]")
    desk.press("e")
    for key, number in (("ArrowLeft", 1), ("ArrowLeft", 2), ("ArrowRight", 3), ("ArrowLeft", 2)):
        desk.press([key])
        expect(sentences.nth(number)).to_be_focused()


def test_turns_run_as_their_words_do_and_a_long_one_hangs(sit_down, backstage):
    turns = ["Sara: نعم وصل أمس.", "أحمد: OK, thanks a lot for checking, and for writing back!"]
    slug = project_of(backstage, SHIPPED["codebook"], PROPOSALS[:1], text="\n".join(turns))
    desk = sit_down(slug, **phone(320, 568))
    sara, ahmad = (name.bounding_box()["x"] for name in desk.text.locator("bdi").all())
    assert ahmad < 20 < 250 < sara
    lefts = "piece => [...piece.getClientRects()].map(box => box.left)"
    assert desk.text.locator("[data-sentence]").last.evaluate(lefts)[-1] > ahmad + 20
