"""A recording with a timed transcript, from its upload to the export; and a recording alone."""

import io
import json
import wave

import pytest
from playwright.sync_api import expect

from tests.browser.desk import click, heading, phone, until
from tests.browser.test_accessibility import check

# Model-written. Each cue lasts two seconds, and the turn is repeated to fill more than a screen.
OPENING = [
    ("Ann Lee", "You kept the lions for twenty years. What did you see?"),
    ("Bob", "A great deal. The cages are far"),
    ("Bob", "too small for an animal of that size."),
]
CUES = OPENING + [
    (("Ann Lee", "Bob")[day // 3 % 2], f"On day {day} they paced up and down by the fence.")
    for day in range(3, 40)
]
CLAIMS = ["The cages are small.", "The animals are bored.", "Tickets are dear."]


def transcript():
    times = [f"{second // 60:02}:{second % 60:02}.000" for second in range(0, 2 * len(CUES) + 1, 2)]
    cues = (f"{times[n]} --> {times[n + 1]}\n<v {v}>{words}" for n, (v, words) in enumerate(CUES))
    return "\n\n".join(["WEBVTT", *cues]).encode()


def silence():
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 2 * len(CUES)))
    return content.getvalue()


def with_claims(backstage, slug):
    backstage.load(slug, claims=[{"speech_id": "keeper", "claim": claim} for claim in CLAIMS])
    backstage.run("batch", "open", slug, "first")
    return slug


@pytest.fixture
def loaded(backstage, tmp_path):
    def project(**files):
        slug = backstage.project()
        for suffix, content in files.items():
            (tmp_path / f"keeper.{suffix}").write_bytes(content)
        backstage.run("load", slug, "--speeches", tmp_path)
        return with_claims(backstage, slug)

    return project


def spoken(page):
    return page.locator(".line[aria-current]")


def test_transcript_follows_its_recording_and_evidence_gets_times(
    visit, sit_down, backstage, tmp_path
):
    slug = backstage.project()
    admin = visit(f"/projects/{slug}/uploads/", backstage.member(slug, role="admin"))
    files = {"keeper.vtt": transcript(), "keeper.wav": silence()}
    admin.get_by_label("Table file").set_input_files(
        [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    )
    click(admin, "Upload and preview")
    expect(admin.get_by_role("cell", name="keeper.wav")).to_be_visible()
    check(admin, "Check transcripts and recordings")
    click(admin, "Load")
    expect(heading(admin)).to_contain_text("Loaded", timeout=90_000)

    desk = sit_down(with_claims(backstage, slug))
    page = desk.page
    expect(page.locator(".line b").nth(1)).to_have_text("Bob:")
    page.get_by_text("too small for an animal").click()
    until(page, "() => audio.currentTime >= 4 && !audio.paused")
    expect(spoken(page)).to_contain_text("On day")
    desk.press("p")
    expect(page.locator(".marked")).to_have_count(0)

    page.get_by_label("Marks evidence").check()
    paused_at = page.evaluate("() => audio.currentTime")
    page.get_by_text("too small for an animal").click()
    expect(page.locator(".marked")).to_have_count(2)
    assert page.evaluate("() => [audio.paused, audio.currentTime]") == [True, paused_at]
    check(page)
    desk.press("111")
    click(page, "Submit and stop")
    desk.expect_submitted()

    backstage.run("export", slug, tmp_path / "out", "--format", "jsonl")
    marked = json.loads((tmp_path / "out" / "evidence.jsonl").read_text())
    assert (marked["sentence"], marked["start_seconds"], marked["end_seconds"]) == (
        "The cages are far\ntoo small for an animal of that size.",
        2,
        6,
    )


def test_keys_choose_a_line_and_then_answer_again(sit_down, loaded):
    desk = sit_down(loaded(vtt=transcript(), wav=silence()))
    desk.press(["1", "t", "ArrowDown", "ArrowDown"])
    expect(desk.page.get_by_role("button", name="Play from 0:04")).to_be_focused()
    desk.press(["Enter"])
    until(desk.page, "() => audio.currentTime >= 4 && !audio.paused")
    desk.press(["Escape", "p"])
    desk.page.evaluate("() => { audio.currentTime = 13; }")
    expect(spoken(desk.page)).to_contain_text("On day 6")
    desk.press(["e", " ", "Escape", "2"])
    expect(desk.page.locator("[data-evidence]")).to_have_count(1)
    desk.press("k")
    expect(desk.text.locator(".marked")).to_contain_text("On day 6")
    assert desk.answers() == ["explicit", "implicit", None]


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_spoken_line_stays_in_view_until_the_reader_scrolls(sit_down, loaded, motion):
    desk = sit_down(loaded(vtt=transcript(), wav=silence()), reduced_motion=motion, **phone())
    page, follow = desk.page, desk.page.get_by_role("button", name="Follow the audio")
    page.get_by_role("button", name="Play from 0:02").tap()
    page.evaluate("() => { audio.currentTime = 40; }")
    expect(spoken(page)).to_contain_text("On day 21")
    expect(spoken(page)).to_be_in_viewport()
    expect(follow).to_be_hidden()

    desk.text.hover()
    page.mouse.wheel(0, -5000)
    expect(follow).to_be_visible()
    until(page, "() => document.querySelector('#speech-text').scrollTop === 0")
    expect(spoken(page)).not_to_have_text(spoken(page).inner_text())
    assert desk.text.evaluate("text => text.scrollTop") == 0
    page.evaluate("() => audio.pause()")
    if motion == "reduce":
        check(page)
    else:
        page.reload()
        expect(spoken(page)).to_have_count(1)
        until(page, "() => audio.readyState > 1 && !audio.seeking")
        expect(spoken(page)).not_to_be_in_viewport()
        expect(follow).to_be_visible()
    follow.tap()
    expect(spoken(page)).to_be_in_viewport()
    expect(follow).to_be_hidden()


def test_recording_alone_is_answered_and_says_when_it_cannot_be_heard(sit_down, loaded, console):
    console.allow("ERR_FAILED")
    desk = sit_down(loaded(wav=silence()), **phone())
    expect(desk.page.get_by_text("Listen to the recording")).to_be_visible()
    expect(desk.page.locator("#speech-text, #evidence, #more-text")).to_have_count(0)
    check(desk.page)
    desk.page.route("**/audio/*/*", lambda route: route.abort())
    desk.page.reload()
    expect(desk.page.locator("[data-notice=error]")).to_contain_text("please do not guess")
    expect(desk.page.locator("[data-notice=error]")).to_be_visible()
    desk.press("123")
    click(desk.page, "stop")
    desk.expect_submitted()
