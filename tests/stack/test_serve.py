"""Starting and stopping `labeljury serve`."""

import re
import secrets
import signal
import stat
import subprocess
import time

import httpx
import pytest

from tests.stack.clients import Annotator, client, post_form
from tests.stack.projects import open_project
from tests.support.downloads import UNBUFFERABLE_BYTES, slow_downloads, write_noise
from tests.support.servers import free_port


def test_first_start_offers_one_admin_who_stays_signed_in_after_a_restart(site):
    password, port = secrets.token_urlsafe(), free_port()
    with client(f"http://127.0.0.1:{port}") as visitor:
        with site.serving(port=port) as (url, first_start):
            [link] = re.findall(r"http\S+/enter/\S+", first_start)
            assert visitor.get("/projects/").status_code == 302
            post_form(visitor, link, username="ada", password1=password, password2=password)
            with client(url) as latecomer:
                assert latecomer.get(link).status_code == 404

        with site.serving(port=port) as (_, second_start):
            # A session is signed with the secret key, so it lasts only if the key does.
            assert visitor.get("/projects/").status_code == 200

    assert "/enter/" not in second_start
    assert site.query("SELECT username, is_site_admin FROM annotation_account") == [("ada", True)]


def test_each_data_folder_gets_a_private_secret_key_of_its_own(site):
    keys = set()
    for folder in (site.folder / "one", site.folder / "other"):
        site.environment["LABELJURY_DATA_DIR"] = str(folder)
        with site.serving() as (url, _), client(url) as visitor:
            visitor.get("/sign-in/").raise_for_status()

        key = folder / "secret-key"
        assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, key)] == [0o700, 0o600]
        assert len(key.read_text()) >= 50
        keys.add(key.read_text())

    assert len(keys) == 2


def test_port_of_another_server_is_refused(site):
    site.migrated()
    port = free_port()
    with site.serving(port=port):
        second = site.run("serve", "--port", port, check=False)

    assert second.returncode != 0
    assert second.stderr == (
        f"Cannot listen on 127.0.0.1, port {port}: Address already in use. "
        "Choose another --host or --port.\n"
    )


def test_work_goes_on_beside_fifty_stalled_downloads(site):
    open_project(site.migrated(), "zoo")
    recording = write_noise(site.folder / "audio" / "s0.wav", UNBUFFERABLE_BYTES)
    site.run("load", "zoo", "--audio", recording.parent)
    token, port = site.tokens("zoo", "ana")["ana"], free_port()
    with site.serving(port=port) as (url, _), Annotator(url, "zoo", token) as ana:
        unit = ana.take()
        with slow_downloads(port, unit["audio_url"], token=token, count=50):
            assert ana.http.get(url + unit["audio_url"]).content == recording.read_bytes()
            assert ana.submit(unit) == {"state": "submitted"}


def post_in_two_halves(port, *, between):
    with client(f"http://127.0.0.1:{port}") as visitor:
        token = visitor.get("/sign-in/").cookies["csrftoken"]
        body = f"csrfmiddlewaretoken={token}".encode()

        def halves():
            yield body[:10]
            time.sleep(0.3)
            between()
            time.sleep(1)
            yield body[10:]

        form = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": str(len(body)),
        }
        return visitor.post("/sign-in/", content=halves(), headers=form).status_code


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_signal_lets_a_request_finish_and_stops_the_server_and_all_its_children(site, stop):
    site.migrated()
    port = free_port()
    command = [*site.program, "serve", "--port", str(port), "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=site.folder, env=site.environment, **pipes) as server:
        try:
            assert "is running at" in server.stdout.readline()
            status = post_in_two_halves(port, between=lambda: server.send_signal(stop))
        except BaseException:
            server.send_signal(stop)
            raise
        try:
            # Children inherit the pipes, which end only when the last of them has gone.
            _, errors = server.communicate(timeout=60)
        finally:
            server.kill()

    assert (status, server.returncode, errors) == (200, 0, "")
    with client(f"http://127.0.0.1:{port}") as visitor, pytest.raises(httpx.ConnectError):
        visitor.get("/healthz")
