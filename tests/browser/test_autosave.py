"""No answer is lost, and no old one comes back, whatever the network and other tabs do."""

from playwright.sync_api import expect

from tests.browser.desk import EXPLICIT, IMPLICIT, NO_MENTION
from tests.support.servers import wait_until

DRAFT = "**/draft/"


def hold_next_autosave(desk, keys):
    """Press the keys, and return the request that would save them, still unsent."""
    held = []
    desk.page.route(DRAFT, lambda route: route.continue_() if held else held.append(route))
    desk.press(keys)
    # Playwright runs handlers only while it is being called.
    return wait_until(lambda: desk.page.title() and held, what="an autosave")[0]


def test_answers_given_offline_survive_a_reload_and_are_saved_later(desk, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk.page.context.route(DRAFT, lambda route: route.abort("internetdisconnected"))
    desk.press("12")
    expect(desk.status).to_contain_text("Offline")
    assert desk.stored_draft() == [None] * 4

    desk.page.reload()
    assert desk.answers() == [EXPLICIT, IMPLICIT, None, None]
    desk.page.context.unroute(DRAFT)
    desk.expect_saved()
    assert desk.stored_draft() == [EXPLICIT, IMPLICIT, None, None]


def test_submitting_offline_leaves_the_page_standing_and_works_later(desk, backstage, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk.page.context.set_offline(True)
    desk.press("2222")
    desk.submit_button.click()
    expect(desk.alert).to_contain_text("The server cannot be reached")
    assert desk.answers() == [IMPLICIT] * 4

    desk.page.context.set_offline(False)
    desk.expect_saved()
    desk.submit_button.click()
    desk.expect_submitted()
    rows = backstage.exported_answers(desk.slug, desk.name)
    assert [row["label"] for row in rows] == [IMPLICIT] * 4


def test_answer_changed_during_a_slow_autosave_is_the_one_kept(desk):
    request = hold_next_autosave(desk, "1")
    desk.press("k3")
    request.continue_()
    desk.expect_saved()
    assert desk.stored_draft() == desk.answers() == [NO_MENTION, None, None, None]


def test_delayed_autosave_does_not_overwrite_a_newer_answer(desk, sit_down):
    request = hold_next_autosave(desk, "11")
    other_device = sit_down(desk.slug, desk.name)
    other_device.press("3")
    other_device.expect_saved()
    desk.let_time_pass()
    request.continue_()
    desk.expect_saved()
    assert desk.stored_draft() == desk.answers() == [NO_MENTION, EXPLICIT, None, None]


def test_stale_tab_adds_its_answer_without_undoing_newer_ones(desk):
    desk.press("1")
    desk.expect_saved()
    stale = desk.second_tab()
    desk.press("k32")
    desk.expect_saved()
    stale.choice(3, EXPLICIT).check()
    stale.expect_saved()
    assert stale.stored_draft() == stale.answers() == [NO_MENTION, IMPLICIT, None, EXPLICIT]


def test_second_tab_does_not_discard_answers_that_wait_on_the_device(desk, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    other = desk.second_tab()
    desk.page.context.set_offline(True)
    desk.press("2")
    expect(desk.status).to_contain_text("Offline")
    other.choice(3, EXPLICIT).check()
    desk.page.close()
    other.page.context.set_offline(False)
    other.expect_saved()
    other.page.reload()
    assert other.answers() == [IMPLICIT, None, None, EXPLICIT]


def test_delayed_autosave_does_not_touch_a_submission(desk, sit_down, backstage, console):
    console.allow("status of 409")
    request = hold_next_autosave(desk, "1")
    other_device = sit_down(desk.slug, desk.name)
    other_device.press("3333")
    other_device.submit_button.click()
    other_device.expect_submitted()
    request.continue_()
    expect(desk.page.get_by_text("You have already submitted that unit")).to_be_visible()
    rows = backstage.exported_answers(desk.slug, desk.name)
    assert [row["label"] for row in rows] == [NO_MENTION] * 4


def test_answers_given_after_the_session_ended_are_saved_on_return(desk, backstage, url, console):
    console.allow("status of 40[13]")
    desk.page.context.clear_cookies(name="sessionid")
    desk.press("2")
    expect(desk.status).to_contain_text("Signed out")
    desk.page.context.add_cookies([{**backstage.session_cookie(desk.name), "url": url}])
    desk.page.reload()
    desk.expect_saved()
    assert desk.stored_draft() == [IMPLICIT, None, None, None]


def test_reload_loses_no_active_time_though_no_autosave_arrives(desk, console):
    console.allow("ERR_INTERNET_DISCONNECTED")
    desk.page.context.route(DRAFT, lambda route: route.abort("internetdisconnected"))
    desk.page.clock.install()
    for _ in range(2):
        desk.page.reload()
        desk.page.clock.run_for(20_000)
    desk.page.reload()
    with desk.page.expect_request("**/submit/") as submission:
        desk.press([*"1111", "Enter"])
    assert submission.value.post_data_json["active_seconds"] >= 40
