"""Giving an address, confirming it, and ending its mail."""

import pytest
from django.test import Client

from annotation.people.accounts import change_password, issue_token
from annotation.serving import feedback
from labeljury.models import Mailbox
from labeljury.projects.erasure import erase_member
from tests.support.api import Api
from tests.support.mail import link_in
from tests.support.pages import heading, press, words

MAIL = "/account/mail/"


@pytest.fixture
def boss(zoo, client):
    client.force_login(zoo.admin)
    feedback.comment(member=zoo.member("ana"), text="No sound.")
    return client


def test_address_gets_only_its_link_until_that_is_confirmed(boss, deliver):
    page = press(boss, MAIL, "Save", address="boss@example.org")
    assert "Open the link that is being sent to boss@example.org" in words(page)
    [letter] = deliver()
    assert (letter.recipients, "Zoo" in letter.as_string()) == (["boss@example.org"], False)

    stranger, link = Client(), link_in(letter, "/confirm/")
    stranger.get(link)
    assert deliver(hours=2) == []
    assert heading(press(stranger, link, "Confirm the address")) == "Your address is confirmed"
    assert [letter["Subject"] for letter in deliver()] == ["Zoo debates: 1 thing needs you"]


def test_new_address_is_confirmed_afresh_and_not_by_the_old_link(zoo, boss, deliver, post):
    zoo.subscribe("boss")
    press(boss, MAIL, "Save", address="other@example.org")

    assert boss.post(link_in(post.received[0], "/confirm/")).status_code == 404
    assert [letter["Subject"][:7] for letter in deliver()] == ["Confirm"]


@pytest.mark.parametrize("is_known_to_an_admin", [True, False])
def test_address_that_an_admin_could_have_given_ends_with_the_password(
    zoo, boss, deliver, is_known_to_an_admin
):
    if is_known_to_an_admin:
        zoo.admin.known_to = [zoo.member("other", "admin").account.pk]
        zoo.admin.save()
    zoo.subscribe("boss")

    change_password(account=zoo.admin, password="a password of my own")

    assert len(deliver()) == Mailbox.objects.count() == (0 if is_known_to_an_admin else 1)


def test_link_to_stop_cannot_confirm(boss, deliver):
    press(boss, MAIL, "Save", address="boss@example.org")
    [letter] = deliver()
    assert boss.post(link_in(letter, "/stop/").replace("/stop/", "/confirm/")).status_code == 404


def test_address_that_nobody_confirms_is_deleted(boss, deliver):
    press(boss, MAIL, "Save", address="stranger@example.org")
    assert len(deliver()) == 1
    assert deliver(days=8) == []
    assert not Mailbox.objects.exists()


def test_every_mail_has_a_link_that_stops_it_without_signing_in(zoo, boss, deliver, post):
    zoo.subscribe("boss")
    [digest] = deliver()
    link = link_in(digest, "/stop/")
    assert {letter["List-Unsubscribe"].strip() for letter in post.received} == {f"<{link}>"}

    assert heading(press(Client(), link, "Stop all mail")) == "You get no more mail"
    feedback.comment(member=zoo.member("ana"), text="Still no sound.")
    assert (deliver(hours=2), Mailbox.objects.count()) == ([], 0)


def test_links_cannot_be_used_to_flood_a_stranger(boss, deliver):
    press(boss, MAIL, "Save", address="stranger@example.org")
    sent = deliver()
    for _ in range(4):
        page = press(boss, MAIL, "Send the link again")
        sent += deliver()
    assert len(sent) == 3
    assert "try again in a quarter of an hour" in words(page)


@pytest.mark.parametrize(
    "address",
    [
        "no-at-sign",
        "a@example.org\nBcc: b@example.org",
        "a@example.org, b@example.org",
        '"a\\ b"@example.org',
        "=?utf-8?q?b=40example.org=2C?=a@example.org",
        "a" * 250 + "@example.org",
    ],
    ids=lambda address: address[:20],
)
def test_only_one_plain_address_is_taken(zoo, address):
    Api.of(zoo.member("boss")).patch("/mail/", address=address, status=400)
    assert not Mailbox.objects.exists()


def test_page_offers_the_choices_of_ones_roles_and_keeps_the_others(zoo, client):
    zoo.subscribe("ana")
    client.force_login(zoo.member("ana").account)
    assert f'href="{MAIL}"' in client.get("/projects/zoo/work/").text
    assert "projects that I run" not in words(press(client, MAIL, "Save", new_work=None))

    stored = Api.of(zoo.member("ana")).get("/mail/")
    assert [stored[name] for name in ("digest", "replies", "new_work")] == [True, True, False]
    assert stored["confirmed_at"]


def test_older_tab_does_not_bring_back_an_earlier_address(zoo, boss):
    zoo.subscribe("boss")
    older = boss.get(MAIL)
    press(boss, MAIL, "Save", address="new@example.org")
    press(boss, older, "Save", digest=None)
    assert list(Mailbox.objects.values_list("address", "digest")) == [("new@example.org", False)]


def test_token_that_an_admin_made_does_not_reach_the_address(zoo):
    zoo.subscribe("ana")
    lent = Api(issue_token(account=zoo.member("ana").account, known_to=[zoo.admin.pk]))
    lent.get("/mail/", status=400)
    lent.patch("/mail/", address="boss@example.org", status=400)


def test_erasure_deletes_the_address(zoo):
    zoo.subscribe("ana")
    erase_member(member=zoo.member("ana"))
    assert not Mailbox.objects.exists()


def test_server_without_mail_says_so_and_takes_no_address(zoo, boss, settings):
    settings.SENDS_MAIL = False
    assert "This server sends no mail" in words(boss.get(MAIL))
    Api.of(zoo.member("boss")).patch("/mail/", address="boss@example.org", status=409)
