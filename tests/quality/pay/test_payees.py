import pytest

from annotation.log import COMMAND_LINE
from labeljury.projects.erasure import erase_member
from labeljury.projects.lifecycle import change_settings
from labeljury.refresh.running import refresh
from quality.channel.candidates import current_candidates
from quality.pay.payees import set_paypal, shared_payees
from tests.support.api import Api
from tests.support.campaign import rightly
from tests.support.pages import words


def give(zoo, **addresses):
    for name, address in addresses.items():
        set_paypal(member=zoo.member(name), address=address)


def groups(zoo):
    return [[member.name for member in group] for group in shared_payees(zoo.project)]


@pytest.mark.parametrize("policy", ["calibrated", "paper", "off"])
def test_accounts_with_one_payee_never_share_a_unit(campaign, policy):
    zoo = campaign(speeches=2, policy=policy)
    zoo.open()
    give(zoo, ana="pat@example.org", ben="Pat+2@Example.org", cat="cat@example.org")
    assert [zoo.judge(name).unit.speech.key for name in ("ana", "ben", "cat")] == ["s1", "s2", "s1"]
    assert zoo.ask("ana").state == zoo.ask("ben").state == "done"


def test_dots_make_another_mailbox_except_at_gmail(campaign):
    zoo = campaign()
    give(zoo, ana="j.smith@gmail.com", ben="jsmith@googlemail.com")
    give(zoo, cat="j.smith@example.org", dan="jsmith@example.org")
    assert groups(zoo) == [["ana", "ben"]]


def test_link_outlasts_a_change_of_address_or_of_networks_but_not_an_erasure(campaign):
    zoo = campaign()
    give(zoo, ana="pat@example.org")
    give(zoo, ana="", ben="pat@example.org")
    change_settings(project=zoo.project, settings={"exempt_networks": ""})
    assert groups(zoo) == [["ana", "ben"]]
    erase_member(member=zoo.member("ana"), actor=COMMAND_LINE)
    assert groups(zoo) == []


def test_payee_links_nobody_across_projects(campaign):
    zoo, other = campaign(), campaign(slug="other")
    zoo.open()
    give(zoo, ana="pat@example.org")
    give(other, ben="pat@example.org")
    assert (groups(zoo), groups(other)) == ([], [])
    assert zoo.judge("ana").unit == zoo.judge("ben").unit


@pytest.fixture
def found_late(campaign):
    """ana and ben give one address only once their work is done and scored."""
    zoo = campaign(speeches=3, claims=18, policy="calibrated", promote_min_units=1)
    zoo.open()
    for name in ["ana", "ben", "cat"] * 3:
        zoo.judge(name, rightly)
    refresh(zoo.project)
    give(zoo, ana="pat@example.org", ben="pat@example.org")
    refresh(zoo.project)
    return zoo


def test_shared_payee_holds_back_promotion_and_convicts_no_one(found_late):
    obstacles = {one.member.name: one.obstacle for one in current_candidates(found_late.project)}
    assert [name for name in sorted(obstacles) if "PayPal" in obstacles[name]] == ["ana", "ben"]
    assert {exclusion for _, exclusion in found_late.exclusions()} == {""}
    assert not found_late.member("ana").scores.get().shared_ip


def test_admin_sees_it_wherever_they_pay(found_late, client):
    admin = found_late.member("admin", "admin")
    client.force_login(admin.account)
    for path in ("pay/", "pay/payouts/", f"pay/members/{found_late.member('ben').pseudonym}/"):
        assert "ana , ben 2 accounts" in words(client.get(f"/projects/zoo/{path}"))
    assert "PayPal address was given by several" in words(client.get("/projects/zoo/"))
    dues = Api.of(admin).rows("payouts/due/")
    assert [due["shared_payees"] for due in dues] == [[["ana", "ben"]]] * 2
