"""A campaign in which one thing after another goes wrong, and that still ends well."""

import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.desk import Desk, click, heading
from tests.browser.steps import PASSWORD, fill, go, hire, release, upload, work
from tests.browser.test_accessibility import check
from tests.stack.projects import site_on_postgresql
from tests.support.campaign import rightly, wrongly
from tests.support.csv_files import read_csv
from tests.support.mail import link_in, mail_server, text_of
from tests.support.servers import free_port, private_redis
from tests.support.site import Site

SPEECHES, CLAIMS = ("s1", "s2", "s3", "s4"), range(1, 5)
ADDRESS = "boss@example.org"


@pytest.fixture
def post():
    with mail_server() as post:
        yield post


@pytest.fixture(params=["embedded", "celery"])
def server(request, tmp_path, post):
    """A new installation's URL, and the link that makes its first admin."""
    port = free_port()
    settings = {"EMAIL_URL": post.url, "PUBLIC_URL": f"http://127.0.0.1:{port}"}
    with ExitStack() as stack:
        if request.param == "embedded":
            site = Site(tmp_path, **settings).migrated()
        else:
            database = request.getfixturevalue("postgresql_port")
            redis = stack.enter_context(private_redis())
            site = site_on_postgresql(tmp_path, database, REDIS_URL=redis, **settings)
            stack.enter_context(site.start("worker", "--concurrency", 1, log=tmp_path / "worker"))
        url, announcement = stack.enter_context(site.serving(port=port))
        yield url, re.search(r"http\S+/enter/\S+", announcement)[0]


@pytest.fixture
def url(server):
    return server[0]


@pytest.fixture
def backstage():
    """Nothing here happens behind the scenes."""


def follow(page, link):
    page.get_by_role("link", name=link, exact=True).click()


def says(page, text):
    expect(page.locator("main")).to_contain_text(text)


def set_up(admin):
    fill(admin, {"Name": "boss", "Password": PASSWORD, "Password confirmation": PASSWORD})
    admin.get_by_label("Password confirmation").press("Enter")
    follow(admin, "New project")
    fill(admin, {"Title": "Zoos", "Short name": "zoo"})
    click(admin, "Create the project")
    go(admin, "Settings")
    fill(admin, {"Min seconds": "0"})
    click(admin, "Save the settings")


def load_a_bad_file_and_then_the_right_one(admin):
    go(admin, "Uploads")
    speeches = ["speech_id,topic,stance,text", *(f"{s},Zoos,pro,Text of {s}." for s in SPEECHES)]
    bad = [*speeches, "s5,Zoos,sideways,Text."]
    upload(admin, "speeches.csv", bad, {}, ending="Could not load {name}")
    says(admin, 'row 6: the stance "sideways" is not known')
    follow(admin, "upload it again")
    upload(admin, "speeches.csv", speeches, {})
    follow(admin, "Upload another file")
    claims = [f"{s},c{c},Claim {c}." for s in SPEECHES for c in CLAIMS]
    upload(admin, "claims.csv", ["speech_id,claim_id,claim", *claims], {})


def open_batch(admin, values, *, cost):
    fill(admin, {"Judgments for each unit": "2", **values})
    click(admin, "Show the cost")
    expect(heading(admin)).to_have_text(f"This batch will cost {cost} USD")
    click(admin, "Open the batch")


def run_a_pilot_and_void_it(admin, annotators):
    go(admin, "Speeches")
    admin.get_by_label("Choose s1").check()
    click(admin, "New batch of the chosen speeches")
    open_batch(admin, {"Name": "pilot"}, cost="1.00")
    for page in annotators:
        work(page, wrongly, units=1)
    click(admin, "Void")
    says(admin, "8 answers stop counting")
    check(admin)
    click(admin, "Void the batch")
    expect(heading(admin)).to_have_text("pilot Void")


def slip_and_amend(page):
    work(page, lambda claim: "no_mention" if claim == "Claim 1." else rightly(claim), units=1)
    follow(page, "amend your last unit")
    page.locator(".claim", has_text="Claim 1.").locator("[value=explicit]").check()
    click(page, "Save")
    expect(page.get_by_text("Your answers are saved")).to_be_visible()


def withdraw_the_speech_in_hand(admin, page):
    desk = Desk(page, None, None).start()
    expect(desk.text).to_contain_text("Text of s2.")
    go(admin, "Speeches")
    follow(admin, "s2")
    follow(admin, "Withdraw")
    says(admin, "They are told, and paid its price (0.50 USD in all)")
    check(admin)
    fill(admin, {"Reason": "Its speaker took back their consent."})
    click(admin, "Withdraw the speech")
    says(admin, "out of the work and the results")
    page.reload()
    says(page, "paid as if you had finished it")


def reprice(admin):
    go(admin, "Batches")
    follow(admin, "main")
    fill(admin, {"Pay for a unit": "0.80"})
    click(admin, "Save")
    says(admin, "A unit pays 0.80 USD in place of 0.50 USD")
    check(admin)
    click(admin, "Change the pay")
    says(admin, "1.00 of 2.10 committed")


def hear_of_the_spent_budget_and_raise_it(admin, post):
    admin.goto("/account/mail/")
    admin.get_by_role("textbox").fill(ADDRESS)
    admin.get_by_role("checkbox").first.check()
    click(admin, "Save")
    admin.goto(link_in(post.wait_for(ADDRESS, "Confirm"), "/confirm/"))
    click(admin, "Confirm the address")
    assert "budget of 2.10 USD is spent" in text_of(post.wait_for(ADDRESS, "Zoos"))

    admin.goto("/projects/zoo/")
    expect(heading(admin)).to_have_text("Work has stopped at 2 of 6 judgments")
    follow(admin, "Raise the budget")
    fill(admin, {"Budget": "5.00"})
    click(admin, "Save")
    expect(heading(admin)).to_have_text("main Open")


def pay_out(admin):
    admin.goto("/projects/zoo/pay/payouts/")
    click(admin, "Make a Plain CSV payout")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download").click()
    return read_csv(Path(download.value.path()))


def test_campaign_that_goes_wrong_ends_in_a_correct_release_and_payout(server, visit, post):
    admin = visit(server[1])
    set_up(admin)
    load_a_bad_file_and_then_the_right_one(admin)
    ana, ben = hire(admin, visit, "Annotator", "ana", "ben")
    run_a_pilot_and_void_it(admin, [ana, ben])

    admin.goto("/projects/zoo/batches/new/")
    open_batch(admin, {"Name": "main", "Budget": "2.10"}, cost="4.00")
    slip_and_amend(ana)
    withdraw_the_speech_in_hand(admin, ana)
    reprice(admin)
    work(ben, units=1)
    says(ben, "budget")
    hear_of_the_spent_budget_and_raise_it(admin, post)
    for page in (ana, ben):
        work(page, units=2)

    go(admin, "Overview")
    expect(heading(admin)).to_have_text("All 6 judgments are in")
    says(admin, "Money spent6.00")
    tables = release(admin)
    assert [
        (row["speech_id"], row["label"], row["agreement"], row["complete"])
        for row in tables["labels"]
    ] == [(s, rightly(f"Claim {c}."), "1.0", "true") for s in ("s1", "s3", "s4") for c in CLAIMS]
    assert Counter(row["reason"] for row in tables["answers"]) == {
        "": 24,
        "void": 8,
        "superseded": 1,
    }
    assert [row["speech_id"] for row in tables["speeches"]] == ["s1", "s3", "s4"]
    # The pilot, s1 at each one's price, two more units at the new one, and ana's recalled unit.
    assert {row["annotator"]: row["amount"] for row in pay_out(admin)} == {
        "ana": "3.10",
        "ben": "2.90",
    }
