import pytest

from annotation.task.default_texts import default_consent, notice_of_recording
from annotation.task.shipped import CLAIMS
from annotation.texts import CONSENT
from labeljury.exports import ExportRequest, export
from tests.support.api import Api
from tests.support.pages import press, words
from tests.support.visitors import browser_of

LOBBY = "/projects/zoo/work/"
RECORDED = "The network address that you work from."
# It quoted the notice, with a line break in it.
NOTICE = notice_of_recording(CLAIMS).replace("two people", "two\n  people")
FIRST_DEFAULT = f"{default_consent(CLAIMS)}\n{NOTICE}"
TEXTS = {
    "own": "Our own words.",
    "own heading": "# What is recorded\n\nNothing at all.",
    "open fence": "Our own words.\n\n```",
    "default": default_consent(CLAIMS),
    "default of 0.1.0": FIRST_DEFAULT,
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_notice_of_what_is_recorded_comes_once_with_any_consent_text(campaign, tmp_path, text):
    zoo = campaign()
    zoo.open()
    CONSENT.publish(project=zoo.project, markdown=text)
    ana, boss = zoo.member("ana"), zoo.member("boss", "admin")
    [listed] = Api.of(boss).rows("consent/")
    shown = {
        "asked": browser_of(ana).get(LOBBY).text,
        "next": Api.of(ana).post("next/")["consent"]["markdown"],
        "listed": listed["markdown"] + listed["notice"],
        "agreed": press(browser_of(ana), LOBBY, "I have read this, and I agree").text,
        "preview": browser_of(boss).get("/projects/zoo/consent/").text.partition("</textarea>")[2],
    }
    zoo.judge("ana")
    export(project=zoo.project, folder=tmp_path / "out", request=ExportRequest())
    shown["card"] = (tmp_path / "out" / "README.md").read_text()
    assert {place: said.count(RECORDED) for place, said in shown.items()} == dict.fromkeys(shown, 1)
    assert f"<li>{RECORDED}" in shown["asked"]


def test_nobody_is_said_to_have_agreed_to_a_text_that_they_have_not_accepted(campaign):
    zoo = campaign()
    zoo.open()
    CONSENT.publish(project=zoo.project, markdown="First words.")
    ana, boss = browser_of(zoo.member("ana")), browser_of(zoo.member("boss", "admin"))
    press(ana, LOBBY, "I have read this, and I agree")
    zoo.take("ana")
    CONSENT.publish(project=zoo.project, markdown="Second words.")
    assert "What you agreed to, and what is recorded First words." in words(ana.get(LOBBY))
    assert "agreed" not in words(boss.get(LOBBY))
    assert RECORDED in words(boss.get(LOBBY))
