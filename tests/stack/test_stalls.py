"""Annotators go on beside slow clients, a slow Prolific and a load, in both modes."""

import json
import signal
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest

from labeljury.runtime.request_threads import TURNS, UPLOAD_TURNS
from tests.stack.clients import Annotator, client
from tests.stack.projects import open_project, site_on_postgresql
from tests.support.campaign import TOPIC
from tests.support.csv_files import write_csv
from tests.support.prolific import mock_prolific
from tests.support.servers import free_port, wait_until
from tests.support.site import Site
from tests.support.stalls import (
    FORM,
    MULTIPART,
    open_study,
    speeches_body,
    stalled_participants,
    stalled_posts,
)

UPLOADS = "/api/v1/projects/zoo/uploads/"
LARGE, SMALL = speeches_body(2), speeches_body(0.5)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def server(request, tmp_path_factory):
    """With one web process, so that every request meets the stalled ones."""
    folder, port = tmp_path_factory.mktemp(request.param), free_port()
    with mock_prolific() as prolific:
        if request.param == "sqlite":
            site = Site(folder, **prolific.settings).migrated()
        else:
            database = request.getfixturevalue("postgresql_port")
            site = site_on_postgresql(folder, database, **prolific.settings)
        open_project(site, "zoo", "policy=off", speeches=9)
        site.run("project", "create", "study")
        admin = {"Authorization": f"Bearer {site.tokens('zoo', 'ada', role='admin')['ada']}"}
        site.run("member", "add", "study", "ada", "--role", "admin", "--existing")
        token = site.tokens("zoo", "ana")["ana"]
        with site.serving(port=port) as (url, _), Annotator(url, "zoo", token) as ana:
            yield SimpleNamespace(
                site=site,
                url=url,
                port=port,
                admin=admin,
                ana=ana,
                prolific=prolific,
                on_postgresql=request.param == "postgresql",
            )


def works(annotator):
    return annotator.submit(annotator.take()) == {"state": "submitted"}


def count(site, table):
    return site.query(f"SELECT count(*) FROM annotation_{table}")[0][0]


def test_work_goes_on_beside_stalled_bodies_and_a_stalled_prolific(server):
    port, headers = server.port, server.admin | MULTIPART
    with client(server.url, headers=server.admin) as ada:
        study = open_study(
            lambda method, path, data: ada.request(method, path, json=data).json(), "study"
        )
    with ExitStack() as stack:
        large = stack.enter_context(stalled_posts(port, UPLOADS, headers, LARGE, count=8))
        small = stack.enter_context(stalled_posts(port, UPLOADS, headers, SMALL, count=8))
        forms = stack.enter_context(stalled_posts(port, "/sign-in/", FORM, b"next=/", count=8))
        with stalled_participants(port, study, server.prolific, count=8) as participants:
            assert works(server.ana)
            assert not any(status.done() for status in participants)
            if server.on_postgresql:
                [(connections,)] = server.site.query(
                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
                    "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
                )
                # The background jobs have one, and another to renew their lease.
                assert connections <= TURNS + UPLOAD_TURNS + 2

        assert [status.result() for status in participants] == [302] * 8
        assert [post.finish()[0] for post in forms] == [200] * 8
        rows = [json.loads(post.finish()[1])["rows"] for post in (*large, *small)]
        assert rows == [210] * 8 + [52] * 8


@pytest.mark.parametrize("path", [UPLOADS, "/projects/zoo/uploads/", "/sign-in/"])
def test_stranger_is_refused_before_sending_a_large_body(server, path):
    with stalled_posts(server.port, path, MULTIPART, LARGE, count=1, sent=0) as [post]:
        assert post.reply()[0] == 413


def test_wrong_token_is_refused_before_sending_a_large_body(server):
    headers = MULTIPART | {"Authorization": "Bearer wrong"}
    with stalled_posts(server.port, UPLOADS, headers, LARGE, count=1, sent=0) as [post]:
        assert post.reply()[0] == 401


@pytest.mark.parametrize("body", [LARGE, SMALL], ids=["large", "small"])
def test_body_that_is_cut_off_is_not_taken_for_a_whole_one(server, body):
    """What arrives is a valid form. Its audio files, say, were still to come."""
    before, headers = count(server.site, "upload"), server.admin | MULTIPART
    announced = body + b" " * 1000
    with stalled_posts(server.port, UPLOADS, headers, announced, count=2, sent=len(body)) as posts:
        posts[0].cut_off()
        assert posts[1].finish()[0] == 201

    assert count(server.site, "upload") == before + 1
    assert "Traceback" not in (server.site.folder / f"serve-{server.port}.log").read_text()


PAUSING_LOAD = """
import pathlib, time
from unittest.mock import patch
from django.core.management import call_command
import {module}

def pausing(*arguments, original={module}.{name}):
    print("paused", flush=True)
    while not pathlib.Path({signal!r}).exists():
        time.sleep(0.05)
    return original(*arguments)

with patch("{module}.{name}", pausing):
    call_command("load", *{arguments!r})
"""
AFTER_PLANNING = {"module": "annotation.loading.draft", "name": "Draft.is_outdated"}
AFTER_WRITING = {"module": "annotation.log", "name": "record"}


@contextmanager
def paused_load(site, slug, files, *, module, name):
    """Yields a function that lets it finish, and returns its output. Otherwise it is killed."""
    log, go_on = site.folder / f"{slug}.log", site.folder / f"{slug}.go-on"
    code = PAUSING_LOAD.format(
        module=module, name=name, signal=str(go_on), arguments=[slug, *files]
    )
    with site.start("shell", "-c", code, log=log, stop_signal=signal.SIGKILL) as process:
        wait_until(lambda: "paused" in log.read_text() or process.poll(), what="the pause")
        assert process.poll() is None, log.read_text()

        def finish():
            go_on.touch()
            process.wait(120)
            return log.read_text()

        yield finish


def whole_campaign(site, slug):
    site.run("project", "create", slug)
    tables = {
        "speeches": ("speech_id,topic,text", ("s", "Zoos", "Text.")),
        "claims": ("speech_id,claim_id,claim", ("s", "c", "Claim.")),
        "votes": ("speech_id,claim_id,annotator,label", ("s", "c", "voter", "explicit")),
    }
    files = [f"--{n}={write_csv(site.folder / f'{n}.csv', *rows)}" for n, rows in tables.items()]
    return [*files, "--audience=crowd"]


def sizes(site):
    tables = ("speech", "pair", "member", "batch", "unit", "question", "judgment")
    return [count(site, table) for table in tables]


def test_load_is_never_seen_in_part_even_if_it_is_killed(server):
    site = server.site
    files, before = whole_campaign(site, "killed"), sizes(site)
    with paused_load(site, "killed", files, **AFTER_WRITING):
        assert sizes(site) == before
    assert sizes(site) == before

    site.run("load", "killed", *files)
    assert sizes(site) == [size + 1 for size in before]


def test_work_goes_on_while_a_load_is_planned_and_the_load_notices_it(server):
    site = server.site
    open_project(site, "edited")
    corrected = write_csv(site.folder / "new.csv", "speech_id,topic,text", ("s0", TOPIC, "New."))
    token = site.tokens("edited", "ben")["ben"]
    with paused_load(site, "edited", [f"--speeches={corrected}"], **AFTER_PLANNING) as finish:
        with Annotator(server.url, "edited", token) as ben:
            assert works(ben)
        assert "annotators have already worked on it" in finish()

    assert site.query("SELECT 1 FROM annotation_speech WHERE text = 'New.'") == []


def test_on_postgresql_a_load_writes_without_the_projects_lock_and_gives_way(
    postgresql_port, tmp_path
):
    site = site_on_postgresql(tmp_path, postgresql_port)
    files = whole_campaign(site, "busy")
    written = (
        "SELECT 1 FROM pg_locks WHERE relation = 'annotation_judgment'::regclass "
        "AND mode = 'RowExclusiveLock'"
    )
    with closing(site.connect()) as admin:
        [(project,)] = admin.execute("SELECT id FROM annotation_project FOR NO KEY UPDATE")
        with site.start("load", "busy", *files, log=tmp_path / "load.log") as load:
            wait_until(lambda: site.query(written), what="the load's rows")
            # This waits for the load's own speech of that id, while the load waits for our lock.
            admin.execute(
                "INSERT INTO annotation_speech (project_id, key, topic, stance, text) "
                "VALUES (%s, 's', 'Zoos', '', 'Text.')",
                [project],
            )
            admin.commit()
            assert load.wait(120) == 0

    assert "Added 1 pair, 1 vote." in (tmp_path / "load.log").read_text()
    assert sizes(site) == [1] * 7
