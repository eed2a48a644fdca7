"""A model is asked by real commands and workers, which are really killed."""

import signal
from contextlib import ExitStack

import pytest

from tests.stack.clients import Annotator, client
from tests.stack.projects import open_project, site_on_postgresql
from tests.support.model_server import KEY, labelled, model_server
from tests.support.servers import private_redis, wait_until
from tests.support.site import Site

ANSWERS = "SELECT count(*) FROM annotation_referenceanswer"
ASKS = "SELECT state FROM labeljury_ask ORDER BY id"
COMMAND = ("ask", "zoo", "--model", "tiny")


@pytest.fixture
def model():
    with model_server() as model:
        model.usually = lambda sent: labelled(sent, lambda claim: "explicit")
        yield model


@pytest.mark.parametrize(
    ("how", "state"),
    [(signal.SIGKILL, "failed"), (signal.SIGTERM, "stopped")],
    ids=["kill", "term"],
)
def test_command_that_is_ended_halfway_resumes_where_it_was(tmp_path, model, how, state):
    site = Site(tmp_path, **model.settings, MODEL_REQUESTS=1).migrated()
    open_project(site, "zoo", speeches=4)
    model.script = [model.usually, model.usually, model.stall]
    with site.start(*COMMAND, log=tmp_path / "log") as process:
        wait_until(lambda: len(model.received) == 3, what="the third request")
        assert "being asked already" in site.run(*COMMAND, check=False).stderr
        process.send_signal(how)
        process.wait(10)
    assert "Texts leave this server" in (tmp_path / "log").read_text()
    assert site.query(ANSWERS) == [(6,)]

    assert site.run(*COMMAND).stdout.startswith("This makes 2 requests")
    assert model.texts == [f"Text of s{number}." for number in (0, 1, 2, 2, 3)]
    assert (site.query(ANSWERS), site.query(ASKS)) == ([(12,)], [(state,), ("done",)])
    stored = b"".join(path.read_bytes() for path in (tmp_path / "data").glob("labeljury.sqlite3*"))
    assert KEY.encode() not in stored


@pytest.mark.parametrize("mode", ["embedded", "celery"])
def test_work_is_scored_while_a_worker_waits_for_the_model(mode, tmp_path, request, model):
    with ExitStack() as stack:
        if mode == "embedded":
            site = Site(tmp_path, **model.settings).migrated()
        else:
            database = request.getfixturevalue("postgresql_port")
            redis = stack.enter_context(private_redis())
            site = site_on_postgresql(tmp_path, database, REDIS_URL=redis, **model.settings)
            stack.enter_context(site.start("worker", "--concurrency", 1, log=tmp_path / "worker"))
        open_project(site, "zoo", speeches=3)
        tokens = site.tokens("zoo", "ana") | site.tokens("zoo", "boss", role="admin")
        url, _ = stack.enter_context(site.serving())
        boss = stack.enter_context(
            client(url, headers={"Authorization": f"Bearer {tokens['boss']}"})
        )

        model.script = [model.stall]
        boss.post("/api/v1/projects/zoo/asks/", json={"model": "tiny"}).raise_for_status()
        wait_until(lambda: model.received, what="the first request")
        with Annotator(url, "zoo", tokens["ana"]) as annotator:
            annotator.submit(annotator.take())
        wait_until(lambda: site.query("SELECT 1 FROM quality_score"), what="the score")

        model.released.set()
        wait_until(lambda: site.query(ASKS) == [("done",)], what="the answers")
        assert (site.query(ANSWERS), len(model.received)) == ([(9,)], 3)
