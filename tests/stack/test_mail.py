"""Real workers send mail by themselves, and a mail server that hangs holds nothing else up."""

from contextlib import ExitStack

import pytest

from tests.stack.clients import Annotator, client, post_form
from tests.stack.projects import open_project, site_on_postgresql
from tests.support.mail import link_in, mail_server
from tests.support.servers import private_redis, wait_until
from tests.support.site import Site


@pytest.mark.parametrize("mode", ["embedded", "celery"])
def test_work_is_scored_while_a_mail_waits_for_its_server(mode, tmp_path, request):
    with ExitStack() as stack:
        post = stack.enter_context(mail_server())
        if mode == "embedded":
            site = Site(tmp_path, EMAIL_URL=post.url).migrated()
        else:
            database = request.getfixturevalue("postgresql_port")
            redis = stack.enter_context(private_redis())
            site = site_on_postgresql(tmp_path, database, REDIS_URL=redis, EMAIL_URL=post.url)
            stack.enter_context(site.start("worker", "--concurrency", 1, log=tmp_path / "worker"))
        open_project(site, "zoo")
        token = site.tokens("zoo", "ana")["ana"]
        url, _ = stack.enter_context(site.serving())
        ana = stack.enter_context(client(url, headers={"Authorization": f"Bearer {token}"}))

        post.stalls = True
        ana.patch("/api/v1/mail/", json={"address": "ana@example.org"}).raise_for_status()
        wait_until(lambda: post.has_stalled, what="the mail")
        with Annotator(url, "zoo", token) as annotator:
            annotator.submit(annotator.take())
        wait_until(lambda: site.query("SELECT 1 FROM quality_score"), what="the score")

        post.stalls = False
        link = link_in(post.wait_for("ana@example.org", "Confirm"), "/confirm/")
        with client(url) as browser:
            assert post_form(browser, link.removeprefix(url)).is_redirect
        assert ana.get("/api/v1/mail/").json()["confirmed_at"]
        assert len(post.received) == 1


def test_bad_mail_url_stops_the_server_from_starting(tmp_path):
    result = Site(tmp_path, EMAIL_URL="mail.example").run("serve", check=False)
    assert result.returncode == 1
    assert result.stderr.startswith("LABELJURY_EMAIL_URL must look like smtp://")
