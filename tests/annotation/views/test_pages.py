"""The annotator's pages as a browser without JavaScript meets them."""

import re

import pytest

from annotation.models import Account
from annotation.people.accounts import first_admin_link, issue_link

WORK = "/projects/zoo/work/"
PASSWORD = "a long enough phrase"


@pytest.fixture
def zoo(campaign, client):
    zoo = campaign(speeches=2)
    zoo.batch = zoo.open(quota=1)
    client.force_login(zoo.member("ana").account)
    return zoo


def heading(response):
    return re.search(r"<h1[^>]*>(.*?)</h1>", response.text)[1]


def fields(response):
    return list(dict.fromkeys(re.findall(r'name="(claim-\w+)"', response.text)))


def test_looking_at_the_work_page_takes_no_unit(zoo, client):
    assert heading(client.get("/", follow=True)) == "There is work for you"
    assert not zoo.member("ana").assignments.exists()


def test_incomplete_form_keeps_its_answers_and_points_out_the_rest(zoo, client):
    url = client.post(WORK).url
    first, *_ = fields(client.get(url))
    page = client.post(url, {first: "implicit"})
    assert page.status_code == 400
    assert "2 claims still need an answer" in page.text
    assert f'name="{first}" value="implicit" checked' in page.text


@pytest.mark.parametrize(("then", "held"), [("next", 1), ("stop", 0)])
def test_submitting_leads_on_or_stops(zoo, client, then, held):
    url = client.post(WORK).url
    client.post(url, {**dict.fromkeys(fields(client.get(url)), "explicit"), "then": then})
    assert zoo.exclusions() == [("ana", "")]
    assert zoo.member("ana").assignments.filter(state="held").count() == held
    assert client.get(url).url == WORK


def test_another_members_unit_is_not_found(zoo, client):
    url = zoo.take("ben").get_absolute_url()
    replies = [client.get(url), client.post(url), client.post(f"{url}skip/")]
    assert [reply.status_code for reply in replies] == [404] * 3


def choose_password(client, link, password=PASSWORD):
    return client.post(link, {"new_password1": password, "new_password2": password})


def test_link_sets_a_password_once(campaign, client):
    account = campaign().member("ana").account
    link = issue_link(purpose="password", account=account)
    assert client.get(link).status_code == 200
    assert "too short" in choose_password(client, link, "abc").text
    assert choose_password(client, link).status_code == 302
    assert client.get(WORK).status_code == 200
    assert choose_password(client, link, "another long phrase").status_code == 404
    client.logout()
    assert client.login(username="ana", password=PASSWORD)


def test_link_expires_and_a_new_one_replaces_it(campaign, client, clock):
    account = campaign().member("ana").account
    old, new = (issue_link(purpose="password", account=account) for _ in range(2))
    assert [client.get(link).status_code for link in (old, new)] == [404, 200]
    clock(days=7)
    assert client.get(new).status_code == 404


def test_first_admin_link_works_until_there_is_one(db, client):
    link = first_admin_link()
    form = {"username": "root", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post(link, form).status_code == 302
    assert client.post(link, {**form, "username": "second"}).status_code == 404
    assert list(Account.objects.values_list("username", "is_site_admin")) == [("root", True)]
    assert first_admin_link() is None
