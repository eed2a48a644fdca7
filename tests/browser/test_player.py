import re

import pytest
from playwright.sync_api import expect

from tests.browser.desk import EXPLICIT, IMPLICIT, until

AUDIO = "**/audio/*/*"
AUDIO_AND_API = re.compile("/audio/|/api/")


@pytest.fixture
def desk(sit_down):
    desk = sit_down("demo")
    until(desk.page, "() => audio.duration > 60")
    return desk


def test_space_plays_and_pauses_and_answers_nothing(desk):
    desk.press("1 ")
    until(desk.page, "() => audio.currentTime > 0")
    desk.press(" ")
    assert desk.page.evaluate("() => audio.paused")
    assert desk.answers()[:2] == [EXPLICIT, None]


def test_keys_still_answer_after_the_mouse_has_used_the_player(desk):
    player = desk.page.locator("#audio")
    box = player.bounding_box()
    player.click(position={"x": 26, "y": box["height"] / 2})
    until(desk.page, "() => audio.currentTime > 0")
    desk.press("1")
    player.hover(position={"x": box["width"] * 0.6, "y": box["height"] / 2})
    desk.page.mouse.down()
    desk.page.mouse.move(box["x"] + box["width"] * 0.82, box["y"] + box["height"] / 2, steps=3)
    desk.page.mouse.up()
    until(desk.page, "() => audio.currentTime > audio.duration * 0.75")
    desk.press("2")
    assert desk.answers()[:2] == [EXPLICIT, IMPLICIT]


def test_reload_keeps_the_speed_and_the_place_in_text_and_audio(desk):
    desk.press("+ffsb")
    scrolled = desk.text.evaluate("text => text.scrollTop")
    desk.page.reload()
    until(desk.page, "() => audio.currentTime === 10 && audio.playbackRate === 1.25")
    assert desk.text.evaluate("text => text.scrollTop") == scrolled > 0


def test_broken_audio_is_explained_and_can_be_tried_again(desk, console):
    console.allow("ERR_FAILED")
    notice = desk.page.get_by_text("The audio cannot be played")
    desk.page.route(AUDIO, lambda route: route.abort())
    desk.page.reload()
    expect(notice).to_be_visible()
    desk.page.unroute(AUDIO)
    desk.press("p")
    until(desk.page, "() => audio.currentTime > 0")
    expect(notice).to_be_hidden()


def test_player_comes_back_by_itself_at_its_place_and_speed(desk, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk.press("+fff")
    # The server is out of reach though the browser is online, so no event says when it is back.
    desk.page.route(AUDIO_AND_API, lambda route: route.abort("internetdisconnected"))
    desk.page.reload()
    desk.press("p")
    notice = desk.page.get_by_text("The audio will come back by itself")
    expect(notice).to_be_visible()

    desk.page.unroute(AUDIO_AND_API)
    until(desk.page, "() => audio.readyState >= audio.HAVE_FUTURE_DATA && !audio.paused")
    assert 30 <= desk.page.evaluate("() => audio.currentTime") < 45
    assert desk.page.evaluate("() => audio.playbackRate") == 1.25
    expect(notice).to_be_hidden()


@pytest.mark.parametrize("is_playing", [True, False], ids=["playing", "paused"])
def test_connection_that_drops_within_the_recording_loses_nothing(desk, console, is_playing):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk.page.route(AUDIO, send_only_the_start)
    desk.page.reload()
    until(desk.page, "() => audio.duration > 60")
    desk.page.context.set_offline(True)
    desk.press("p" if is_playing else "")
    desk.page.evaluate("() => { audio.currentTime = 150 }")
    until(desk.page, "() => audio.readyState < audio.HAVE_FUTURE_DATA")

    desk.page.unroute(AUDIO)
    desk.page.context.set_offline(False)
    until(desk.page, "() => audio.readyState >= audio.HAVE_FUTURE_DATA")
    assert 150 <= desk.page.evaluate("() => audio.currentTime") < 165
    assert desk.page.evaluate("() => audio.paused") != is_playing


def send_only_the_start(route):
    if route.request.headers["range"] != "bytes=0-":
        return route.abort("internetdisconnected")
    return route.fulfill(response=route.fetch(headers={"Range": "bytes=0-99999"}))
