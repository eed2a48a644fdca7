"""The package, installed outside the checkout. uv's cache supplies the locked dependencies."""

import re
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from tests.stack.clients import client
from tests.support.programs import ROOT, require_program
from tests.support.servers import wait_until
from tests.support.site import Site


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr


def uv(*arguments):
    # `--no-config` leaves out the checkout's `compile-bytecode`, which takes longer than the rest.
    run(require_program("uv"), "--no-config", *arguments)


def wheel_of_the_working_tree(python, locked):
    uv("build", "--wheel", "--out-dir", locked.parent, ROOT)
    [wheel] = locked.parent.glob("*.whl")
    uv("pip", "install", "--python", python, "--constraints", locked, wheel)


def pip_from_git_head(python, locked):
    require_program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    uv("pip", "install", "--python", python, "--requirements", locked, "pip")
    run(python, "-m", "pip", "install", f"git+{ROOT.as_uri()}")


@pytest.fixture(params=[wheel_of_the_working_tree, pip_from_git_head])
def site(request, tmp_path):
    programs, locked = tmp_path / "venv" / "bin", tmp_path / "locked.txt"
    only_dependencies = ["--no-dev", "--no-emit-project", "--no-hashes"]
    uv("export", "--project", ROOT, "--frozen", *only_dependencies, "--output-file", locked)
    uv("venv", "--python", sys.executable, programs.parent)
    request.param(programs / "python", locked)
    site = Site(tmp_path, program=[programs / "labeljury"])
    site.environment.pop("PYTHONPATH", None)
    return site


def fetch_assets(visitor, page):
    """The content type of each file that the page loads, and of each that its scripts import."""
    waiting, types = re.findall(r'"(/static/[^"]+)"', page), {}
    while waiting:
        if (path := waiting.pop()) not in types:
            asset = visitor.get(path).raise_for_status()
            types[path] = asset.headers["Content-Type"].partition(";")[0]
            waiting += [urljoin(path, name) for name in re.findall(r'from "(\.[^"]+)"', asset.text)]
    return types


def test_installed_package_serves_the_demo_with_its_styles_scripts_and_audio(site):
    with site.serving("--demo") as (url, printed), client(url, follow_redirects=True) as visitor:
        in_german = visitor.get("/sign-in/", headers={"Cookie": "django_language=de"})
        assert "Neu hier oder Passwort vergessen?" in in_german.text
        visitor.get(re.search(r"Annotator: +(\S+)", printed)[1]).raise_for_status()
        csrf = {"X-CSRFToken": visitor.cookies["csrftoken"]}
        unit = visitor.post("/api/v1/projects/demo/next/", headers=csrf).json()["assignment"]
        recording = "/api/v1" + unit["audio_url"].split("?")[0].replace("/audio/", "/recordings/")
        wait_until(lambda: visitor.get(recording).json()["audio_state"] == "ready", what="the copy")
        unit |= visitor.get(recording).json()
        page = visitor.get(f"/assignments/{unit['id']}/").raise_for_status().text
        assets = fetch_assets(visitor, page)
        audio = visitor.get(unit["audio_url"]).raise_for_status()
        part = visitor.get(unit["audio_url"], headers={"Range": "bytes=1000-1999"})
        visitor.get(re.search(r"Admin: +(\S+)", printed)[1]).raise_for_status()
        annotators = visitor.get("/projects/demo/annotators/").raise_for_status().text

    assert assets["/static/labeljury/site.css"] == "text/css"
    assert assets["/static/annotation/player.js"] == "text/javascript"
    assert unit["audio_url"] in page
    assert audio.headers["Content-Type"] == "audio/mpeg"
    assert (part.status_code, part.content) == (206, audio.content[1000:2000])
    assert "sim-clicker-1" in annotators
