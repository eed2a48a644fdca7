"""Names, roles and removal, as members and admins meet them."""

import pytest
from django.test import Client

from annotation.errors import InputError
from annotation.limits import ATTEMPTS
from annotation.models import Account
from tests.support.api import Api
from tests.support.pages import heading, press, words
from tests.support.visitors import choose_password, command, role_in, secrets_on, sign_in

HOME, PASSWORD = "/projects/zoo/", "a jury of seven herons"


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign()
    client.force_login(zoo.member("boss", "admin").account)
    return zoo


def with_password(name, role="annotator"):
    return choose_password(command(f"member add zoo {name} --role {role}").split()[1], PASSWORD)


def invitation(admin, role):
    return secrets_on(press(admin, f"{HOME}invitations/", "Make a link", role=role))[0]


@pytest.mark.parametrize("role", ["expert", "admin"])
def test_adding_a_member_again_never_changes_their_role(zoo, client, role):
    xan = with_password("xan", role)
    page = press(client, f"{HOME}members/", "Add", names="new xan")
    assert f"xan is a member already, as {role}, so nobody was added." in words(page)
    Api.of(zoo.member("boss")).post("members/", name="xan", role="annotator", status=409)
    assert role_in("zoo", xan) == role
    assert not Account.objects.filter(username="new").exists()

    page = press(client, f"{HOME}members/", "Add", names="new XAN", role=role)
    assert "Added: new. Members already: xan." in words(page)
    assert len(secrets_on(page)) == 1


def test_older_tab_gives_a_removed_admin_neither_access_nor_role_back(zoo, client):
    xan = with_password("xan", "admin")
    path = f"{HOME}members/{zoo.member('xan').pseudonym}/"
    older = client.get(path)
    press(client, path, "Save", role="annotator", is_active=None)
    for edits in ({}, {"role": "expert"}):
        page = press(client, older, "Save", **edits)
        assert role_in("zoo", xan) is None
    assert "Role: the page showed “Admin”, and it is now “Annotator”." in words(page)
    press(client, page, "Save")
    assert role_in("zoo", xan) is None
    press(client, path, "Save", is_active="on")
    assert role_in("zoo", xan) == "expert"


def test_adding_the_name_of_someone_removed_does_not_silently_restore_them(zoo, client):
    xan = with_password("xan", "admin")
    press(client, f"{HOME}members/{zoo.member('xan').pseudonym}/", "Save", is_active=None)
    assert "removed from zoo" in words(press(client, f"{HOME}members/", "Add", names="xan"))
    with pytest.raises(InputError, match="removed from zoo"):
        command("member add zoo xan")
    assert role_in("zoo", xan) is None
    command("member add zoo xan --existing")
    assert role_in("zoo", xan) == "admin"


@pytest.mark.parametrize(
    ("role", "offered"), [("annotator", "expert"), ("annotator", "admin"), ("expert", "admin")]
)
def test_invitation_gives_a_member_the_role_that_it_names(zoo, client, role, offered):
    ana = with_password("ana", role)
    page = ana.get(invitation(client, offered))
    assert f"Your new role: {offered.capitalize()}" in words(page)
    press(ana, page, "Join the project")
    assert role_in("zoo", ana) == offered


@pytest.mark.parametrize(
    ("role", "offered"), [("admin", "expert"), ("expert", "annotator"), ("expert", "researcher")]
)
def test_invitation_that_would_take_a_role_away_says_that_it_changes_nothing(
    zoo, client, role, offered
):
    ana, link = with_password("ana", role), invitation(client, offered)
    assert "You are a member already" in words(ana.get(link))
    assert f"Your role: {role.capitalize()}" in words(ana.get(link))
    assert "new role" not in words(ana.get(link))
    ana.post(link)
    assert (role_in("zoo", ana), zoo.project.invitations.get().uses) == (role, 0)


SPELLINGS = [
    ("Ana", "ana"),
    ("Jos\u00e9", "JOSE\u0301"),
    ("Stra\u00dfe", "STRASSE"),
    ("bo", "\uff22O"),
]


@pytest.mark.parametrize(("name", "other"), SPELLINGS)
def test_all_spellings_of_a_name_are_one_account(zoo, client, name, other):
    with_password(name)
    assert role_in("zoo", sign_in(other, PASSWORD)) == "annotator"
    new = {"username": other, "password1": PASSWORD, "password2": PASSWORD}
    page = press(Client(), invitation(client, "annotator"), "Join the project", **new)
    assert "An account with this name exists" in words(page)
    page = press(client, f"{HOME}members/", "Add", names=other)
    assert f"Members already: {name}." in words(page)
    assert Account.objects.count() == 2


def test_guesses_at_a_password_count_together_in_every_spelling(zoo):
    with_password("annabel")
    for number in range(ATTEMPTS.value):
        sign_in("annabel"[: number % 7].upper() + "annabel"[number % 7 :], "guess")
    reply = Client().post("/sign-in/", {"username": "ANNABEL", "password": PASSWORD})
    assert reply.status_code == 429


def test_removed_member_sees_their_pay_and_says_where_to_send_it(zoo, client):
    ana = with_password("ana")
    zoo.open(price="0.50")
    zoo.judge("ana")
    api = Api.of(zoo.member("ana"))
    press(client, f"{HOME}members/{zoo.member('ana').pseudonym}/", "Save", is_active=None)

    assert f'href="{HOME}earnings/"' in ana.get("/", follow=True).text
    page = press(ana, f"{HOME}earnings/", "Save", address="ana@example.org")
    assert heading(page) == "You have earned 0.50 USD"
    assert "Your access to this project has ended" in words(page)
    assert f"{HOME}messages/" not in page.text
    assert api.get("earnings/")["paypal"] == "ana@example.org"
    assert len(api.rows("earnings/units/")) == len(api.rows("earnings/ledger/")) == 1
    api.post("next/", status=404)
    due = Api.of(zoo.member("boss")).rows("payouts/due/")
    assert [(one["format"], one["total"]) for one in due] == [("csv", "0.50"), ("paypal", "0.50")]
