"""Corrections by the console, the API and the command line."""

import pytest

from aggregation.adjudication.rulings import rule
from annotation.corrections.texts import correct_text
from annotation.errors import InputError
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from tests.support.api import Api
from tests.support.pages import form_values, press, words
from tests.support.visitors import command

OUT_OF_DATE = "The labels are out of date"


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=2)
    zoo.open(quota=2)
    zoo.judge("ana"), zoo.judge("ben", "implicit")
    refresh(zoo.project)
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


def page_of(zoo, key, rest=""):
    return f"/projects/zoo/speeches/{zoo.speech(key).pk}/{rest}"


def test_page_shows_what_a_withdrawal_changes_and_then_does_it(zoo, client):
    review = client.get(page_of(zoo, "s1", "withdraw/"))
    assert "6 answers stop counting" in words(review)
    assert zoo.speech("s1").withdrawn_at is None

    done = press(client, review, "Withdraw the speech", reason="<b>Twice</b>")

    assert "The reason: <b>Twice</b>" in words(done)
    assert "1 speech with something withdrawn" in words(
        client.get("/projects/zoo/speeches/?show=withdrawn")
    )
    restored = press(client, page_of(zoo, "s1", "restore/"), "Restore the speech")
    assert "6 answers count again" in words(restored)


def test_only_what_is_unseen_is_offered_for_deletion(zoo, client):
    assert "delete it" not in words(client.get(page_of(zoo, "s1", "withdraw/")))
    assert "Withdraw it instead" in words(client.get(page_of(zoo, "s1", "delete/")))
    assert "delete it" in words(client.get(page_of(zoo, "s2", "withdraw/")))

    done = press(client, page_of(zoo, "s2", "delete/"), "Delete the speech")

    assert 'Speech "s2" is deleted for good, with its 3 claims' in words(done)


def test_correction_is_saved_only_as_it_was_shown(zoo, client):
    path = page_of(zoo, "s1", f"correct/?pair={zoo.pair('s1', 'c1').pk}")
    shown = press(client, path, "Show what will change", text="Other.", answers="again")
    assert "2 answers stop counting" in words(shown)

    edited = press(client, shown, "Save the correction", answers="stand")
    assert zoo.pair("s1", "c1").claim == "Claim 1."
    press(client, edited, "Save the correction")

    correction = zoo.project.text_corrections.get()
    assert (correction.text, correction.answers_stand) == ("Other.", True)
    undoing = form_values(client.get(f"{path}&undo={correction.pk}"), "Show what will change")
    assert (undoing["text"], undoing["answers"]) == ("Claim 1.", "stand")
    again = press(client, path, "Have it judged again")
    assert zoo.project.text_corrections.get().answers_stand
    assert "2 answers stop counting" in words(press(client, again, "Judge it again"))


def test_going_back_past_a_change_of_meaning_does_not_offer_to_let_its_answers_stand(zoo, client):
    correct_text(target=zoo.speech("s1"), text="Text of s1!", answers_stand=True)
    correct_text(target=zoo.speech("s1"), text="The wrong speech.", answers_stand=False)
    typo = zoo.project.text_corrections.earliest("pk")

    page = client.get(page_of(zoo, "s1", f"correct/?undo={typo.pk}"))

    assert form_values(page, "Show what will change")["answers"] == "again"


@pytest.mark.parametrize("pair", ["x", "0", "9" * 30, "²"])
def test_pair_that_does_not_exist_is_not_found(zoo, client, pair):
    assert client.get(page_of(zoo, "s1", f"withdraw/?pair={pair}")).status_code == 404


def test_void_and_a_new_price_are_shown_before_they_are_made(zoo, client):
    batch = zoo.project.batches.get()
    path = f"/projects/zoo/batches/{batch.pk}/"

    shown = press(client, path, "Save", price="0.90")
    assert "A unit pays 0.90 USD in place of 0.50 USD" in words(shown)
    assert zoo.project.batches.get().price == batch.price
    assert "0.90 USD with no budget" in words(press(client, shown, "Change the pay"))

    review = press(client, path, "Void")
    assert "6 answers stop counting" in words(review)
    assert press(client, review, "Void the batch").wsgi_request.path == path
    assert zoo.project.batches.get().state == "void"


def test_speeches_ticked_in_their_list_make_a_batch(zoo, client):
    form = client.get("/projects/zoo/batches/new/?speech=s2")

    shown = press(client, form, "Show the cost", name="second", audience="experts")
    press(client, shown, "Open the batch")

    assert zoo.project.batches.get(name="second").units.get().speech.key == "s2"


def test_count_and_agreement_speak_of_the_same_votes(zoo, client):
    split = "( Explicit \N{MULTIPLICATION SIGN} 1, Implicit \N{MULTIPLICATION SIGN} 1)"
    assert f"2 votes · 100% agree on mentioned or not {split}" in words(
        client.get(page_of(zoo, "s1"))
    )
    zoo.member("eve", "expert")
    zoo.open("experts", audience="experts", quota=1)
    zoo.judge("eve", "no_mention")
    refresh(zoo.project)

    [pair, *_] = Api.of(zoo.member("boss")).rows("pairs/")

    assert "1 expert vote · 2 more that the experts beat" in words(client.get(page_of(zoo, "s1")))
    assert (pair["tally"]["votes"], pair["tally"]["agreement"]) == (1, pair["result"]["agreement"])


@pytest.mark.parametrize("decision", ["ruling", "setting"])
def test_label_that_a_decision_has_outdated_says_so_until_the_refresh(zoo, client, decision):
    paths = [page_of(zoo, "s1"), "/projects/zoo/speeches/", "/projects/zoo/adjudication/"]
    api = Api.of(zoo.member("boss"))

    def signs():
        on_pages = [OUT_OF_DATE in words(client.get(path)) for path in paths]
        return {*on_pages, api.rows("pairs/")[0]["is_outdated"]}

    assert signs() == {False}
    if decision == "ruling":
        rule(pair=zoo.pair("s1", "c1"), label="no_mention", author=zoo.member("boss").account)
    else:
        change_settings(project=zoo.project, settings={"method": "auto"})
    assert signs() == {True}
    refresh(zoo.project)
    assert signs() == {False}


def test_api_tries_makes_and_undoes_each_correction(zoo):
    api, pair = Api.of(zoo.member("boss")), {"speech_id": "s1", "claim_id": "c1"}

    tried = api.post("speeches/withdraw/", dry_run=True, **pair)
    assert api.rows("pairs/")[0]["withdrawn_at"] is None
    assert api.post("speeches/withdraw/", **pair) == tried
    [withdrawn, *_] = api.rows("pairs/")
    assert (withdrawn["result"], withdrawn["votes"][0]["reason"]) == (None, "withdrawn")
    api.post("speeches/restore/", **pair)
    api.post("speeches/delete/", status=409, **pair)
    api.post("speeches/delete/", speech_id="s2")
    assert (
        "no claim"
        in api.post("speeches/restore/", speech_id="s1", claim_id="x", status=400)["detail"]
    )

    api.post("corrections/", text="Other.", answers_stand=False, **pair)
    [correction] = api.rows("corrections/")
    assert (correction["claim_id"], correction["former_text"]) == ("c1", "Claim 1.")
    api.post(f"corrections/{correction['id']}/reconsider/", answers_stand=True)
    assert api.rows("pairs/")[0]["tally"]["votes"] == 2

    batch = f"batches/{zoo.project.batches.get().pk}/"
    tried = api.patch(batch, state="void", pay="0.70", dry_run=True)
    made = api.patch(batch, state="void", pay="0.70")
    assert [(of["state"], of["pay"]) for of in (tried, made)] == [
        ("open", "0.50"),
        ("void", "0.70"),
    ]
    assert tried["effect"] == made["effect"]


def test_commands_withdraw_reprice_void_and_choose_speeches(zoo):
    assert "nothing has changed" in command("withdraw zoo --speech s1 --dry-run")
    assert "2 answers stop counting" in command("withdraw zoo --speech s1 --claim c1 --reason Odd")
    assert "2 answers count again" in command("withdraw zoo --speech s1 --claim c1 --undo")
    assert "deleted for good" in command("withdraw zoo --speech s2 --claim c3 --delete")
    with pytest.raises(InputError, match='no speech with the id "s9"'):
        command("withdraw zoo --speech s9")

    assert "void" in command("batch set zoo first --pay 0.70 --state void").lower()
    assert "5 pairs of 2 speeches" in command("batch open zoo second --speech s1 --speech s2")
